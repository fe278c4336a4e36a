// SPDX-License-Identifier: GPL-2.0
/* The machine of the bindings' tests, which adds to ../library/fake_sys.c. */
#include <time.h>

#include "fake_sys.h"

/* The fake searches its files one by one, so leave only the events that the tests use. */
static void __attribute__((constructor)) add_gpus(void)
{
	fake_add_gpu(0, "gfx1201", "0000:03:00.0");
	fake_remove("amdgpu_gl2_0/events/");
	fake_write("amdgpu_gl2_0/events/req", "event=3");
	fake_write("amdgpu_gl2_0/events/read", "event=5");
	fake_write("amdgpu_gl2_0/events/write", "event=6");
	fake_write("amdgpu_gl2_0/events/atomic", "event=9");
	fake_write("amdgpu_gl2_0/events/hit", "event=41");
	fake_write("amdgpu_gl2_0/events/miss", "event=42");
	fake_write("amdgpu_gl2_0/events/sq_waves", "event=4,block=2");
	fake_write("amdgpu_gl2_0/events/read_bytes", "event=1,block=255");
	fake_write("amdgpu_gl2_0/events/mem_read_bytes", "event=5,block=255");

	fake_add_gpu(3, "gfx1100", "0000:c1:00.0");
	fake_remove("amdgpu_gl2_3/events/");
	fake_write("amdgpu_gl2_3/events/hit", "event=42");
	fake_write("amdgpu_gl2_3/events/mc_rdreq", "event=96");
}

/* For libamdgpu-gl2-papi, which is linked with --wrap. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
	*now = (struct timespec){ sys_now_ns() / SEC, sys_now_ns() % SEC };
	return 0;
}

/* The rest is for Python, which does not know struct fake. */

int fake_nr_fds(void)
{
	return fake.nr_fds;
}

void fake_lose_blocks(__u64 blocks)
{
	fake.losing_blocks = blocks;
}

void fake_fail_next_open(int err)
{
	fake.open_error = err;
	fake.opens_left = 1;
}
