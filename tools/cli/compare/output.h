/* SPDX-License-Identifier: GPL-2.0 */
/* The forms in which compare prints, on standard output. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "checks.h"

/* table.c */
void comparison_print(const struct comparison *c);

/* formats.c */
void comparison_print_json(const struct comparison *c, const struct checks *checks);
void comparison_print_csv(const struct comparison *c);

#endif
