// SPDX-License-Identifier: GPL-2.0
/*
 * Whether counts agree with each other, under any load.  Events that do not fit one pass
 * are each taken over a total that is in the same pass, so a load need not keep an even pace.
 */
#include <math.h>
#include <string.h>

#include "doctor.h"

#define BRIEF_MS	200
#define COMPARE_MS	1000
/* No source promises that these sums are exact. */
#define TOLERANCE	0.1
/* Fewer requests a second than this, as on a desktop at rest, come too unevenly to compare. */
#define STEADY_RATE	1e6
/* Counts below this say little, and can be equal by chance. */
#define FEW		1000

static bool is_near(double value, double expected)
{
	return fabs(value - expected) <= TOLERANCE * expected;
}

/* If the GPU has been idle so far, a brief count will do. */
static int compare_ms(const struct report *report)
{
	return report_verdict_of(report, "sq") == PASSED ? COMPARE_MS : BRIEF_MS;
}

/* A load is taken to be steady, however slow the GPU. */
static bool has_enough(const struct report *report, const struct measurement *m, int index)
{
	if (report->work->own.ready || report->work->user.started)
		return measurement_value(m, index) >= FEW;
	return measurement_rate(m, index) >= STEADY_RATE;
}

/* An instance that is not there would read as zero, or as a copy of another. */
void check_instances(struct report *report)
{
	const struct gl2_block_info *gl2c = block_of(report,
						     gl2_gpu_find_block(report->gpu, "gl2c"));
	struct json_object *facts = json_add_object(report->facts, "gl2c_requests");
	enum verdict verdict = PASSED;
	int silent = 0, copies = 0;
	u64 requests[GL2_POSITION_LIMIT];
	struct measurement m;
	struct check *check;

	measure(report, &m, (const char *[]){ "max(req)", "max(cycle)", "req", NULL }, BRIEF_MS, 0);
	if (!measured(report, &m, "gl2c_instances"))
		return measurement_free(&m);

	for (int i = 0; i < gl2c->nr_instances; i++) {
		int twin = 0;

		requests[i] = measurement_count(&m, 0, gl2c->position[i]);
		while (requests[twin] != requests[i])
			twin++;
		copies += twin < i && requests[i] >= FEW;
		silent += !measurement_count(&m, 1, gl2c->position[i]);
	}
	measurement_add_instances(facts, &m, 0, gl2c);

	/*
	 * A load that is spread exactly evenly makes equal counts too, so copies prove nothing.
	 * An instance with no work may rest, and only the built-in load is known to reach all.
	 */
	if (silent)
		verdict = report->work->own.ready && has_enough(report, &m, 2) ? WARNING :
										 UNDECIDED;
	check = report_record(report, "gl2c_instances", verdict,
			      "%d of %d count, and %d repeat another's count",
			      gl2c->nr_instances - silent, gl2c->nr_instances, copies);
	if (verdict == WARNING)
		check_remedy(check, "the rest may be harvested, and inflate channel_imbalance; %s",
			     REPORT_IT);
	else if (verdict == UNDECIDED)
		work_advise(report, check, "requests to some GL2C instances");
	measurement_free(&m);
}

/* Only under the true numbering do hits and misses add up to the requests, select 3 in both. */
void check_select_map(struct report *report)
{
	static const char *const gfx11[] = { "gl2c:3", "(hit + miss) / gl2c:3", NULL };
	static const char *const gfx12[] = {
		"gl2c:3", "(gl2c:41 + gl2c:42) / gl2c:3", "(gl2c:39 + gl2c:40) / gl2c:3", NULL
	};
	static const char *const maps[] = { "amd", "soc24" };
	int count = strcmp(gl2_gpu_generation(report->gpu), "gfx12") ? 1 : 2, loaded, other;
	struct json_object *facts = json_add_object(report->facts, "hits_and_misses_per_request");
	double sums[2] = { NAN, NAN };
	struct measurement m;
	bool usable, enough;

	measure(report, &m, count == 2 ? gfx12 : gfx11, compare_ms(report), 0);
	usable = measured(report, &m, "select_map");
	enough = has_enough(report, &m, 0);
	for (int i = 0; i < count; i++) {
		sums[i] = measurement_value(&m, 1 + i);
		json_add_real(facts, maps[i], sums[i]);
	}
	measurement_free(&m);
	if (!usable)
		return;

	loaded = !strcmp(gl2_gpu_select_map(report->gpu), "soc24");
	other = !loaded;
	if (!enough || (is_near(sums[loaded], 1) && is_near(sums[other], 1)))
		work_advise(report, report_record(report, "select_map", UNDECIDED,
						  "the load does not tell"), "memory requests");
	else if (is_near(sums[loaded], 1))
		report_record(report, "select_map", PASSED,
			      "under %s, hits and misses are %.1f%% of requests", maps[loaded],
			      100 * sums[loaded]);
	else if (is_near(sums[other], 1))
		check_remedy(report_record(report, "select_map", FAILED,
					   "this GPU follows the %s numbering, not %s", maps[other],
					   maps[loaded]),
			     "run 'sudo modprobe -r amdgpu_gl2 && sudo modprobe amdgpu_gl2 gfx12_selects=%s'",
			     maps[other]);
	else
		check_remedy(report_record(report, "select_map", FAILED,
					   "hits and misses are %.1f%% of requests",
					   100 * sums[loaded]),
			     "do not trust the names of GL2C events; " REPORT_IT);
}

static const struct bucket {
	const char *suffix;
	int bytes;
} buckets[] = {
	{ "32b", 32 }, { "64b", 64 }, { "96b", 96 }, { "128b", 128 }, { "256b", 256 },
	{ "compressed_128b", 128 }, { "compressed_256b", 256 },
};

struct direction {
	const char *total, *dram_bytes, *bucket_bytes, *sizes_check, *plural;
};

static void judge_sizes(struct report *report, const struct direction *d, double shares)
{
	struct check *check;

	check = report_record(report, d->sizes_check, is_near(shares, 1) ? PASSED : FAILED,
			      "the size buckets add up to %.1f%% of %s", 100 * shares, d->total);
	if (check->verdict != PASSED)
		check_remedy(check, "try a steadier load; if it stays so, distrust %s and %s",
			     d->bucket_bytes, REPORT_IT);
}

/* Traffic to the host's memory is in the buckets alone, so this is no failure. */
static void judge_bytes(struct report *report, const struct direction *d, double ratio)
{
	struct check *check;

	check = report_record(report, d->dram_bytes, is_near(ratio, 1) ? PASSED : WARNING,
			      "it is %.1f%% of the bytes in the size buckets", 100 * ratio);
	if (check->verdict != PASSED)
		check_remedy(check, "give export '-e %s' in place of %s, and " REPORT_IT,
			     d->bucket_bytes, d->dram_bytes);
}

/* Formula 0 is the total, formula 1 the bytes to DRAM, and the buckets follow. */
static void check_traffic(struct report *report, const struct direction *d)
{
	char names[ARRAY_SIZE(buckets)][GL2_NAME_SIZE], text[ARRAY_SIZE(buckets) + 1][TEXT_MAX];
	const char *formulas[ARRAY_SIZE(buckets) + 3] = { d->total, text[0] };
	struct json_object *facts = json_add_object(report->facts, d->sizes_check);
	double shares = 0, bytes = 0;
	struct measurement m;
	bool derived;

	format_to(text[0], TEXT_MAX, "%s / %s", d->dram_bytes, d->total);
	for (int i = 0; i < ARRAY_SIZE(buckets); i++) {
		format_to(names[i], GL2_NAME_SIZE, "%s_%s", d->total, buckets[i].suffix);
		format_to(text[i + 1], TEXT_MAX, "%s / %s", names[i], d->total);
		formulas[i + 2] = text[i + 1];
	}
	measure(report, &m, formulas, compare_ms(report), 0);
	if (!measured(report, &m, d->sizes_check))
		return measurement_free(&m);

	for (int i = 0; i < ARRAY_SIZE(buckets); i++) {
		double share = measurement_value(&m, i + 2);

		if (!has_event(report, names[i]))
			continue;
		json_add_real(facts, names[i], share);
		shares += share;
		bytes += share * buckets[i].bytes;
	}
	json_add_real(facts, d->dram_bytes, measurement_value(&m, 1));

	/* Where 32 B writes have no event, they are whatever is left of the total. */
	derived = !has_event(report, names[0]);
	if (derived)
		bytes += (1 - shares) * buckets[0].bytes;

	if (!has_enough(report, &m, 0) || isnan(shares + measurement_value(&m, 1))) {
		work_advise(report, report_record(report, d->sizes_check, UNDECIDED,
						  "there were too few %s", d->total), d->plural);
	} else {
		if (!derived)
			judge_sizes(report, d, shares);
		judge_bytes(report, d, measurement_value(&m, 1) / bytes);
	}
	measurement_free(&m);
}

void check_reads(struct report *report)
{
	static const struct direction reads = {
		"ea_rdreq", "mem_read_bytes", "read_bytes", "read_sizes", "reads"
	};

	check_traffic(report, &reads);
}

void check_writes(struct report *report)
{
	static const struct direction writes = {
		"ea_wrreq", "mem_write_bytes", "write_bytes", "write_sizes", "writes"
	};

	check_traffic(report, &writes);
}

/*
 * A block's clock can run while it counts only the work of queues that opted in.  The
 * first of @events shows work, and the second that the block was busy; without that, a
 * zero may be true.  The others are for the report.
 */
static void check_block_sees(struct report *report, const char *name, const char *const *events,
			     const char *work)
{
	struct json_object *facts = json_add_object(report->facts, name);
	struct measurement m;

	measure(report, &m, events, BRIEF_MS, 0);
	for (int i = 0; events[i]; i++)
		json_add_real(facts, events[i], measurement_value(&m, i));
	if (!measured(report, &m, name))
		return measurement_free(&m);

	if (measurement_value(&m, 0) > 0)
		report_record(report, name, PASSED, "%s sees the load", events[0]);
	else if (measurement_value(&m, 0) == 0 &&
		 (report->work->own.ready || measurement_value(&m, 1) > 0))
		check_remedy(report_record(report, name, WARNING,
					   "%s stays at zero in a busy block",
					   events[0]),
			     "if the load has such work, try profile_standard, and " REPORT_IT);
	else
		work_advise(report, report_record(report, name, UNDECIDED, "the block had no work"),
			    work);
	measurement_free(&m);
}

void check_work(struct report *report)
{
	check_block_sees(report, "l2_work", (const char *[]){ "req", "busy", NULL },
			 "memory requests");
	if (!is_halted(report))
		check_block_sees(report, "shader_work",
				 (const char *[]){ "sq_insts_valu", "sq_busy_cycles", "sq_waves",
						   "sqg_waves", NULL }, "waves");
}

/*
 * The median time to read an event, or 0 with the check recorded.  An event that waits
 * for a counter is read without a register access, so this one is pinned.
 */
static u64 time_reads(struct report *report, const char *event)
{
	struct measurement m;
	u64 ns;

	measure(report, &m, (const char *[]){ event, NULL }, 0, PINNED | FULL_SPEED);
	ns = !measurement_met_fault(&m) || measured(report, &m, "read_cost") ? m.read_ns : 0;
	measurement_free(&m);
	return ns;
}

void check_cost(struct report *report)
{
	struct json_object *facts = json_add_object(report->facts, "read_ns");
	u64 one = time_reads(report, "grbm_count");
	u64 all = one ? time_reads(report, "read_bytes") : 0;

	if (!all)
		return;
	json_add_count(facts, "grbm_count", one);
	json_add_count(facts, "read_bytes", all);
	report_record(report, "read_cost", PASSED, "%.1f us for one counter, %.1f us for all GL2C",
		      one / 1e3, all / 1e3);
}

/* The module repeats a read that a move has spoilt, so no other check need have noticed. */
void check_index(struct report *report)
{
	if (report->stats.taken && index_has_moved(report))
		check_remedy(report_record(report, "index", WARNING,
					   "the module has seen GRBM_GFX_INDEX move"),
			     "if the GPU's firmware shares it, counting may disturb the GPU's work; %s",
			     REPORT_IT);
}
