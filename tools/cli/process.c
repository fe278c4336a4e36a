// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <linux/capability.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define MAX_ID		0xfffffffeL
#define WORKER_FD	(STDERR_FILENO + 1)

/* The settings that this program was started with, which the user's command gets back. */
static struct rlimit first_file_limit;
static sigset_t first_mask;

/* A value for each instance takes a descriptor for each. */
void raise_file_limit(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &first_file_limit);
	limit = first_file_limit;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

bool signal_means_stop(int number)
{
	return number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP;
}

/* Have the signals that mean stop, and a list of @more that ends with 0, come to a descriptor. */
int signals_open(const int *more)
{
	struct sigaction hangup;
	sigset_t set;
	int fd;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGQUIT);
	sigaddset(&set, SIGTERM);
	/* Blocking SIGHUP would undo nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	for (; *more; more++)
		sigaddset(&set, *more);

	sigprocmask(SIG_BLOCK, &set, &first_mask);
	fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	if (fd < 0)
		die("cannot receive signals: %m");
	return fd;
}

/* Returns 0 if none is waiting.  @from_key may be NULL. */
int signals_next(int fd, bool *from_key)
{
	struct signalfd_siginfo info;

	if (read(fd, &info, sizeof(info)) != sizeof(info))
		return 0;
	if (from_key)
		*from_key = info.ssi_code == SI_KERNEL && info.ssi_signo != SIGHUP;
	return info.ssi_signo;
}

static bool sudo_user(uid_t *uid, gid_t *gid)
{
	const char *user = getenv("SUDO_UID"), *group = getenv("SUDO_GID");

	if (getuid() || !user)
		return false;
	*uid = parse_number("SUDO_UID", user, 0, MAX_ID);
	*gid = parse_number("SUDO_GID", group ?: "", 0, MAX_ID);
	return *uid;
}

/* The groups matter: "render" and "video" are what open the GPU. */
static bool take_groups(uid_t uid, gid_t gid)
{
	const struct passwd *user = getpwuid(uid);

	return !(user ? initgroups(user->pw_name, gid) : setgroups(0, NULL));
}

static bool become(uid_t uid, gid_t gid)
{
	const struct passwd *user = getpwuid(uid);

	if (user) {
		setenv("HOME", user->pw_dir, 1);
		setenv("USER", user->pw_name, 1);
		setenv("LOGNAME", user->pw_name, 1);
	}
	return take_groups(uid, gid) && !setresgid(gid, gid, gid) && !setresuid(uid, uid, uid);
}

static bool is_executable(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode) && !access(path, X_OK);
}

/* Would execvp() find @word? */
bool is_program(const char *word)
{
	char *dirs, *rest, path[PATH_MAX];
	bool found = false;

	if (strchr(word, '/'))
		return is_executable(word);
	dirs = alloc_or_die(strdup(getenv("PATH") ?: "/bin:/usr/bin"));
	rest = dirs;
	for (const char *dir; !found && (dir = strsep(&rest, ":"));) {
		format_to(path, sizeof(path), "%s/%s", *dir ? dir : ".", word);
		found = is_executable(path);
	}
	free(dirs);
	return found;
}

static void step_aside(void)
{
	setpgid(0, 0);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(STDERR_FILENO, STDOUT_FILENO);
}

/**
 * child_start() - run the user's command, as the user
 * @child: on failure, has the status to exit with
 * @argv: the command
 * @aside: give the command a process group of its own, no input, and standard error for output
 *
 * signals_open() must have been called, with SIGCHLD.
 *
 * Return: false, with a complaint, if the command could not be run.
 */
bool child_start(struct child *child, char **argv, bool aside)
{
	int failure[2], error = 0;
	uid_t uid = 0;
	gid_t gid = 0;
	bool sudo = sudo_user(&uid, &gid);

	/* If SIGCHLD were ignored, the exit status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	child->pid = pipe2(failure, O_CLOEXEC) ? -1 : fork();
	if (child->pid < 0)
		die("cannot start %.80s: %m", argv[0]);

	if (!child->pid) {
		if (aside)
			step_aside();
		sigprocmask(SIG_SETMASK, &first_mask, NULL);
		if (!sudo || become(uid, gid)) {
			setrlimit(RLIMIT_NOFILE, &first_file_limit);
			execvp(argv[0], argv);
		}
		error = errno;
		complain("cannot run %.80s: %m%s", argv[0],
			 sudo && error == ENOENT ? "; sudo resets PATH, so give its path" : "");
		if (write(failure[1], "", 1) < 0)
			_exit(EXIT_FAILURE);
		_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
	}

	close(failure[1]);
	if (read(failure[0], &error, 1) > 0)
		child_reap(child, true);
	close(failure[0]);
	return child->pid;
}

/*
 * Pass a signal on, unless the child has had it.  A key's signal goes to our whole
 * process group, but a program such as timeout leaves that.
 */
static void child_forward(const struct child *child, int number, bool from_key)
{
	if (child->pid && !(from_key && getpgid(child->pid) == getpgrp()))
		kill(child->pid, number);
}

/* Returns true if the child ended just now. */
bool child_reap(struct child *child, bool wait)
{
	int status;

	if (!child->pid || waitpid(child->pid, &status, wait ? 0 : WNOHANG) <= 0)
		return false;
	child->pid = 0;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
	return true;
}

/* Have the command's orphans become our children, so that they are still known as its. */
void child_adopt_orphans(struct child *child)
{
	child->adopts = !prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* The command itself is left to child_reap(). */
static void reap_orphans(const struct child *child)
{
	siginfo_t ended = {};

	while (!waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) && ended.si_pid &&
	       ended.si_pid != child->pid)
		waitpid(ended.si_pid, NULL, 0);
}

/* @signals is from signals_open().  Returns true if one meant stop, or the child ended just now. */
bool child_handle_signals(struct child *child, int signals)
{
	bool stop = false, from_key;
	int number;

	while ((number = signals_next(signals, &from_key))) {
		if (!signal_means_stop(number))
			continue;
		child_forward(child, number, from_key);
		child->stop_signal = number;
		stop = true;
	}
	if (child->adopts)
		reap_orphans(child);
	return child_reap(child, false) || stop;
}

/*
 * The process of --pid must exist.  Returns a descriptor that becomes readable when its end
 * is the run's, or -1 if the run has a command, whose end decides instead.
 */
int subject_open(pid_t pid, bool has_command)
{
	int fd;

	if (kill(pid, 0) && errno == ESRCH)
		die("there is no process %d", pid);
	if (has_command)
		return -1;
	fd = syscall(SYS_pidfd_open, pid, 0);
	if (fd < 0)
		die("cannot watch process %d: %m", pid);
	return fd;
}

/* Root without sudo keeps its user ID, and so its capabilities unless it drops them. */
static bool drop_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};

	return !syscall(SYS_capset, &header, none) && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
}

/* Anybody but root has only their own rights to give. */
static bool take_rights(const struct rights *rights)
{
	uid_t uid = rights->uid;
	gid_t gid = rights->gid;

	if (!geteuid())
		return !setgroups(rights->nr_groups, rights->groups) && !setresgid(gid, gid, gid) &&
		       !setresuid(uid, uid, uid);
	errno = EPERM;
	return uid == geteuid();
}

/* Move @count descriptors to the numbers from WORKER_FD on, and close all above them. */
static void keep_only(int *fds, int count)
{
	for (int i = 0; i < count; i++)
		fds[i] = fcntl(fds[i], F_DUPFD, WORKER_FD + count);
	for (int i = 0; i < count; i++)
		fds[i] = dup2(fds[i], WORKER_FD + i);
	closefrom(WORKER_FD + count);
}

/**
 * worker_fork_as() - fork a process that can do no more than some user
 * @rights: that user's, or NULL for those of our own user, who may be behind sudo
 * @fds: the first receives, on each side, a SOCK_SEQPACKET socket to the other.  The rest
 *	 are descriptors to keep, and in the worker receive their new numbers.
 * @count: the number of @fds
 *
 * The worker has no capabilities, and of our descriptors only @fds and standard error,
 * which is its standard output too.  The worker gets no signals from the terminal,
 * is killed when its parent ends, and must leave through _exit().
 *
 * Return: as fork().
 */
pid_t worker_fork_as(const struct rights *rights, int *fds, int count)
{
	pid_t parent = getpid(), pid;
	int ends[2], error;
	uid_t uid = 0;
	gid_t gid = 0;
	bool sudo = sudo_user(&uid, &gid);

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -1;
	signal(SIGCHLD, SIG_DFL);
	/* A library that calls exit() in the worker would write our buffers a second time. */
	fflush(NULL);
	pid = fork();
	if (pid) {
		error = errno;
		close(ends[1]);
		if (pid < 0)
			close(ends[0]);
		else
			fds[0] = ends[0];
		errno = error;
		return pid;
	}

	before_dying = NULL;
	fds[0] = ends[1];
	step_aside();
	keep_only(fds, count);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
	/* A change of user clears the parent-death signal, so that comes last. */
	if ((rights ? !take_rights(rights) : sudo && !become(uid, gid)) || !drop_capabilities() ||
	    prctl(PR_SET_PDEATHSIG, SIGKILL)) {
		complain("cannot give up root's rights: %m");
		_exit(EXIT_FAILURE);
	}
	if (getppid() != parent)
		_exit(EXIT_FAILURE);
	return 0;
}

pid_t worker_fork(int *fd)
{
	return worker_fork_as(NULL, fd, 1);
}

/* Under sudo, a path that the user gave reaches only what that user can. */
int open_as_user(const char *path, int flags)
{
	int count = getgroups(0, NULL), fd, error;
	gid_t groups[count + 1], own_gid = getegid(), gid;
	uid_t uid;

	if (!sudo_user(&uid, &gid))
		return open(path, flags | O_CLOEXEC, 0666);

	if (getgroups(count, groups) < 0 || !take_groups(uid, gid) || setegid(gid) || seteuid(uid))
		die("cannot act as the user behind sudo: %m");
	fd = open(path, flags | O_CLOEXEC, 0666);
	error = errno;
	if (seteuid(0) || setegid(own_gid) || setgroups(count, groups))
		die("cannot become root again: %m");
	errno = error;
	return fd;
}

/* What the file holds stays until output_begin(). */
FILE *output_open(const char *path)
{
	int fd = open_as_user(path, O_WRONLY | O_CREAT);

	if (fd < 0)
		die("cannot write %.160s: %m%s", path, errno == EACCES && !getuid() ?
		    "; under sudo it is opened as you, so name a file of yours" : "");
	return alloc_or_die(fdopen(fd, "w"));
}

static bool same_file(const struct stat *x, const struct stat *y)
{
	return S_ISREG(x->st_mode) && x->st_dev == y->st_dev && x->st_ino == y->st_ino;
}

bool outputs_collide(FILE *a, FILE *b)
{
	struct stat x, y;

	return !fstat(fileno(a), &x) && !fstat(fileno(b), &y) && same_file(&x, &y);
}

bool paths_collide(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && same_file(&x, &y);
}

void output_begin(FILE *file)
{
	struct stat st;

	if (!fstat(fileno(file), &st) && S_ISREG(st.st_mode) && ftruncate(fileno(file), 0))
		die("cannot empty the output file: %m");
}
