// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "waves.h"

#define WAVES_PMU	"/sys/bus/event_source/devices/amdgpu_waves_"
#define WAVE_SAMPLING	"/sys/module/amdgpu_gl2/parameters/wave_sampling"
#define PERF_MAX_RATE	"/proc/sys/kernel/perf_event_max_sample_rate"

/* 16 s at the default rate.  Reading a large program's names keeps the reader away for long. */
#define MAX_RING_SIZE	(4 << 20)
#define MIN_RING_SIZE	(64 << 10)

/* PERF_FORMAT_LOST, which Linux 6.0 added.  The C library's headers may be older. */
#define FORMAT_LOST	BIT(4)

#define RELOAD	"run 'sudo modprobe -r amdgpu_gl2 && sudo modprobe amdgpu_gl2 wave_sampling=1'"

enum { WAVE_NS, LOST_NS, NR_EVENTS };

/* A newer module's raw data may be longer. */
struct sample_record {
	struct perf_event_header header;
	u64 ip;
	u32 pid, tid;
	u64 period;
	u32 raw_size;
	struct gl2_wave_sample raw;
};

static int open_event(const struct waves *waves, u64 config, int leader)
{
	struct perf_event_attr attr = {
		.type = read_number(-1, "%s/type", waves->path),
		.size = sizeof(attr),
		.config = config,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | FORMAT_LOST,
	};
	int cpu = read_number(0, "%s/cpumask", waves->path), fd;

	if (config == WAVE_NS) {
		attr.disabled = 1;
		attr.freq = 1;
		attr.sample_freq = waves->rate;
		attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
				   PERF_SAMPLE_RAW;
	}
	fd = syscall(SYS_perf_event_open, &attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* The ring is locked memory, of which a user without CAP_IPC_LOCK has only so much. */
static int map_ring(struct waves *waves)
{
	for (size_t size = MAX_RING_SIZE; size >= MIN_RING_SIZE; size /= 2) {
		void *page = mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED,
				  waves->fd, 0);

		if (page != MAP_FAILED) {
			waves->page = page;
			waves->ring_size = size;
			return 0;
		}
	}
	return -ENOBUFS;
}

/* The events start disabled.  Returns 0, or a negative errno for waves_explain(). */
int waves_open(struct waves *waves, const struct gl2_gpu *gpu, int rate)
{
	int err;

	*waves = (struct waves){ .fd = -1, .lost_fd = -1 };
	format_to(waves->path, sizeof(waves->path), WAVES_PMU "%d", gl2_gpu_number(gpu));
	if (!exists("%s", waves->path))
		return -ENXIO;

	/* perf refuses more than its own limit, which it lowers when sampling takes too long. */
	waves->rate = min_u64(rate, min_u64(read_number(INT_MAX, PERF_MAX_RATE),
					    read_number(INT_MAX, "%s/caps/max_rate", waves->path)));
	waves->fd = open_event(waves, WAVE_NS, -1);
	if (waves->fd < 0)
		return waves->fd;
	waves->lost_fd = open_event(waves, LOST_NS, waves->fd);
	err = waves->lost_fd < 0 ? waves->lost_fd : map_ring(waves);
	if (err)
		waves_close(waves);
	waves->slots = read_number(0, "%s/caps/slots", waves->path);
	return err;
}

/* Was the module loaded with wave_sampling=1? */
bool waves_are_on(void)
{
	char setting[WORD_MAX];

	return read_line(setting, sizeof(setting), WAVE_SAMPLING) && *setting == 'Y';
}

static const char *explain_no_pmu(void)
{
	if (!exists(WAVE_SAMPLING))
		return "the loaded module is too old to sample waves; update it, and " RELOAD;
	if (!waves_are_on())
		return "wave sampling is off; " RELOAD;
	return "the module has no amdgpu_waves PMU for this GPU; dmesg says why";
}

/* What a failure of waves_open() means, and the remedy. */
const char *waves_explain(const struct gl2_gpu *gpu, int err)
{
	switch (-err) {
	case ENXIO:
		return explain_no_pmu();
	case ENOBUFS:
		return "perf's buffer needs more locked memory; raise 'ulimit -l', or use sudo";
	case EIO:
		return "the GPU does not answer; see dmesg";
	case EINVAL:
		return "the module refuses the event; is it of the same version as this command?";
	default:
		return gl2_explain_error(gpu, err);
	}
}

void waves_enable(struct waves *waves, bool on)
{
	if (ioctl(waves->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		die("cannot %s sampling: %m", on ? "start" : "stop");
}

/* A record can wrap around the ring's end. */
static void copy_from_ring(void *to, const struct waves *waves, u64 position, size_t size)
{
	const char *ring = (const char *)waves->page + getpagesize();
	size_t offset = position % waves->ring_size;
	size_t first = min_u64(size, waves->ring_size - offset);

	memcpy(to, ring + offset, first);
	memcpy((char *)to + first, ring, size - first);
}

/* Call @take for each sample that is in the ring now, oldest first. */
void waves_drain(struct waves *waves, void (*take)(const struct wave *wave, void *arg), void *arg)
{
	u64 head = __atomic_load_n(&waves->page->data_head, __ATOMIC_ACQUIRE);
	struct sample_record record;

	for (u64 tail = waves->page->data_tail; tail < head;) {
		bool is_sample;

		copy_from_ring(&record.header, waves, tail, sizeof(record.header));
		is_sample = record.header.type == PERF_RECORD_SAMPLE;
		if (record.header.size < (is_sample ? sizeof(record) : sizeof(record.header)))
			die("the samples are not as this command expects; update the module");
		if (is_sample)
			copy_from_ring(&record, waves, tail, sizeof(record));
		tail += record.header.size;
		__atomic_store_n(&waves->page->data_tail, tail, __ATOMIC_RELEASE);
		if (is_sample)
			take(&(struct wave){ record.ip, record.pid, record.period, record.raw },
			     arg);
	}
}

/* PERF_RECORD_LOST would not do: perf writes it only ahead of a later sample. */
void waves_read(struct waves *waves, struct wave_totals *totals)
{
	struct {
		u64 nr, enabled_ns;
		struct {
			u64 count, lost;
		} event[NR_EVENTS];
	} group;

	if (read(waves->fd, &group, sizeof(group)) != sizeof(group))
		die("cannot read the totals of %s", basename(waves->path));
	*totals = (struct wave_totals){
		.enabled_ns = group.enabled_ns,
		.lost_ns = min_u64(group.event[LOST_NS].count, group.enabled_ns),
		.wave_ns = group.event[WAVE_NS].count,
		.lost_samples = group.event[WAVE_NS].lost,
	};
	read_line(totals->status, sizeof(totals->status), "%s/status", waves->path);
}

void waves_close(struct waves *waves)
{
	if (waves->page)
		munmap(waves->page, getpagesize() + waves->ring_size);
	if (waves->lost_fd >= 0)
		close(waves->lost_fd);
	if (waves->fd >= 0)
		close(waves->fd);
	waves->page = NULL;
	waves->fd = -1;
	waves->lost_fd = -1;
}
