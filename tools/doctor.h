/* SPDX-License-Identifier: GPL-2.0 */
/* The examination of one card.  No text in it may hold a host's or a user's name. */
#ifndef DOCTOR_H
#define DOCTOR_H

#include "json.h"
#include "process.h"
#include "session.h"

#define MAX_CHECKS	32

#define REPORT_IT	"report a bug with 'sudo amdgpu-gl2 doctor --json -- LOAD'"
#define LOAD_ADVICE \
	"Give it a load, such as 'sudo amdgpu-gl2 doctor -- glmark2 --off-screen -s 3840x2160' " \
	"(Debian package glmark2-x11) or, with OpenCL and no desktop, clpeak."

enum verdict { PASSED, UNDECIDED, WARNING, FAILED };

struct check {
	char name[WORD_MAX];
	enum verdict verdict;
	char detail[TEXT_MAX], remedy[2 * TEXT_MAX];
};

/* The user's load, which runs from the first measurement to the last. */
struct load {
	char **command;
	const char *choice;	/* of --gpu */
	struct child child;
	pid_t group;		/* until it is stopped */
	bool started, end_recorded;
	int signals;
};

struct exam {
	char address[WORD_MAX];
	struct gpu gpu;		/* once the module check has passed */
	struct load *load;
	FILE *progress;		/* gets each check as it ends; or NULL */

	int checks;
	struct check check[MAX_CHECKS];
	struct json_object *facts;

	/* For the hardware questions. */
	char level[WORD_MAX];
	int measurements, disturbed;
	bool unresponsive, gated;
};

/* doctor_report.c */
struct check *__printf(4, 5) exam_record(struct exam *exam, const char *name,
					 enum verdict verdict, const char *fmt, ...);
void __printf(2, 3) check_remedy(struct check *check, const char *fmt, ...);
const struct check *exam_worst(const struct exam *exam);
void exam_print_advice(FILE *out, const struct exam *exam);
void exam_add_json(struct json_object *array, struct exam *exam);
const char *verdict_name(enum verdict verdict);

/* doctor_setup.c */
bool check_setup(struct exam *exam);
bool find_in_log(const struct exam *exam, const char *opening, char *rest);
void add_system_facts(struct json_object *to);

/* doctor_measure.c */
struct measurement {
	struct session session;
	struct sample *zero;
	struct span span;
	int error;
	bool busy;
};

void measure(struct exam *exam, struct measurement *m, const char *const *formulas, int ms);
bool measured(struct exam *exam, const struct measurement *m, const char *name);
double measurement_value(const struct measurement *m, int item);
void measurement_free(struct measurement *m);
bool load_start(struct exam *exam);
void load_check(struct exam *exam);
void load_stop(struct load *load);

/* doctor_counters.c */
void check_counters(struct exam *exam);

#endif
