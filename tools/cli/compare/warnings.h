/* SPDX-License-Identifier: GPL-2.0 */
/* What may make a comparison mislead. */
#ifndef WARNINGS_H
#define WARNINGS_H

#include "comparison.h"

void warnings_find(struct comparison *c);

#endif
