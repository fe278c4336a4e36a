// SPDX-License-Identifier: GPL-2.0
/*
 * The loaded amdgpu module: its offsets, and the one function that we call.
 *
 * We hold no reference to the module, so that amdgpu can be unloaded.  An unload
 * unbinds every GPU first, and with the last of them we forget what we knew of amdgpu.
 */
#include <linux/elf.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/static_call.h>

#include "binding/builtin_btf.h"
#include "binding/symbols.h"

#define KERNEL_BTF	"/sys/kernel/btf/vmlinux"
#define AMDGPU_BTF	"/sys/kernel/btf/amdgpu"
#define AMDGPU_BUILD_ID	"/sys/module/amdgpu/notes/.note.gnu.build-id"
#define MAX_FILE_SIZE	SZ_64M

/*
 * With indirect branch tracking, amdgpu's function is sealed and a call through
 * a pointer would fault.  A static call is patched into a direct one.
 */
typedef void gfx_off_ctrl_fn(void *adev, bool enable);
DEFINE_STATIC_CALL_NULL(gl2_gfx_off_ctrl, gfx_off_ctrl_fn);

static DEFINE_MUTEX(driver_lock);
static unsigned int driver_users;
static struct gl2_offsets driver_offsets;

static int read_file(struct file *file, const char *path, struct gl2_blob *blob,
		     struct gl2_reason *reason)
{
	loff_t size = i_size_read(file_inode(file)), pos = 0;

	if (file_inode(file)->i_sb->s_magic != SYSFS_MAGIC)
		return gl2_refuse(reason, "%s is not on sysfs", path);
	if (size <= 0 || size > MAX_FILE_SIZE)
		return gl2_refuse(reason, "%s has an implausible size", path);

	blob->size = size;
	blob->data = kvmalloc(size, GFP_KERNEL);
	if (!blob->data)
		return gl2_refuse(reason, "%s does not fit in memory", path);

	while (pos < size) {
		ssize_t n = kernel_read(file, blob->data + pos, size - pos, &pos);

		if (n <= 0)
			return gl2_refuse(reason, "cannot read %s (error %zd)", path, n);
		cond_resched();
	}
	return 0;
}

/*
 * Not kernel_read_file_from_path(): it has no purpose to declare that every LSM
 * accepts.  A file that does not exist leaves @blob empty.
 */
static int read_sysfs(const char *path, struct gl2_blob *blob, struct gl2_reason *reason)
{
	struct file *file = ERR_PTR(-ENOENT);
	int err;

	scoped_with_init_fs()
		file = filp_open(path, O_RDONLY | O_NONBLOCK, 0);
	if (file == ERR_PTR(-ENOENT))
		return 0;
	if (IS_ERR(file))
		return gl2_refuse(reason, "cannot open %s (error %ld)", path, PTR_ERR(file));

	err = read_file(file, path, blob, reason);
	filp_close(file, NULL);
	return err;
}

static int read_offsets(struct gl2_reason *reason)
{
	struct gl2_blob kernel = {}, amdgpu = {}, build_id = {};
	int err;

	err = read_sysfs(AMDGPU_BTF, &amdgpu, reason);
	if (!err && amdgpu.size)
		err = read_sysfs(KERNEL_BTF, &kernel, reason) ?:
		      gl2_offsets_from_btf(&driver_offsets, &kernel, &amdgpu, reason);
	else if (!err)
		err = read_sysfs(AMDGPU_BUILD_ID, &build_id, reason) ?:
		      gl2_builtin_offsets(&driver_offsets, &build_id, reason);

	kvfree(build_id.data);
	kvfree(amdgpu.data);
	kvfree(kernel.data);
	return err;
}

/* NULL unless @mod has exactly one function of that name. */
static void *find_function(struct module *mod, const char *name)
{
	const struct mod_kallsyms *syms = &mod->core_kallsyms;
	unsigned long address = 0;
	unsigned int i;

	for (i = 0; i < syms->num_symtab; i++) {
		const struct elf64_sym *sym = &syms->symtab[i];

		if (ELF_ST_TYPE(sym->st_info) != STT_FUNC ||
		    strcmp(syms->strtab + sym->st_name, name))
			continue;
		if (address || !within_module_core(sym->st_value, mod))
			return NULL;
		address = sym->st_value;
	}
	return (void *)address;
}

static int learn_driver(struct module *amdgpu, struct gl2_reason *reason)
{
	gfx_off_ctrl_fn *ctrl;
	int err;

	if (!amdgpu)
		return gl2_refuse(reason, "amdgpu is built into the kernel; it must be a module");

	ctrl = find_function(amdgpu, GL2_GFX_OFF_CTRL);
	if (!ctrl)
		return gl2_refuse(reason, "amdgpu has no symbol " GL2_GFX_OFF_CTRL);

	err = read_offsets(reason);
	if (!err)
		static_call_update(gl2_gfx_off_ctrl, ctrl);
	return err;
}

/* Take one reference for each bound GPU.  Returns NULL if amdgpu cannot be used safely. */
const struct gl2_offsets *gl2_driver_get(struct module *amdgpu, struct gl2_reason *reason)
{
	int err = 0;

	mutex_lock(&driver_lock);
	if (!driver_users)
		err = learn_driver(amdgpu, reason);
	if (!err)
		driver_users++;
	mutex_unlock(&driver_lock);

	return err ? NULL : &driver_offsets;
}

void gl2_driver_put(void)
{
	mutex_lock(&driver_lock);
	if (!--driver_users)
		static_call_update(gl2_gfx_off_ctrl, (gfx_off_ctrl_fn *)NULL);
	mutex_unlock(&driver_lock);
}

/* amdgpu counts these calls: GFXOFF stays disallowed until each is undone. */
void gl2_driver_allow_gfx_off(void *adev, bool allow)
{
	static_call_cond(gl2_gfx_off_ctrl)(adev, allow);
}
