/* SPDX-License-Identifier: GPL-2.0 */
/* rocprofv3's text file of counters, with lines such as "pmc: SQ_WAVES GL2C_HIT_sum". */
#ifndef PMC_FILE_H
#define PMC_FILE_H

#include "names.h"

void pmc_file_read(struct names *names, const char *path);
void pmc_file_keep(const struct names *names, const char *output);

#endif
