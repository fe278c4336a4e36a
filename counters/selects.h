/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SELECTS_H
#define GL2_SELECTS_H

#include "counters/saved_reg.h"

struct gl2_block;

/**
 * struct gl2_selects - a block's select registers
 * @reg: by counter; where instances have registers of their own, by position and then counter
 * @enabled: counters that have had a real select since the claim, with no hole below
 * @outdated: a GPU reset or another profiler may have changed the registers before the claim
 */
struct gl2_selects {
	struct gl2_saved_reg reg[GL2_MAX_COUNTERS];
	unsigned long enabled;
	bool outdated;
};

unsigned int gl2_nr_selects(const struct gl2_block *block);
void gl2_selects_init(struct gl2_block *block);
void gl2_selects_forget_tests(struct gl2_block *block);
enum gl2_answer gl2_selects_read_back(const struct gl2_block *block);
void gl2_selects_outdate(struct gl2_block *block);
void gl2_selects_forget(struct gl2_block *block, unsigned long counters);
const struct gl2_saved_reg *gl2_select_at(const struct gl2_block *block, unsigned int n,
					  unsigned int position);
bool gl2_holds_select(const struct gl2_block *block, unsigned int n, u16 select);
bool gl2_holds_clock_ref(const struct gl2_block *block, unsigned int n);

/* With the index at broadcast. */
void gl2_selects_write(struct gl2_block *block, unsigned long counters, const u16 *selects);
void gl2_selects_quieten(struct gl2_block *block, unsigned long counters);
void gl2_selects_switch(struct gl2_block *block, unsigned int n, u16 select);
void gl2_selects_restore(struct gl2_block *block);

/* These leave the index at broadcast. */
void gl2_selects_save(struct gl2_block *block, unsigned long counters);
int gl2_selects_check(struct gl2_block *block, unsigned long counters);

/* This leaves it to the caller to restore broadcast. */
bool gl2_selects_verify(struct gl2_block *block, bool disown);

#endif
