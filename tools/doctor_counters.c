// SPDX-License-Identifier: GPL-2.0
/*
 * The checks that count.  Events that do not fit one pass are each taken over
 * a total that is in the same pass, so a load need not keep an even pace.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define ALIVE_MS	200
#define COMPARE_MS	1000
#define READS		21
/* No source promises that these sums are exact. */
#define TOLERANCE	0.1
/* Fewer requests than this are too few to compare. */
#define ENOUGH		1000

#define MEMORY_ADVICE	"The load made too few memory requests.  " LOAD_ADVICE

static bool is_near(double value, double expected)
{
	return fabs(value - expected) <= TOLERANCE * expected;
}

/* If the GPU has been idle so far, a short look will do. */
static int compare_ms(const struct exam *exam)
{
	return exam->measurements ? COMPARE_MS : ALIVE_MS;
}

static bool has_event(const struct exam *exam, const char *name)
{
	struct event event;

	return event_find(&exam->gpu, name, &event);
}

static bool check_start(struct exam *exam)
{
	int error = perf_try(&exam->gpu);
	struct json_object *instances;

	/* Reading this wakes the GPU, which by now is awake anyway. */
	read_line(exam->level, WORD_MAX, PCI_DEVICES "/%s/" LEVEL_FILE, exam->address);
	gpu_reload(&exam->gpu);
	json_add_string(exam->facts, "performance_level", *exam->level ? exam->level : NULL);
	json_add_string(exam->facts, "select_map", exam->gpu.select_map);
	instances = json_add_object(exam->facts, "instances");
	for (int id = 0; id < NR_BLOCKS; id++)
		json_add_integer(instances, block_names[id], exam->gpu.block[id].instances);

	exam->unresponsive = error == EIO;
	if (error)
		check_remedy(exam_record(exam, "counters", FAILED, "they cannot be started: %s",
					 strerror(error)), "%s", gpu_explain(&exam->gpu, error));
	else
		exam_record(exam, "counters", PASSED, "they are free, and take their settings");
	return !error;
}

/* Never sq_waves, which counts even without the perfmon clock. */
static void check_block(struct exam *exam, enum block_id id, struct json_object *facts)
{
	static const char *const witnesses[NR_BLOCKS] = {
		"cycle", "grbm_count", "sq_cycles", "sqg_cycles", "gl2a_cycle", "gl1c_cycle",
		"tcp_req", "ta_busy",
	};
	const char *name = block_names[id];
	struct measurement m;
	double count;

	if (!exam->gpu.block[id].instances) {
		exam_record(exam, name, PASSED, "the driver knows of none on this chip");
		return;
	}

	measure(exam, &m, (const char *[]){ witnesses[id], NULL }, ALIVE_MS);
	count = measurement_value(&m, 0);
	json_add_real(facts, witnesses[id], count);
	if (count > 0) {
		exam->measurements += m.busy;
		exam_record(exam, name, PASSED, "%s counts", witnesses[id]);
	} else if (measured(exam, &m, name)) {
		/* TCP and TA have no event that is sure to count. */
		check_remedy(exam_record(exam, name, UNDECIDED, "%s stayed at zero", witnesses[id]),
			     "%s", MEMORY_ADVICE);
	}
	measurement_free(&m);
}

/* An instance that is not there would read as zero, or as a copy of another. */
static void check_instances(struct exam *exam)
{
	const struct block *gl2c = &exam->gpu.block[BLOCK_GL2C];
	struct json_object *facts = json_add_object(exam->facts, "gl2c_requests");
	int silent = 0, copies = 0;
	u64 requests[MAX_INSTANCES];
	char position[WORD_MAX];
	struct measurement m;
	struct check *check;

	measure(exam, &m, (const char *[]){ "max(req)", "max(cycle)", NULL }, ALIVE_MS);
	if (!measured(exam, &m, "gl2c_instances"))
		return measurement_free(&m);

	for (int i = 0; i < gl2c->instances; i++) {
		int twin = 0;

		requests[i] = span_count(&m.span, 0, 0, gl2c->position[i]);
		while (requests[twin] != requests[i])
			twin++;
		copies += twin < i && requests[i] >= ENOUGH;
		silent += !span_count(&m.span, 1, 0, gl2c->position[i]);
		put_text(position, sizeof(position), "%d", gl2c->position[i]);
		json_add_count(facts, position, requests[i]);
	}

	/* A load that is spread exactly evenly makes equal counts too, so copies prove nothing. */
	check = exam_record(exam, "gl2c_instances", silent ? WARNING : PASSED,
			    "%d of %d count, and %d repeat another's count",
			    gl2c->instances - silent, gl2c->instances, copies);
	if (silent)
		check_remedy(check, "the rest may be harvested, and inflate channel_imbalance; %s",
			     REPORT_IT);
	measurement_free(&m);
}

/* Only under the true numbering do hits and misses add up to the requests, select 3 in both. */
static bool check_select_map(struct exam *exam)
{
	static const char *const gfx11[] = { "gl2c:3", "(hit + miss) / gl2c:3", NULL };
	static const char *const gfx12[] = {
		"gl2c:3", "(gl2c:41 + gl2c:42) / gl2c:3", "(gl2c:39 + gl2c:40) / gl2c:3", NULL
	};
	static const char *const maps[] = { "amd", "soc24" };
	int count = exam->gpu.generation == GFX12 ? 2 : 1, loaded, other;
	struct json_object *facts = json_add_object(exam->facts, "hits_and_misses_per_request");
	double sums[2] = { NAN, NAN };
	struct measurement m;
	bool usable, enough;

	measure(exam, &m, count == 2 ? gfx12 : gfx11, compare_ms(exam));
	usable = measured(exam, &m, "select_map");
	enough = measurement_value(&m, 0) >= ENOUGH;
	for (int i = 0; i < count; i++) {
		sums[i] = measurement_value(&m, 1 + i);
		json_add_real(facts, maps[i], sums[i]);
	}
	measurement_free(&m);
	if (!usable)
		return exam_worst(exam)->verdict != FAILED;

	loaded = !strcmp(exam->gpu.select_map, "soc24");
	other = !loaded;
	if (!enough || (is_near(sums[loaded], 1) && is_near(sums[other], 1)))
		check_remedy(exam_record(exam, "select_map", UNDECIDED, "the load does not tell"),
			     "%s", MEMORY_ADVICE);
	else if (is_near(sums[loaded], 1))
		exam_record(exam, "select_map", PASSED,
			    "under %s, hits and misses are %.1f%% of requests", maps[loaded],
			    100 * sums[loaded]);
	else if (is_near(sums[other], 1))
		check_remedy(exam_record(exam, "select_map", FAILED,
					 "this GPU follows the %s numbering, not %s", maps[other],
					 maps[loaded]),
			     "run 'sudo modprobe -r amdgpu_gl2 && sudo modprobe amdgpu_gl2 gfx12_selects=%s'",
			     maps[other]);
	else
		check_remedy(exam_record(exam, "select_map", FAILED,
					 "hits and misses are %.1f%% of requests",
					 100 * sums[loaded]),
			     "do not trust the names of GL2C events; " REPORT_IT);
	return exam_worst(exam)->verdict != FAILED;
}

static const struct bucket {
	const char *suffix;
	int bytes;
} buckets[] = {
	{ "32b", 32 }, { "64b", 64 }, { "96b", 96 }, { "128b", 128 }, { "256b", 256 },
	{ "compressed_128b", 128 }, { "compressed_256b", 256 },
};

struct direction {
	const char *total, *dram_bytes, *bucket_bytes, *sizes_check;
};

static void judge_sizes(struct exam *exam, const struct direction *d, double shares)
{
	struct check *check;

	check = exam_record(exam, d->sizes_check, is_near(shares, 1) ? PASSED : FAILED,
			    "the size buckets add up to %.1f%% of %s", 100 * shares, d->total);
	if (check->verdict)
		check_remedy(check, "try a steadier load; if it stays so, distrust %s and %s",
			     d->bucket_bytes, REPORT_IT);
}

/* Traffic to the host's memory is in the buckets alone, so this is no failure. */
static void judge_bytes(struct exam *exam, const struct direction *d, double ratio)
{
	struct check *check;

	check = exam_record(exam, d->dram_bytes, is_near(ratio, 1) ? PASSED : WARNING,
			    "it is %.1f%% of the bytes in the size buckets", 100 * ratio);
	if (check->verdict)
		check_remedy(check, "give export '-e %s' in place of %s, and " REPORT_IT,
			     d->bucket_bytes, d->dram_bytes);
}

/* Item 0 is the total, item 1 the bytes to DRAM, and the buckets follow. */
static void check_traffic(struct exam *exam, const struct direction *d)
{
	char names[ARRAY_SIZE(buckets)][NAME_LEN], text[ARRAY_SIZE(buckets) + 1][TEXT_MAX];
	const char *formulas[ARRAY_SIZE(buckets) + 3] = { d->total, text[0] };
	struct json_object *facts = json_add_object(exam->facts, d->sizes_check);
	double shares = 0, bytes = 0;
	struct measurement m;
	bool derived;

	put_text(text[0], TEXT_MAX, "%s / %s", d->dram_bytes, d->total);
	for (int i = 0; i < ARRAY_SIZE(buckets); i++) {
		put_text(names[i], NAME_LEN, "%s_%s", d->total, buckets[i].suffix);
		put_text(text[i + 1], TEXT_MAX, "%s / %s", names[i], d->total);
		formulas[i + 2] = text[i + 1];
	}
	measure(exam, &m, formulas, compare_ms(exam));
	if (!measured(exam, &m, d->sizes_check))
		return measurement_free(&m);

	for (int i = 0; i < ARRAY_SIZE(buckets); i++) {
		double share = measurement_value(&m, i + 2);

		if (!has_event(exam, names[i]))
			continue;
		json_add_real(facts, names[i], share);
		shares += share;
		bytes += share * buckets[i].bytes;
	}
	json_add_real(facts, d->dram_bytes, measurement_value(&m, 1));

	/* Where 32 B writes have no event, they are whatever is left of the total. */
	derived = !has_event(exam, names[0]);
	if (derived)
		bytes += (1 - shares) * buckets[0].bytes;

	if (!(measurement_value(&m, 0) >= ENOUGH) || isnan(shares + measurement_value(&m, 1))) {
		check_remedy(exam_record(exam, d->sizes_check, UNDECIDED, "there were too few %s",
					 d->total), "%s", MEMORY_ADVICE);
	} else {
		if (!derived)
			judge_sizes(exam, d, shares);
		judge_bytes(exam, d, measurement_value(&m, 1) / bytes);
	}
	measurement_free(&m);
}

/*
 * A block's clock can run while it counts only the work of queues that opted in.
 * The first of @events shows work; the others are for the report.
 */
static void check_work(struct exam *exam, const char *name, const char *const *events)
{
	struct json_object *facts = json_add_object(exam->facts, name);
	struct measurement m;

	measure(exam, &m, events, ALIVE_MS);
	for (int i = 0; events[i]; i++)
		json_add_real(facts, events[i], measurement_value(&m, i));
	if (!measured(exam, &m, name))
		return measurement_free(&m);

	if (measurement_value(&m, 0) > 0)
		exam_record(exam, name, PASSED, "%s sees the load", events[0]);
	else
		check_remedy(exam_record(exam, name, WARNING, "%s stays at zero on a busy GPU",
					 events[0]),
			     "if the load has such work, try profile_standard, and " REPORT_IT);
	measurement_free(&m);
}

static int by_value(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

/* The median time to read a group, or 0. */
static u64 time_reads(struct exam *exam, const char *formula)
{
	struct plan *plan = plan_new(&exam->gpu);
	struct session session;
	u64 ns[READS] = {};

	plan_add_formula(plan, formula);
	if (!session_open(&session, plan)) {
		session_enable(&session, true);
		for (int i = 0; i < READS; i++)
			ns[i] = session_time_read(&session);
	}
	session_close(&session);
	qsort(ns, READS, sizeof(*ns), by_value);
	return ns[READS / 2];
}

static void check_cost(struct exam *exam)
{
	u64 one = time_reads(exam, "grbm_count"), all = time_reads(exam, "read_bytes");
	struct json_object *facts = json_add_object(exam->facts, "read_ns");

	if (!one || !all) {
		check_remedy(exam_record(exam, "read_cost", UNDECIDED, "the events would not open"),
			     "Try again.");
		return;
	}
	json_add_count(facts, "grbm_count", one);
	json_add_count(facts, "read_bytes", all);
	exam_record(exam, "read_cost", PASSED, "%.1f us for one counter, %.1f us for all GL2C",
		    one / 1e3, all / 1e3);
}

/* Every block is tried, for the report.  After that, a failure makes the rest meaningless. */
void check_counters(struct exam *exam)
{
	static const struct direction reads = {
		"ea_rdreq", "mem_read_bytes", "read_bytes", "read_sizes"
	}, writes = {
		"ea_wrreq", "mem_write_bytes", "write_bytes", "write_sizes"
	};
	struct json_object *alive;

	if (!check_start(exam) || !load_start(exam))
		return;
	alive = json_add_object(exam->facts, "witnesses");
	for (int id = 0; id < NR_BLOCKS; id++)
		check_block(exam, id, alive);
	if (exam_worst(exam)->verdict == FAILED || !check_select_map(exam))
		return;

	check_traffic(exam, &reads);
	check_traffic(exam, &writes);
	check_instances(exam);
	check_work(exam, "l2_work", (const char *[]){ "req", "busy", NULL });
	check_work(exam, "shader_work",
		   (const char *[]){ "sq_insts_valu", "sq_waves", "sqg_waves", NULL });
	check_cost(exam);
}
