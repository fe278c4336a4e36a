// SPDX-License-Identifier: GPL-2.0
/* binding/binding.h, over the fake GPU. */
#include "fake/host.h"
#include "fake/registers.h"

#define WAITER_WAKES_NS	(150 * NSEC_PER_USEC)

struct gl2_host {
	struct irq_work *wake;
};

struct fake_amdgpu amdgpu;

static struct gl2_host *bound;
static wait_queue_head_t unlocked;
static u64 locks_free_at, waiter_awake_at;
static unsigned int clock_stops;

struct gl2_host *gl2_host_create(struct pci_dev *pdev, struct gl2_reason *reason)
{
	assert(!bound);
	bound = kzalloc(sizeof(*bound), GFP_KERNEL);
	return bound;
}

void gl2_host_destroy(struct gl2_host *host)
{
	shim_require(!host->wake && !amdgpu.awake && !amdgpu.locked, "the host is still in use");
	kfree(host);
	bound = NULL;
}

int gl2_host_read_if_awake(struct gl2_host *host, const u32 *regs, u32 *values, int count)
{
	might_sleep();
	if (amdgpu.asleep || amdgpu.outage)
		return -EAGAIN;
	while (count--)
		*values++ = fake_read(*regs++);
	return 0;
}

static void require_thread(void)
{
	might_sleep();
	shim_require(shim_in_thread(), "only the lease thread may do this");
}

void gl2_host_hook(struct gl2_host *host, struct irq_work *wake)
{
	require_thread();
	host->wake = wake;
}

void gl2_host_unhook(struct gl2_host *host)
{
	gl2_host_hook(host, NULL);
}

int gl2_host_power_up(struct gl2_host *host)
{
	require_thread();
	amdgpu.awake |= !amdgpu.will_not_wake;
	return amdgpu.awake ? 0 : -EIO;
}

void gl2_host_power_down(struct gl2_host *host)
{
	require_thread();
	shim_require(!amdgpu.locked, "powering down with amdgpu's locks");
	amdgpu.awake = false;
	amdgpu.gfx_on = false;
}

bool gl2_host_holds_gfx_on(const struct gl2_host *host)
{
	return amdgpu.gfx_on;
}

int gl2_host_lock(struct gl2_host *host, enum gl2_outage *outage)
{
	require_thread();
	shim_require(amdgpu.awake && !amdgpu.locked, "locking twice, or with the GPU asleep");

	*outage = amdgpu.outage;
	if (*outage)
		return -EIO;
	if (amdgpu.reset_lock_taken)
		return -EAGAIN;

	shim_require(shim.now >= waiter_awake_at, "locking again before the waiter has woken");
	amdgpu.gfx_on = true;
	if (shim.now < locks_free_at)
		shim_sleep(locks_free_at - shim.now);
	amdgpu.locked = true;
	amdgpu.turns++;
	return 0;
}

static void serve_waiter(void)
{
	if (amdgpu.wanted_ns)
		locks_free_at = max(locks_free_at, shim.now) + amdgpu.wanted_ns;
	amdgpu.wanted_ns = 0;
}

void gl2_host_unlock(struct gl2_host *host)
{
	require_thread();
	shim_require(amdgpu.locked && amdgpu.user->lease.state != GL2_LEASE_HELD,
		     "unlocking twice, or while clients may still use the registers");
	amdgpu.locked = false;
	if (amdgpu.wanted_ns)
		waiter_awake_at = shim.now + WAITER_WAKES_NS;
	serve_waiter();
	wake_up(&unlocked);
}

u64 fake_take_locks(u64 ns)
{
	u64 asked = shim.now;

	amdgpu.wanted_ns = ns;
	if (amdgpu.locked && !amdgpu.no_tracepoint)
		irq_work_queue(bound->wake);
	if (amdgpu.locked)
		shim_require(shim_wait(&unlocked, asked + 10 * NSEC_PER_SEC), "amdgpu hangs");
	serve_waiter();
	return shim.now - asked;
}

int gl2_host_set_clock(struct gl2_host *host, bool on, enum gl2_answer *took)
{
	require_thread();
	shim_require(amdgpu.locked && gl2_host_in_reach(host), "the clock's bit is out of reach");

	*took = GL2_UNTESTED;
	if (amdgpu.level_mutex_taken)
		return -EBUSY;
	if (gpu.dead)
		return -EIO;
	if (on == gpu.settings.clock_on || (!on && gl2_host_at_profile_level(host)))
		return 0;

	if (!amdgpu.clock_bit_stuck)
		gpu.settings.clock_on = on;
	*took = amdgpu.clock_bit_stuck ? GL2_NO : GL2_YES;
	return 1;
}

void fake_set_level(enum fake_level level)
{
	if (level == FAKE_PROFILE) {
		gpu.settings.clock_on = true;
	} else if (amdgpu.level == FAKE_PROFILE) {
		gpu.settings.clock_on = false;
		clock_stops += bound && bound->wake;
	}
	amdgpu.level = level;
}

const char *gl2_host_address(const struct gl2_host *host)
{
	return "0000:03:00.0";
}

const struct gl2_chip *gl2_host_chip(const struct gl2_host *host)
{
	return gpu.chip;
}

const struct gl2_topology *gl2_host_topology(const struct gl2_host *host)
{
	return &gpu.die;
}

enum gl2_outage gl2_host_outage(const struct gl2_host *host)
{
	shim_require(host && host == bound, "a host that is not bound");
	return amdgpu.outage;
}

bool gl2_host_in_reach(const struct gl2_host *host)
{
	return !gl2_host_outage(host) && amdgpu.gfx_on;
}

bool gl2_host_has_waiters(const struct gl2_host *host)
{
	return amdgpu.wanted_ns || shim.now < waiter_awake_at;
}

bool gl2_host_reports_waiters(const struct gl2_host *host)
{
	return host->wake && !amdgpu.no_tracepoint;
}

bool gl2_host_has_profiler(const struct gl2_host *host)
{
	return amdgpu.kfd_profiler;
}

u32 gl2_host_level(const struct gl2_host *host)
{
	return amdgpu.level;
}

bool gl2_host_at_profile_level(const struct gl2_host *host)
{
	return amdgpu.level == FAKE_PROFILE;
}

unsigned int gl2_host_clock_stops(const struct gl2_host *host)
{
	return clock_stops;
}

static void require_lease(const struct gl2_host *host, u32 reg)
{
	shim_require(shim_is_current(amdgpu.user->lock.owner),
		     "register %#x without the lock", reg);
	shim_require(amdgpu.locked && amdgpu.user->lease.state == GL2_LEASE_HELD,
		     "register %#x without the lease", reg);
	shim_require(gl2_host_in_reach(host), "register %#x while the GPU is out of reach", reg);
}

u32 gl2_host_read(const struct gl2_host *host, u32 reg)
{
	require_lease(host, reg);
	return fake_read(reg);
}

void gl2_host_write(const struct gl2_host *host, u32 reg, u32 value)
{
	require_lease(host, reg);
	fake_write(reg, value);
}
