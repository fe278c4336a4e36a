/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Shorthand for the tables of blocks. */
#ifndef GL2_HW_TABLE_H
#define GL2_HW_TABLE_H

#include "hw/block.h"

#define ONE	GL2_RESET_ONE_FIELD
#define TWO	GL2_RESET_TWO_FIELDS

#define WITNESSES(...) \
	.witness = { __VA_ARGS__ }, .witnesses = sizeof((u16[]){ __VA_ARGS__ }) / sizeof(u16)

#endif
