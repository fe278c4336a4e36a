/* SPDX-License-Identifier: GPL-2.0 */
/* Each test starts with one GPU on fake_sys.c, and must leave no descriptor or memory behind. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <errno.h>
#include <kselftest_harness.h>
#include <math.h>

#include "handles.h"

#define ADDRESS		"0000:03:00.0"
#define PMU		"amdgpu_gl2_0/"
#define NAMES(...)	((const char *const []){ __VA_ARGS__, NULL })

/* What the four instances of a block count of a select in a second. */
#define PER_SECOND(select)	((1 + 2 + 3 + 4) * 1000000ULL * (select))

/* On gfx1201. */
enum { GL2C = 0, SQ = 2, CB = 27, HIT = 41, MISS = 42 };

/* Each test runs in a process of its own. */
static struct handles h;

static inline void set_up(void)
{
	fake_add_gpu(0, "gfx1201", ADDRESS);
	fake.nr_allocations = 0;
}

static inline void tear_down(struct __test_metadata *_metadata)
{
	finish(&h);
	EXPECT_EQ(0, fake.nr_fds);
	EXPECT_EQ(0, fake.nr_allocations);
}

#define LIBRARY_FIXTURE(name)					\
	FIXTURE(name) {};					\
	FIXTURE_SETUP(name) { set_up(); }			\
	FIXTURE_TEARDOWN(name) { tear_down(_metadata); }	\
	struct handles

#define EXPECT_TEXT(part, text) do {			\
	char text_[GL2_TEXT_SIZE];			\
							\
	snprintf(text_, sizeof(text_), "%s", text);	\
	EXPECT_TRUE(strstr(text_, part))		\
		TH_LOG("the text is: %s", text_);	\
} while (0)

#endif
