/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's instructions beside their shares of its samples. */
#ifndef ANNOTATE_H
#define ANNOTATE_H

#include "objdump.h"
#include "symbols.h"

const char *annotate(FILE *out, const struct code *code, const struct hot_address *hot, int count);

#endif
