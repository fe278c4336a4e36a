// SPDX-License-Identifier: GPL-2.0
/* An event with pid=, while VMIDs change hands. */
#include "fake/two_processes.h"

FIXTURE(process) {
	struct event *lost;
};

FIXTURE_SETUP(process)
{
	change_gpu(GFX12, 0);
	start_two_processes();
	self->lost = start_event("lost_ns");
}

FIXTURE_TEARDOWN(process)
{
	unload_module();
}

TEST_F(process, loses_the_time_before_a_new_vmid_is_seen)
{
	struct event *ours;

	fake_set_vmid(OUR_VMID, 0);
	ours = start_config(SQG_EVENT | PID(OURS), 0);
	run(95 * MS);
	EXPECT_EQ(0, read_event(self->lost));
	fake_set_client(0x8003, OURS);
	fake_set_vmid(OUR_VMID, 0x8003);
	run(100 * MS);
	EXPECT_TRUE(is_between(read_event(self->lost), 1, 15 * MS));
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
	EXPECT_TRUE(counts_exactly_again(ours));
}

TEST_F(process, loses_the_time_of_a_new_vmid_that_only_its_end_shows)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(MS);
	fake_set_vmid(THEIR_VMID, OUR_PASID);
	shim_spend(MS);
	disable(ours);
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
}

TEST_F(process, loses_the_time_of_a_client_that_is_not_looked_up_yet)
{
	start_config(SQG_EVENT | PID(OURS), 0);
	fake_set_client(0x8003, OURS);
	fake_set_vmid(5, 0x8003);
	shim_spend(MS);
	EXPECT_GE(read_event(self->lost), MS);
}

TEST_F(process, loses_the_time_of_a_client_that_is_gone_before_its_lookup)
{
	start_config(SQG_EVENT | PID(OURS), 0);
	fake_set_vmid(5, 0x8003);
	run(100 * MS);
	EXPECT_TRUE(is_between(read_event(self->lost), 1, 15 * MS));
}

/* The VMID still has the PASID of a client that has exited, and the process now gets that PASID. */
TEST_F(process, loses_the_time_before_a_reused_pasid_is_looked_up)
{
	for (unsigned int ms = 40; ms < 65; ms += 3) {
		u64 lost_before = read_event(self->lost), lost;
		struct event *ours;

		fake_set_client(OUR_PASID, 0);
		run(300 * MS);
		ours = start_config(SQG_EVENT | PID(OURS), 0);
		run(ms * MS);
		fake_set_client(OUR_PASID, OURS);
		run(100 * MS);
		lost = read_event(self->lost) - lost_before;
		EXPECT_TRUE(is_between(lost, 1, 35 * MS));
		EXPECT_TRUE(is_short_by_at_most(ours, lost));
		close_event(ours);
	}
}

TEST_F(process, drops_what_another_process_did_in_its_vmid)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(230 * MS);
	fake_set_vmid(OUR_VMID, THEIR_PASID);
	shim_spend(MS);
	EXPECT_LE(read_event(ours), ours->most);
	run(100 * MS);
	EXPECT_TRUE(is_between(read_event(self->lost), 1, 62 * MS));
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
	EXPECT_TRUE(logged("lost a VMID"));
}

TEST_F(process, drops_the_other_process_if_a_scan_finds_it_first)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(205 * MS);
	fake_set_vmid(OUR_VMID, THEIR_PASID);
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
}

/* The process changes VMIDs with the other, as under MES, and the thread sees that in time. */
static struct event *start_and_move(void)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(15 * MS);
	fake_set_vmid(OUR_VMID, THEIR_PASID);
	fake_set_vmid(THEIR_VMID, OUR_PASID);
	run(30 * MS);
	fake_set_vmid(OUR_VMID, OUR_PASID);
	fake_set_vmid(THEIR_VMID, THEIR_PASID);
	run(100 * MS);
	return ours;
}

/* While the thread is kept from running, @vmid has @pasid for a time, and then has @last. */
static void lend_unseen(unsigned int vmid, u16 pasid, u16 last)
{
	fake_set_vmid(vmid, pasid);
	shim_spend(300 * MS);
	fake_set_vmid(vmid, last);
}

TEST_F(process, drops_what_a_late_scan_cannot_vouch_for_once_it_has_moved)
{
	struct event *ours = start_and_move();

	lend_unseen(OUR_VMID, THEIR_PASID, 0);
	run(100 * MS);
	EXPECT_LE(read_event(ours), ours->most);
}

TEST_F(process, so_it_does_if_a_read_comes_before_that_scan)
{
	struct event *ours = start_and_move();

	lend_unseen(OUR_VMID, THEIR_PASID, OUR_PASID);
	EXPECT_LE(read_event(ours), ours->most);
	run(100 * MS);
	EXPECT_TRUE(counts_exactly_again(ours));
}

/* Two quanta can end between looks that are hardly late at all. */
TEST_F(process, takes_no_cleared_vmid_for_an_idle_one_once_it_has_moved)
{
	for (int read_first = 0; read_first < 2; read_first++) {
		struct event *ours = start_and_move();
		u64 count = read_event(ours), most = ours->most;

		fake_set_vmid(OUR_VMID, THEIR_PASID);
		shim_spend(5 * MS);
		fake_set_vmid(OUR_VMID, 0);
		if (!read_first)
			run(100 * MS);
		count = read_event(ours) - count;
		EXPECT_LE(count, ours->most - most + ours->rate * MS);
		close_event(ours);
		fake_set_vmid(OUR_VMID, OUR_PASID);
	}
}

TEST_F(process, loses_the_time_in_which_it_may_have_had_a_vmid_unseen)
{
	struct event *ours = start_and_move();

	fake_set_vmid(OUR_VMID, THEIR_PASID);
	run(100 * MS);
	lend_unseen(THEIR_VMID, OUR_PASID, THEIR_PASID);
	run(100 * MS);
	EXPECT_TRUE(is_short_by_at_most(ours, read_event(self->lost)));
}

/* The other process has the VMID for five quanta, and the thread is kept from seeing that. */
static bool ignores_a_short_loan(struct event *ours)
{
	u64 count = read_event(ours), most = ours->most;

	fake_set_vmid(OUR_VMID, THEIR_PASID);
	shim_spend(50 * MS);
	fake_set_vmid(OUR_VMID, OUR_PASID);
	run(20 * MS);
	count = read_event(ours) - count;
	return is_between(count, 0, ours->most - most + ours->rate * MS);
}

TEST_F(process, has_moved_if_only_a_read_saw_its_vmid_go)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(15 * MS);
	fake_set_vmid(OUR_VMID, THEIR_PASID);
	read_event(ours);
	fake_set_vmid(OUR_VMID, OUR_PASID);
	run(100 * MS);
	EXPECT_TRUE(ignores_a_short_loan(ours));
}

TEST_F(process, has_moved_if_it_had_to_wait_for_a_vmid)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	run(15 * MS);
	fake_set_vmid(OUR_VMID, 0);
	run(15 * MS);
	fake_set_vmid(OUR_VMID, THEIR_PASID);
	run(15 * MS);
	fake_set_vmid(OUR_VMID, OUR_PASID);
	run(100 * MS);
	EXPECT_TRUE(ignores_a_short_loan(ours));
}

TEST_F(process, loses_nothing_to_a_late_scan_once_it_has_settled)
{
	struct event *ours = start_and_move();
	u64 lost;

	run(SEC);
	lost = read_event(self->lost);
	shim_spend(100 * MS);
	read_event(ours);
	run(100 * MS);
	EXPECT_EQ(lost, read_event(self->lost));
}

TEST_F(process, loses_nothing_when_others_come_and_go_or_it_exits)
{
	struct event *ours = start_config(SQG_EVENT | PID(OURS), 0);

	fake_set_client(0x8003, 300);
	fake_set_vmid(THEIR_VMID, 0x8003);
	run(35 * MS);
	masks.vmid[0] = THEIR_VMID;
	fake_set_client(OUR_PASID, 0);
	shim_exit(OURS);
	run(100 * MS);
	fake_set_vmid(OUR_VMID, 0x8003);
	masks.vmid[0] = OUR_VMID;
	run(100 * MS);
	EXPECT_TRUE(counts_exactly(ours));
	EXPECT_EQ(0, read_event(self->lost));
}

TEST_F(process, holds_interrupts_off_no_longer_with_every_vmid_and_counter)
{
	for (unsigned int vmid = 1; vmid < GL2_VMIDS; vmid++)
		fake_set_vmid(vmid, OUR_PASID);
	for (unsigned int n = 0; n < GL2_MAX_COUNTERS; n++)
		start_config(raw_config(GL2_SQ, FIRST_PLAIN + n) | PID(OURS), 0);
	run(SEC);
	EXPECT_TRUE(is_between(longest_hold, 50, 100));
}

TEST_HARNESS_MAIN
