// SPDX-License-Identifier: GPL-2.0
/* The files that every PMU of this module has. */
#include "sysfs/common.h"

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(to_gl2_pmu_base(dev_get_drvdata(dev))->cpu));
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t identifier_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_gpu_of(dev)->chip->name);
}
static DEVICE_ATTR_RO(identifier);

static ssize_t pci_address_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", gl2_gpu_of(dev)->address);
}
static DEVICE_ATTR_RO(pci_address);

static struct attribute *common_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_identifier.attr,
	&dev_attr_pci_address.attr,
	NULL
};

const struct attribute_group gl2_common_group = {
	.attrs = common_attrs,
};
