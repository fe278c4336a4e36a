/* SPDX-License-Identifier: GPL-2.0 */
/* The GPUs that the user chose with --gpu. */
#ifndef CHOICE_H
#define CHOICE_H

#include "gpus.h"

/* With no words, every GPU is chosen. */
struct gpu_choice {
	int count;
	char word[MAX_GPUS][TEXT_MAX];
};

void choice_add(struct gpu_choice *choice, const char *list);
bool choice_looks_like(const char *word);
bool choice_word_matches(const char *word, const char *address, const struct gl2_gpu *gpu);
bool choice_has(const struct gpu_choice *choice, const char *address, const struct gl2_gpu *gpu);
void gpus_choose(struct gpus *gpus, const struct gpu_choice *choice);

#endif
