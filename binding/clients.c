// SPDX-License-Identifier: GPL-2.0
/*
 * Which process has a PASID.  Each open DRM file has a VM, and KFD takes its VMs from such
 * files too.  amdgpu notes in the VM its PASID, and the process that last submitted work.
 *
 * amdgpu_vm_get_task_info_pasid() gives the same answer, but is not safe against a client
 * that exits: amdgpu_vm_fini() frees the task info while the PASID still leads to it.  A
 * file on DRM's list has not begun to close, so we walk that list, as amdgpu's debugfs does.
 */
#include <linux/pci.h>
#include <linux/pid.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include <drm/drm_device.h>
#include <drm/drm_file.h>

#include "binding/host.h"

/* DRM's headers describe this amdgpu only if its BTF puts the list where they do. */
bool gl2_host_knows_clients(const struct gl2_host *host)
{
	const struct gl2_client_offsets *at = &host->amdgpu.offsets->client;

	return host->amdgpu.base[GL2_OSSSYS_SEGMENT] && at->found &&
	       at->file_list == offsetof(struct drm_device, filelist) &&
	       at->file_list_mutex == offsetof(struct drm_device, filelist_mutex);
}

static u32 read_u32(const void *address)
{
	u32 value;

	return get_kernel_nofault(value, (const u32 *)address) ? 0 : value;
}

static pid_t submitter_of(const struct gl2_client_offsets *at, const void *fpriv)
{
	const void *info = fpriv + at->task_info;

	if (at->task_info_is_pointer && get_kernel_nofault(info, (const void * const *)info))
		return 0;
	return read_u32(info + at->tgid);
}

/* For a client that has submitted no job, as when all its work goes through user queues. */
static pid_t user_of(const struct drm_file *file)
{
	struct task_struct *task;
	pid_t tgid;

	/* The list's mutex guards file->pid, which in Linux 6.1 is a thread's. */
	rcu_read_lock();
	task = pid_task((struct pid __force *)file->pid, PIDTYPE_PID);
	tgid = task ? task_tgid_nr(task) : 0;
	rcu_read_unlock();
	return tgid;
}

/**
 * gl2_host_find_clients() - look PASIDs up, in task context
 * @host: one that gl2_host_knows_clients()
 * @pasids: what to look for
 * @tgids: set to the process of each, in the initial PID namespace, or to 0
 * @count: of both
 *
 * Return: 0, or -EAGAIN if somebody else has the list.
 */
int gl2_host_find_clients(struct gl2_host *host, const u16 *pasids, pid_t *tgids,
			  unsigned int count)
{
	const struct gl2_client_offsets *at = &host->amdgpu.offsets->client;
	struct drm_device *ddev = gl2_adev_member(host, GL2_ADEV_DDEV);
	struct drm_file *file;
	unsigned int i;

	if (!mutex_trylock(&ddev->filelist_mutex))
		return -EAGAIN;

	memset(tgids, 0, count * sizeof(*tgids));
	list_for_each_entry(file, &ddev->filelist, lhead) {
		u32 pasid = read_u32(file->driver_priv + at->pasid);

		for (i = 0; pasid && i < count; i++)
			if (pasids[i] == pasid)
				tgids[i] = submitter_of(at, file->driver_priv) ?: user_of(file);
		cond_resched();
	}
	mutex_unlock(&ddev->filelist_mutex);
	return 0;
}

/* The firmware hands out the VMIDs from this one up, and amdgpu those below.  0 if unknown. */
unsigned int gl2_host_first_kfd_vmid(const struct gl2_host *host)
{
	const struct gl2_offset *first = &host->amdgpu.offsets->client.first_kfd_vmid;
	u32 vmid = first->present ? read_u32(host->amdgpu.adev + first->offset) : 0;

	return vmid <= GL2_VMIDS ? vmid : 0;
}
