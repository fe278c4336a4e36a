/* SPDX-License-Identifier: GPL-2.0 */
/* The protocol of perf's --control option. */
#ifndef CONTROL_H
#define CONTROL_H

#include "util.h"

enum control_command { CONTROL_NONE, CONTROL_ENABLE, CONTROL_DISABLE, CONTROL_PING };

struct control {
	int fd, ack_fd;		/* or -1 */
	char line[64];
	size_t length;
	bool ack_failed;
};

void control_open(struct control *control, const char *spec);
enum control_command control_next(struct control *control);
void control_ack(struct control *control);

#endif
