// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "pmu.h"

#define TIMES	(PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

const char *pmu_name(void)
{
	return getenv("GL2_PMU") ?: "amdgpu_gl2_0";
}

char *pmu_path(const char *file)
{
	return text("/sys/bus/event_source/devices/%s/%s", pmu_name(), file);
}

bool pmu_has(const char *file)
{
	return !access(pmu_path(file), F_OK);
}

char *pmu_text(const char *file)
{
	return file_text(pmu_path(file));
}

u64 pmu_number(const char *file)
{
	return to_number(pmu_text(file));
}

bool pmu_is_gfx12(void)
{
	return !strncmp(pmu_text("identifier"), "gfx12", 5);
}

/* False if every counter stops or is reset for a new select.  Open an event first. */
bool pmu_changes_selects_freely(void)
{
	return pmu_found("select_change", "running");
}

/* The module leaves GL2A out if it doubts the card's discovery table. */
bool pmu_has_block(enum block block)
{
	const char *file = text("caps/%s_instances", block_name(block));

	return pmu_has(file) && !same(pmu_text(file), "0x0");
}

int pmu_counters(enum block block)
{
	u64 counters = pmu_number(text("caps/%s_counters", block_name(block)));

	if (counters > MAX_COUNTERS)
		errx(1, "%s has %llu counters", block_name(block), counters);
	return counters;
}

/* A GL2C event that adds hundreds in a clock. */
const char *fast_event(void)
{
	return pmu_is_gfx12() ? "ea_rdreq_level" : "mc_rdreq_level";
}

bool status_becomes(const char *word)
{
	if (eventually(same(pmu_text("status"), word)))
		return true;
	warnx("the status is %s, not %s", pmu_text("status"), word);
	return false;
}

static int is_event(const struct dirent *entry)
{
	return !strchr(entry->d_name, '.');
}

/* The listed events in the C locale's order, ending with NULL. */
char **pmu_events(void)
{
	struct dirent **entries;
	int count = scandir(pmu_path("events"), &entries, is_event, alphasort);
	char **names = calloc(count + 1, sizeof(*names));

	if (count < 0 || !names)
		err(1, "cannot list the events");
	while (count--)
		names[count] = entries[count]->d_name;
	return names;
}

/* Fills in the positions of a block's instances, and returns how many there are. */
int pmu_instances(enum block block, int *positions)
{
	const char *mask = strdupa(pmu_text(text("caps/%s_instances", block_name(block))));
	int count = 0, digits = strlen(mask) - strlen("0x");

	if (strncmp(mask, "0x", 2))
		errx(1, "the %s instances are %s", block_name(block), mask);
	for (int i = 0; i < 4 * digits; i++)
		if (to_number(text("0x%c", mask[digits + 1 - i / 4])) & BIT(i % 4))
			positions[count++] = i;
	return count;
}

char *instance_term(int position)
{
	return text("instances%s=%#llx", position < 64 ? "" : "_hi", BIT(position % 64));
}

/* The thread that holds amdgpu's locks for this GPU, or 0. */
pid_t lease_thread_pid(void)
{
	char name[64], line[64];
	pid_t pid = 0;
	glob_t found;

	snprintf(name, sizeof(name), "gl2/%s\n", pmu_text("pci_address"));
	if (glob("/proc/[0-9]*/comm", 0, NULL, &found))
		errx(1, "cannot list the processes");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *comm = fopen(found.gl_pathv[i], "r");

		if (comm && fgets(line, sizeof(line), comm) && same(line, name))
			pid = atoi(found.gl_pathv[i] + strlen("/proc/"));
		if (comm)
			fclose(comm);
	}
	globfree(&found);
	return pid;
}

static void set_field(struct perf_event_attr *attr, const char *name, u64 value)
{
	const char *format = pmu_text(text("format/%s", name));
	unsigned int low = atoi(strchr(format, ':') + 1);

	if (!strncmp(format, "config2", 7))
		attr->config2 |= value << low;
	else if (!strncmp(format, "config1", 7))
		attr->config1 |= value << low;
	else
		attr->config |= value << low;
}

static void apply_terms(struct perf_event_attr *attr, const char *spec)
{
	char *rest = strdupa(spec), *value;

	while ((value = strsep(&rest, ","))) {
		const char *name = strsep(&value, "=");

		if (value)
			set_field(attr, name, to_number(value));
		else if (same(name, "disabled"))
			attr->disabled = 1;
		else if (same(name, "pinned"))
			attr->pinned = 1;
		else if (same(name, "exclusive"))
			attr->exclusive = 1;
		else if (same(name, "group"))
			attr->read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
		else
			apply_terms(attr, pmu_text(text("events/%s", name)));
	}
}

struct perf_event_attr event_attr(const char *spec)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .read_format = TIMES };

	apply_terms(&attr, spec);
	attr.type = pmu_number("type");
	return attr;
}

enum block attr_block(const struct perf_event_attr *attr)
{
	return attr->config >> 16 & 0xff;
}

unsigned int attr_select(const struct perf_event_attr *attr)
{
	return attr->config & 0x3ff;
}

enum block event_block(const char *spec)
{
	struct perf_event_attr attr = event_attr(spec);

	return attr_block(&attr);
}

unsigned int event_select(const char *spec)
{
	struct perf_event_attr attr = event_attr(spec);

	return attr_select(&attr);
}

int attr_open(struct perf_event_attr *attr, int leader)
{
	int cpu = pmu_number("cpumask");
	int fd = syscall(SYS_perf_event_open, attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int event_try(const char *spec, int leader)
{
	struct perf_event_attr attr = event_attr(spec);

	return attr_open(&attr, leader);
}

int event_join(const char *spec, int leader)
{
	const char *name = strdupa(spec);
	int fd = event_try(name, leader);

	if (fd < 0)
		errx(1, "cannot open %s: %s", name, strerror(-fd));
	return fd;
}

int event_open(const char *spec)
{
	return event_join(spec, NO_GROUP);
}

/* A disabled software leader, on the PMU's CPU. */
int cpu_clock_open(void)
{
	struct perf_event_attr attr = event_attr("disabled,group");
	int fd;

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_CPU_CLOCK;
	fd = attr_open(&attr, NO_GROUP);
	if (fd < 0)
		errx(1, "cannot open cpu-clock: %s", strerror(-fd));
	return fd;
}

void event_ioctl(int fd, unsigned long request, unsigned long argument)
{
	if (ioctl(fd, request, argument))
		err(1, "ioctl %#lx", request);
}

struct reading event_read(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		err(1, "cannot read an event");
	return reading;
}

u64 event_count(int fd)
{
	return event_read(fd).value;
}

struct group_reading group_read(int leader)
{
	struct group_reading reading;

	if (read(leader, &reading, sizeof(reading)) <= 0)
		err(1, "cannot read a group");
	return reading;
}

/* Does hardware/ give this answer?  The module finds most answers at the first open. */
bool pmu_found(const char *question, const char *answer)
{
	return same(pmu_text(text("hardware/%s", question)), answer);
}
