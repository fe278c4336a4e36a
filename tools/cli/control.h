/* SPDX-License-Identifier: GPL-2.0 */
/* The protocol of perf's --control option, and our commands for regions and frames. */
#ifndef CONTROL_H
#define CONTROL_H

#include "util.h"

#define CONTROL_LINE_SIZE	256

enum control_command {
	CONTROL_NONE,
	CONTROL_ENABLE, CONTROL_DISABLE, CONTROL_PING,
	CONTROL_BEGIN, CONTROL_END, CONTROL_FRAME,
};

struct control {
	int fd, ack_fd;		/* or -1 */
	/* Of the last command: */
	char name[CONTROL_LINE_SIZE];	/* may be empty; a longer one is cut short */
	bool unawaited;			/* the sender does not wait for acknowledgments */

	/* The rest is private. */
	char line[CONTROL_LINE_SIZE];
	size_t length;
	u64 nr_ignored;
	bool ack_failed;
	bool was_queued;	/* more had been sent before the last acknowledgment */
};

void control_open(struct control *control, const char *spec);
enum control_command control_next(struct control *control);
void control_ack(struct control *control);
bool control_has_input(const struct control *control);
void control_forget(struct control *control);

#endif
