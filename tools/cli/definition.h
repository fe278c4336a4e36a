/* SPDX-License-Identifier: GPL-2.0 */
/* NAME=FORMULA, with which the user defines a metric. */
#ifndef DEFINITION_H
#define DEFINITION_H

#include <amdgpu-gl2.h>

#include "util.h"

size_t definition_length(const char *text);
char *definition_split(const char *text, size_t length, char name[GL2_NAME_SIZE]);
void __noreturn definition_refuse(const char *name, const char *formula, const struct gl2_gpu *gpu,
				  const struct gl2_formula_error *error);

#endif
