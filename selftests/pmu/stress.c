// SPDX-License-Identifier: GPL-2.0
/*
 * stress SECONDS SEED
 *
 * Several processes open, group, read, switch and close events at random, while
 * faults strike the emulated GPU.  No total may fall or pass the truth, and one
 * event that stays open must account for all that it misses.
 */
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "lib/audit.h"

#define WORKERS		3
#define HANDLES		8
/* An event that starts while amdgpu has its mutex takes an earlier total for its baseline. */
#define SLACK_MS	1000

static struct choice {
	const char *spec, *truth;
	unsigned int weight;
	u64 per_ms;
} choices[] = {
	{ "hit", "gl2c HIT", 1 },
	{ "hit,instances=0x8", "gl2c HIT 3", 1 },
	{ "miss", "gl2c MISS", 1 },
	{ "req,instances=0x1", "gl2c REQ 0", 1 },
	{ "ea_rdreq", "gl2c EA_RDREQ", 1 },
	{ "ea_wrreq_64b", "gl2c EA_WRREQ_64B", 1 },
	{ "ea_rdreq_level", "gl2c EA_RDREQ_LEVEL", 1 },
	{ "mem_read_bytes", "gl2c EA_RDREQ_DRAM_32B", 32 },
	{ "read_bytes", "gl2c EA_RDREQ_DRAM_32B", 32 },
	{ "grbm_gui_active", "grbm GUI_ACTIVE", 1 },
	{ "sq_waves", "sq WAVES", 1 },
	{ "sq_insts_valu,instances=0x4", "sq INSTS_VALU 2", 1 },
	{ "sq_wave_cycles", "sq WAVE_CYCLES", 1 },
	{ "sq_level_waves", "sq LEVEL_WAVES", 1 },
	{ "sqg_waves", "sqg WAVES", 1 },
	{ "gl2a_busy", "gl2a BUSY", 1 },
	{ "gl1c_req", "gl1c REQ", 1 },
	{ "tcp_req", "tcp REQ", 1 },
	{ "ta_busy", "ta BUSY", 1 },
};

struct handle {
	const struct choice *choice;
	int fd;
	u64 origin, count;
};

static struct {
	atomic_bool stop;
	atomic_ullong opens, refusals, reads, ioctls;
} *shared;

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static u64 truth_of(const struct choice *choice)
{
	return gpu_truth(choice->truth) * choice->weight;
}

static void open_one(struct handle *h, const struct handle *leader)
{
	const struct choice *choice = &choices[below(ARRAY_SIZE(choices))];
	u64 origin = truth_of(choice);
	int group = leader->choice && below(2) ? leader->fd : NO_GROUP;
	int fd = event_try(text("%s%s", choice->spec, below(4) ? "" : ",disabled"), group);

	if (fd >= 0) {
		*h = (struct handle){ choice, fd, origin };
		shared->opens++;
	} else if ((fd == -EINVAL && group != NO_GROUP) || fd == -EBUSY || fd == -EIO ||
		   fd == -ENODEV) {
		shared->refusals++;
	} else {
		errx(1, "opening %s: %s", choice->spec, strerror(-fd));
	}
}

static void read_one(struct handle *h)
{
	struct reading r = event_read(h->fd);
	u64 most = truth_of(h->choice) - h->origin + h->choice->per_ms * SLACK_MS;

	if (r.value < h->count || r.value > most || r.running > r.enabled)
		errx(1, "%s went from %llu to %llu, with at most %llu; it ran %llu of %llu ns",
		     h->choice->spec, h->count, r.value, most, r.running, r.enabled);
	h->count = r.value;
	shared->reads++;
}

static void use_one(struct handle *h)
{
	switch (below(10)) {
	case 0:
	case 1:
		read_one(h);
		close(h->fd);
		h->choice = NULL;
		break;
	case 2:
	case 3:
		event_ioctl(h->fd, below(3) ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE,
			    below(2) ? PERF_IOC_FLAG_GROUP : 0);
		shared->ioctls++;
		break;
	case 4:
		h->origin = truth_of(h->choice);
		event_ioctl(h->fd, PERF_EVENT_IOC_RESET, 0);
		h->count = 0;
		shared->ioctls++;
		break;
	default:
		read_one(h);
	}
}

static pid_t start_worker(unsigned int seed)
{
	struct handle handles[HANDLES] = {};
	pid_t pid = must_fork();

	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	srandom(seed);
	while (!shared->stop) {
		struct handle *h = &handles[below(HANDLES)];

		if (h->choice)
			use_one(h);
		else
			open_one(h, &handles[below(HANDLES)]);
		sleep_ms(below(30));
	}
	exit(0);
}

/* A fault that ends before the module can know of it would be a silent loss. */
static void hold_until(struct audit *a, const char *status)
{
	u64 lost = audit_lost(a);

	if (!status_becomes(status) || !eventually(audit_lost(a) > lost + 100 * NSEC_PER_MSEC))
		exit(1);
	sleep_ms(below(500));
}

static void switch_on_until(struct audit *a, const char *name, const char *status)
{
	gpu_set(name, "1");
	hold_until(a, status);
	gpu_undo_sets();
	if (!status_becomes("counting"))
		exit(1);
}

static void must(const char *command)
{
	if (!guest_do(command))
		errx(1, "'%s' failed", command);
}

static void zero_counters(struct audit *a)
{
	/* Counters that had caught up by the next update would hide the reset. */
	sleep_ms(100);
	gpu_do("stop");
	event_count(a->fd);
	gpu_do("foreign reset");
	sleep_ms(600);
	event_count(a->fd);
}

/* Inject one fault, and return its name. */
static const char *strike(struct audit *a)
{
	switch (below(12)) {
	case 0:
		switch_on_until(a, "all_ones", "unresponsive");
		return "all ones";
	case 1:
		switch_on_until(a, "ignore_writes", "unresponsive");
		return "writes ignored";
	case 2:
		switch_on_until(a, "gated", "gated");
		return "gated";
	case 3:
		gpu_do("foreign start");
		hold_until(a, "preempted");
		gpu_do("foreign stop");
		return "another profiler";
	case 4:
		zero_counters(a);
		return "zeroed";
	case 5:
		gpu_do("set index_glitch %u", 1 + below(5));
		if (!eventually(!gpu_get("index_glitch")))
			errx(1, "the counters are not being read");
		return "index moved";
	case 6:
		must("set_performance_level profile_standard; set_performance_level auto");
		return "performance level";
	case 7:
		must("reset_gpu");
		return "reset";
	case 8:
		must("suspend_system");
		return "suspend";
	case 9:
		must(below(2) ? "unbind_gpu; bind_gpu" : "remove_gpu; rescan_gpus");
		return "rebind";
	case 10:
		must("cd /sys/devices/system/cpu/cpu1; echo 0 > online; echo 1 > online");
		return "CPU offline";
	default:
		sleep_ms(below(2000));
		return "no fault";
	}
}

static void calibrate(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		choices[i].per_ms = -truth_of(&choices[i]);
	gpu_load("mixed ms=1");
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		choices[i].per_ms += truth_of(&choices[i]);
}

/* Each round answers for itself, so that time lost in one cannot excuse another. */
static void one_round(struct audit *a)
{
	u64 missing = gpu_truth("gl2c HIT") - a->origin - a->count, lost = audit_lost(a);
	const char *fault;

	gpu_do("load mixed " FOR_EVER);
	sleep_ms(below(1000));
	fault = strike(a);
	gpu_do("stop");
	if (!audit_counts(a))
		errx(1, "counting did not resume after: %s", fault);

	missing = gpu_truth("gl2c HIT") - a->origin - a->count - missing;
	lost = audit_lost(a) - lost;
	printf("%-18s missed %5llu ms of load, reported %5llu ms lost\n", fault,
	       missing / a->per_ms, lost / NSEC_PER_MSEC);
	if (missing > (double)lost * a->per_ms / NSEC_PER_MSEC)
		errx(1, "a silent loss");
}

int main(int argc, char **argv)
{
	unsigned int seed, rounds = 0;
	pid_t workers[WORKERS];
	struct audit audit;
	bool failed = false;
	u64 end;

	if (argc != 3 || !emulated())
		errx(2, "usage, in the guest: stress SECONDS SEED");
	end = now_ns() + to_number(argv[1]) * NSEC_PER_SEC;
	seed = to_number(argv[2]);
	setlinebuf(stdout);
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	if (shared == MAP_FAILED)
		err(1, "mmap");

	file_write(pmu_path("perf_event_mux_interval_ms"), "200");
	calibrate();
	audit_open(&audit, "hit,pinned", "mixed");
	for (int i = 0; i < WORKERS; i++)
		workers[i] = start_worker(seed + 1 + i);

	for (srandom(seed); now_ns() < end; rounds++)
		one_round(&audit);

	shared->stop = true;
	for (int i = 0; i < WORKERS; i++)
		failed |= !guest_finish(workers[i]);
	printf("seed %u: %u rounds, %llu opens, %llu refusals, %llu reads, %llu ioctls\n", seed,
	       rounds, (u64)shared->opens, (u64)shared->refusals, (u64)shared->reads,
	       (u64)shared->ioctls);
	return failed || !shared->reads;
}
