// SPDX-License-Identifier: GPL-2.0
/* Processes and their numbers. */

struct pid_namespace init_pid_ns;
int shim_pid_references;

static struct pid pids[256];
static unsigned int nr_pids;

struct pid *find_pid_ns(pid_t nr, struct pid_namespace *ns)
{
	for (struct pid *pid = pids; pid < pids + nr_pids; pid++)
		if (pid->alive && pid_nr_ns(pid, ns) == nr && nr)
			return pid;
	return NULL;
}

struct pid *shim_process(pid_t nr)
{
	struct pid *pid = find_vpid(nr);

	if (pid)
		return pid;
	assert(nr_pids < ARRAY_SIZE(pids));
	pids[nr_pids] = (struct pid){ .nr = nr, .alive = true };
	return &pids[nr_pids++];
}

void shim_exit(pid_t nr)
{
	shim_process(nr)->alive = false;
}

pid_t pid_nr_ns(struct pid *pid, struct pid_namespace *ns)
{
	shim_require(pid->alive || pid->references, "process %d is used after its end", pid->nr);
	return max(pid->nr - ns->hidden, 0);
}

struct pid *get_pid(struct pid *pid)
{
	if (pid) {
		pid->references++;
		shim_pid_references++;
	}
	return pid;
}

/* The last reference frees memory, which PREEMPT_RT does not allow with interrupts off. */
void put_pid(struct pid *pid)
{
	might_sleep();
	if (pid) {
		shim_require(pid->references--, "process %d is put too often", pid->nr);
		shim_pid_references--;
	}
}
