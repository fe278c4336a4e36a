/* SPDX-License-Identifier: GPL-2.0 */
/* What a value's name means, as far as that can be known without its GPU. */
#ifndef MEANING_H
#define MEANING_H

#include "util.h"

/* How a run's value follows from those of its intervals. */
enum kind {
	KIND_TOTAL,		/* their sum */
	KIND_RATE,		/* their mean over time */
	KIND_EXTREME,		/* of the instances' totals: roughly their sum */
	KIND_RATIO,		/* roughly their mean over time */
	KIND_UNKNOWN,		/* the user's formula, for which their mean over time must do */
};

char *usual_spelling(const char *name);
enum kind kind_of(const char *name, bool is_event);

#endif
