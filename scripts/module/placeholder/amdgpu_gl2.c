// SPDX-License-Identifier: GPL-2.0
/* What DKMS installs for a kernel on which the module does not compile. */
#include <linux/module.h>

static int __init placeholder_init(void)
{
	pr_err(KBUILD_MODNAME ": did not compile for this kernel; see make.log under /var/lib/dkms/amdgpu-gl2\n");
	return -EOPNOTSUPP;
}
module_init(placeholder_init);

MODULE_DESCRIPTION("Placeholder: amdgpu-gl2 did not compile for this kernel");
MODULE_LICENSE("GPL");
