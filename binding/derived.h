/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_DERIVED_H
#define GL2_DERIVED_H

#include "binding/layout.h"

int gl2_derived_layout(struct gl2_layout *layout, const struct gl2_blob *build_id_note,
		       struct gl2_why *why);

#endif
