// SPDX-License-Identifier: GPL-2.0
/* What is refused, with which error, and that a refusal has no side effect. */
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/fixture.h"

#define NOBODY		65534
#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"
#define UNPRIVILEGED	"/sys/module/amdgpu_gl2/parameters/unprivileged"

PMU_FIXTURE(opening);

static u64 accesses(void)
{
	return emulated() ? gpu_accesses() : 0;
}

/* The error of an open, or -1 if it touched a register first. */
static int refusal_for(struct perf_event_attr attr, pid_t pid, int cpu)
{
	u64 before = accesses();
	int fd = syscall(SYS_perf_event_open, &attr, pid, cpu, NO_GROUP, 0), error = errno;

	if (fd >= 0) {
		close(fd);
		return 0;
	}
	return accesses() == before ? error : -1;
}

static int refusal(struct perf_event_attr attr)
{
	return refusal_for(attr, -1, pmu_number("cpumask"));
}

TEST_F(opening, sampling)
{
	struct perf_event_attr attr = event_attr("hit");

	attr.sample_period = 1000;
	EXPECT_EQ(EINVAL, refusal(attr));
	attr.freq = 1;
	attr.sample_freq = 10;
	EXPECT_EQ(EINVAL, refusal(attr));
}

TEST_F(opening, per_task)
{
	EXPECT_EQ(EINVAL, refusal_for(event_attr("hit"), 0, -1));
	EXPECT_EQ(EINVAL, refusal_for(event_attr("hit"), 0, pmu_number("cpumask")));
}

TEST_F(opening, exclude_flags)
{
	struct perf_event_attr attrs[6];

	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++)
		attrs[i] = event_attr("hit");
	attrs[0].exclude_user = 1;
	attrs[1].exclude_kernel = 1;
	attrs[2].exclude_hv = 1;
	attrs[3].exclude_idle = 1;
	attrs[4].exclude_host = 1;
	attrs[5].exclude_guest = 1;
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++)
		EXPECT_EQ(EINVAL, refusal(attrs[i]));
}

TEST_F(opening, reserved_bits)
{
	struct perf_event_attr attr = event_attr("hit");

	for (int bit = 10; bit < 64; bit++) {
		attr.config = BIT(bit) | 3;
		if (bit < 16 || bit > 23 || !block_name(BIT(bit - 16)))
			EXPECT_EQ(EINVAL, refusal(attr))
				TH_LOG("bit %d", bit);
	}
	attr.config = ~0ULL;
	EXPECT_EQ(EINVAL, refusal(attr));
}

TEST_F(opening, no_such_event)
{
	EXPECT_EQ(EINVAL, refusal(event_attr(text("block=%d,event=1", NO_SUCH_BLOCK))));
	EXPECT_EQ(EINVAL, refusal(event_attr("block=255,event=7")));
	/* ACCUM_PREV, which would report on somebody else's counter. */
	EXPECT_EQ(EINVAL, refusal(event_attr("block=2,event=1")));
	if (!pmu_has("events/read_bytes_compressed"))
		EXPECT_EQ(EINVAL, refusal(event_attr("block=255,event=3")));
}

/* The emulated GPU flags any bit that is written outside a select's field. */
TEST_F(opening, selects_stay_inside_their_field)
{
	static const int bits[NR_KNOWN_BLOCKS] = { 10, 6, 9, 9, 10, 10, 10, 10 };

	NEEDS_EMULATOR();
	for (int b = 0; b < NR_KNOWN_BLOCKS; b++) {
		EXPECT_EQ(0, refusal(event_attr(text("block=%d,event=%llu", b, BIT(bits[b]) - 1))));
		for (int bit = bits[b]; bit < 10; bit++)
			EXPECT_EQ(EINVAL, refusal(event_attr(text("block=%d,event=%llu", b,
								  BIT(bit)))));
	}
}

TEST_F(opening, absent_instances)
{
	int positions[MAX_INSTANCES];

	close(event_open("lost_ns"));	/* a card that slept has yet to show its harvest */
	for_each_block(b) {
		int count = pmu_instances(b, positions), next = 0;

		/* Every hole, and the first position past the end. */
		for (int i = 0; next <= count && i < MAX_INSTANCES; i++) {
			if (next < count && positions[next] == i) {
				next++;
				continue;
			}
			EXPECT_EQ(EINVAL, refusal(event_attr(text("block=%d,event=3,%s", b,
								  instance_term(i)))))
				TH_LOG("%s %d", block_name(b), i);
			next += next == count;
		}
	}
	EXPECT_EQ(EINVAL, refusal(event_attr("hit,instances=1,instances_hi=1")));
	EXPECT_EQ(EINVAL, refusal(event_attr(text("lost_ns,instances=%#llx", BIT(NO_SUCH_BLOCK)))));
}

TEST_F(opening, another_pmus_type)
{
	struct perf_event_attr attr = event_attr("hit");

	/* perf offers a type that it does not know to every PMU in turn. */
	attr.type = 0x7fff0000;
	EXPECT_EQ(ENOENT, refusal(attr));
}

/* The error of an open by an ordinary user who has these capabilities. */
static int refusal_with(u64 capabilities)
{
	struct perf_event_attr attr = event_attr("hit");
	u64 before = accesses();
	pid_t pid = must_fork();
	int status;

	if (!pid) {
		struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
		struct __user_cap_data_struct data[2] = {
			{ capabilities, capabilities }, { capabilities >> 32, capabilities >> 32 }
		};
		int fd;

		if (prctl(PR_SET_KEEPCAPS, 1) || setuid(NOBODY) ||
		    syscall(SYS_capset, &header, data))
			err(255, "cannot drop privileges");
		fd = attr_open(&attr, NO_GROUP);
		_exit(fd < 0 ? -fd : 0);
	}
	if (waitpid(pid, &status, 0) != pid || !WIFEXITED(status))
		errx(1, "the ordinary user's process was killed");
	return status && accesses() != before && same(file_text(UNPRIVILEGED), "N") ?
	       -1 : WEXITSTATUS(status);
}

TEST_F(opening, ordinary_user)
{
	if (same(file_text(UNPRIVILEGED), "Y"))
		SKIP(return, "the module has unprivileged=1");
	EXPECT_EQ(EACCES, refusal_with(0));
}

TEST_F(opening, each_paranoid_level)
{
	const char *found = strdupa(file_text(PARANOID));
	/* Level 3 comes from a patch of Debian's, which makes it the default too. */
	int strictest = same(found, "3") ? 3 : 2;

	NEEDS_EMULATOR();
	for (int level = -1; level <= strictest; level++) {
		file_write(PARANOID, text("%d", level));
		EXPECT_EQ(EACCES, refusal_with(0));
		EXPECT_EQ(level < 3 ? 0 : EACCES, refusal_with(BIT(CAP_PERFMON)));
		EXPECT_EQ(0, refusal_with(BIT(CAP_SYS_ADMIN)));

		file_write(UNPRIVILEGED, "1");
		EXPECT_EQ(level <= 0 ? 0 : EACCES, refusal_with(0));
		file_write(UNPRIVILEGED, "0");
	}
	file_write(PARANOID, found);
}

TEST_HARNESS_MAIN
