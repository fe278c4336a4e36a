/* SPDX-License-Identifier: GPL-2.0 */
/* The reason for refusing a GPU, carried up to the one line that is logged. */
#ifndef GL2_REASON_H
#define GL2_REASON_H

#include <linux/errno.h>
#include <linux/kernel.h>

struct gl2_reason {
	char text[160];
};

#define gl2_refuse(reason, ...) \
	(snprintf((reason)->text, sizeof_field(struct gl2_reason, text), __VA_ARGS__), -EINVAL)

#endif
