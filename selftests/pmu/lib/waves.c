// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "waves.h"

#define RING_BYTES	(2 << 20)
#define PID_SHIFT	40

bool waves_are_on(void)
{
	return same(file_text("/sys/module/amdgpu_gl2/parameters/wave_sampling"), "Y");
}

char *waves_text(const char *file)
{
	return file_text(text("/sys/bus/event_source/devices/amdgpu_waves%s/%s",
			      strrchr(pmu_name(), '_'), file));
}

bool waves_status_becomes(const char *word)
{
	if (eventually(same(waves_text("status"), word)))
		return true;
	warnx("the status is %s, not %s", waves_text("status"), word);
	return false;
}

struct perf_event_attr waves_attr(const char *event, u64 rate, pid_t pid)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = to_number(waves_text("type")),
		.config = to_number(waves_text(text("events/%s", event)) + strlen("event=")) |
			  (u64)pid << PID_SHIFT,
		.freq = !!rate,
		.sample_freq = rate,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
			       PERF_SAMPLE_RAW,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

/* Returns a descriptor or a negative errno. */
int waves_try(struct perf_event_attr attr, int leader)
{
	int cpu = to_number(waves_text("cpumask"));
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int waves_open(const char *event, u64 rate, pid_t pid)
{
	int fd = waves_try(waves_attr(event, rate, pid), NO_GROUP);

	if (fd < 0)
		errx(1, "cannot open %s: %s", event, strerror(-fd));
	return fd;
}

struct recording recording_start(u64 rate, pid_t pid)
{
	struct recording r = {
		.fd = waves_open("wave_ns", rate, pid),
		.sample = calloc(MAX_SAMPLES, sizeof(*r.sample)),
	};

	r.ring = mmap(NULL, getpagesize() + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, r.fd,
		      0);
	if (r.ring == MAP_FAILED || !r.sample)
		err(1, "cannot map the samples");
	return r;
}

static u64 ring_head(const struct recording *r)
{
	return __atomic_load_n(&r->ring->data_head, __ATOMIC_ACQUIRE);
}

/* Every record is a sample, and the ring holds a whole number of them. */
void recording_take(struct recording *r, unsigned int count)
{
	const struct wave_sample *ring = (void *)r->ring + r->ring->data_offset;
	u64 at = ring_head(r);

	static_assert(RING_BYTES % sizeof(*ring) == 0, "a sample would wrap");

	for (r->count = 0; r->count < count; r->count++, at += sizeof(*ring)) {
		struct wave_sample *sample = &r->sample[r->count];

		__atomic_store_n(&r->ring->data_tail, at, __ATOMIC_RELEASE);
		if (!eventually(ring_head(r) > at))
			errx(1, "only %u of %u samples came", r->count, count);
		*sample = ring[at % RING_BYTES / sizeof(*ring)];
		if (sample->header.type != PERF_RECORD_SAMPLE ||
		    sample->header.size != sizeof(*sample) ||
		    sample->raw_size != sizeof(sample->raw) ||
		    sample->header.misc != PERF_RECORD_MISC_USER || sample->tid != sample->pid)
			errx(1, "a malformed record, of type %u and size %u", sample->header.type,
			     sample->header.size);
	}
}

void recording_stop(struct recording *r)
{
	munmap(r->ring, getpagesize() + RING_BYTES);
	close(r->fd);
	free(r->sample);
}

double share_of(const struct recording *r, pid_t pid, u64 ip)
{
	double part = 0, whole = 0;

	for (const struct wave_sample *s = r->sample; s < r->sample + r->count; s++) {
		whole += s->weight;
		if ((pid == ANY || pid == s->pid) && (ip == (u64)ANY || ip == s->ip))
			part += s->weight;
	}
	return part / whole;
}

/* Weights vary, and the more so on a busy host.  That is taken to halve the number of samples. */
bool is_likely(double share, double truth, unsigned int samples)
{
	if ((share - truth) * (share - truth) <= 25 * truth * (1 - truth) * 2 / samples)
		return true;
	warnx("a share is %.3f over %u samples, and should be %.3f", share, samples, truth);
	return false;
}
