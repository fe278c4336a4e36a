// SPDX-License-Identifier: GPL-2.0
/*
 * Whether the further blocks' counts agree with another block's, or with the built-in load.
 * Each rests on a reading of AMD's sources that no card has confirmed, so these only warn.
 */
#include <math.h>
#include <stddef.h>

#include "doctor.h"

#define COMPARE_MS	200
#define NEAR		0.1

#define OF_LOAD(member)		offsetof(struct load_size, member)

#define COMPUTE_WAVES		"spi_csgn_wave + spi_csn_wave"
#define FABRIC_ADVICE		"do not trust the counts of the ports to the fabric"

const struct crosscheck crosschecks[] = {
	{ "spi_waves", "spi", LOAD_COMPUTE, COMPUTE_WAVES, "sqg_waves", OF_LOAD(waves), 1,
	  "take the number of waves from sqg_waves" },
	{ "spi_async_waves", "spi", LOAD_ASYNC, COMPUTE_WAVES, "sqg_waves", OF_LOAD(waves), 1,
	  "SPI sees only one compute pipe, as AMD says; count waves with sqg_waves" },
	{ "fabric_reads", "gcea", LOAD_COMPUTE, "32 * gcea_rdram_size_req", "read_bytes",
	  OF_LOAD(bytes), 1, FABRIC_ADVICE },
	/* AMD's graphics driver and its compute profiler address these instances differently. */
	{ "fabric_reads", "gcea_se", LOAD_COMPUTE, "32 * gcea_se_sarb_dram_rd_size_req",
	  "read_bytes", OF_LOAD(bytes), 1, FABRIC_ADVICE, "gcea_se_sarb_dram_rd_size_req" },
	{ "true_vertices", "ge2_se", LOAD_DRAW, "ge2_se_spi_esvert_valid", NULL,
	  OF_LOAD(primitives), 3, "do not trust the number of vertices" },
	/* AMD describes this event as equal in all instances, and yet adds them up. */
	{ "true_primitives", "pa_su", LOAD_DRAW, "pa_su_clpr_input_prim", NULL,
	  OF_LOAD(primitives), 1, "do not trust the number of primitives",
	  "pa_su_clpr_input_prim" },
	{ "true_exports", "sx", LOAD_DRAW,
	  "sx_db0_pixels + sx_db1_pixels + sx_db2_pixels + sx_db3_pixels", NULL, OF_LOAD(pixels), 1,
	  "do not trust the number of pixels that shaders put out" },
	{ "true_pixels", "cb", LOAD_DRAW, "cb_drawn_pixel", NULL, OF_LOAD(pixels), 1,
	  "do not trust the number of pixels drawn" },
	{}
};

static bool is_near(double value, double expected)
{
	return fabs(value / expected - 1) <= NEAR;
}

/* Other work adds to the peer too, perhaps more, so to agree with the load is also enough. */
static void judge(struct report *report, const struct crosscheck *c, const struct measurement *m)
{
	const char *size = (const char *)&report->work->own.last.size;
	double truth = c->times * *(const u64 *)(size + c->member);
	double counted = measurement_value(m, 0), peer = c->peer ? measurement_value(m, 1) : NAN;
	bool by_peer = peer > 0 && (is_near(counted, peer) || !is_near(counted, truth));
	struct json_object *facts = json_add_object(report->facts, c->name);
	double expected = by_peer ? peer : truth;
	bool crowded = counted > expected && report->seen.busy_before;
	struct check *check;

	json_add_string(facts, "formula", c->formula);
	json_add_real(facts, "counted", counted);
	json_add_count(facts, "true", truth);
	if (c->peer)
		json_add_real(facts, c->peer, peer);
	json_add_real(facts, "ratio", counted / expected);

	check = report_record(report, c->name,
			      is_near(counted, expected) ? PASSED : crowded ? UNDECIDED : WARNING,
			      "%s counted %.1f%% of %s", c->block, 100 * counted / expected,
			      by_peer ? c->peer : "the load's");
	if (check->verdict == UNDECIDED)
		check_remedy(check, "The GPU has other work.  End it and try again.");
	else if (check->verdict == WARNING)
		check_remedy(check, "%s, and " REPORT_IT, c->advice);
}

/* Only a block that was seen to count is compared, and not with an SQG that is gated. */
bool crosscheck_applies(const struct report *report, const struct crosscheck *c)
{
	int block = gl2_gpu_find_block(report->gpu, c->block);

	return block >= 0 && report->state[block] == BLOCK_COUNTS &&
	       (!c->peer || report_verdict_of(report, "sqg") != FAILED);
}

void crosscheck(struct report *report, const struct crosscheck *c)
{
	struct measurement m;

	own_load_choose(report->work, c->kind);
	measure(report, &m, (const char *[]){ c->formula, c->peer, NULL }, COMPARE_MS, PINNED);
	if (measured(report, &m, c->name))
		judge(report, c, &m);
	measurement_free(&m);
	if (c->by_instance && report_verdict_of(report, c->name) == WARNING)
		note_instances(report, json_object_object_get(report->facts, c->name),
			       gl2_gpu_find_block(report->gpu, c->block), c->by_instance);
	own_load_choose(report->work, LOAD_COMPUTE);
}
