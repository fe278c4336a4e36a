/* SPDX-License-Identifier: GPL-2.0 */
/* Whose work a report covers, and who else used the GPU. */
#ifndef PROCESSES_H
#define PROCESSES_H

#include "clients/usage.h"

struct json_object;
struct report;

/* With neither, counts cover the whole GPU, and the command's processes are not "others". */
struct filter {
	pid_t pid;
	bool own;
};

struct processes {
	struct filter filter;
	struct usages usages;	/* the report does not own them */
};

static inline bool is_filtering(const struct filter *filter)
{
	return filter->pid || filter->own;
}

enum role { ROLE_COUNTED, ROLE_UNCOUNTED, ROLE_OTHER };

double processes_uncounted_share(const struct processes *processes);
void processes_allow_for_uncounted(struct report *report);
bool processes_have_subject(const struct processes *processes);
void processes_warn_unseen(const struct processes *processes);
void processes_warn_others(const struct report *report);
void processes_format_counted(char text[TEXT_MAX], const struct processes *processes, int room);
void processes_format_others(char text[TEXT_MAX], const struct processes *processes, int room);
char *processes_field(const struct processes *processes, enum role role);
void processes_add_json(struct json_object *to, const struct processes *processes);

#endif
