/* SPDX-License-Identifier: GPL-2.0 */
/* What the user may have meant by a name that no chip has. */
#ifndef SUGGEST_H
#define SUGGEST_H

#include "util.h"

void suggest_names(const char *generation, const char *name, char text[TEXT_MAX]);
void suggest_remedy(const char *generation, const char *name, char text[TEXT_MAX]);

#endif
