// SPDX-License-Identifier: GPL-2.0
/* A sampling PMU's status, format/, events/ and caps/.  Reading them never touches the GPU. */
#include "sampling/pmu.h"
#include "sysfs/common.h"
#include "sysfs/sampling.h"

static struct gl2_sampler *sampler_of(struct device *dev)
{
	return to_gl2_waves_pmu(dev_get_drvdata(dev))->sampler;
}

static ssize_t status_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_sampler_status(sampler_of(dev)));
}
static DEVICE_ATTR_RO(status);

static struct attribute *status_attrs[] = {
	&dev_attr_status.attr,
	NULL
};

static const struct attribute_group status_group = {
	.attrs = status_attrs,
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	u64 mask = container_of(attr, struct perf_pmu_events_attr, attr)->id;

	return sysfs_emit(buf, "config:%lu-%lu\n", __ffs(mask), __fls(mask));
}

static struct attribute *format_attrs[] = {
	PMU_EVENT_ATTR_ID(event, format_show, GL2_WAVES_CONFIG_EVENT),
	PMU_EVENT_ATTR_ID(pid, format_show, GL2_WAVES_CONFIG_PID),
	NULL
};

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

static ssize_t id_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "event=0x%llx\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->id);
}

static ssize_t unit_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "ns\n");
}

static struct attribute *event_attrs[] = {
	PMU_EVENT_ATTR_ID(wave_ns, id_show, GL2_WAVE_NS),
	PMU_EVENT_ATTR_ID(wave_ns.unit, unit_show, 0),
	PMU_EVENT_ATTR_ID(lost_ns, id_show, GL2_WAVES_LOST_NS),
	PMU_EVENT_ATTR_ID(lost_ns.unit, unit_show, 0),
	NULL
};

static const struct attribute_group events_group = {
	.name = "events",
	.attrs = event_attrs,
};

static ssize_t slots_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", gl2_sampler_slots(sampler_of(dev)));
}
static DEVICE_ATTR_RO(slots);

static ssize_t max_rate_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", GL2_MAX_RATE);
}
static DEVICE_ATTR_RO(max_rate);

static struct attribute *caps_attrs[] = {
	&dev_attr_slots.attr,
	&dev_attr_max_rate.attr,
	NULL
};

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
};

const struct attribute_group *gl2_sampling_groups[] = {
	&gl2_common_group,
	&status_group,
	&format_group,
	&events_group,
	&caps_group,
	NULL
};
