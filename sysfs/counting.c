// SPDX-License-Identifier: GPL-2.0
/* A counting PMU's status, format/, caps/ and hardware/.  Reading them never touches the GPU. */
#include <linux/bitmap.h>
#include <linux/log2.h>

#include "sysfs/common.h"
#include "sysfs/counting.h"

static struct gl2_counters *counters_of(struct device *dev)
{
	return to_gl2_pmu(dev_get_drvdata(dev))->counters;
}

static ssize_t status_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_counters_status(counters_of(dev)));
}
static DEVICE_ATTR_RO(status);

static struct attribute *status_attrs[] = {
	&dev_attr_status.attr,
	NULL
};

static const struct attribute_group status_group = {
	.attrs = status_attrs,
};

struct format_attr {
	struct device_attribute attr;
	const char *word;
	u64 mask;
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct format_attr *f = container_of(attr, struct format_attr, attr);

	if (is_power_of_2(f->mask))
		return sysfs_emit(buf, "%s:%lu\n", f->word, __ffs(f->mask));
	return sysfs_emit(buf, "%s:%lu-%lu\n", f->word, __ffs(f->mask), __fls(f->mask));
}

#define FORMAT_ATTR(name, word, mask) \
	(&((struct format_attr){ __ATTR(name, 0444, format_show, NULL), word, mask }).attr.attr)

static struct attribute *format_attrs[] = {
	FORMAT_ATTR(event, "config", GL2_CONFIG_EVENT),
	FORMAT_ATTR(block, "config", GL2_CONFIG_BLOCK),
	FORMAT_ATTR(vmid, "config", GL2_CONFIG_VMID),
	FORMAT_ATTR(pid, "config", GL2_CONFIG_PID),
	FORMAT_ATTR(any_block, "config", GL2_CONFIG_ANY_BLOCK),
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
	return sysfs_emit(buf, "%u\n", gl2_gpu_of(dev)->chip->gen->blocks[block_of(attr)].counters);
}

static ssize_t instances_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);

	static_assert(ARRAY_SIZE(present) == 2);

	if (!gl2_gpu_instances(gl2_gpu_of(dev), block_of(attr), present))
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

static ssize_t emit_blocks(char *buf, u64 blocks)
{
	return sysfs_emit(buf, "0x%llx\n", blocks);
}

static ssize_t windowed_blocks_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return emit_blocks(buf, gl2_chip_blocks_with(gl2_gpu_of(dev)->chip, gl2_is_windowed));
}
static DEVICE_ATTR_RO(windowed_blocks);

static ssize_t unchecked_blocks_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return emit_blocks(buf, gl2_chip_blocks_with(gl2_gpu_of(dev)->chip, gl2_is_unchecked));
}
static DEVICE_ATTR_RO(unchecked_blocks);

static ssize_t filterable_blocks_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return emit_blocks(buf, gl2_chip_blocks_with(gl2_gpu_of(dev)->chip, gl2_is_filterable));
}
static DEVICE_ATTR_RO(filterable_blocks);

static ssize_t first_kfd_vmid_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	unsigned int vmid = READ_ONCE(gl2_gpu_of(dev)->owners.first_kfd_vmid);

	return vmid ? sysfs_emit(buf, "%u\n", vmid) : sysfs_emit(buf, "unknown\n");
}
static DEVICE_ATTR_RO(first_kfd_vmid);

#define BLOCK_ATTR(file, fn, block) \
	(&((struct block_attr){ { .attr = { .name = file, .mode = 0444 }, .show = fn }, \
				block }).attr.attr)

static struct attribute *caps_attrs[] = {
	&dev_attr_select_map.attr,
	&dev_attr_windowed_blocks.attr,
	&dev_attr_unchecked_blocks.attr,
	&dev_attr_filterable_blocks.attr,
	&dev_attr_first_kfd_vmid.attr,
#define GL2_BLOCK(id, number, name, ...)				\
	BLOCK_ATTR(name "_counters", counters_show, number),		\
	BLOCK_ATTR(name "_instances", instances_show, number),
#include "gl2_blocks.h"
	NULL
};

/* A block that the chip lacks has no files. */
static umode_t caps_visible(struct kobject *kobj, struct attribute *attr, int n)
{
	struct device_attribute *dev_attr = container_of(attr, struct device_attribute, attr);
	const struct gl2_chip *chip = gl2_gpu_of(kobj_to_dev(kobj))->chip;

	if (dev_attr->show != counters_show && dev_attr->show != instances_show)
		return attr->mode;
	return chip->gen->blocks[block_of(dev_attr)].counters ? attr->mode : 0;
}

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
	.is_visible = caps_visible,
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
		[GL2_RESELECT_RUNNING]	= "running",
		[GL2_RESELECT_STOPPED]	= "stopped",
		[GL2_RESELECT_RESET]	= "reset",
	};

	return sysfs_emit(buf, "%s\n", words[gl2_counters_reselect_way(counters_of(dev))]);
}
static DEVICE_ATTR_RO(select_change);

static ssize_t windows_open_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return emit_blocks(buf, gl2_counters_windows(counters_of(dev)).open);
}
static DEVICE_ATTR_RO(windows_open);

static ssize_t windows_closed_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return emit_blocks(buf, gl2_counters_windows(counters_of(dev)).closed);
}
static DEVICE_ATTR_RO(windows_closed);

#define QUESTION_ATTR(name, question) \
	(&((struct question_attr){ __ATTR(name, 0444, answer_show, NULL), question }).attr.attr)

static struct attribute *hardware_attrs[] = {
	QUESTION_ATTR(index_reads_back, GL2_INDEX_READS_BACK),
	QUESTION_ATTR(state_reads_back, GL2_STATE_READS_BACK),
	QUESTION_ATTR(controls_read_back, GL2_ENABLES_READ_BACK),
	QUESTION_ATTR(selects_read_back, GL2_SELECTS_READ_BACK),
	QUESTION_ATTR(harvest_readable, GL2_HARVEST_READABLE),
	QUESTION_ATTR(counters_latch, GL2_COUNTERS_LATCH),
	QUESTION_ATTR(clock_bit_sets, GL2_CLOCK_BIT_SETS),
	QUESTION_ATTR(index_moved, GL2_INDEX_MOVED),
	QUESTION_ATTR(selects_share_latch, GL2_SELECTS_HAND_OVER),
	QUESTION_ATTR(sq_mask_works, GL2_SQ_MASK_WORKS),
	QUESTION_ATTR(sqg_mask_works, GL2_SQG_MASK_WORKS),
	QUESTION_ATTR(mask_acts_at_once, GL2_MASK_ACTS_AT_ONCE),
	&dev_attr_select_change.attr,
	&dev_attr_windows_open.attr,
	&dev_attr_windows_closed.attr,
	NULL
};

static const struct attribute_group hardware_group = {
	.name = "hardware",
	.attrs = hardware_attrs,
};

/* Even on failure, gl2_counting_sysfs_free() must follow. */
int gl2_counting_sysfs_init(struct gl2_counting_sysfs *sysfs, struct gl2_gpu *gpu,
			    struct gl2_counters *counters)
{
	*sysfs = (struct gl2_counting_sysfs){
		.groups = { &gl2_common_group, &status_group, &format_group, &caps_group,
			    &hardware_group, &sysfs->events.group },
	};
	return gl2_events_dir_init(&sysfs->events, gpu, gl2_counters_catalog(counters));
}

/* This also takes a struct that is all zeros. */
void gl2_counting_sysfs_free(struct gl2_counting_sysfs *sysfs)
{
	gl2_events_dir_free(&sysfs->events);
}
