/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to print a finished profile. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "rows.h"

void profile_table(FILE *out, const struct profile *profile);
void profile_json(FILE *out, const struct profile *profile);
void profile_folded(FILE *out, const struct profile *profile, bool name_gpu);

#endif
