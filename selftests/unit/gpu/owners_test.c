// SPDX-License-Identifier: GPL-2.0
/* The cache that leads from a VMID to its process. */
#include "fake/fixture.h"

GPU_FIXTURE(owners);

static struct pid *found[GL2_VMIDS];

static int scan_locked(void *unused)
{
	int err = gl2_owners_scan(the_gpu, found);

	/* gl2_lease_run() has its own meaning for -EAGAIN. */
	return err == -EAGAIN ? -ENOENT : err;
}

static int scan(void)
{
	return gl2_lease_run(the_gpu, true, scan_locked, NULL);
}

static int scan_twice(void)
{
	scan();
	gl2_owners_wait(the_gpu);
	return scan();
}

static void give(unsigned int vmid, u16 pasid, pid_t nr)
{
	fake_set_vmid(vmid, pasid);
	fake_set_client(pasid, nr);
}

static int owner_of(u16 pasid, struct pid **process)
{
	unsigned long flags = gl2_lock(the_gpu);
	int err = gl2_owner_of(the_gpu, pasid, process);

	gl2_unlock(the_gpu, flags);
	return err;
}

TEST_F(owners, are_known_after_one_lookup)
{
	open_event("lost_ns");
	give(1, 0x8001, 100);
	give(9, 0x8002, 100);
	give(15, 0x8003, 200);
	fake_set_vmid(2, 0x8004);

	EXPECT_EQ(-ENOENT, scan());
	gl2_owners_wait(the_gpu);
	ASSERT_EQ(0, scan());
	EXPECT_EQ(1, clients.lookups);
	for (unsigned int vmid = 0; vmid < GL2_VMIDS; vmid++)
		EXPECT_EQ(vmid == 1 || vmid == 9 ? shim_process(100) :
			  vmid == 15 ? shim_process(200) : NULL, found[vmid]);
	EXPECT_EQ(FAKE_FIRST_KFD_VMID, the_gpu->owners.first_kfd_vmid);
}

TEST_F(owners, follow_a_pasid_that_is_reused)
{
	open_event("lost_ns");
	give(1, 0x8001, 100);
	ASSERT_EQ(0, scan_twice());

	shim_exit(100);
	fake_set_client(0x8001, 200);
	run(10 * MS);
	ASSERT_EQ(0, scan_twice());
	EXPECT_EQ(shim_process(200), found[1]);
	EXPECT_EQ(1, shim_pid_references);
}

TEST_F(owners, are_not_given_when_too_old)
{
	open_event("lost_ns");
	give(1, 0x8001, 100);
	ASSERT_EQ(0, scan_twice());

	clients.list_taken = true;
	run(200 * MS);
	EXPECT_EQ(0, scan_twice());
	run(100 * MS);
	EXPECT_EQ(-ENOENT, scan_twice());
	clients.list_taken = false;
	EXPECT_EQ(0, scan_twice());
}

TEST_F(owners, make_room_by_dropping_the_least_used)
{
	struct pid *process;

	open_event("lost_ns");
	give(1, 1, 100);
	ASSERT_EQ(0, scan_twice());
	for (u16 pasid = 2; pasid < 3 * GL2_MAX_OWNERS; pasid++) {
		fake_set_client(pasid, 1000 + pasid);
		ASSERT_EQ(-EAGAIN, owner_of(pasid, &process));
		gl2_owners_wait(the_gpu);
		ASSERT_EQ(0, owner_of(pasid, &process));
		ASSERT_EQ(shim_process(1000 + pasid), process);
		ASSERT_EQ(0, owner_of(1, &process));
	}
	EXPECT_EQ(GL2_MAX_OWNERS, shim_pid_references);
}

static void replace_every_entry(void)
{
	struct pid *process;

	clients.on_lookup = NULL;
	clients.list_taken = true;
	for (u16 pasid = 1; pasid <= GL2_MAX_OWNERS; pasid++)
		owner_of(pasid, &process);
}

TEST_F(owners, do_not_get_the_answer_for_an_entrys_former_pasid)
{
	struct pid *process;

	open_event("lost_ns");
	give(1, 0x8001, 100);
	clients.on_lookup = replace_every_entry;
	scan();
	gl2_owners_wait(the_gpu);
	EXPECT_EQ(-EAGAIN, owner_of(GL2_MAX_OWNERS, &process));
}

TEST_F(owners, are_forgotten_at_an_unbind)
{
	struct pid *process;

	open_event("lost_ns");
	give(1, 0x8001, 100);
	ASSERT_EQ(0, scan_twice());

	EXPECT_EQ(-EAGAIN, owner_of(0x8002, &process));
	unbind_amdgpu();
	EXPECT_EQ(0, shim_pid_references);
	EXPECT_EQ(-EAGAIN, owner_of(0x8001, &process));
	run(SEC);
	EXPECT_EQ(2, clients.lookups);
}

/* Nothing would wait for such a lookup, if amdgpu were unbound next. */
TEST_F(owners, are_not_looked_up_while_the_lease_is_stopped)
{
	struct pid *process;

	EXPECT_EQ(-EAGAIN, owner_of(0x8001, &process));
	run(SEC);
	EXPECT_EQ(0, clients.lookups);
}

/* On PREEMPT_RT, irq_work_sync() wakes only one of the tasks that wait for any other kind. */
TEST_F(owners, can_be_awaited_by_several_opens_at_once)
{
	EXPECT_TRUE(the_gpu->owners.kick.hard);
}

TEST_F(owners, say_why_they_cannot_be_had)
{
	open_event("lost_ns");
	gpu.dead = true;
	EXPECT_EQ(-EIO, scan());
	gpu.dead = false;
	clients.unreadable = true;
	EXPECT_EQ(-EOPNOTSUPP, scan_twice());
}

TEST_HARNESS_MAIN
