/* SPDX-License-Identifier: GPL-2.0 */
/* The examination of one card.  No text in it may hold a host's or a user's name. */
#ifndef DOCTOR_H
#define DOCTOR_H

#include "choice.h"
#include "json.h"
#include "load.h"
#include "process.h"
#include "session.h"

#define MAX_CHECKS	40

#define REPORT_IT	"report a bug with 'sudo amdgpu-gl2 doctor --json'"
#define SEE_DMESG	"'sudo dmesg | grep amdgpu'"

/* From the least to the most serious. */
enum verdict { SKIPPED, PASSED, UNDECIDED, WARNING, FAILED };

struct check {
	char name[WORD_MAX];
	enum verdict verdict;
	char detail[3 * TEXT_MAX], remedy[3 * TEXT_MAX];
};

/* The LOAD of the command line, which runs from the first GPU's checks to the last's. */
struct user_load {
	char **command;
	struct child child;
	pid_t group;		/* until it is stopped */
	bool started, end_recorded, cut_short;
	bool seen_working;	/* a GPU that was idle got busy after it started */
};

/* The built-in load, which runs only while it is being measured. */
struct own_load {
	struct load load;
	bool wanted, ready, running, failed;
	struct load_result last;	/* of the latest run */
	u64 bytes_checked, wrong_words;	/* over all runs */
	bool wrong;
};

/* What keeps the GPUs busy.  At most one of the two loads is in use. */
struct work {
	struct user_load user;
	struct own_load own;
	struct gpu_choice choice;
	int signals;
};

struct exam {
	char address[WORD_MAX];
	bool optional;		/* the machine has another GPU that may be supported */
	struct gpu gpu;		/* once the module check has passed */
	struct work *work;
	FILE *progress;		/* gets each check as it ends; or NULL */

	char step[TEXT_MAX];	/* what is being done, as in "reading sq at rest" */
	bool halted;		/* no riskier step may follow */
	bool gpu_fault;		/* that is because the GPU hung, was reset or went wrong */
	unsigned int dead;	/* blocks whose counters stand still, a bit for each */
	int log_start;		/* the module's log lines that came before this exam */

	int checks;
	struct check check[MAX_CHECKS];
	struct json_object *facts;

	bool shares_counters;	/* another program had events open at the start */
	bool busy_before;	/* the GPU had work before any load of ours */
	double alone_ns;	/* for a pass of the built-in load, with nothing counting */

	/* For the hardware questions. */
	char level[WORD_MAX];
	int measurements, disturbed;
	bool unresponsive, gated;
	double idle_active;	/* GUI_ACTIVE cycles per ns while nothing ran; or NAN */
};

/* doctor.c */
bool __printf(2, 3) exam_step(struct exam *exam, const char *fmt, ...);
void __noreturn doctor_interrupted(int number);

/* doctor_steps.c */
void take_steps(struct exam *exam);

/* doctor_report.c */
struct check *__printf(4, 5) exam_record(struct exam *exam, const char *name,
					 enum verdict verdict, const char *fmt, ...);
void __printf(2, 3) check_remedy(struct check *check, const char *fmt, ...);
enum verdict exam_verdict_of(const struct exam *exam, const char *name);
const struct check *exam_worst(const struct exam *exam);
void exam_print_advice(FILE *out, const struct exam *exam);
void exam_add_json(struct json_object *array, const struct exam *exam);
enum verdict overall_verdict(const struct exam *exams, int count);
void summarize(char *line, size_t size, const struct exam *exams, int count);
const char *verdict_name(enum verdict verdict);

/* doctor_questions.c */
void note_hardware(struct exam *exam);
bool index_has_moved(const struct exam *exam);
void add_questions(struct json_object *to, const struct exam *exam);

/* doctor_log.c */
#define AMDGPU_RESET_LINE	"GPU reset begin!"
int log_length(void);
bool log_find(const struct exam *exam, int start, const char *opening, char *rest);
void log_add_json(struct json_object *to, const char *key);

/* doctor_setup.c */
bool may_be_supported(const char *address);
bool check_setup(struct exam *exam);
void add_system_facts(struct json_object *to);

/* doctor_work.c */
void work_nap(struct work *work, u64 deadline);
void work_stop(struct work *work);
void work_check(struct exam *exam);
void work_advise(const struct exam *exam, struct check *check, const char *lack);
void own_load_open(struct exam *exam);
void own_load_begin(struct work *work);
void own_load_end(struct work *work);
void own_load_run(struct work *work, int ms);
void own_load_close(struct work *work);
void user_load_start(struct exam *exam);

/* doctor_measure.c */
enum measure_flags {
	AT_REST = 1,		/* without the built-in load */
	PINNED = 2,		/* ahead of other programs' events; it must fit one pass */
	FULL_SPEED = 4,		/* read again and again */
};

struct measurement {
	struct session session;
	struct sample *zero;
	struct span span;
	int error;
	u64 reads;		/* under FULL_SPEED */
	u64 read_ns;		/* the median time of the first few of them; or 0 */
};

void measure(struct exam *exam, struct measurement *m, const char *const *formulas, int ms,
	     unsigned int flags);
bool measured(struct exam *exam, const struct measurement *m, const char *name);
bool measurement_is_gated(const struct exam *exam, const struct measurement *m);
bool measurement_met_fault(const struct measurement *m);
double measurement_value(const struct measurement *m, int item);
double measurement_rate(const struct measurement *m, int item);
void measurement_free(struct measurement *m);
bool gpu_was_reset(const struct exam *exam, const char *fault);
bool explain_reset(struct exam *exam, struct check *check, const char *fault);
void advise_profile_level(const struct exam *exam, struct check *check);

/* doctor_blocks.c */
void look_for_other_users(struct exam *exam);
void check_start(struct exam *exam);
void try_block_at_rest(struct exam *exam, enum block_id id);
void look_at_rest(struct exam *exam);
bool load_has_arrived(struct exam *exam);
void check_block(struct exam *exam, enum block_id id);

/* doctor_counters.c */
void check_select_map(struct exam *exam);
void check_reads(struct exam *exam);
void check_writes(struct exam *exam);
void check_instances(struct exam *exam);
void check_work(struct exam *exam);
void check_cost(struct exam *exam);
void check_index(struct exam *exam);

/* doctor_truth.c */
void check_truth(struct exam *exam);
void check_slowdown(struct exam *exam);
void check_full_speed(struct exam *exam);

#endif
