// SPDX-License-Identifier: GPL-2.0
/* The part of binding/binding.h that knows amdgpu's clients. */
#include "fake/clients.h"

struct fake_clients clients;

void fake_set_vmid(unsigned int vmid, u16 pasid)
{
	clients.pasid[vmid] = pasid;
}

void fake_set_client(u16 pasid, pid_t nr)
{
	clients.tgid[pasid] = nr ? shim_process(nr)->nr : 0;
}

bool gl2_host_knows_clients(const struct gl2_host *host)
{
	return !clients.unreadable;
}

int gl2_host_find_clients(struct gl2_host *host, const u16 *pasids, pid_t *tgids,
			  unsigned int count)
{
	might_sleep();
	shim_require(!shim_in_thread(), "the lease thread must not look clients up");
	shim_require(!clients.unreadable, "a lookup without the offsets for it");
	/* This ends the test if the host is not bound. */
	gl2_host_outage(host);

	clients.lookups++;
	if (clients.list_taken)
		return -EAGAIN;
	for (unsigned int i = 0; i < count; i++)
		tgids[i] = clients.tgid[pasids[i]];
	if (clients.on_lookup)
		clients.on_lookup();
	return 0;
}

unsigned int gl2_host_first_kfd_vmid(const struct gl2_host *host)
{
	return FAKE_FIRST_KFD_VMID;
}
