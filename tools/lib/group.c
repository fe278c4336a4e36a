// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "group.h"
#include "sys.h"

/* No computed event has this number. */
#define CONFIG_INVALID	CONFIG(GL2_BLOCK_COMPUTED, FIELD_MAX(GL2_CONFIG_EVENT))

/* What read() gives for a group. */
struct group_counts {
	u64 nr, enabled, running;
	u64 value[];
};

static void set_field(struct perf_event_attr *attr, const struct field *field, u64 value)
{
	__u64 *words[] = { &attr->config, &attr->config1, &attr->config2 };

	*words[field->word] |= FIELD_PREP(field->mask, value);
}

static int open_event(const struct gl2_gpu *gpu, u64 config, int position, int pid, int leader,
		      bool pinned)
{
	struct perf_event_attr attr = {
		.type = gpu->type,
		.size = sizeof(attr),
		.disabled = leader < 0,
		.pinned = leader < 0 && pinned,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	set_field(&attr, &gpu->field[FIELD_EVENT], FIELD_GET(GL2_CONFIG_EVENT, config));
	set_field(&attr, &gpu->field[FIELD_BLOCK], FIELD_GET(GL2_CONFIG_BLOCK, config));
	if (pid)
		set_field(&attr, &gpu->field[FIELD_PID], pid);
	if (pid && !(gpu->filterable_blocks & BIT_ULL(FIELD_GET(GL2_CONFIG_BLOCK, config)))) {
		if (!gpu->field[FIELD_ANY_BLOCK].mask)
			return -EOPNOTSUPP;
		set_field(&attr, &gpu->field[FIELD_ANY_BLOCK], 1);
	}
	if (position != GL2_ALL_INSTANCES)
		set_field(&attr, &gpu->field[position < 64 ? FIELD_INSTANCES : FIELD_INSTANCES_HI],
			  BIT_ULL(position % 64));
	return sys_perf_open(&attr, gpu->cpu, leader);
}

/* The module checks permission first, and refuses a config without waking the GPU. */
int gl2_gpu_check_permission(const struct gl2_gpu *gpu)
{
	int fd = open_event(gpu, CONFIG_INVALID, GL2_ALL_INSTANCES, 0, -1, false);

	if (fd >= 0)
		sys_perf_close(fd);
	return fd == -EACCES || fd == -EPERM ? fd : 0;
}

/* Open an event that needs no counter, but has the module wake the GPU and start its counters. */
int open_wake_event(const struct gl2_gpu *gpu)
{
	return open_event(gpu, CONFIG_LOST_NS, GL2_ALL_INSTANCES, 0, -1, true);
}

int gl2_gpu_try_counters(const struct gl2_gpu *gpu)
{
	int fd = open_wake_event(gpu);

	if (fd < 0)
		return fd;
	sys_perf_close(fd);
	return 0;
}

static size_t counts_size(int nr)
{
	return sizeof(struct group_counts) + nr * sizeof(u64);
}

/* No member is open yet.  Even on failure, group_close() must follow. */
int group_init(struct group *group, const struct gl2_gpu *gpu, const struct member_list *list,
	       bool pinned)
{
	*group = (struct group) {
		.delta.count = calloc(list->count + 1, sizeof(u64)),
		.gpu = gpu,
		.list = list,
		.pinned = pinned,
		.open = calloc(list->count + 1, sizeof(*group->open)),
		.last = calloc(1, counts_size(list->count)),
		.buffer = calloc(1, counts_size(list->count)),
	};
	return group->delta.count && group->open && group->last && group->buffer ? 0 : -ENOMEM;
}

/* Returns -1 for a member that is not open. */
static int fd_of(const struct group *group, int member)
{
	for (int i = 0; i < group->nr_open; i++)
		if (group->open[i].member == member)
			return group->open[i].fd;
	return -1;
}

bool group_is_open(const struct group *group, int member)
{
	return fd_of(group, member) >= 0;
}

/* From now on the member counts whenever the group does. */
int group_open(struct group *group, int member)
{
	const struct member *spec = &group->list->member[member];
	int fd;

	if (group_is_open(group, member))
		return 0;
	fd = open_event(group->gpu, spec->config, spec->position,
			spec->block == GL2_GRBM ? 0 : group->pid,
			group->nr_open ? group->open->fd : -1, group->pinned);
	if (fd < 0)
		return fd;
	group->open[group->nr_open++] = (struct perf_fd){ fd, member };
	if (group->nr_open == 1 && group->enabled)
		group_enable(group, true);
	return 0;
}

static void note_error(struct group *group, int err)
{
	group->error = group->error ?: err;
}

void group_enable(struct group *group, bool enable)
{
	group->enabled = enable;
	if (group->nr_open)
		note_error(group, sys_perf_enable(group->open->fd, enable));
}

/* A disabled member needs no counter.  The leader is left alone. */
void group_enable_member(struct group *group, int member, bool enable)
{
	int fd = fd_of(group, member);

	if (fd >= 0 && fd != group->open->fd)
		note_error(group, sys_perf_enable(fd, enable));
}

/* Read the counters, but leave the delta to group_read().  False if there are no counts. */
bool group_read_hardware(struct group *group)
{
	int size = counts_size(group->nr_open), got;

	if (!group->nr_open)
		return true;
	got = sys_perf_read(group->open->fd, group->buffer, size);
	if (got != size && (got || !group->pinned))
		note_error(group, got < 0 ? got : -EIO);
	return got == size;
}

/**
 * group_read() - set @group->delta to what has been counted since the last read
 * @group: enabled or not
 *
 * perf gives up on a pinned group that it cannot schedule, until the group is enabled again.
 * This function enables it, and the next read has whatever the group had counted before.
 *
 * Return: false if perf had given up on the group, and then the delta is zero.
 */
bool group_read(struct group *group)
{
	struct group_counts *now = group->buffer, *last = group->last;
	struct group_delta *delta = &group->delta;

	*delta = (struct group_delta){ .count = delta->count };
	memset(delta->count, 0, group->list->count * sizeof(u64));
	if (!group->nr_open)
		return true;

	if (!group_read_hardware(group)) {
		group_enable(group, group->enabled);
		return false;
	}

	delta->enabled = now->enabled - last->enabled;
	delta->running = now->running - last->running;
	for (int i = 0; i < group->nr_open; i++)
		delta->count[group->open[i].member] = now->value[i] - last->value[i];
	memcpy(last, now, counts_size(group->nr_open));
	return true;
}

void group_close(struct group *group)
{
	/* Siblings go first: without a leader, each would be scheduled alone. */
	while (group->nr_open)
		sys_perf_close(group->open[--group->nr_open].fd);
	free(group->delta.count);
	free(group->open);
	free(group->last);
	free(group->buffer);
}
