// SPDX-License-Identifier: GPL-2.0
/*
 * Follow a process from one VMID to another.  Nobody tells us of a change, so a scan compares
 * the PASID in each VMID with the last.  A VMID that is lent and returned between two looks
 * goes unseen, so for a time after the process has had to give up a VMID, neither a late
 * look nor a VMID that has been cleared is trusted.
 */
#include "counters/state.h"

/* Two of MES's quanta: time for it to lend a VMID to another process and to take that back. */
#define LATE_NS		(20 * NSEC_PER_MSEC)
/* A process that has had to give up a VMID is expected to do so again for this long. */
#define MOVING_NS	NSEC_PER_SEC

/**
 * struct scan - what one look at all the VMIDs has found, as sets of them
 * @own: the process has these
 * @kept: these have the same PASID as before
 * @unused: nobody can have had work in these since their owner was last known
 * @unknown: these have a PASID that has yet to be looked up
 * @missed: these have had a client, perhaps the process, that was gone before its lookup
 */
struct scan {
	u16 own;
	u16 kept;
	u16 unused;
	u16 unknown;
	u16 missed;
};

static bool was_seen(const u16 *pasids, u16 pasid)
{
	unsigned int vmid;

	for (vmid = 0; vmid < GL2_VMIDS; vmid++)
		if (pasids[vmid] == pasid)
			return true;
	return false;
}

static int look_at_vmids(struct gl2_counters *c, struct scan *scan)
{
	u16 before[GL2_VMIDS];
	unsigned int vmid;

	memcpy(before, c->process.pasid, sizeof(before));
	for (vmid = GL2_KERNEL_VMID + 1; vmid < GL2_VMIDS; vmid++) {
		int pasid = gl2_vmid_pasid(c->gpu, vmid);
		struct pid *owner;

		if (pasid == -EIO)
			return pasid;
		if (pasid < 0 || gl2_owner_of(c->gpu, pasid, &owner)) {
			scan->unknown |= BIT(vmid);
			continue;
		}

		c->process.pasid[vmid] = pasid;
		if (pasid == before[vmid])
			scan->kept |= BIT(vmid);
		if (owner == c->mask.filter.process)
			scan->own |= BIT(vmid);
		else if (!owner && (!pasid || pasid == before[vmid]))
			scan->unused |= BIT(vmid);
		else if (!owner && !was_seen(before, pasid))
			scan->missed |= BIT(vmid);
	}
	return 0;
}

static void lose_incomplete(struct gl2_counters *c)
{
	/* Until its trial the mask is wide, and any count at all is lost. */
	if (c->mask.state != GL2_MASK_UNCHECKED)
		gl2_lost_add(&c->lost, gl2_masked_blocks(c), c->process.complete_until, gl2_now());
}

static void doubt_mask(struct gl2_counters *c)
{
	if (gl2_masked_blocks(c))
		gl2_log(c->gpu, GL2_LOG_VMIDS);
	gl2_mask_doubt(c);
}

/* Were VMIDs expected to change hands at the last scan of this turn? */
static bool is_moving(const struct gl2_process *process)
{
	return process->scanned && process->scanned_at < process->moving_until;
}

/* Is it likely that VMIDs have changed hands since the last scan, and left no trace? */
static bool may_have_missed_a_move(const struct gl2_process *process)
{
	return is_moving(process) && gl2_now() - process->scanned_at > LATE_NS;
}

void gl2_process_begin_turn(struct gl2_counters *c)
{
	gl2_assert_locked(c->gpu);

	c->process.scanned = false;
	c->process.undecided = false;
}

/* Find the process's VMIDs, for gl2_mask_follow().  The first scan of a turn loses nothing. */
int gl2_process_scan(struct gl2_counters *c)
{
	bool first = !c->process.scanned;
	u16 had = c->mask.vmids, left, gained;
	struct scan scan = {};
	u64 began = gl2_now();
	bool missed_move;
	int err;

	err = look_at_vmids(c, &scan);
	if (err)
		return err;

	left = had & ~scan.own;
	gained = first ? 0 : scan.own & ~had;
	if (left)
		c->process.left_at = began;
	/* A cleared VMID was given up too, if the process soon turns out to need one again. */
	if (left & ~scan.unused ||
	    (gained && c->process.left_at && began - c->process.left_at < MOVING_NS))
		c->process.moving_until = began + MOVING_NS;
	missed_move = may_have_missed_a_move(&c->process);

	if (left & ~scan.unused || (left && is_moving(&c->process)) || (had && missed_move))
		doubt_mask(c);
	/* amdgpu has reused a PASID, so the last scan went by an answer that was out of date. */
	if (!first && scan.own & scan.kept & c->process.others)
		c->process.complete_until = min(c->process.complete_until, c->process.others_as_of);
	if (!first && (gained || scan.missed || missed_move))
		lose_incomplete(c);
	if (first || !scan.unknown)
		c->process.complete_until = began;
	c->process.others = ~(scan.own | scan.unknown);
	c->process.others_as_of = c->gpu->owners.looked_up_at;
	c->process.scanned = true;
	c->process.scanned_at = began;
	c->process.undecided = scan.unknown;
	gl2_mask_set_vmids(c, scan.own);
	return 0;
}

/* Call between reading counters and believing them.  This costs one read for each of the VMIDs. */
int gl2_process_confirm(struct gl2_counters *c)
{
	unsigned long vmids = c->mask.vmids;
	unsigned int vmid;

	for_each_set_bit(vmid, &vmids, GL2_VMIDS) {
		int pasid = gl2_vmid_pasid(c->gpu, vmid);

		if (pasid == -EIO)
			return pasid;
		/* The process may have the VMID back before a scan sees that it had gone. */
		if (pasid && pasid != c->process.pasid[vmid])
			c->process.moving_until = gl2_now() + MOVING_NS;
		if ((pasid != c->process.pasid[vmid] && (pasid || is_moving(&c->process))) ||
		    may_have_missed_a_move(&c->process)) {
			doubt_mask(c);
			gl2_lease_poll_soon(c->gpu);
			break;
		}
	}
	return 0;
}

/* Somebody is about to believe the counts, so a PASID that may be the process's is taken to be. */
void gl2_process_lose_undecided(struct gl2_counters *c)
{
	if (c->process.undecided)
		lose_incomplete(c);
}
