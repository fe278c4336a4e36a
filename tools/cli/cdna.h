/* SPDX-License-Identifier: GPL-2.0 */
/* The names that rocprofv3 has for AMD Instinct GPUs.  They are hints: none is counted as is. */
#ifndef CDNA_H
#define CDNA_H

#include "util.h"

bool is_cdna_name(const char *name);
bool cdna_hint(const char *name, char *hint, size_t size);

#endif
