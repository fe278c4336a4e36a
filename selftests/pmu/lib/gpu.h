/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The GPU behind the PMU.  GL2_EMULATOR names an emulated one's control port;
 * on a card, GL2_LOAD is a command that keeps it busy for a while.
 */
#ifndef GPU_H
#define GPU_H

#include "pmu.h"

/* Long enough to outlast any test.  "stop" ends it. */
#define FOR_EVER	"ms=3600000"

bool emulated(void);
bool can_load(void);
void some_load(void);

/* The rest need the emulated GPU.  See Documentation/developer/emulator-commands.rst. */
__printf(1, 2) char *gpu_do(const char *fmt, ...);
u64 gpu_get(const char *key);
u64 gpu_accesses(void);
void gpu_load(const char *load);
u64 gpu_truth(const char *what);
u64 gpu_truth_of(const char *spec);

void gpu_set(const char *name, const char *value);
void gpu_become(const char *name, const char *value);
void gpu_undo_sets(void);
void reload_module(void);

bool guest_do(const char *command);
pid_t guest_start(const char *command);
bool guest_finish(pid_t pid);

#endif
