// SPDX-License-Identifier: GPL-2.0
/*
 * Use a few blocks in many ways, and print each register access.  The count of lock assertions
 * beside it shows work for each block that touches no register.  compare.sh runs both builds.
 */
#include "counters/many_blocks/chip.h"

static void print_access(bool write, u32 reg, u32 value)
{
	printf("%llu ns, %llu assertions: %s %#x %#x\n", shim.now, shim.assertions,
	       write ? "write" : "read", reg, value);
}

static void use_gpu(enum gl2_reselect_way way)
{
	struct event *events[GL2_MAX_COUNTERS], *lost, *hit, *waves;

	change_gpu(chip_with_every_block(), 0);
	gpu.reselect = way;
	gpu.on_access = print_access;

	lost = start_event("lost_ns");
	waves = start_event("sq_wave_cycles");
	fill_block(GL2_GL2C, events);
	hit = open_event("hit");
	for (int i = 0; i < 3; i++) {
		rotate(events[0], hit);
		run(10 * MS);
		rotate(hit, events[0]);
		read_group(GROUP(lost, waves, events[0]));
	}

	fake_take_locks(MS);
	run(300 * MS);
	begin_reset();
	end_reset();
	run(20 * MS);
	gpu.gated = BIT(GL2_GL2C) | BIT(GL2_GRBM);
	run(600 * MS);
	unbind_amdgpu();
	shim_require(!bind_amdgpu(), "cannot bind");
	run(20 * MS);

	printf("%llu ns lost, %zu bytes for blocks\n", read_event(lost),
	       shim_heap.live - sizeof(*counters));
	unload_module();
}

int main(void)
{
	fprintf(stderr, "%d\n", GL2_NR_BLOCKS);
	use_gpu(GL2_RESELECT_RUNNING);
	use_gpu(GL2_RESELECT_RESET);
	return 0;
}
