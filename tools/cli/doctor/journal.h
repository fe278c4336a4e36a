/* SPDX-License-Identifier: GPL-2.0 */
/* What doctor keeps on disk, so that a hang leaves evidence. */
#ifndef DOCTOR_JOURNAL_H
#define DOCTOR_JOURNAL_H

#include "json.h"

#define JOURNAL_DIR	"/var/lib/amdgpu-gl2"

/* Where a run that never finished had got to.  The texts are printable, and may be empty. */
struct stop {
	char file[TEXT_MAX];
	char step[TEXT_MAX], address[WORD_MAX];
	char subject[WORD_MAX];	/* the check that the step was for, if a run can do without it */
	int signal;		/* that ended the run, if the run could tell */
	bool restarted;		/* the machine has booted since */
};

struct journal {
	char problem[TEXT_MAX];	/* why no journal is kept; or empty */
	struct stop last;	/* its file is empty unless the run before this one stopped */

	/* Private. */
	int dir;
	struct json_object *last_report;	/* of @last; or NULL */
	int stops;		/* the highest number of a stopped run's file */
};

void journal_open(struct journal *journal);
void journal_write(struct journal *journal, struct json_object *report, bool finished);
struct json_object *journal_left_out(const struct journal *journal, const char *address);
void journal_add_stops(const struct journal *journal, struct json_object *array);

/* A file on standard output, which holds the latest draft of the report. */
struct draft {
	bool usable;
	off_t size;
};

void draft_open(struct draft *draft);
bool draft_write(struct draft *draft, struct json_object *report);

#endif
