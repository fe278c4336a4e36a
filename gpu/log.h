/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LOG_H
#define GL2_LOG_H

#include <linux/ratelimit.h>

struct gl2_gpu;

/* What the module logs: mostly, causes of lost time. */
enum gl2_message {
	GL2_LOG_GATED,
	GL2_LOG_WINDOW,
	GL2_LOG_PREEMPTED,
	GL2_LOG_UNRESPONSIVE,
	GL2_LOG_RESETTING,
	GL2_LOG_SUSPENDED,
	GL2_LOG_UNBOUND,
	GL2_LOG_RESTARTED,
	GL2_LOG_CLOCK,
	GL2_LOG_OVERFLOW,
	GL2_LOG_MASK_IGNORED,
	GL2_LOG_MASK_UNCHECKED,
	GL2_LOG_VMIDS,
	GL2_LOG_INDEX,
	GL2_LOG_HARVEST,
	GL2_LOG_TICKS,
	GL2_LOG_SILENT_SLOTS,
	GL2_LOG_NO_OWNERS,
	GL2_NR_MESSAGES
};

/**
 * struct gl2_log - one GPU's messages
 * @pending: a bit for each message that waits to be printed
 * @limit: keeps each message from filling the kernel log
 */
struct gl2_log {
	unsigned long pending;
	struct ratelimit_state limit[GL2_NR_MESSAGES];
};

void gl2_log_init(struct gl2_log *log);
void gl2_log(struct gl2_gpu *gpu, enum gl2_message message);
void gl2_log_flush(struct gl2_gpu *gpu);

#endif
