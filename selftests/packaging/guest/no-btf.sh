# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Load what ../no-btf.sh installed, beside version 2 of its amdgpu.

# shellcheck source=selftests/vm/suites/install.lib
. /suites/install.lib
# shellcheck source=selftests/cli/guest/tool.lib
. /suites/tool.lib

# leaves_gpu_alone FILE REASON
leaves_gpu_alone()
{
	insmod "$1"
	trap 'rmmod amdgpu_gl2' EXIT
	[ ! -e $GL2_PMU ]
	new_kernel_log |
		grep "left alone: .*$2.*; run /usr/src/amdgpu-gl2-.*/scripts/module/rebuild.sh$"
	exits 1 amdgpu-gl2 doctor
	grep '^Remedy for btf: run /usr/src/.*/rebuild.sh' /tmp/out
}

doctor_gives_the_real_reason()
{
	insmod /for-2.ko
	trap 'rmmod amdgpu_gl2' EXIT
	exits 0 amdgpu-gl2 doctor --no-load
	verdicts btf=ok module=ok

	unbind_gpu
	rmmod amdgpu_gl2
	gpuctl set discovery_gl2c 40
	bind_gpu
	insmod /for-2.ko
	exits 1 amdgpu-gl2 doctor --json
	holds '.[0].gpus[0].checks[-1] | .name == "module" and (.detail | contains("implausible"))'
}

# The module reads the build ID while amdgpu is still starting.
insmod /for-2.ko
mv /amdgpu.ko /mod/amdgpu.ko
load_amdgpu
check "amdgpu has no BTF" test ! -e /sys/kernel/btf/amdgpu
check "the module counts exactly when amdgpu loads after it" counts_after true
check "a module without a layout says how to rebuild" leaves_gpu_alone /no-layout.ko "no layout"
check "a module built for another amdgpu says how to rebuild" \
	leaves_gpu_alone /for-1.ko "a different amdgpu"
check "the module built for this amdgpu counts exactly" counts_after insmod /for-2.ko
check "the module built from debug information counts exactly" counts_after insmod /from-debug.ko
check "doctor blames BTF only if the layout is what is missing" doctor_gives_the_real_reason
