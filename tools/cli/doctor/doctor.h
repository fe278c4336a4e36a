/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What doctor's files share.  A file calls only those whose functions are declared before
 * its own.  No text in a report may hold a host's or a user's name.
 */
#ifndef DOCTOR_H
#define DOCTOR_H

#include <amdgpu-gl2-private.h>

#include "choice.h"
#include "counting.h"
#include "json.h"
#include "journal.h"
#include "load/load.h"
#include "process.h"

#define MAX_CHECKS	(48 + GL2_BLOCK_LIMIT)

/* The main blocks are those numbered below this.  All others are further blocks. */
#define NR_MAIN_BLOCKS	8
/* The module can take a second to notice that a block has stopped. */
#define NOTICE_MS	1200

#define REPORT_IT	"report a bug with 'sudo amdgpu-gl2 doctor --json'"
#define SEE_DMESG	"'sudo dmesg | grep amdgpu'"

/* From the least to the most serious. */
enum verdict { SKIPPED, PASSED, UNDECIDED, WARNING, FAILED };

/* What doctor has seen of a block. */
enum block_state {
	BLOCK_NOT_TRIED,
	BLOCK_COUNTS,
	BLOCK_WINDOW_CLOSED,
	BLOCK_MISADDRESSED,	/* only some of its instances count */
	BLOCK_GATED,
	BLOCK_SILENT,		/* it missed the built-in load, and the module did not notice */
	BLOCK_NO_WORK,
	BLOCK_UNVOUCHED,	/* it has no event that could test it */
	BLOCK_FAILED,		/* it could not be read, or the GPU went wrong meanwhile */
	BLOCK_ABSENT,
	NR_BLOCK_STATES
};

struct check {
	char name[WORD_MAX];
	enum verdict verdict;
	char detail[3 * TEXT_MAX], remedy[3 * TEXT_MAX];
};

/* The LOAD of the command line, which runs from the first GPU's checks to the last's. */
struct user_load {
	char **command;
	struct child child;
	pid_t group;		/* until the load is stopped */
	bool started, end_recorded, cut_short;
	bool seen_working;	/* a GPU that was idle got busy after it started */
};

/* The built-in load, which runs only while it is being measured. */
struct own_load {
	struct load loads[NR_LOAD_KINDS];
	enum load_kind kind;		/* of the next run */
	unsigned int tried, usable;	/* masks of the kinds */
	bool wanted, ready;		/* the latter if LOAD_COMPUTE is usable */
	bool running, failed;
	enum load_kind failed_kind;
	struct load_result last;	/* of the latest run */
	u64 bytes_checked, wrong_words;	/* over all runs */
	bool wrong;
};

/* What keeps the GPUs busy; work.c writes it.  At most one of the two loads is in use. */
struct work {
	struct user_load user;
	struct own_load own;
	const struct gpu_choice *choice;
	u64 blocks;		/* a mask of the further blocks to check */
	struct run *run;
	int signals;
};

/* From the least to the most serious. */
enum progress {
	GOING_ON,
	HALTED,			/* no riskier step may follow */
	GPU_FAULT,		/* halted because the GPU hung, was reset or went wrong */
};

/* What blocks.c has seen of a GPU. */
struct observations {
	char level[WORD_MAX];	/* the performance level */
	bool shares_counters;	/* another program had events open at the start */
	bool unresponsive;	/* the counters would not start */
	bool busy_before;	/* the GPU had work before any load of doctor's */
	double idle_active;	/* GUI_ACTIVE cycles per ns while nothing ran; or NAN */
};

/* How the measurements of measure.c have gone. */
struct measure_stats {
	int taken, disturbed;
	bool met_gated;
};

/* How truth.c has timed the built-in load. */
struct load_timing {
	double alone_ns;	/* for a pass, with nothing counting */
	u64 full_speed_bytes;	/* that the load checked during the reads at full speed */
};

/* All that is found out about one card.  report.c writes it, but for the last three members. */
struct report {
	char address[WORD_MAX];
	bool optional;		/* the machine has another GPU that may be supported */
	struct gl2_gpu *gpu;	/* NULL until the card's PMU is found */
	struct work *work;
	FILE *out;		/* gets each check as it ends; or NULL */

	char step[TEXT_MAX];	/* what is being done, as in "reading sq at rest" */
	char subject[WORD_MAX];	/* the check that a later run can do without, if this step hangs */
	enum progress progress;
	int log_start;		/* how many of the module's log lines came before the first step */

	int checks;
	struct check check[MAX_CHECKS];
	enum block_state state[GL2_BLOCK_LIMIT];
	struct json_object *facts;

	struct observations seen;
	struct measure_stats stats;
	struct load_timing timing;
};

/* One run of doctor over all cards; run.c writes it. */
struct run {
	bool json;
	FILE *text;		/* for people; or NULL */
	const struct user_load *load;
	struct journal journal;
	struct draft draft;
	struct json_object *system, *stops;
	int begun;		/* how many cards have been, or are being, checked */
	struct report report[MAX_GPUS];
};

static inline bool is_halted(const struct report *report)
{
	return report->progress != GOING_ON;
}

/* The object under @key, which is added if need be. */
static inline struct json_object *json_member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key) ?: json_add_object(object, key);
}

static inline bool is_main_block(int block)
{
	return block < NR_MAIN_BLOCKS;
}

/* Returns NULL if the card has no PMU, or its module has no such block. */
static inline const struct gl2_block_info *block_of(const struct report *report, int block)
{
	return report->gpu ? gl2_gpu_block(report->gpu, block) : NULL;
}

/* The card's first block after @block, or -1. */
static inline int next_block(const struct report *report, int block)
{
	while (++block < GL2_BLOCK_LIMIT)
		if (block_of(report, block))
			return block;
	return -1;
}

#define for_each_block(block, report) \
	for (int block = next_block(report, -1); (block) >= 0; (block) = next_block(report, block))

/* kernel_log.c */
#define AMDGPU_RESET_LINE	"GPU reset begin!"
int log_length(void);
bool log_find(const struct report *report, int start, const char *opening, char *rest);
void log_add_json(struct json_object *to, const char *key);

/* report.c */
void report_init(struct report *report, const char *address, bool optional, struct work *work,
		 FILE *out);
void report_set_gpu(struct report *report, const struct gl2_gpu *gpu);
void report_set_step(struct report *report, const char *step, const char *subject);
struct json_object *report_block_facts(struct report *report, int block);
void report_set_state(struct report *report, int block, enum block_state state);
void report_set_left_out(struct report *report, struct json_object *names);
bool report_leaves_out(const struct report *report, const char *name);
void report_halt(struct report *report, enum progress progress);
struct check *__printf(4, 5) report_record(struct report *report, const char *name,
					   enum verdict verdict, const char *fmt, ...);
void __printf(2, 3) check_remedy(struct check *check, const char *fmt, ...);
enum verdict report_verdict_of(const struct report *report, const char *name);
const struct check *report_worst(const struct report *report);
void report_print_advice(FILE *out, const struct report *report);
struct json_object *report_add_json(struct json_object *array, const struct report *report);
enum verdict overall_verdict(const struct report *reports, int count);
void summarize(char *line, size_t size, const struct report *reports, int count);
const char *verdict_name(enum verdict verdict);

/* questions.c */
void note_hardware(struct report *report);
bool hardware_is(const struct report *report, const char *file, const char *word);
bool index_has_moved(const struct report *report);
void add_questions(struct json_object *to, const struct report *report);

/* remedies.c */
void advise_profile_level(const struct report *report, struct check *check);
bool gpu_was_reset(const struct report *report, enum gl2_status fault);
bool explain_reset(struct report *report, struct check *check, enum gl2_status fault);
void explain_loss(struct report *report, struct check *check, enum gl2_status fault);

/* setup.c */
bool may_be_supported(const char *address);
bool check_setup(struct report *report);
void add_system_facts(struct json_object *to);

/* run.c */
void run_open(struct run *run, bool json, const struct user_load *load);
struct report *run_next_card(struct run *run, const char *address, bool optional,
			     struct work *work);
bool run_hung_here_before(const struct run *run);
void run_save_progress(struct run *run);
void run_interrupt(struct run *run, int signal);
enum verdict run_finish(struct run *run);

/* work.c */
void work_init(struct work *work, struct run *run, const struct gpu_choice *choice, u64 blocks,
	       char **command, bool no_load);
void work_wait(struct work *work, u64 deadline);
void work_stop(struct work *work);
void work_check(struct report *report);
void work_advise(const struct report *report, struct check *check, const char *lack);
void own_load_open(struct report *report);
void own_load_add(struct report *report, enum load_kind kind, const char *name);
void own_load_forgo(struct work *work, enum load_kind kind);
bool own_load_has(const struct work *work, enum load_kind kind);
void own_load_choose(struct work *work, enum load_kind kind);
void own_load_begin(struct work *work);
void own_load_end(struct work *work);
void own_load_run(struct work *work, int ms);
void own_load_close(struct work *work);
void user_load_start(struct work *work);
void user_load_judge_start(struct report *report, bool arrived);

/* measure.c */
enum measure_flags {
	AT_REST = 1,		/* without the built-in load */
	PINNED = 2,		/* ahead of other programs' events; all must fit one pass */
	FULL_SPEED = 4,		/* read again and again */
	OF_LOAD_ALONE = 8,	/* under the filter of the built-in load's process */
	OF_NOBODY = 16,		/* under a filter that lets no work through */
};

struct measurement {
	struct counting counting;
	int err;			/* from the open */
	enum gl2_status fault;		/* the latest that was seen, or GL2_STATUS_IDLE */
	bool evicted;			/* pinned events were without counters */
	u64 enabled_ns;
	u64 reads;			/* under FULL_SPEED */
	u64 read_ns;			/* the median time of the first few reads; or 0 */
};

void measure_gpu(struct work *work, const struct gl2_gpu *gpu, struct measurement *m,
		 const char *const *formulas, int ms, unsigned int flags);
void measure(struct report *report, struct measurement *m, const char *const *formulas, int ms,
	     unsigned int flags);
bool measured(struct report *report, const struct measurement *m, const char *name);
void record_gated(struct report *report, const char *name);
void halt_on_fault(struct report *report, const struct measurement *m);
bool has_event(const struct report *report, const char *name);
bool measurement_is_gated(const struct measurement *m);
bool measurement_met_fault(const struct measurement *m);
double measurement_missed(const struct measurement *m, int index);
bool measurement_is_whole(const struct measurement *m, int index);
double measurement_value(const struct measurement *m, int index);
double measurement_rate(const struct measurement *m, int index);
u64 measurement_count(const struct measurement *m, int index, int position);
void measurement_add_instances(struct json_object *to, const struct measurement *m, int index,
			       const struct gl2_block_info *info);
void measurement_free(struct measurement *m);

/* blocks.c */
void observe_other_users(struct report *report);
void check_start(struct report *report);
void try_block_at_rest(struct report *report, int block);
void observe_at_rest(struct report *report);
void wait_for_user_load(struct report *report);
bool block_can_be_checked(struct report *report, int block);
void check_block(struct report *report, int block);

/* further.c */
struct probe {
	const char *block;
	enum load_kind kind;	/* that gives the block work */
	unsigned int flags;
	const char *work[3];	/* events of that work, of which any one will do */
	bool is_raw;		/* no event is known to show work */
};

const struct probe *probe_of(const struct report *report, int block);
int list_further_blocks(const struct report *report, int blocks[GL2_BLOCK_LIMIT]);
void note_instances(struct report *report, struct json_object *to, int block, const char *event);
const char *event_that_counted(struct report *report, int block);
void try_further_block(struct report *report, int block);
void check_further_block(struct report *report, int block);

/* crosschecks.c */
struct crosscheck {
	const char *name, *block;
	enum load_kind kind;
	const char *formula, *peer;	/* which should be equal; @peer may be NULL */
	size_t member;			/* of struct load_size: the true count is @times that */
	int times;
	const char *advice;
	const char *by_instance;	/* an event to report after a warning; or NULL */
};

/* The last has no name. */
extern const struct crosscheck crosschecks[];

bool crosscheck_applies(const struct report *report, const struct crosscheck *c);
void crosscheck(struct report *report, const struct crosscheck *c);

/* counters.c */
void check_select_map(struct report *report);
void check_reads(struct report *report);
void check_writes(struct report *report);
void check_instances(struct report *report);
void check_work(struct report *report);
void check_cost(struct report *report);
void check_index(struct report *report);

/* truth.c */
void check_truth(struct report *report);
void check_slowdown(struct report *report);
void check_full_speed(struct report *report);
void check_results(struct report *report);

/* masks.c */
bool masks_can_be_checked(struct report *report);
void check_mask(struct report *report, const char *block);
void check_process_waves(struct report *report);

/* reach.c */
bool reach_needs(struct report *report, enum load_kind kind);
bool try_reach(struct report *report, enum load_kind kind);
void check_reach(struct report *report);

/* samples.c */
bool samples_can_be_checked(struct report *report);
void check_samples(struct report *report);

/* steps.c */
void take_steps(struct report *report);

#endif
