// SPDX-License-Identifier: GPL-2.0
/* The checks that come before any counting: from the PCI bus to the right to open an event. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "doctor.h"

#define GC_DIR		PCI_DEVICES "/%s/ip_discovery/die/0/GC/0"
#define MODULE_DIR	"/sys/module/amdgpu_gl2"
#define REFUSAL		"left alone: "
#define DKMS_KEY	"/var/lib/dkms/mok.pub"
#define UBUNTU_KEY	"/var/lib/shim-signed/mok/MOK.der"

static bool is_out_of_tree(const char *module)
{
	char taint[WORD_MAX];

	read_line(taint, sizeof(taint), "/sys/module/%s/taint", module);
	return strchr(taint, 'O');
}

static bool signatures_enforced(void)
{
	char sig_enforce[WORD_MAX], lockdown[TEXT_MAX];

	read_line(sig_enforce, sizeof(sig_enforce), "/sys/module/module/parameters/sig_enforce");
	read_line(lockdown, sizeof(lockdown), "/sys/kernel/security/lockdown");
	return *sig_enforce == 'Y' || (*lockdown && !strstr(lockdown, "[none]"));
}

void add_system_facts(struct json_object *to)
{
	struct utsname system = {};
	char version[WORD_MAX];

	/* The rest of the release is up to whoever built it, and can be their name. */
	uname(&system);
	system.release[strspn(system.release, "0123456789.")] = '\0';
	json_add_string(to, "kernel", system.release);
	json_add_string(to, "machine", system.machine);
	read_line(version, sizeof(version), "/sys/module/amdgpu/version");
	json_add_string(to, "amdgpu_version", *version ? version : NULL);
	json_add_bool(to, "amdgpu_out_of_tree", is_out_of_tree("amdgpu"));
	json_add_bool(to, "signatures_enforced", signatures_enforced());
	json_add_integer(to, "perf_event_paranoid",
			 read_number(2, "/proc/sys/kernel/perf_event_paranoid"));
}

static bool has_amdgpu(const char *address)
{
	return exists("/sys/bus/pci/drivers/amdgpu/%s", address);
}

/* Only amdgpu can tell which graphics core a card has. */
bool may_be_supported(const char *address)
{
	long major = read_number(0, GC_DIR "/major", address);

	return !has_amdgpu(address) || major == 11 || major == 12;
}

/* amdgpu shows a file for each firmware that this GPU has.  Reading them wakes nothing. */
static void note_firmware(struct report *report)
{
	struct json_object *facts = json_add_object(report->facts, "firmware");
	char text[TEXT_MAX];
	glob_t files = {};

	format_to(text, sizeof(text), PCI_DEVICES "/%s/vbios_version", report->address);
	glob(text, 0, NULL, &files);
	format_to(text, sizeof(text), PCI_DEVICES "/%s/fw_version/*_version", report->address);
	glob(text, GLOB_APPEND, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		if (!read_line(text, sizeof(text), "%s", files.gl_pathv[i]))
			continue;
		make_printable(text);
		json_add_string(facts, strrchr(files.gl_pathv[i], '/') + 1, text);
	}
	globfree(&files);
}

static bool check_gpu(struct report *report)
{
	long device = read_number(0, PCI_DEVICES "/%s/device", report->address);
	long major = read_number(0, GC_DIR "/major", report->address);
	char text[WORD_MAX];
	struct check *check;

	if (!*report->address) {
		check = report_record(report, "gpu", FAILED, "there is no AMD GPU on the PCI bus");
		check_remedy(check,
			     "use a machine with an RDNA3 or RDNA4 GPU; 'make demo' in the source tree emulates one");
		return false;
	}

	format_to(text, sizeof(text), "1002:%04lx rev %02lx", device,
		  read_number(0, PCI_DEVICES "/%s/revision", report->address));
	json_add_string(report->facts, "pci_id", text);
	if (!has_amdgpu(report->address)) {
		report_record(report, "gpu", PASSED, "AMD device %04lx, of unknown generation",
			      device);
		return true;
	}

	format_to(text, sizeof(text), "%ld.%ld.%ld", major,
		  read_number(0, GC_DIR "/minor", report->address),
		  read_number(0, GC_DIR "/revision", report->address));
	json_add_string(report->facts, "graphics_core", major ? text : NULL);
	if (may_be_supported(report->address)) {
		note_firmware(report);
		report_record(report, "gpu", PASSED, "device %04lx, graphics core %s", device,
			      text);
		return true;
	}

	/* An older GPU beside a supported one, as in many a CPU, is nothing to fix. */
	check = report_record(report, "gpu", report->optional ? SKIPPED : FAILED,
			      "device %04lx is not supported: its core is %s", device,
			      major ? text : "an old one");
	if (!report->optional)
		check_remedy(check, "use an RDNA3, RDNA3.5 or RDNA4 GPU (graphics core 11 or 12)");
	return false;
}

static bool check_amdgpu(struct report *report)
{
	struct check *check;

	if (!has_amdgpu(report->address)) {
		check = report_record(report, "amdgpu", FAILED, "amdgpu does not drive this GPU");
		check_remedy(check,
			     "run 'sudo modprobe amdgpu'; if it is loaded, 'sudo dmesg | grep amdgpu' says what it lacks, often firmware or a newer kernel");
		return false;
	}
	if (!exists("/sys/module/amdgpu/initstate")) {
		check = report_record(report, "amdgpu", FAILED, "amdgpu is built into the kernel");
		check_remedy(check, "use a kernel with CONFIG_DRM_AMDGPU=m");
		return false;
	}
	report_record(report, "amdgpu", PASSED, "%s drives it",
		      is_out_of_tree("amdgpu") ? "an out-of-tree amdgpu" :
						 "the kernel's own amdgpu");
	return true;
}

static bool find_pmu(struct report *report)
{
	struct gpus gpus;

	gpus_scan(&gpus);
	for (int i = 0; i < gpus.count; i++)
		if (!strcmp(gl2_gpu_pci_address(gpus.gpu[i]), report->address) &&
		    gl2_gpu_status(gpus.gpu[i]) != GL2_STATUS_UNBOUND)
			report_set_gpu(report, gpus.gpu[i]);
	gpus_close(&gpus);
	return report->gpu;
}

/* For an amdgpu without BTF, the module's build derives a layout from its source. */
static bool check_btf(struct report *report)
{
	bool kernel = exists("/sys/kernel/btf/vmlinux");
	const char *lacks = kernel ? "amdgpu" : "the kernel", *command;
	char reason[TEXT_MAX] = "";
	struct check *check;

	if (kernel && exists("/sys/kernel/btf/amdgpu")) {
		report_record(report, "btf", PASSED, "the kernel and amdgpu describe their types");
		return true;
	}
	if (find_pmu(report)) {
		report_record(report, "btf", PASSED, "%s has none, but the module knows its layout",
			      lacks);
		return true;
	}

	/* A refusal that gives no command is for check_module() to report. */
	log_find(report, 0, REFUSAL, reason);
	command = strstr(reason, "; run ");
	if (!exists(MODULE_DIR) || (*reason && !command)) {
		report_record(report, "btf", UNDECIDED,
			      "%s has none; the module may know its layout",
			      lacks);
		return true;
	}

	check = report_record(report, "btf", FAILED, "%s was built without BTF", lacks);
	check_remedy(check, "%s, or use a kernel and amdgpu with CONFIG_DEBUG_INFO_BTF_MODULES=y",
		     command ? command + 2 : "rebuild and reload amdgpu_gl2");
	return false;
}

/* Only loading a module shows whether the kernel trusts its key, and doctor loads nothing. */
static bool check_signature(struct report *report)
{
	if (exists(MODULE_DIR))
		report_record(report, "signature", PASSED, "the kernel accepted the module");
	else if (!signatures_enforced())
		report_record(report, "signature", PASSED, "the kernel does not insist on one");
	else
		report_record(report, "signature", UNDECIDED,
			      "the kernel loads only modules signed with a key that it trusts");
	return true;
}

static bool check_module(struct report *report)
{
	char reason[TEXT_MAX] = "the kernel's log says why";
	struct check *check;

	if (find_pmu(report)) {
		report_record(report, "module", PASSED, "this %s is the PMU amdgpu_gl2_%d",
			      gl2_gpu_chip(report->gpu), gl2_gpu_number(report->gpu));
		return true;
	}
	if (exists(MODULE_DIR)) {
		log_find(report, 0, REFUSAL, reason);
		check = report_record(report, "module", FAILED, "it left this GPU alone: %s",
				      reason);
		check_remedy(check,
			     "report a bug, with 'sudo dmesg | grep amdgpu_gl2' and 'sudo amdgpu-gl2 doctor --json'");
		return false;
	}

	check = report_record(report, "module", FAILED, "amdgpu_gl2 is not loaded");
	check_remedy(check,
		     "run 'sudo modprobe amdgpu_gl2'; if it is not found, 'sudo make install' in the source tree");
	if (signatures_enforced())
		check_remedy(check,
			     "; if its key is rejected, run 'sudo mokutil --import %s' and reboot",
			 exists(UBUNTU_KEY) ? UBUNTU_KEY : DKMS_KEY);
	return false;
}

static bool check_permissions(struct report *report)
{
	int err = gl2_gpu_check_permission(report->gpu);

	if (err)
		check_remedy(report_record(report, "permissions", FAILED,
					   "this user may not count"),
			     "%s", gl2_explain_error(report->gpu, err));
	else
		report_record(report, "permissions", PASSED, "this user may count");
	return !err;
}

/* Stops at the first failure.  Returns true if there is none. */
bool check_setup(struct report *report)
{
	return check_gpu(report) && check_amdgpu(report) && check_btf(report) &&
	       check_signature(report) && check_module(report) && check_permissions(report);
}
