/* SPDX-License-Identifier: GPL-2.0 */
/* One event on the emulated GPU, held against the truth and against lost_ns. */
#ifndef AUDIT_H
#define AUDIT_H

#include "gpu.h"

/**
 * struct audit - an event and what it should have counted
 * @spec: the event
 * @fd: the event's descriptor
 * @lost_fd: the descriptor of lost_ns for the event's block
 * @origin: the true count when the event was opened
 * @per_ms: the event's highest rate under the load given to audit_open()
 * @count: the value last read
 */
struct audit {
	char spec[64];
	int fd, lost_fd;
	u64 origin, per_ms, count;
};

/* Every check but audit_sane() needs an idle GPU.  A check that fails prints the reason. */
void audit_open(struct audit *audit, const char *spec, const char *load);
u64 audit_lost(struct audit *audit);
bool audit_sane(struct audit *audit);
bool audit_exact(struct audit *audit);
bool audit_accounted(struct audit *audit);
bool audit_settled(struct audit *audit);
bool audit_counts(struct audit *audit);
bool audit_loses_no_more(struct audit *audit);

u64 reset_rate_limits(void);
bool message_logged(const char *needle, u64 since);

#endif
