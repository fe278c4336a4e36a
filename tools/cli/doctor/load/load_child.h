/* SPDX-License-Identifier: GPL-2.0 */
/* What passes between load.c and the child that drives Vulkan. */
#ifndef LOAD_CHILD_H
#define LOAD_CHILD_H

#include "load.h"

/* During a run the child reports this often, if the GPU makes progress. */
#define LOAD_REPORT_MS		1000

#define LOAD_REMEDY_DMESG	"see what amdgpu says in dmesg"
#define LOAD_REMEDY_VULKAN	"see whether vulkaninfo works"

/* A request is a u64: the passes of a new run, or this. */
#define LOAD_CUT_SHORT		0

struct load_run {
	u64 passes, ns;
	u64 wrong_words, wrong_checksums;
};

/* The child runs the user's Vulkan layers, so no member can be trusted to be in range. */
struct load_report {
	unsigned int status;		/* an enum load_status */
	char device[LOAD_NAME_MAX], driver[LOAD_NAME_MAX];
	char error[TEXT_MAX], remedy[TEXT_MAX];
	struct load_size pass;
	u64 pass_ns;
	struct load_run run;		/* the latest */
};

void __noreturn load_serve(int fd, const char *pci_address, enum load_kind kind);

#endif
