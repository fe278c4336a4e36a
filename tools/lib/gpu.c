// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "gpu.h"
#include "sys.h"

#define PMU_DEVICES	"/sys/bus/event_source/devices"
#define PMU_PREFIX	"amdgpu_gl2_"
#define COUNTERS_SUFFIX	"_counters"

static_assert(GL2_NR_BLOCKS <= GL2_BLOCK_LIMIT && GL2_MAX_INSTANCES <= GL2_POSITION_LIMIT,
	      "the public header has room for all that the module has");

static const char *const status_names[] = {
	[GL2_STATUS_IDLE]		= "idle",
	[GL2_STATUS_COUNTING]		= "counting",
	[GL2_STATUS_GATED]		= "gated",
	[GL2_STATUS_PREEMPTED]		= "preempted",
	[GL2_STATUS_UNRESPONSIVE]	= "unresponsive",
	[GL2_STATUS_RESETTING]		= "resetting",
	[GL2_STATUS_SUSPENDED]		= "suspended",
	[GL2_STATUS_UNBOUND]		= "unbound",
	[GL2_STATUS_UNKNOWN]		= "unknown",
};

/* Read the first line of a file in the PMU's directory.  Returns false, and "", if it has none. */
bool gpu_read_file(const struct gl2_gpu *gpu, char *line, size_t size, const char *name_fmt, ...)
{
	char path[2 * PATH_SIZE];
	int length = snprintf(path, sizeof(path), "%s/", gpu->path);
	va_list args;

	va_start(args, name_fmt);
	vsnprintf(path + length, sizeof(path) - length, name_fmt, args);
	va_end(args);
	return !sys_read_line(path, line, size) && *line;
}

int gpu_list_files(const struct gl2_gpu *gpu, const char *dir,
		   int (*fn)(const char *name, void *arg), void *arg)
{
	char path[2 * PATH_SIZE];

	format_to(path, sizeof(path), "%s/%s", gpu->path, dir);
	return sys_list(path, fn, arg);
}

/*
 * An event's file has "event=N" and perhaps ",block=N".  Returns -ENOENT if there is no such
 * file, and -EINVAL if the file has anything else, such as a term of a newer module.
 */
int gpu_read_config(const struct gl2_gpu *gpu, const char *event, u64 *config)
{
	char terms[GL2_NAME_SIZE];
	long select, block = 0;
	int end = 0;

	if (event[strspn(event, "abcdefghijklmnopqrstuvwxyz0123456789_")] ||
	    !gpu_read_file(gpu, terms, sizeof(terms), "events/%s", event))
		return -ENOENT;
	if (sscanf(terms, "event=%li%n,block=%li%n", &select, &end, &block, &end) < 1 ||
	    terms[end] || (u64)select > FIELD_MAX(GL2_CONFIG_EVENT) ||
	    (u64)block > FIELD_MAX(GL2_CONFIG_BLOCK))
		return -EINVAL;
	*config = CONFIG(block, select);
	return 0;
}

/* The mask can be wider than any integer, so take it a digit at a time. */
static void parse_instances(struct gl2_block_info *info, const char *mask)
{
	int digits = starts_with(mask, "0x") ? strlen(mask + 2) : 0;

	for (int i = 0; i < 4 * digits && i < GL2_POSITION_LIMIT; i++) {
		const char digit[] = { mask[1 + digits - i / 4], '\0' };

		if (strtoul(digit, NULL, 16) & BIT(i % 4))
			info->position[info->nr_instances++] = i;
	}
}

static void add_block(struct gl2_gpu *gpu, int id, const char *name)
{
	struct gl2_block_info *info = &gpu->block[id].info;
	char text[GL2_POSITION_LIMIT];

	if (!gpu_read_file(gpu, text, sizeof(text), "caps/%s" COUNTERS_SUFFIX, name) ||
	    atoi(text) <= 0)
		return;
	gpu->blocks |= BIT_ULL(id);
	format_to(info->name, sizeof(info->name), "%s", name);
	info->nr_counters = atoi(text);

	gpu_read_file(gpu, text, sizeof(text), "caps/%s_instances", name);
	parse_instances(info, text);
	if (!info->nr_instances && starts_with(text, "0x"))
		gpu->empty_blocks |= BIT_ULL(id);
}

/* Add what sysfs does not say of a block, from the module's own description of it. */
static void describe_block(struct gl2_gpu *gpu, int id, const struct gl2_block_desc *desc)
{
	struct block *block = &gpu->block[id];

	block->desc = desc;
	block->info.is_global = desc->scope == GL2_PER_GPU;
	if (gl2_is_32_bit(desc))
		gpu->polled_blocks |= BIT_ULL(id);
	if (desc->style)
		gpu->stopped_blocks |= BIT_ULL(id);
	block->info.follows_shaders = desc->busy_reg == GRBM_STATUS &&
				      desc->busy_bit == GRBM_STATUS_SPI_BUSY;
	if (block->info.follows_shaders)
		gpu->shader_blocks |= BIT_ULL(id);
	if (desc->scope == GL2_PER_WGP && !gpu->nr_cus)
		gpu->nr_cus = CUS_PER_WGP * block->info.nr_instances / desc->units;
}

/*
 * caps/ does not give a block's number, but its events do, and their names begin with its own.
 * One block's name may begin with another's, as "pa_sc" with "pa", so the longest is the owner.
 */
static int add_block_of_event(const char *event, void *arg)
{
	struct gl2_gpu *gpu = arg;
	char name[GL2_WORD_SIZE], *end;
	u64 config;
	int id;

	if (gpu_read_config(gpu, event, &config))
		return 0;
	id = FIELD_GET(GL2_CONFIG_BLOCK, config);
	format_to(name, sizeof(name), "%s", event);
	while (id < GL2_BLOCK_LIMIT && !(gpu->blocks & BIT_ULL(id))) {
		end = strrchr(name, '_');
		if (!end)
			break;
		*end = '\0';
		if (gl2_gpu_find_block(gpu, name) < 0)
			add_block(gpu, id, name);
	}
	return 0;
}

/* Stops the listing of caps/ at a block that is not built in. */
static int find_new_block(const char *file, void *arg)
{
	const char *suffix = strrchr(file, '_');
	char name[GL2_WORD_SIZE];

	if (!suffix || strcmp(suffix, COUNTERS_SUFFIX))
		return 0;
	format_to(name, sizeof(name), "%.*s", (int)(suffix - file), file);
	return gl2_gpu_find_block(arg, name) < 0 ? -EEXIST : 0;
}

static void read_blocks(struct gl2_gpu *gpu)
{
	const struct gl2_block_desc *descs = gpu->catalog.chip->gen->blocks;

	for (int id = 0; id < GL2_NR_BLOCKS; id++) {
		add_block(gpu, id, gl2_block_names[id]);
		if (gpu->blocks & BIT_ULL(id) && descs[id].counters)
			describe_block(gpu, id, &descs[id]);
	}
	if (gpu_list_files(gpu, "caps", find_new_block, gpu) == -EEXIST)
		gpu_list_files(gpu, "events", add_block_of_event, gpu);
}

static bool parse_bits(const char *text, unsigned int *low, unsigned int *high)
{
	char extra;

	if (sscanf(text, "%u%c", low, &extra) != 1)
		return sscanf(text, "%u-%u%c", low, high, &extra) == 2;
	*high = *low;
	return true;
}

/*
 * Each file must be one bit or one range, such as "config:0-9", with room for every value of
 * its field.  A PMU can do without the last two, and then has no filters.
 */
static bool read_format(struct gl2_gpu *gpu)
{
	static const struct {
		const char *name;
		u64 max;
	} files[NR_FIELDS] = {
		{ "event", FIELD_MAX(GL2_CONFIG_EVENT) },
		{ "block", FIELD_MAX(GL2_CONFIG_BLOCK) },
		{ "instances", FIELD_MAX(GL2_CONFIG1_INSTANCES) },
		{ "instances_hi", FIELD_MAX(GL2_CONFIG2_INSTANCES_HI) },
		{ "pid", LARGEST_PID },
		{ "any_block", 1 },
	};

	for (int id = 0; id < NR_FIELDS; id++) {
		char text[GL2_WORD_SIZE];
		unsigned int low, high;
		int word;

		gpu_read_file(gpu, text, sizeof(text), "format/%s", files[id].name);
		word = starts_with(text, "config2:") ? 2 : starts_with(text, "config1:");
		if ((!word && !starts_with(text, "config:")) ||
		    !parse_bits(strchr(text, ':') + 1, &low, &high) ||
		    low > high || high > 63 || GENMASK_ULL(high - low, 0) < files[id].max)
			return id >= FIELD_PID;
		gpu->field[id] = (struct field){ word, GENMASK_ULL(high, low) };
	}
	return true;
}

/* Returns false if @path is not a complete PMU of a generation that the library knows. */
static bool read_gpu(struct gl2_gpu *gpu, const char *path)
{
	const char *number = strrchr(path, '_');
	const struct gl2_chip *chip;
	char text[GL2_WORD_SIZE];

	memset(gpu, 0, sizeof(*gpu));
	if (!format_to(gpu->path, sizeof(gpu->path), "%s", path) ||
	    !gpu_read_file(gpu, text, sizeof(text), "type"))
		return false;
	gpu->type = atoi(text);
	gpu->number = number ? atoi(number + 1) : 0;
	gpu_read_file(gpu, text, sizeof(text), "cpumask");
	gpu->cpu = atoi(text);
	gpu_read_file(gpu, gpu->address, sizeof(gpu->address), "pci_address");
	gpu_read_file(gpu, gpu->chip, sizeof(gpu->chip), "identifier");
	gpu_read_file(gpu, gpu->select_map, sizeof(gpu->select_map), "caps/select_map");

	chip = catalog_chip(gpu->chip, &gpu->generation);
	/* The lower types are perf's own, and would count the CPU. */
	if (!chip || gpu->type < PERF_TYPE_MAX || !read_format(gpu))
		return false;
	gl2_catalog_init(&gpu->catalog, chip, !strcmp(gpu->select_map, "soc24"));
	read_blocks(gpu);
	if (gpu->field[FIELD_PID].mask &&
	    gpu_read_file(gpu, text, sizeof(text), "caps/filterable_blocks"))
		gpu->filterable_blocks = strtoull(text, NULL, 16);
	return gpu->blocks & BIT_ULL(GL2_GL2C);
}

int gl2_gpu_open(const char *path, struct gl2_gpu **result)
{
	struct gl2_gpu *gpu = malloc(sizeof(*gpu));

	if (!gpu)
		return -ENOMEM;
	if (!read_gpu(gpu, path)) {
		free(gpu);
		return -ENODEV;
	}
	*result = gpu;
	return 0;
}

int gl2_gpu_copy(const struct gl2_gpu *gpu, struct gl2_gpu **result)
{
	struct gl2_gpu *copy = malloc(sizeof(*copy));

	if (!copy)
		return -ENOMEM;
	*copy = *gpu;
	*result = copy;
	return 0;
}

void gl2_gpu_close(struct gl2_gpu *gpu)
{
	free(gpu);
}

/* Open an entry of PMU_DEVICES.  -ENODEV if it is not ours. */
static int open_named(const char *name, struct gl2_gpu **gpu)
{
	char path[PATH_SIZE];

	format_to(path, sizeof(path), PMU_DEVICES "/%s", name);
	return starts_with(name, PMU_PREFIX) ? gl2_gpu_open(path, gpu) : -ENODEV;
}

struct scan {
	struct gl2_gpu **gpus;
	int size, count;
};

/* Keep the GPUs in order of number, and drop the last if there are too many. */
static int scan_one(const char *name, void *arg)
{
	struct scan *scan = arg;
	struct gl2_gpu *gpu, *later;
	int err = open_named(name, &gpu);

	if (err)
		return err == -ENODEV ? 0 : err;
	for (int i = 0; i < scan->count; i++) {
		if (scan->gpus[i]->number > gpu->number) {
			later = scan->gpus[i];
			scan->gpus[i] = gpu;
			gpu = later;
		}
	}
	if (scan->count < scan->size)
		scan->gpus[scan->count++] = gpu;
	else
		gl2_gpu_close(gpu);
	return 0;
}

int gl2_gpu_scan(struct gl2_gpu **gpus, int size)
{
	struct scan scan = { gpus, size };
	int err = sys_list(PMU_DEVICES, scan_one, &scan);

	if (!err || err == -ENOENT)
		return scan.count;
	while (scan.count)
		gl2_gpu_close(gpus[--scan.count]);
	return err;
}

/*
 * Replace @gpu with @fresh, which is closed, if they are the same card.  The chip counts
 * too, because a card that was swapped for another leaves its old PMU behind.
 */
static bool replace_if_same(struct gl2_gpu *gpu, struct gl2_gpu *fresh)
{
	bool same = !strcmp(fresh->address, gpu->address) && !strcmp(fresh->chip, gpu->chip);

	if (same)
		*gpu = *fresh;
	gl2_gpu_close(fresh);
	return same;
}

/* Stops the listing of PMU_DEVICES at the same card. */
static int reload_from(const char *name, void *gpu)
{
	struct gl2_gpu *fresh;
	int err = open_named(name, &fresh);

	if (err)
		return err == -ENODEV ? 0 : err;
	return replace_if_same(gpu, fresh) ? -EEXIST : 0;
}

int gl2_gpu_reload(struct gl2_gpu *gpu)
{
	struct gl2_gpu *fresh;
	int err = gl2_gpu_open(gpu->path, &fresh);

	if (!err && replace_if_same(gpu, fresh))
		return 0;
	if (err != -ENOMEM)
		err = sys_list(PMU_DEVICES, reload_from, gpu);
	return err == -EEXIST ? 0 : err == -ENOMEM ? err : -ENODEV;
}

/* As gl2_gpu_reload(), but -ENODEV if a reload of the module has changed what a config means. */
int gpu_refresh(struct gl2_gpu *gpu)
{
	struct gl2_gpu now = *gpu;
	int err = gl2_gpu_reload(&now);

	if (err)
		return err;
	if (now.type != gpu->type || strcmp(now.select_map, gpu->select_map))
		return -ENODEV;
	*gpu = now;
	return 0;
}

int gl2_gpu_number(const struct gl2_gpu *gpu)
{
	return gpu->number;
}

const char *gl2_gpu_path(const struct gl2_gpu *gpu)
{
	return gpu->path;
}

const char *gl2_gpu_pci_address(const struct gl2_gpu *gpu)
{
	return gpu->address;
}

const char *gl2_gpu_chip(const struct gl2_gpu *gpu)
{
	return gpu->chip;
}

const char *gl2_gpu_generation(const struct gl2_gpu *gpu)
{
	return gl2_generation_name(gpu->generation);
}

const char *gl2_gpu_select_map(const struct gl2_gpu *gpu)
{
	return gpu->select_map;
}

const struct gl2_block_info *gl2_gpu_block(const struct gl2_gpu *gpu, int block)
{
	if (block < 0 || block >= GL2_BLOCK_LIMIT || !(gpu->blocks & BIT_ULL(block)))
		return NULL;
	return &gpu->block[block].info;
}

int gl2_gpu_find_block(const struct gl2_gpu *gpu, const char *name)
{
	for_each_block(block, gpu->blocks)
		if (!strcmp(gpu->block[block].info.name, name))
			return block;
	return -ENOENT;
}

enum gl2_status gl2_gpu_status(const struct gl2_gpu *gpu)
{
	enum gl2_status status = 0;
	char word[GL2_WORD_SIZE];

	if (!gpu_read_file(gpu, word, sizeof(word), "status"))
		return GL2_STATUS_UNBOUND;
	while (status < GL2_STATUS_UNKNOWN && strcmp(word, status_names[status]))
		status++;
	return status;
}

const char *gl2_status_name(enum gl2_status status)
{
	return status_names[min(status, GL2_STATUS_UNKNOWN)];
}

bool gl2_status_is_fault(enum gl2_status status)
{
	return status != GL2_STATUS_IDLE && status != GL2_STATUS_COUNTING;
}

static bool hardware_is(const struct gl2_gpu *gpu, const char *file, const char *word)
{
	char answer[GL2_WORD_SIZE];

	gpu_read_file(gpu, answer, sizeof(answer), "hardware/%s", file);
	return !strcmp(answer, word);
}

/* Does an event that perf schedules begin to count only after a second read of the counters? */
bool gpu_starts_late(const struct gl2_gpu *gpu)
{
	return !hardware_is(gpu, "select_change", "running") ||
	       hardware_is(gpu, "counters_latch", "no") ||
	       hardware_is(gpu, "selects_share_latch", "no");
}

/* The blocks that the module has seen to have work, and not to count it. */
u64 gpu_closed_windows(const struct gl2_gpu *gpu)
{
	char mask[GL2_WORD_SIZE];

	gpu_read_file(gpu, mask, sizeof(mask), "hardware/windows_closed");
	return strtoull(mask, NULL, 16);
}
