// SPDX-License-Identifier: GPL-2.0
/* Sampling waves under every behaviour that a card may have, and through faults. */
#include <sys/ioctl.h>

#include "lib/waves_fixture.h"

#define SAMPLES	800

FIXTURE(unknown) { struct found found; };
FIXTURE_SETUP(unknown) { note_found(_metadata, &self->found); }
FIXTURE_TEARDOWN_PARENT(unknown) { expect_as_found(_metadata, &self->found); }

/*
 * With up to two switches set: the shares of the samples that should have no address, and
 * no process; the share of the time that should be lost; and how far off the PC should be.
 * A share of SOME is small, and depends on timing.
 */
#define SOME	(-1)

FIXTURE_VARIANT(unknown) {
	const char *name, *value, *name2, *value2;
	double no_address, no_process, lost;
	u64 ahead;
};

FIXTURE_VARIANT_ADD(unknown, always_answer) {
	ANSWERING
};

FIXTURE_VARIANT_ADD(unknown, never_answer) {
	"wave_answers", "never", "wave_silence", "pc", .no_address = 1
};

FIXTURE_VARIANT_ADD(unknown, answer_when_stalled) {
	"wave_answers", "stalled", "wave_silence", "pc", .no_address = 0.25
};

FIXTURE_VARIANT_ADD(unknown, silent_ids) {
	"wave_silence", "ids", .no_address = 0.2, .no_process = 0.2
};

FIXTURE_VARIANT_ADD(unknown, silent_status) {
	"wave_silence", "all", .no_address = 0.2, .no_process = 0.2, .lost = SOME
};

FIXTURE_VARIANT_ADD(unknown, silent_in_any_one) {
	"wave_silence", "any", .no_address = 0.2, .no_process = 0.05, .lost = SOME
};

FIXTURE_VARIANT_ADD(unknown, silent_empty_slots) {
	"empty_slots", "sentinel", ANSWERING, .lost = 0.2
};

FIXTURE_VARIANT_ADD(unknown, stale_empty_slots) {
	"empty_slots", "stale", ANSWERING
};

FIXTURE_VARIANT_ADD(unknown, refilled_slots) {
	"wave_refill", "5", ANSWERING, .no_address = 0.15
};

FIXTURE_VARIANT_ADD(unknown, pc_ahead) {
	"wave_pc", "ahead", ANSWERING, .ahead = 64
};

FIXTURE_VARIANT_ADD(unknown, bitmaps_mean_issuing) {
	"wave_bitmaps", "issuing", ANSWERING
};

FIXTURE_VARIANT_ADD(unknown, bitmaps_mean_nothing) {
	"wave_bitmaps", "nothing", ANSWERING
};

FIXTURE_VARIANT_ADD(unknown, vmids_rotate) {
	"mes_vmids", "rotate", ANSWERING, .no_address = SOME, .no_process = SOME
};

FIXTURE_VARIANT_ADD(unknown, vmids_are_cleared) {
	"mes_clears", "1", ANSWERING
};

FIXTURE_VARIANT_ADD(unknown, vmids_swap) {
	"vmid_swap", "50", ANSWERING, .no_address = SOME, .no_process = SOME
};

FIXTURE_VARIANT_ADD(unknown, shared_index) {
	"shared_index", "20", ANSWERING,
	.no_address = SOME, .no_process = SOME, .lost = SOME
};

static bool is_about(double share, double truth)
{
	return truth == SOME ? share < 0.25 : is_likely(share, truth, SAMPLES);
}

TEST_F(unknown, gives_true_shares_or_shows_the_loss)
{
	u64 ahead = variant->ahead;
	struct client big, small;
	struct reading lost;
	struct recording r;
	double named;
	int lost_fd;

	NEEDS_EMULATED_WAVES();
	gpu_set(variant->name, variant->value);
	if (variant->name2)
		gpu_set(variant->name2, variant->value2);
	big = start_big();
	small = start_small();
	r = recording_start(RATE, 0);
	lost_fd = waves_open("lost_ns", 0, 0);
	recording_take(&r, SAMPLES);
	lost = event_read(lost_fd);

	EXPECT_TRUE(is_about(share_of(&r, ANY, 0), variant->no_address));
	EXPECT_TRUE(is_about(share_of(&r, NO_PROCESS, ANY), variant->no_process));
	/* A busy host can cost time in any case. */
	EXPECT_TRUE(is_about((double)lost.value / lost.running, variant->lost ?: SOME));
	named = 1 - share_of(&r, NO_PROCESS, ANY);
	EXPECT_TRUE(is_likely(share_of(&r, big.pid, ANY) / named, 0.75, SAMPLES));

	/* No address is ever given to the wrong process. */
	for (struct wave_sample *s = r.sample; s < r.sample + r.count; s++) {
		bool is_bigs = s->ip == PC_LOAD + ahead || s->ip == PC_ALU + ahead;

		ASSERT_TRUE(!s->ip || is_bigs || s->ip == PC_STORE + ahead);
		ASSERT_TRUE(!s->ip || s->pid == NO_PROCESS ||
			    s->pid == (is_bigs ? big.pid : small.pid));
	}
}

PMU_FIXTURE(faults);

TEST_F(faults, a_wave_in_the_trap_handler_has_no_address)
{
	struct client client;
	struct recording r;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	client = client_start("-w 'slots=100 0x4000:1:trap' spin " FOR_EVER);
	r = recording_start(RATE, 0);
	recording_take(&r, 20);
	EXPECT_TRUE(share_of(&r, client.pid, 0) == 1);
	EXPECT_EQ(GL2_PC_IN_TRAP, r.sample->raw.pc_state);
}

TEST_F(faults, kfds_clients_and_more_clients_than_vmids_are_named)
{
	struct client clients[10];
	struct recording r;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	r = recording_start(RATE, 0);
	for (int i = 0; i < 10; i++)
		clients[i] = client_start("%s -w 'slots=10 %#x' spin " FOR_EVER, i ? "" : "-K",
					  0x1000 << i);
	recording_take(&r, 2000);
	for (int i = 0; i < 10; i++) {
		EXPECT_TRUE(share_of(&r, clients[i].pid, 0x1000 << i) > 0);
		for (int j = 0; j < i; j++)
			EXPECT_TRUE(share_of(&r, clients[j].pid, 0x1000 << i) == 0);
	}
}

/* The lookups race with the ends of the files that they visit. */
TEST_F(faults, clients_come_and_go)
{
	struct recording r;

	NEEDS_EMULATED_WAVES();
	r = recording_start(RATE, 0);
	for (int i = 0; i < 20; i++) {
		struct client client = start_big();

		recording_take(&r, 20);
		EXPECT_TRUE(share_of(&r, client.pid, ANY) + share_of(&r, NO_PROCESS, ANY) > 0.999);
		client_stop(client);
	}
}

TEST_F(faults, gated_simds_that_are_silent_are_lost_time)
{
	struct client client;
	struct reading lost;
	struct recording r;
	int lost_fd;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	gpu_set("gated_simd", "sentinel");
	client = client_start("-w slots=100 spin wgps=0xff " FOR_EVER);
	r = recording_start(RATE, 0);
	lost_fd = waves_open("lost_ns", 0, 0);
	recording_take(&r, 200);
	lost = event_read(lost_fd);
	EXPECT_TRUE(share_of(&r, client.pid, ANY) == 1);
	EXPECT_GT(lost.value, lost.running / 3);
}

struct session {
	struct recording r;
	int lost;
};

static struct session begin(struct found *found)
{
	found->check = false;
	return (struct session){ recording_start(RATE, 0), waves_open("lost_ns", 0, 0) };
}

/* While the GPU is out of reach, time is lost and no wave is counted. */
static void expect_outage(struct __test_metadata *_metadata, struct session *s, const char *status)
{
	u64 lost, count;

	ASSERT_TRUE(waves_status_becomes(status));
	count = event_count(s->r.fd);
	lost = event_count(s->lost);
	EXPECT_TRUE(eventually(event_count(s->lost) > lost + 200 * NSEC_PER_MSEC));
	EXPECT_EQ(count, event_count(s->r.fd));
}

static void expect_recovery(struct __test_metadata *_metadata, struct session *s)
{
	struct client client;

	gpu_do("stop");
	EXPECT_TRUE(waves_status_becomes("sampling"));
	client = start_big();
	recording_take(&s->r, 100);
	EXPECT_TRUE(share_of(&s->r, client.pid, ANY) > 0.5);
	EXPECT_GT(event_count(s->lost), 0);
	client_stop(client);

	recording_stop(&s->r);
	close(s->lost);
	/* lockdep warns if amdgpu's work to allow GFXOFF runs during its test of the rings. */
	EXPECT_TRUE(eventually(gpu_get("gfxoff")));
	EXPECT_TRUE(guest_do("amdgpu_works"));
	EXPECT_TRUE(eventually(gpu_get("gfxoff")));
}

/* The emulated GPU flags any access of ours during the reset. */
TEST_F(faults, gpu_reset)
{
	struct session s;
	pid_t reset;

	NEEDS_EMULATED_WAVES();
	s = begin(&self->found);
	gpu_do("load spin " FOR_EVER);
	reset = guest_start("reset_gpu");
	EXPECT_TRUE(waves_status_becomes("resetting"));
	EXPECT_TRUE(guest_finish(reset));
	expect_recovery(_metadata, &s);
}

TEST_F(faults, suspend)
{
	struct session s;

	NEEDS_EMULATED_WAVES();
	s = begin(&self->found);
	gpu_do("load spin " FOR_EVER);
	EXPECT_TRUE(guest_do("suspend_system"));
	expect_recovery(_metadata, &s);
}

TEST_F(faults, dead_device)
{
	struct session s;

	NEEDS_EMULATED_WAVES();
	s = begin(&self->found);
	gpu_do("load spin " FOR_EVER);
	gpu_set("all_ones", "1");
	expect_outage(_metadata, &s, "unresponsive");
	EXPECT_EQ(-EIO, waves_try(waves_attr("wave_ns", RATE, 0), NO_GROUP));
	gpu_undo_sets();
	expect_recovery(_metadata, &s);
}

/* Nothing that we know of can prevent this hang, but it must show. */
TEST_F(faults, a_gated_simd_hangs)
{
	struct session s;

	NEEDS_EMULATED_WAVES();
	s = begin(&self->found);
	gpu_set("gated_simd", "hangs");
	gpu_do("load spin wgps=1 " FOR_EVER);
	expect_outage(_metadata, &s, "unresponsive");
	gpu_undo_sets();
	EXPECT_TRUE(guest_do("reset_gpu"));
	expect_recovery(_metadata, &s);
}

static void take_away(struct __test_metadata *_metadata, struct found *found, const char *away,
		      const char *back)
{
	struct session s = begin(found);
	u64 accesses;

	gpu_do("load spin " FOR_EVER);
	ASSERT_TRUE(guest_do(away));
	accesses = gpu_accesses();
	expect_outage(_metadata, &s, "unbound");
	EXPECT_EQ(-ENODEV, waves_try(waves_attr("wave_ns", RATE, 0), NO_GROUP));
	event_ioctl(s.r.fd, PERF_EVENT_IOC_DISABLE, 0);
	event_ioctl(s.r.fd, PERF_EVENT_IOC_ENABLE, 0);
	EXPECT_EQ(accesses, gpu_accesses());
	ASSERT_TRUE(guest_do(back));
	expect_recovery(_metadata, &s);
}

TEST_F(faults, unloading_amdgpu)
{
	NEEDS_EMULATED_WAVES();
	take_away(_metadata, &self->found, "rmmod amdgpu", "load_amdgpu");
}

TEST_F(faults, unbind_and_rebind)
{
	NEEDS_EMULATED_WAVES();
	take_away(_metadata, &self->found, "unbind_gpu", "bind_gpu");
}

TEST_F(faults, pci_removal)
{
	NEEDS_EMULATED_WAVES();
	take_away(_metadata, &self->found, "remove_gpu", "rescan_gpus");
}

TEST_F(faults, the_cpu_goes_offline)
{
	const char *cpu, *online;
	struct session s;

	NEEDS_EMULATED_WAVES();
	cpu = strdupa(waves_text("cpumask"));
	online = strdupa(text("/sys/devices/system/cpu/cpu%s/online", cpu));
	if (access(online, W_OK))
		SKIP(return, "CPU %s cannot go offline: load the module on another", cpu);

	s = begin(&self->found);
	gpu_do("load spin " FOR_EVER);
	file_write(online, "0");
	EXPECT_STRNE(cpu, waves_text("cpumask"));
	EXPECT_STREQ(pmu_text("cpumask"), waves_text("cpumask"));
	recording_take(&s.r, 20);
	file_write(online, "1");
	expect_recovery(_metadata, &s);
	EXPECT_TRUE(guest_do("rmmod amdgpu_gl2"));
	EXPECT_TRUE(guest_do("taskset -c 1 insmod /mod/amdgpu_gl2.ko wave_sampling=1"));
}

TEST_HARNESS_MAIN
