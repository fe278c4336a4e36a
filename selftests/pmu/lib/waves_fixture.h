/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of wave sampling share. */
#ifndef WAVES_FIXTURE_H
#define WAVES_FIXTURE_H

#include "fixture.h"
#include "waves.h"

#define NEEDS_WAVES()	needs(_metadata, waves_are_on(), "it needs wave_sampling=1")
#define NEEDS_EMULATED_WAVES()	({ NEEDS_EMULATOR(); NEEDS_WAVES(); })

/* For gpu_set(). */
#define ANSWERING	"wave_answers", "always"

#define RATE		4000
#define PC_LOAD		0x7f1200001000ULL
#define PC_ALU		0x7f1200001040ULL
#define PC_STORE	0x800000002000ULL

/* Three quarters of the resident waves, two thirds of them at PC_LOAD; in a VMID of amdgpu's. */
static inline struct client start_big(void)
{
	return client_start("-w 'slots=60 %#llx:2:load %#llx:1' spin " FOR_EVER, PC_LOAD, PC_ALU);
}

/* The other quarter, in a VMID of the firmware's. */
static inline struct client start_small(void)
{
	return client_start("-k -w 'slots=20 %#llx:1:store' spin " FOR_EVER, PC_STORE);
}

#endif
