/* SPDX-License-Identifier: GPL-2.0 */
/* The reason for refusing a GPU, carried up to the one line that is logged. */
#ifndef GL2_WHY_H
#define GL2_WHY_H

#include <linux/errno.h>
#include <linux/kernel.h>

struct gl2_why {
	char text[160];
};

#define gl2_refuse(why, ...) \
	(snprintf((why)->text, sizeof_field(struct gl2_why, text), __VA_ARGS__), -EINVAL)

#endif
