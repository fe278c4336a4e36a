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
#include <linux/hrtimer.h>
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

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *timer),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#endif
