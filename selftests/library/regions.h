/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of regions share. */
#ifndef REGIONS_H
#define REGIONS_H

#include "fixture.h"

#define PER_MSEC(select)	(PER_SECOND(select) / 1000)

#define EXPECT_NEAR(expected, seen) do {				\
	double expected_ = (expected), seen_ = (seen);			\
									\
	EXPECT_TRUE(fabs(expected_ - seen_) <= fabs(expected_) / 1e9)	\
		TH_LOG("%.12g is not %.12g", seen_, expected_);		\
} while (0)

static struct gl2_error error;

/* The last handle is closed first. */
static inline int open_with(struct gl2_regions_options options, const char *const *names)
{
	finish(&h);
	return gl2_regions_open(NULL, names, &options, &h.regions, &error);
}

#define open_regions(...)	open_with((struct gl2_regions_options){}, NAMES(__VA_ARGS__))

static inline int begin(const char *name)
{
	return gl2_region_begin(h.regions, name);
}

static inline int end(const char *name)
{
	return gl2_region_end(h.regions, name);
}

/* Returns the region's number. */
static inline int call(const char *name, __u64 ns)
{
	int err = begin(name);

	fake_pass_time(ns);
	return err < 0 ? err : end(name);
}

static inline struct gl2_region_value total(int region, int index)
{
	struct gl2_region_value value;

	if (gl2_region_total(h.regions, region, index, &value))
		abort();
	return value;
}

static inline struct gl2_region_value last(int region, int index)
{
	struct gl2_region_value value;

	if (gl2_region_last(h.regions, region, index, &value))
		abort();
	return value;
}

#endif
