// SPDX-License-Identifier: GPL-2.0
/*
 * Which process owns a VMID.  A register gives the VMID's PASID, and amdgpu knows the PASID's
 * process, but can be asked only in task context.  So callers get their answers from a cache,
 * and a work item fills that.  The item also repeats every lookup while the cache is in use,
 * because PASIDs are reused, and a file can pass from one process to another.
 */
#include <linux/bitfield.h>
#include <linux/pid_namespace.h>
#include <linux/rcupdate.h>
#include <linux/sched/signal.h>

#include "gpu/gpu.h"

/* Answers that are this old are looked up again, */
#define REFRESH_NS	(10 * NSEC_PER_MSEC)
/* and at this age they are no longer given. */
#define EXPIRE_NS	(250 * NSEC_PER_MSEC)

#define for_each_entry(i)	for ((i) = 0; (i) < GL2_MAX_OWNERS; (i)++)

/* The process that has a thread @nr in the caller's PID namespace, or NULL.  For put_pid(). */
struct pid *gl2_process_get(u32 nr)
{
	struct task_struct *task;
	struct pid *process;

	rcu_read_lock();
	task = pid_task(find_vpid(nr), PIDTYPE_PID);
	process = task ? get_task_pid(task, PIDTYPE_TGID) : NULL;
	rcu_read_unlock();
	return process;
}

static struct pid *get_by_tgid(pid_t tgid)
{
	struct pid *process;

	rcu_read_lock();
	process = get_pid(find_pid_ns(tgid, &init_pid_ns));
	rcu_read_unlock();
	return process;
}

/* An entry that has gone to another PASID meanwhile waits for the next lookup. */
static void set_entry_unlocked(struct gl2_gpu *gpu, struct gl2_owner *entry, u16 pasid,
			       struct pid *process)
{
	unsigned long flags = gl2_lock(gpu);

	if (entry->pasid == pasid) {
		swap(entry->process, process);
		entry->known = true;
	}
	gl2_unlock(gpu, flags);
	put_pid(process);
}

/* The host stays while this runs, because gl2_owners_forget_unlocked() waits for it. */
static void look_up(struct work_struct *work)
{
	struct gl2_gpu *gpu = container_of(work, struct gl2_gpu, owners.lookup);
	struct gl2_owners *owners = &gpu->owners;
	pid_t tgids[GL2_MAX_OWNERS];
	u16 pasids[GL2_MAX_OWNERS];
	u64 began = gl2_now();
	struct gl2_host *host;
	unsigned long flags;
	unsigned int i;

	flags = gl2_lock(gpu);
	owners->queued = false;
	host = gl2_host_of(gpu);
	for_each_entry(i)
		pasids[i] = owners->entry[i].pasid;
	gl2_unlock(gpu, flags);

	if (gl2_host_find_clients(host, pasids, tgids, GL2_MAX_OWNERS))
		return;
	for_each_entry(i)
		if (pasids[i])
			set_entry_unlocked(gpu, &owners->entry[i], pasids[i],
					   get_by_tgid(tgids[i]));

	flags = gl2_lock(gpu);
	owners->looked_up_at = began;
	gl2_unlock(gpu, flags);
}

/* perf may call us under the scheduler's locks, where no work can be queued. */
static void kick(struct irq_work *work)
{
	schedule_work(&container_of(work, struct gl2_owners, kick)->lookup);
}

static void queue_lookup(struct gl2_gpu *gpu)
{
	if (gpu->owners.queued || gpu->lease.state == GL2_LEASE_STOPPED ||
	    !gl2_owners_available(gpu))
		return;
	gpu->owners.queued = true;
	irq_work_queue(&gpu->owners.kick);
}

void gl2_owners_init(struct gl2_gpu *gpu)
{
	/* Opens can wait for this together.  On PREEMPT_RT, only a hard irq_work allows that. */
	gpu->owners.kick = IRQ_WORK_INIT_HARD(kick);
	INIT_WORK(&gpu->owners.lookup, look_up);
}

void gl2_owners_attach(struct gl2_gpu *gpu, const struct gl2_host *host)
{
	WRITE_ONCE(gpu->owners.first_kfd_vmid, gl2_host_first_kfd_vmid(host));
}

/* Wait for the lookup that has been queued, if any.  That lookup waits for no lock of amdgpu's. */
void gl2_owners_wait(struct gl2_gpu *gpu)
{
	irq_work_sync(&gpu->owners.kick);
	flush_work(&gpu->owners.lookup);
}

/* The lease must be stopped, so that no more lookups are queued. */
void gl2_owners_forget_unlocked(struct gl2_gpu *gpu)
{
	unsigned int i;

	gl2_owners_wait(gpu);
	for_each_entry(i) {
		struct gl2_owner *entry = &gpu->owners.entry[i];
		unsigned long flags = gl2_lock(gpu);
		struct pid *process = entry->process;

		*entry = (struct gl2_owner){};
		gl2_unlock(gpu, flags);
		put_pid(process);
	}
}

/* Is amdgpu bound, and one whose clients we can read? */
bool gl2_owners_available(struct gl2_gpu *gpu)
{
	return gl2_host_of(gpu) && gl2_host_knows_clients(gl2_host_of(gpu));
}

/* Keep the answers from expiring, for a caller that may ask for none in a long time. */
void gl2_owners_keep_fresh(struct gl2_gpu *gpu)
{
	gl2_assert_locked(gpu);

	if (gl2_now() - gpu->owners.looked_up_at >= REFRESH_NS)
		queue_lookup(gpu);
}

/* The entry for @pasid.  If there is none, the least recently used becomes that. */
static struct gl2_owner *entry_for(struct gl2_owners *owners, u16 pasid)
{
	struct gl2_owner *oldest = owners->entry;
	unsigned int i;

	for_each_entry(i) {
		if (owners->entry[i].pasid == pasid)
			return &owners->entry[i];
		if (owners->entry[i].used < oldest->used)
			oldest = &owners->entry[i];
	}
	oldest->pasid = pasid;
	oldest->known = false;
	return oldest;
}

/* Sets *@process, to NULL for nobody.  Returns -EAGAIN if a lookup must come first. */
int gl2_owner_of(struct gl2_gpu *gpu, u16 pasid, struct pid **process)
{
	struct gl2_owners *owners = &gpu->owners;
	struct gl2_owner *entry;

	gl2_assert_locked(gpu);

	*process = NULL;
	if (!pasid)
		return 0;

	entry = entry_for(owners, pasid);
	entry->used = ++owners->uses;
	if (!entry->known || gl2_now() - owners->looked_up_at >= EXPIRE_NS) {
		queue_lookup(gpu);
		return -EAGAIN;
	}
	gl2_owners_keep_fresh(gpu);
	*process = entry->process;
	return 0;
}

/* Returns a VMID's PASID, which is 0 for none; -EOPNOTSUPP; or -EIO if the read failed. */
int gl2_vmid_pasid(struct gl2_gpu *gpu, unsigned int vmid)
{
	u32 value;

	if (!gl2_owners_available(gpu))
		return -EOPNOTSUPP;
	if (vmid == GL2_KERNEL_VMID)
		return 0;

	value = gl2_read(gpu, IH_VMID_LUT(vmid));
	return value == U32_MAX ? -EIO : (int)FIELD_GET(IH_VMID_LUT_PASID, value);
}

/* Fill @owners, by VMID.  Returns an error of the two functions above; all PASIDs get queued. */
int gl2_owners_scan(struct gl2_gpu *gpu, struct pid *owners[GL2_VMIDS])
{
	unsigned int vmid;
	int err = 0;

	for (vmid = 0; vmid < GL2_VMIDS; vmid++) {
		int pasid = gl2_vmid_pasid(gpu, vmid);

		if (pasid < 0)
			return pasid;
		err = gl2_owner_of(gpu, pasid, &owners[vmid]) ?: err;
	}
	return err;
}
