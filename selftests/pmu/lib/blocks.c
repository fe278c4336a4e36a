// SPDX-License-Identifier: GPL-2.0
#include "pmu.h"

static const char *const names[MAX_BLOCKS] = {
	"gl2c", "grbm", "sq", "sqg", "gl2a", "gl1c", "tcp", "ta", "spi", "td", "gl1a", "utcl1",
	"cpc", "cpf", "cpg", "grbm_se", "grbmh", "gcea", "gcea_se", "gcea_cpwd", "gl1xa", "gl1xc",
	"cha", "chc", "chcg", "gcr", "sdma", "cb", "db", "pa_su", "pa_sc", "sx", "ge1", "ge2_dist",
	"ge2_se", "pc", "pa_ph", "gds", "gcmc_vm_l2", "gcvml2", "gcutcl2", "rlc", "rpb",
};

/* The name in caps/ and in the emulated GPU, or NULL if no GPU has such a block. */
const char *block_name(enum block block)
{
	return block < MAX_BLOCKS ? names[block] : NULL;
}

/* Returns MAX_BLOCKS after the last block. */
enum block next_block(enum block block)
{
	static u64 in_caps;

	for (int b = in_caps ? MAX_BLOCKS : 0; b < MAX_BLOCKS && names[b]; b++)
		if (pmu_has(text("caps/%s_counters", names[b])))
			in_caps |= BIT(b);
	while (++block < MAX_BLOCKS && !(in_caps & BIT(block)))
		continue;
	return block;
}

/* These blocks have a control register of their own, and stop while they are read. */
u64 stopping_blocks(void)
{
	return BIT(GCEA) | BIT(GCMC_VM_L2) | BIT(GCUTCL2) | BIT(RPB) |
	       (pmu_is_gfx12() ? 0 : BIT(RLC));
}

/*
 * Those of the @open blocks that must lose no time.  GCVML2's counts as lost until one of its
 * events has moved.  SQ's is lost unless it is read every 300 ms, and on the debug kernel the
 * module needs up to twice that to update every block of the emulated GPU.
 */
u64 lossless_blocks(u64 open)
{
	bool debug_kernel = !access("/sys/kernel/debug/kmemleak", F_OK);

	if (debug_kernel && open >> NR_KNOWN_BLOCKS)
		open &= ~BIT(SQ);
	return open & ~(stopping_blocks() | BIT(GCVML2));
}

/* The @n-th of some selects among which no block has a gauge, a clock or a hole. */
char *plain_event(enum block block, int n)
{
	/* The module polls SQ's other events so often that a slow machine would lose their time. */
	static const int slow_sq[] = { 13, 14, 15, 16, 17, 18, 5, 6 };

	return text("block=%d,event=%d", block,
		    block == SQ ? slow_sq[n] : (block < NR_KNOWN_BLOCKS ? 25 : 4) + n);
}
