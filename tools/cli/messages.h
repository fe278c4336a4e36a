/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the library's errors, missing values and error bars. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include "gpus.h"

void explain_missing(char text[TEXT_MAX], const struct gl2_plan *plan,
		     const struct gl2_value *value);
const char *shorten_reason(const struct gl2_value *value, const char *reason);
void format_error(char *text, size_t size, bool estimate, double error, double whole);

#endif
