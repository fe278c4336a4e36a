/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every test starts from and must leave behind.  A test's descriptors close
 * with its process, and the teardown then runs in the parent.
 */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <kselftest_harness.h>

#include "gpu.h"

/* Emulation is slow, and a debug kernel slower still. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	900

struct found {
	bool check;
	u64 state, clock_requests;
	char mux_interval[16];
};

/* Unless the test has what it needs, it ends here as skipped. */
static inline void needs(struct __test_metadata *_metadata, bool present, const char *why)
{
	if (!present)
		SKIP(_exit(KSFT_SKIP), "%s", why);
}

#define NEEDS_EMULATOR()	needs(_metadata, emulated(), "it needs the emulated GPU")
#define NEEDS_LOAD()		needs(_metadata, can_load(), "it needs a load: name one in LOAD")

static inline void note_found(struct __test_metadata *_metadata, struct found *found)
{
	/* The emulated GPU is always there, so a skip would hide a failure to attach. */
	ASSERT_TRUE(pmu_has("type") || !emulated())
		TH_LOG("the emulated GPU has no PMU %s", pmu_name());
	if (!pmu_has("type"))
		SKIP(return, "there is no PMU %s: is the module loaded?", pmu_name());
	if (geteuid())
		SKIP(return, "it needs root");

	strncat(found->mux_interval, pmu_text("perf_event_mux_interval_ms"),
		sizeof(found->mux_interval) - 1);
	found->check = emulated();
	if (found->check) {
		found->state = gpu_get("state");
		found->clock_requests = gpu_get("clock_requests");
	}
}

static inline void expect_as_found(struct __test_metadata *_metadata, struct found *found)
{
	if (!*found->mux_interval)
		return;
	file_write(pmu_path("perf_event_mux_interval_ms"), found->mux_interval);
	if (!emulated())
		return;

	gpu_do("stop");
	gpu_undo_sets();
	EXPECT_STREQ("0", gpu_do("violations"));
	if (found->check) {
		EXPECT_EQ(found->state, gpu_get("state"));
		EXPECT_EQ(found->clock_requests, gpu_get("clock_requests"));
	}
}

/* Unless a test clears self->found.check, it must leave every register as it was. */
#define PMU_FIXTURE(name)							\
	FIXTURE(name) { struct found found; };					\
	FIXTURE_SETUP(name) { note_found(_metadata, &self->found); }		\
	FIXTURE_TEARDOWN_PARENT(name) { expect_as_found(_metadata, &self->found); } \
	struct found

#endif
