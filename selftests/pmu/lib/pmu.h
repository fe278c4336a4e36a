/* SPDX-License-Identifier: GPL-2.0 */
/* The PMU under test, through sysfs and perf_event_open() alone.  GL2_PMU names it. */
#ifndef PMU_H
#define PMU_H

#include <linux/perf_event.h>

#include "blocks.h"

#define MAX_INSTANCES	128
#define MAX_GROUP	64
#define NO_GROUP	(-1)
#define MAX_COUNTERS	16

struct reading {
	u64 value, enabled, running;
};

struct group_reading {
	u64 members, enabled, running;
	struct {
		u64 value, id;
	} member[MAX_GROUP];
};

const char *pmu_name(void);
char *pmu_path(const char *file);
bool pmu_has(const char *file);
char *pmu_text(const char *file);
u64 pmu_number(const char *file);
bool pmu_is_gfx12(void);
bool pmu_found(const char *question, const char *answer);
bool pmu_changes_selects_freely(void);
bool pmu_has_block(enum block block);
int pmu_counters(enum block block);
const char *fast_event(void);
bool status_becomes(const char *word);
char **pmu_events(void);
int pmu_instances(enum block block, int *positions);
char *instance_term(int position);
pid_t lease_thread_pid(void);

/*
 * A spec is what perf takes between the slashes, such as "hit,instances=0x3".
 * A spec may also have the words disabled, pinned, exclusive and group; the last
 * makes a leader that group_read() can read.
 */
struct perf_event_attr event_attr(const char *spec);
enum block attr_block(const struct perf_event_attr *attr);
unsigned int attr_select(const struct perf_event_attr *attr);
enum block event_block(const char *spec);
unsigned int event_select(const char *spec);

/* These two return a descriptor or a negative errno. */
int attr_open(struct perf_event_attr *attr, int leader);
int event_try(const char *spec, int leader);

int event_open(const char *spec);
int event_join(const char *spec, int leader);
int cpu_clock_open(void);
void event_ioctl(int fd, unsigned long request, unsigned long argument);
struct reading event_read(int fd);
u64 event_count(int fd);
struct group_reading group_read(int leader);

#endif
