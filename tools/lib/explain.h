/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef EXPLAIN_H
#define EXPLAIN_H

#include "base.h"

void __printf(2, 3) append_text(char text[GL2_TEXT_SIZE], const char *fmt, ...);
int __printf(4, 5) refuse(struct gl2_error *error, int number, int index, const char *fmt, ...);
const char *remedy_for_fault(enum gl2_status fault);

#endif
