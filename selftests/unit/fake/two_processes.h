/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of filters share: a GPU that two processes keep busy. */
#ifndef FAKE_TWO_PROCESSES_H
#define FAKE_TWO_PROCESSES_H

#include "fake/fixture.h"

enum { OURS = 100, OUR_VMID = 3, OUR_PASID = 0x8001 };
enum { THEIRS = 200, THEIR_VMID = 9, THEIR_PASID = 0x8002 };

#define VMID(vmid)	FIELD_PREP(GL2_CONFIG_VMID, BIT(vmid))
#define PID(nr)		FIELD_PREP(GL2_CONFIG_PID, nr)
#define SQ_EVENT	raw_config(GL2_SQ, FIRST_PLAIN)
#define SQG_EVENT	raw_config(GL2_SQG, FIRST_PLAIN)

static inline void start_two_processes(void)
{
	memset(&clients, 0, sizeof(clients));
	fake_set_client(OUR_PASID, OURS);
	fake_set_vmid(OUR_VMID, OUR_PASID);
	fake_set_client(THEIR_PASID, THEIRS);
	fake_set_vmid(THEIR_VMID, THEIR_PASID);
	masks.vmid[0] = OUR_VMID;
	masks.vmid[1] = THEIR_VMID;
}

static inline bool counts_exactly(struct event *event)
{
	return is_between(read_event(event), 1, U64_MAX) && is_exact(event);
}

#endif
