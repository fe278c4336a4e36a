# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Count with the module and the commands that ../rpm-arch.sh installed.

# shellcheck source=selftests/vm/suites/install.lib
. /suites/install.lib

# command_counts_exactly FILE
command_counts_exactly()
{
	local hit

	hit=$(gpuctl truth gl2c HIT)
	"$1" stat --json -o /tmp/stat -e hit -- sh -c "$RUN_LOAD"
	hit=$(($(gpuctl truth gl2c HIT) - hit))

	echo "the GPU had $hit hits; the command counted:"
	cat /tmp/stat
	[ "$hit" -gt 0 ]
	[ "$(jq .events.hit.value /tmp/stat)" = "$hit" ]
}

load_amdgpu
check "the packages' module counts exactly" counts_after insmod /installed.ko
insmod /installed.ko
check "the RPM's command counts exactly" command_counts_exactly /rpm/amdgpu-gl2
check "the Arch package's command counts exactly" command_counts_exactly /arch/amdgpu-gl2
rmmod amdgpu_gl2
