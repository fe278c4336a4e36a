/* SPDX-License-Identifier: GPL-2.0 */
/* Making the names that other processes chose safe to print. */
#ifndef ESCAPE_H
#define ESCAPE_H

#include <stdio.h>

char *escape_name(const char *name);
void put_frame(FILE *out, const char *escaped);

#endif
