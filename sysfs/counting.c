// SPDX-License-Identifier: GPL-2.0
/* A PMU's own files, format/, caps/ and hardware/.  Reading them never touches the GPU. */
#include <linux/bitmap.h>
#include <linux/device.h>

#include "sysfs/counting.h"

static struct gl2_counters *counters_of(struct device *dev)
{
	return to_gl2_pmu(dev_get_drvdata(dev))->counters;
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(to_gl2_pmu(dev_get_drvdata(dev))->cpu));
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t identifier_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_counters_catalog(counters_of(dev))->chip->name);
}
static DEVICE_ATTR_RO(identifier);

static ssize_t pci_address_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_counters_address(counters_of(dev)));
}
static DEVICE_ATTR_RO(pci_address);

static ssize_t status_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char * const words[] = {
		[GL2_IDLE]		= "idle",
		[GL2_COUNTING]		= "counting",
		[GL2_GATED]		= "gated",
		[GL2_PREEMPTED]		= "preempted",
		[GL2_UNRESPONSIVE]	= "unresponsive",
		[GL2_RESETTING]		= "resetting",
		[GL2_SUSPENDED]		= "suspended",
		[GL2_UNBOUND]		= "unbound",
	};

	return sysfs_emit(buf, "%s\n", words[gl2_counters_status(counters_of(dev))]);
}
static DEVICE_ATTR_RO(status);

static struct attribute *pmu_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_identifier.attr,
	&dev_attr_pci_address.attr,
	&dev_attr_status.attr,
	NULL
};

static const struct attribute_group pmu_group = {
	.attrs = pmu_attrs,
};

struct format_attr {
	struct device_attribute attr;
	const char *word;
	u64 mask;
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct format_attr *f = container_of(attr, struct format_attr, attr);

	return sysfs_emit(buf, "%s:%lu-%lu\n", f->word, __ffs(f->mask), __fls(f->mask));
}

#define FORMAT_ATTR(name, word, mask) \
	(&((struct format_attr){ __ATTR(name, 0444, format_show, NULL), word, mask }).attr.attr)

static struct attribute *format_attrs[] = {
	FORMAT_ATTR(event, "config", GL2_CONFIG_EVENT),
	FORMAT_ATTR(block, "config", GL2_CONFIG_BLOCK),
	FORMAT_ATTR(instances, "config1", GL2_CONFIG1_INSTANCES),
	FORMAT_ATTR(instances_hi, "config2", GL2_CONFIG2_INSTANCES_HI),
	NULL
};

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

struct block_attr {
	struct device_attribute attr;
	enum gl2_block_id id;
};

static enum gl2_block_id block_of(struct device_attribute *attr)
{
	return container_of(attr, struct block_attr, attr)->id;
}

static ssize_t counters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct gl2_chip *chip = gl2_counters_catalog(counters_of(dev))->chip;

	return sysfs_emit(buf, "%u\n", chip->gen->blocks[block_of(attr)].counters);
}

static ssize_t instances_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);

	static_assert(ARRAY_SIZE(present) == 2);

	if (!gl2_counters_instances(counters_of(dev), block_of(attr), present))
		return sysfs_emit(buf, "unknown\n");
	if (present[1])
		return sysfs_emit(buf, "0x%lx%016lx\n", present[1], present[0]);
	return sysfs_emit(buf, "0x%lx\n", present[0]);
}

static ssize_t select_map_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n",
			  gl2_counters_catalog(counters_of(dev))->soc24 ? "soc24" : "amd");
}
static DEVICE_ATTR_RO(select_map);

#define BLOCK_ATTR(name, what, id) \
	(&((struct block_attr){ __ATTR(name##_##what, 0444, what##_show, NULL), id }).attr.attr)

static struct attribute *caps_attrs[] = {
	BLOCK_ATTR(gl2c, counters, GL2_GL2C),	BLOCK_ATTR(gl2c, instances, GL2_GL2C),
	BLOCK_ATTR(grbm, counters, GL2_GRBM),	BLOCK_ATTR(grbm, instances, GL2_GRBM),
	BLOCK_ATTR(sq, counters, GL2_SQ),	BLOCK_ATTR(sq, instances, GL2_SQ),
	BLOCK_ATTR(sqg, counters, GL2_SQG),	BLOCK_ATTR(sqg, instances, GL2_SQG),
	BLOCK_ATTR(gl2a, counters, GL2_GL2A),	BLOCK_ATTR(gl2a, instances, GL2_GL2A),
	BLOCK_ATTR(gl1c, counters, GL2_GL1C),	BLOCK_ATTR(gl1c, instances, GL2_GL1C),
	BLOCK_ATTR(tcp, counters, GL2_TCP),	BLOCK_ATTR(tcp, instances, GL2_TCP),
	BLOCK_ATTR(ta, counters, GL2_TA),	BLOCK_ATTR(ta, instances, GL2_TA),
	&dev_attr_select_map.attr,
	NULL
};

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
};

struct question_attr {
	struct device_attribute attr;
	enum gl2_question question;
};

static ssize_t answer_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char * const words[] = {
		[GL2_UNTESTED]	= "unknown",
		[GL2_YES]	= "yes",
		[GL2_NO]	= "no",
	};
	enum gl2_question question = container_of(attr, struct question_attr, attr)->question;

	return sysfs_emit(buf, "%s\n", words[gl2_counters_answer(counters_of(dev), question)]);
}

static ssize_t select_change_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char * const words[] = {
		[GL2_RESELECT_UNTRIED]	= "unknown",
		[GL2_RESELECT_LIVE]	= "running",
		[GL2_RESELECT_STOPPED]	= "stopped",
		[GL2_RESELECT_RESET]	= "reset",
	};

	return sysfs_emit(buf, "%s\n", words[gl2_counters_reselect(counters_of(dev))]);
}
static DEVICE_ATTR_RO(select_change);

#define QUESTION_ATTR(name, question) \
	(&((struct question_attr){ __ATTR(name, 0444, answer_show, NULL), question }).attr.attr)

static struct attribute *hardware_attrs[] = {
	QUESTION_ATTR(index_reads_back, GL2_INDEX_READS_BACK),
	QUESTION_ATTR(state_reads_back, GL2_STATE_READS_BACK),
	QUESTION_ATTR(controls_read_back, GL2_CONTROLS_READ_BACK),
	QUESTION_ATTR(selects_read_back, GL2_SELECTS_READ_BACK),
	QUESTION_ATTR(harvest_readable, GL2_HARVEST_READABLE),
	QUESTION_ATTR(counters_latch, GL2_COUNTERS_LATCH),
	QUESTION_ATTR(clock_bit_sets, GL2_CLOCK_BIT_SETS),
	QUESTION_ATTR(index_moved, GL2_INDEX_MOVED),
	QUESTION_ATTR(selects_share_latch, GL2_SELECTS_HAND_OVER),
	&dev_attr_select_change.attr,
	NULL
};

static const struct attribute_group hardware_group = {
	.name = "hardware",
	.attrs = hardware_attrs,
};

/* Fill in the PMU's groups.  Even on failure, gl2_sysfs_free() must follow. */
int gl2_sysfs_init(struct gl2_pmu *gl2)
{
	gl2->groups[0] = &pmu_group;
	gl2->groups[1] = &format_group;
	gl2->groups[2] = &caps_group;
	gl2->groups[3] = &hardware_group;
	gl2->groups[4] = &gl2->events;
	return gl2_event_attrs_init(gl2);
}

void gl2_sysfs_free(struct gl2_pmu *gl2)
{
	gl2_event_attrs_free(gl2);
}
