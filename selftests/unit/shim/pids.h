/* SPDX-License-Identifier: GPL-2.0 */
/* Processes, each with one thread.  A PID namespace sees those above some number. */
#ifndef SHIM_PIDS_H
#define SHIM_PIDS_H

struct pid {
	pid_t nr;
	bool alive;
	int references;
};

/* Process N is N - @hidden here, if that is positive. */
struct pid_namespace {
	pid_t hidden;
};

extern struct pid_namespace init_pid_ns;
/* The references that the module holds. */
extern int shim_pid_references;

/* The live process with this number, which is started if there is none. */
struct pid *shim_process(pid_t nr);
void shim_exit(pid_t nr);

struct pid *find_pid_ns(pid_t nr, struct pid_namespace *ns);
pid_t pid_nr_ns(struct pid *pid, struct pid_namespace *ns);
struct pid *get_pid(struct pid *pid);
void put_pid(struct pid *pid);

#define rcu_read_lock()
#define rcu_read_unlock()
#define find_vpid(nr)			find_pid_ns(nr, &init_pid_ns)
#define pid_task(pid, type)		((struct task_struct *)(pid))
#define get_task_pid(task, type)	get_pid((struct pid *)(task))

#endif
