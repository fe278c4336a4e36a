// SPDX-License-Identifier: GPL-2.0
/*
 * A stand-in for the library's calls into perf, linked into the whole command with --wrap,
 * so that the command's handling of processes, signals and files needs no guest.
 *
 * While enabled, GRBM's events count nanoseconds.  The others count the bytes that
 * are added to the file "work"; GL2C's requests, being hits and misses, count them
 * twice.  An open renames the file "mask.opened", if there is one, to "mask".
 *
 *	FAKE_ERRNO=N	every open fails so
 *	FAKE_LOST=N	this percentage of the time is lost
 *	FAKE_BUSY=1	each nanosecond is work too
 *	FAKE_IDLE=N	the PMU of type N counts no work
 *	FAKE_PINNED=1	a pinned group gets no counters
 *	FAKE_TRIAL=N	open number N of a filtered event writes "yes" into the file "trial"
 *
 * A line "BLOCK SELECT PERCENT" in the file "scales" scales an event's work, and the first
 * that matches applies.  The select -1 stands for all of the block's events, -2 for the
 * time that the block loses, and -3 for an open in the block, which kills the process.
 *
 * Once the file "lost-late" exists, all the time so far turns out to have been lost.
 *
 * An event with pid=N counts the file "work-N".  The program aborts if the module would have had
 * to rotate a filtered group with another.  A directory "proc" stands in for /proc.
 *
 * The file "leaks" is like "scales", and says how much of "work" gets past a filter.  There, -3
 * kills at a filtered open, and -4 has that open fail with EOPNOTSUPP.
 *
 * Opens block while the file "stuck-TYPE" exists, and closes while "stuck-close" does.  Reads
 * block while "stuck-read" exists, and then fail if "broken" does; top's drawing blocks while
 * "stuck-draw" exists.  A read or a drawing that blocks creates "in-read" or "in-draw".
 */
#include <curses.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include "fake.h"
#include "gpu.h"
#include "sys.h"

#define MAX_FDS		512
#define PID_FIELD	GENMASK_ULL(61, 40)
#define GL2C_REQ	CONFIG(GL2_GL2C, 3)

enum { ANY_SELECT = -1, LOST_TIME = -2, DEADLY = -3, UNFILTERABLE = -4 };

typeof(fdopendir) __real_fdopendir;
typeof(wrefresh) __real_wrefresh;

/* By the leader's descriptor. */
static struct fake_group {
	int members;
	int pid;
	bool unfiltered;	/* a member would be harmed by a filter */
	u64 config[MAX_FDS];
	int percent[MAX_FDS];	/* of the work, or of the time for lost_ns */
	int leak[MAX_FDS];	/* a percentage of @all_work */
	bool enabled, pinned, idle;
	u64 time, work, all_work;
	u64 time_seen, work_seen, all_work_seen;
} groups[MAX_FDS];

static bool is_leader(int fd)
{
	return fd >= 0 && fd < MAX_FDS && groups[fd].members;
}

bool fake_has_events(void)
{
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (is_leader(fd))
			return true;
	return false;
}

bool fake_has_filter(void)
{
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (is_leader(fd) && groups[fd].pid)
			return true;
	return false;
}

static void advance(struct fake_group *group)
{
	char path[GL2_NAME_SIZE];
	struct stat st = {}, all = {};
	u64 now = sys_now_ns();

	format_to(path, sizeof(path), group->pid ? "work-%d" : "work", group->pid);
	stat(path, &st);
	stat("work", &all);
	if (group->enabled) {
		group->time += now - group->time_seen;
		group->work += st.st_size - group->work_seen;
		group->all_work += all.st_size - group->all_work_seen;
	}
	group->all_work_seen = all.st_size;
	group->time_seen = now;
	group->work_seen = st.st_size;
}

/* @blocks is a mask. */
static int rule_in(const char *path, u64 blocks, int select, int fallback)
{
	FILE *file = fopen(path, "re");
	int block, other, percent;

	while (file && fscanf(file, "%d %d %d", &block, &other, &percent) == 3) {
		if (blocks & BIT_ULL(block) &&
		    (other == select || (other == ANY_SELECT && select >= 0))) {
			fallback = percent;
			break;
		}
	}
	if (file)
		fclose(file);
	return fallback;
}

static int scale_of(u64 blocks, int select, int fallback)
{
	return rule_in("scales", blocks, select, fallback);
}

static int leak_of(int block, int select)
{
	return rule_in("leaks", BIT_ULL(block), select, 0);
}

static int percent_of(const struct perf_event_attr *attr)
{
	int block = FIELD_GET(GL2_CONFIG_BLOCK, attr->config);

	if (attr->config == CONFIG_LOST_NS)
		return scale_of(attr->config1, LOST_TIME, setting("FAKE_LOST"));
	if (block >= GL2_BLOCK_LIMIT)
		return 100;
	if (scale_of(BIT_ULL(block), DEADLY, 0))
		raise(SIGKILL);
	return scale_of(BIT_ULL(block), FIELD_GET(GL2_CONFIG_EVENT, attr->config), 100);
}

static u64 count_of(const struct fake_group *group, int member)
{
	u64 config = group->config[member], percent = group->percent[member];
	u64 leaked = group->all_work * group->leak[member] / 100;
	u64 work = (group->work + leaked + setting("FAKE_BUSY") * group->time) * percent / 100;

	if (config == CONFIG_LOST_NS)
		return access("lost-late", F_OK) ? group->time * percent / 100 : group->time;
	if (FIELD_GET(GL2_CONFIG_BLOCK, config) == GL2_GRBM)
		return group->time;
	if (group->idle)
		return 0;
	return config == GL2C_REQ ? 2 * work : work;
}

static void try_mask(void)
{
	static int opens;
	FILE *file;

	if (++opens != setting("FAKE_TRIAL"))
		return;
	file = fopen("trial", "w");
	fputs("yes\n", file);
	fclose(file);
}

int __wrap_sys_perf_open(struct perf_event_attr *attr, int cpu, int leader)
{
	int pid = FIELD_GET(PID_FIELD, attr->config), fd;
	int block = FIELD_GET(GL2_CONFIG_BLOCK, attr->config);
	bool any_block = attr->config & GL2_CONFIG_ANY_BLOCK;
	char stuck[GL2_NAME_SIZE];
	struct fake_group *group;

	attr->config &= ~(PID_FIELD | GL2_CONFIG_ANY_BLOCK);
	if (pid && (attr->pinned || (block != GL2_SQ && block != GL2_SQG && !any_block)))
		return -EINVAL;
	if (any_block && (!pid || block == GL2_GRBM))
		return -EINVAL;
	if (pid && leak_of(block, DEADLY))
		raise(SIGKILL);
	if (pid && leak_of(block, UNFILTERABLE))
		return -EOPNOTSUPP;
	if (pid && kill(pid, 0) && errno == ESRCH)
		return -ESRCH;
	if (setting("FAKE_ERRNO"))
		return -setting("FAKE_ERRNO");
	if (attr->config >= CONFIG(GL2_BLOCK_COMPUTED, 0x3ff))
		return -EINVAL;

	format_to(stuck, sizeof(stuck), "stuck-%u", attr->type);
	wait_while(stuck);
	rename("mask.opened", "mask");
	if (pid)
		try_mask();
	fd = eventfd(0, EFD_CLOEXEC);
	if (fd < 0 || fd >= MAX_FDS)
		abort();
	group = &groups[leader < 0 ? fd : leader];
	group->pinned |= attr->pinned && attr->config != CONFIG_LOST_NS;
	group->pid = pid ?: group->pid;
	group->unfiltered |= !pid && block != GL2_GRBM && attr->config != CONFIG_LOST_NS;
	group->idle = attr->type == setting("FAKE_IDLE");
	group->percent[group->members] = percent_of(attr);
	if (pid)
		group->leak[group->members] =
			leak_of(block, FIELD_GET(GL2_CONFIG_EVENT, attr->config));
	group->config[group->members++] = attr->config;
	return fd;
}

static bool filters_differ(const struct fake_group *a, const struct fake_group *b)
{
	return (a->pid && (b->unfiltered || (b->pid && b->pid != a->pid))) ||
	       (b->pid && a->unfiltered);
}

int __wrap_sys_perf_enable(int fd, bool enable)
{
	if (!is_leader(fd))
		abort();
	advance(&groups[fd]);
	groups[fd].enabled = enable;
	for (const struct fake_group *g = groups; g < groups + MAX_FDS; g++)
		if (enable && g->enabled && filters_differ(g, &groups[fd]))
			abort();
	return 0;
}

static void announce_and_wait_while(const char *path, const char *announcement)
{
	if (!access(path, F_OK))
		close(creat(announcement, 0644));
	wait_while(path);
}

int __wrap_sys_perf_read(int fd, u64 *words, size_t size)
{
	struct fake_group *group = &groups[fd];
	int count = 0;

	announce_and_wait_while("stuck-read", "in-read");
	if (!access("broken", F_OK))
		return -EIO;
	if (group->pinned && group->enabled && setting("FAKE_PINNED"))
		return 0;

	advance(group);
	words[count++] = group->members;
	words[count++] = group->time;
	words[count++] = group->time;
	for (int i = 0; i < group->members; i++)
		words[count++] = count_of(group, i);
	return count * sizeof(u64);
}

void __wrap_sys_perf_close(int fd)
{
	if (is_leader(fd))
		wait_while("stuck-close");
	groups[fd] = (struct fake_group){};
	close(fd);
}

int __wrap_proc_open(void)
{
	return access("proc", F_OK) ? __real_proc_open() : open("proc", O_PATH | O_CLOEXEC);
}

/*
 * A directory with the file "ends" is that of a process which ends just after the open.
 * With the file "denies" it ends for good, and fails as the links of such a process do.
 */
DIR *__wrap_fdopendir(int fd)
{
	bool denies = !faccessat(fd, "denies", F_OK, 0);

	if (denies)
		unlinkat(fd, "../stat", 0);
	else if (faccessat(fd, "ends", F_OK, 0))
		return __real_fdopendir(fd);
	errno = denies ? EACCES : ENOENT;
	return NULL;
}

int __wrap_wrefresh(WINDOW *window)
{
	announce_and_wait_while("stuck-draw", "in-draw");
	return __real_wrefresh(window);
}
