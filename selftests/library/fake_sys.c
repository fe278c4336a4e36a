// SPDX-License-Identifier: GPL-2.0
#include "fake_sys.h"
#include "gpu.h"
#include "sys.h"

#define DEVICES		"/sys/bus/event_source/devices"
#define MAX_FILES	16384
#define MAX_FDS		512
#define INSTANCES	0xf
#define GL2C_COUNTERS	4
#define PID_FIELD	GENMASK_ULL(61, 40)
#define ANY_BLOCK	BIT_ULL(62)

typeof(malloc) __real_malloc, __wrap_malloc;
typeof(calloc) __real_calloc, __wrap_calloc;
typeof(free) __real_free, __wrap_free;

struct fake fake = { .block_shift = 16 };

static struct file {
	char path[160], text[GL2_NAME_SIZE];
} files[MAX_FILES];
static int nr_files;

static struct fake_event {
	bool open, enabled, pinned, evicted;
	int leader, block, select, pid;
	__uint128_t mask;
	u64 order, count, enabled_ns, running_ns;
} events[MAX_FDS];

static u64 now = SEC, nr_opens;

/* The first open event from @e on, or NULL. */
static struct fake_event *next_open(struct fake_event *e)
{
	while (e < events + MAX_FDS && !e->open)
		e++;
	return e < events + MAX_FDS ? e : NULL;
}

#define for_each_event(e) \
	for (struct fake_event *(e) = next_open(events); (e); (e) = next_open((e) + 1))

static bool counts_down(int *left)
{
	return *left && !--*left;
}

void *__wrap_calloc(size_t count, size_t size)
{
	if (counts_down(&fake.allocations_left))
		return NULL;
	fake.nr_allocations++;
	fake.allocations_made++;
	return __real_calloc(count, size);
}

void *__wrap_malloc(size_t size)
{
	void *memory = __wrap_calloc(1, size);

	return memory ? memset(memory, 0xa5, size) : NULL;
}

void __wrap_free(void *memory)
{
	fake.nr_allocations -= !!memory;
	__real_free(memory);
}

void fake_write(const char *path, const char *text)
{
	assert(nr_files < MAX_FILES);
	format_to(files[nr_files].path, sizeof(files->path), "%s%s",
		  *path == '/' ? "" : DEVICES "/", path);
	format_to(files[nr_files++].text, sizeof(files->text), "%s", text);
}

void fake_remove(const char *path_prefix)
{
	for (struct file *file = files; file < files + nr_files; file++)
		if (starts_with(file->path + strlen(DEVICES "/"), path_prefix))
			memset(file, 0, sizeof(*file));
	while (nr_files && !*files[nr_files - 1].path)
		nr_files--;
}

static void __printf(3, 4) put(int number, const char *text, const char *name_fmt, ...)
{
	char path[PATH_SIZE];
	int length = sprintf(path, "amdgpu_gl2_%d/", number);
	va_list args;

	va_start(args, name_fmt);
	vsnprintf(path + length, sizeof(path) - length, name_fmt, args);
	va_end(args);
	fake_write(path, text);
}

static void put_block(int number, const char *name, int counters)
{
	put(number, (char []){ '0' + counters, '\0' }, "caps/%s_counters", name);
	put(number, "0xf", "caps/%s_instances", name);
}

static void put_event(int number, const char *name, const char *suffix, u64 config)
{
	char terms[GL2_NAME_SIZE];

	sprintf(terms, "event=%#llx,block=%#llx", FIELD_GET(GL2_CONFIG_EVENT, config),
		FIELD_GET(GL2_CONFIG_BLOCK, config));
	put(number, terms, "events/%s%s", name, suffix);
}

void fake_add_gpu(int number, const char *chip_name, const char *address)
{
	enum generation generation;
	const struct gl2_chip *chip = catalog_chip(chip_name, &generation);
	struct gl2_listing listing;
	struct gl2_catalog catalog;

	put(number, "77", "type");
	put(number, "idle", "status");
	put(number, chip_name, "identifier");
	put(number, address, "pci_address");
	put(number, "amd", "caps/select_map");
	put(number, "config:0-9", "format/event");
	put(number, "config:16-23", "format/block");
	put(number, "config1:0-63", "format/instances");
	put(number, "config2:0-63", "format/instances_hi");
	put(number, "config:40-61", "format/pid");
	put(number, "0xc", "caps/filterable_blocks");
	for_each_block(block, gl2_chip_blocks(chip))
		put_block(number, gl2_block_names[block], chip->gen->blocks[block].counters);

	gl2_catalog_init(&catalog, chip, false);
	for (int i = 0; i < gl2_catalog_size(&catalog); i++)
		if (gl2_catalog_list(&catalog, i, &listing))
			put_event(number, listing.name, "", listing.config);
}

void fake_add_block(int block, const char *name)
{
	put_block(0, name, 2);
	put_event(0, name, "_busy", CONFIG(block, 5));
}

u64 sys_now_ns(void)
{
	fake.nr_calls++;
	return now;
}

void sys_sleep_ms(int ms)
{
	fake.nr_calls++;
	fake_pass_time(ms * MSEC);
}

/* The latest write to a path holds. */
int sys_read_line(const char *path, char *line, size_t size)
{
	fake.nr_calls++;
	*line = '\0';
	for (int i = nr_files - 1; i >= 0; i--) {
		if (!strcmp(files[i].path, path)) {
			format_to(line, size, "%s", files[i].text);
			return 0;
		}
	}
	return -ENOENT;
}

/* A directory below @path is listed by way of its file "type", which every PMU has. */
int sys_list(const char *path, int (*fn)(const char *name, void *arg), void *arg)
{
	int err = 0;

	fake.nr_calls++;
	for (const struct file *file = files; file < files + nr_files && !err; file++) {
		const char *rest = file->path + strlen(path) + 1, *end;
		char name[GL2_NAME_SIZE];

		if (!starts_with(file->path, path))
			continue;
		end = strchrnul(rest, '/');
		format_to(name, sizeof(name), "%.*s", (int)(end - rest), rest);
		if (!*end || !strcmp(end, "/type"))
			err = fn(name, arg);
	}
	return err;
}

int sys_perf_open(struct perf_event_attr *attr, int cpu, int leader)
{
	int block = attr->config >> fake.block_shift & 0xff, fd = 0;

	fake.nr_calls++;
	if (counts_down(&fake.opens_left))
		return fake.open_error;
	if (attr->config & ~(0xffULL << fake.block_shift | 0x3ff | PID_FIELD | ANY_BLOCK))
		return -EINVAL;
	if (attr->config & PID_FIELD && block != GL2_SQ && block != GL2_SQG &&
	    !(attr->config & ANY_BLOCK))
		return -EINVAL;
	if (block < GL2_BLOCK_LIMIT && fake.gated_blocks & BIT_ULL(block))
		return -EIO;

	while (events[fd].open)
		fd++;
	events[fd] = (struct fake_event) {
		.open = true,
		.enabled = !attr->disabled,
		.pinned = attr->pinned,
		.leader = leader < 0 ? fd : leader,
		.block = block,
		.select = attr->config & 0x3ff,
		.pid = FIELD_GET(PID_FIELD, attr->config),
		.mask = (__uint128_t)attr->config2 << 64 | attr->config1,
		.order = ++nr_opens,
	};
	fake.nr_fds++;
	return fd;
}

void sys_perf_close(int fd)
{
	fake.nr_calls++;
	assert(events[fd].open);
	events[fd].open = false;
	fake.nr_fds--;
}

/* Members come in the order of their opening, as in perf. */
int sys_perf_read(int fd, void *buf, size_t size)
{
	u64 *words = buf;

	fake.nr_calls++;
	fake.nr_reads++;
	if (fake.read_error || events[fd].evicted)
		return fake.read_error;
	words[0] = 0;
	words[1] = events[fd].enabled_ns;
	words[2] = events[fd].running_ns;
	for_each_event(member) {
		int index = 0;

		if (member->leader != fd)
			continue;
		for_each_event(other)
			index += other->leader == fd && other->order < member->order;
		words[3 + index] = member->count;
		words[0]++;
	}
	return (3 + words[0]) * sizeof(u64);
}

static bool is_running(const struct fake_event *e)
{
	const struct fake_event *leader = &events[e->leader];

	return e->enabled && leader->enabled && !leader->evicted &&
	       (leader->pinned || !fake.crowded);
}

static u64 count_in(const struct fake_event *e, u64 ns)
{
	u64 count = 0;

	if (e->block == GL2_BLOCK_COMPUTED)
		return !e->select && fake.losing_blocks & (e->mask ?: ~0ULL) ? ns : 0;
	for (int position = 0; position < GL2_POSITION_LIMIT; position++)
		if ((e->mask ?: INSTANCES) >> position & 1)
			count += e->select * (position + 1) * ns / 1000;
	return fake.losing_blocks & BIT_ULL(e->block) ? 0 : count * (e->pid ?: 1);
}

static int selects_in_use(int block, bool only_pinned)
{
	bool used[1024] = {};
	int count = 0;

	for_each_event(e) {
		if (e->block != block || !is_running(e) ||
		    (only_pinned && !events[e->leader].pinned))
			continue;
		count += !used[e->select];
		used[e->select] = true;
	}
	return count;
}

/* perf gives up on a pinned group that has no room.  Only GL2C's counters run out here. */
int sys_perf_enable(int fd, bool enable)
{
	fake.nr_calls++;
	assert(events[fd].open);
	events[fd].enabled = enable;
	events[fd].evicted = false;
	if (fake.evicting || selects_in_use(GL2_GL2C, true) > GL2C_COUNTERS)
		events[fd].evicted = enable && events[fd].pinned;
	return 0;
}

void fake_pass_time(u64 ns)
{
	now += ns;
	for_each_event(e)
		e->evicted |= e->pinned && e->enabled && fake.evicting;
	for_each_event(e) {
		e->enabled_ns += e->enabled && !e->evicted ? ns : 0;
		if (!is_running(e))
			continue;
		e->running_ns += ns;
		e->count += count_in(e, ns);
		if (e->block != GL2_BLOCK_COMPUTED)
			fake.most_selects = max(fake.most_selects, selects_in_use(e->block, false));
	}
}

void fake_report_loss(int block, u64 ns)
{
	for_each_event(e)
		if (e->block == GL2_BLOCK_COMPUTED && !e->select && is_running(e) &&
		    BIT_ULL(block) & (e->mask ?: ~0ULL))
			e->count += ns;
}
