/* SPDX-License-Identifier: GPL-2.0 */
/* The fake amdgpu's clients, and the table that gives each VMID's PASID. */
#ifndef FAKE_CLIENTS_H
#define FAKE_CLIENTS_H

#include "gpu/gpu.h"

#define FAKE_FIRST_KFD_VMID	8

/**
 * struct fake_clients - a test may change any member from @unreadable on
 * @pasid: by VMID
 * @tgid: by PASID
 * @lookups: calls of gl2_host_find_clients() so far
 * @unreadable: amdgpu's BTF does not show its clients
 * @list_taken: somebody else has DRM's list of files
 * @on_lookup: called at the end of each lookup
 */
struct fake_clients {
	u16 pasid[GL2_VMIDS];
	pid_t tgid[U16_MAX + 1];
	unsigned int lookups;

	bool unreadable;
	bool list_taken;
	void (*on_lookup)(void);
};

extern struct fake_clients clients;

void fake_set_vmid(unsigned int vmid, u16 pasid);
/* Process @nr, which is started if need be, has @pasid.  With 0, nobody has. */
void fake_set_client(u16 pasid, pid_t nr);

#endif
