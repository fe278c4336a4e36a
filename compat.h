/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Differences between kernels.  Kbuild includes this file first in every
 * source file, and those are written for the newest kernel.
 */
#ifndef GL2_COMPAT_H
#define GL2_COMPAT_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/sched.h>
#include <linux/fs_struct.h>
#include <linux/version.h>

#if LINUX_VERSION_MAJOR < 6 || (LINUX_VERSION_MAJOR == 6 && LINUX_VERSION_PATCHLEVEL < 1)
#error "amdgpu-gl2 needs Linux 6.1 or later"
#endif

#if !defined(CONFIG_X86_64) || !defined(CONFIG_PERF_EVENTS) || !defined(CONFIG_KALLSYMS)
#error "amdgpu-gl2 needs CONFIG_X86_64, CONFIG_PERF_EVENTS and CONFIG_KALLSYMS"
#endif

/* Where this is missing, kernel threads resolve paths as init does. */
#ifndef scoped_with_init_fs
#define scoped_with_init_fs()
#endif

/* What perf keeps for a PMU on one CPU, its events, and whether any still refers to it. */
#ifdef HAVE_PMU_CPU_CONTEXT
#define pmu_context(p, cpu)		per_cpu_ptr((p)->pmu_cpu_context, cpu)
#define pmu_context_events(context)	READ_ONCE((context)->ctx.nr_events)
#define pmu_context_in_use(context)	(refcount_read(&(context)->ctx.refcount) > 1)
#else
/* Some kernels have it in the per-CPU area.  Others have a pointer there, and a reference. */
#define PMU_CONTEXT_IS_POINTER	(sizeof(*((struct pmu *)NULL)->cpu_pmu_context) == sizeof(void *))
#define pmu_context(p, cpu) ({								\
	void *at = per_cpu_ptr((void __percpu __force *)(p)->cpu_pmu_context, cpu);	\
											\
	(struct perf_cpu_pmu_context *)(PMU_CONTEXT_IS_POINTER ? *(void **)at : at);	\
})
#define pmu_context_events(context)	READ_ONCE((context)->epc.nr_events)
#define pmu_context_in_use(context) ({							\
	struct perf_event_pmu_context *epc = &(context)->epc;				\
											\
	PMU_CONTEXT_IS_POINTER ? atomic_read(&epc->refcount) > 1 : !!READ_ONCE(epc->ctx);\
})
#endif

#endif
