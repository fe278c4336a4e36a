// SPDX-License-Identifier: GPL-2.0
/* Descriptors, and what is held while they are open. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <fcntl.h>

#include "lib/audit.h"
#include "lib/fixture.h"

#define MANY_EVENTS	200

PMU_FIXTURE(lifetime);

static u64 module_references(void)
{
	return to_number(file_text("/sys/module/amdgpu_gl2/refcnt"));
}

TEST_F(lifetime, an_open_event_blocks_unloading)
{
	u64 before = module_references();
	int fd = event_open("hit");

	ASSERT_GT(module_references(), before);
	EXPECT_EQ(-1, syscall(SYS_delete_module, "amdgpu_gl2", O_NONBLOCK));
	EXPECT_EQ(EWOULDBLOCK, errno);
	close(fd);
	EXPECT_EQ(before, module_references());
}

/* The teardown compares every register. */
TEST_F(lifetime, power_is_held_from_the_first_open_to_the_last_close)
{
	int first, second;

	NEEDS_EMULATOR();
	gpu_set("perfmon_clock", "0");
	ASSERT_TRUE(eventually(gpu_get("gfxoff")));

	first = event_open("hit,disabled");
	second = event_open("sq_waves");
	close(first);
	sleep_ms(300);
	EXPECT_EQ(0, gpu_get("gfxoff"));
	EXPECT_EQ(1, gpu_get("perfmon_clock"));
	EXPECT_NE(0, lease_thread_pid());

	close(second);
	EXPECT_EQ(0, gpu_get("perfmon_clock"));
	EXPECT_TRUE(eventually(gpu_get("gfxoff")));
	EXPECT_TRUE(eventually(!lease_thread_pid()));
}

TEST_F(lifetime, a_clock_that_was_on_stays_on)
{
	NEEDS_EMULATOR();
	gpu_set("perfmon_clock", "1");
	close(event_open("hit"));
	EXPECT_EQ(1, gpu_get("perfmon_clock"));
}

TEST_F(lifetime, a_child_reads_after_fork)
{
	struct audit a;
	pid_t child;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	child = must_fork();
	if (!child)
		_exit(!audit_exact(&a));
	EXPECT_TRUE(guest_finish(child));
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
}

/* Sends *@fd if it is valid, or else receives it. */
static void pass_descriptor(int socket, int *fd)
{
	char byte = 0, space[CMSG_SPACE(sizeof(int))] = {};
	struct iovec iov = { &byte, 1 };
	struct msghdr msg = {
		.msg_iov = &iov, .msg_iovlen = 1,
		.msg_control = space, .msg_controllen = sizeof(space)
	};
	struct cmsghdr *header = CMSG_FIRSTHDR(&msg);

	*header = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(header), fd, sizeof(int));
	if ((*fd >= 0 ? sendmsg(socket, &msg, 0) : recvmsg(socket, &msg, 0)) != 1)
		err(1, "cannot pass a descriptor");
	memcpy(fd, CMSG_DATA(header), sizeof(int));
}

TEST_F(lifetime, a_passed_descriptor_outlives_its_killed_owner)
{
	int pair[2], fd = -1;
	pid_t owner;
	u64 before;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	owner = must_fork();
	if (!owner) {
		event_open("miss");
		fd = event_open("grbm_count");
		pass_descriptor(pair[1], &fd);
		pause();
	}
	close(pair[1]);
	pass_descriptor(pair[0], &fd);
	kill(owner, SIGKILL);
	EXPECT_FALSE(guest_finish(owner));

	before = event_count(fd);
	EXPECT_TRUE(eventually(event_count(fd) > before));
}

TEST_F(lifetime, opening_up_to_the_descriptor_limit_leaks_nothing)
{
	struct perf_event_attr attr = event_attr("hit,disabled");
	struct rlimit limit = { MANY_EVENTS, MANY_EVENTS };
	int cpu = pmu_number("cpumask"), fd[MANY_EVENTS], count = 0;
	u64 references = module_references();

	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &limit));
	while ((fd[count] = syscall(SYS_perf_event_open, &attr, -1, cpu, NO_GROUP, 0)) >= 0)
		count++;
	EXPECT_EQ(EMFILE, errno);
	EXPECT_GT(count, MANY_EVENTS / 2);
	while (count--)
		close(fd[count]);
	EXPECT_EQ(references, module_references());
}

TEST_HARNESS_MAIN
