/* SPDX-License-Identifier: GPL-2.0 */
/* Which metrics and events the pattern of amdgpu-gl2 list asks for. */
#ifndef SEARCH_H
#define SEARCH_H

#include "names.h"

struct search {
	char phrase[TEXT_MAX];
	struct names words;
	enum {
		SEARCH_ANY_WORD,	/* the words are names or globs, or there is one */
		SEARCH_PHRASE,
		SEARCH_ALL_WORDS,
	} how;
};

void search_init(struct search *search, char **arguments);
bool search_widen(struct search *search);
bool search_has(const struct search *search, const struct gl2_entry *entry);

#endif
