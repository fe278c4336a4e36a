/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BUILTIN_BTF_H
#define GL2_BUILTIN_BTF_H

#include "binding/offsets.h"

int gl2_builtin_offsets(struct gl2_offsets *offsets, const struct gl2_blob *build_id_note,
			struct gl2_reason *reason);

#endif
