/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BINDING_CLOCK_H
#define GL2_BINDING_CLOCK_H

#include <linux/atomic.h>

#include "binding/hook.h"

struct gl2_host;
struct module;

/**
 * struct gl2_clock_hook - counts how often amdgpu turns a GPU's perfmon clock off
 * @hook: on the tracepoint of amdgpu's register writes
 * @stops: the count
 */
struct gl2_clock_hook {
	struct gl2_hook hook;
	atomic_t stops;
};

void gl2_clock_hook_init(struct gl2_host *host, struct module *amdgpu);

#endif
