#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command on a module that has more blocks than it was built with, or fewer,
# and on one that goes away.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

[ -n "${IN_NAMESPACE:-}" ] || "$TOP/scripts/install-packages.sh" curl:curl
enter_own_sysfs
PATH=$BIN/fake:$PATH
PMU=/sys/bus/event_source/devices/amdgpu_gl2_0
# Every event but GRBM's counts this many.
WORK=(sh -c 'printf 12345 >> work')

# The last block is one that no command has been built with.
newer_module()
{
	machine card amdgpu btf module pmu
	put $PMU/caps/novel_counters 2
	put $PMU/caps/novel_instances 0x5
	put $PMU/events/novel_busy event=0x7,block=0x3f
	put $PMU/events/novel_busy.unit cycles
}

older_module()
{
	machine card amdgpu btf module pmu
	rm $PMU/{caps,events}/ta_*
}

new_block_is_listed_and_counted()
{
	newer_module
	amdgpu-gl2 list novel | grep -Fx '  novel_busy  [novel:7, cycles]'
	holds '.[0].events | keys_unsorted == ["novel_busy", "novel_busy_max", "novel:7", "novel:3"] and
		all(.value == 5) and .novel_busy.unit == "cycles"' amdgpu-gl2 stat --json \
		-e novel_busy,novel_busy_max,novel:7 -e amdgpu_gl2/event=3,block=63/ -- "${WORK[@]}"
	FAKE_LOST=100 amdgpu-gl2 stat -e novel_busy -- true | grep 'missing: novel lost'
}

new_block_is_exported()
{
	newer_module
	amdgpu-gl2 export -e novel_busy -I 100 --idle 0 --textfile page &
	trap 'kill $!; wait' EXIT
	eventually grep -qs 'state="counting"} 1' page
	"${WORK[@]}"
	eventually grep '^amdgpu_gl2_novel_busy_total.* 5$' page
}

# The first page is made while the module is away, and before the GPU has ever been awake.
export_outlasts_a_reload()
{
	local url

	machine card module pmu
	put "$CARD/power/runtime_status" suspended
	amdgpu-gl2 export -e read_bytes -I 100 --idle 0 --listen 0 2> err &
	trap 'kill $!; wait' EXIT
	eventually grep -s serving err
	url=$(sed -n 's/.*serving //p' err)
	mv $PMU /sys/unloaded
	curl --noproxy '*' --silent --fail -o page "$url"
	mv /sys/unloaded "${PMU%0}1"
	put "$CARD/power/runtime_status" active
	eventually page_has "$url" 'state="counting"} 1'
	page_has "$url" '^amdgpu_gl2_read_bytes_total'
}

page_has()
{
	curl --noproxy '*' --silent --fail -o page "$1" && grep "$2" page
}

unreadable_events_are_named()
{
	machine module pmu
	rm -r $PMU/events
	says 1 "cannot list the events of 0000:03:00.0: No such file" list --json
}

block_of_one_gpu_is_missing_on_the_other()
{
	newer_module
	make_pmu "${PMU%0}1" gfx1100 gfx11 0000:04:00.0 0xf
	holds 'map(.events.novel_busy | .value // .reason) == [5, "gfx1100 cannot count it"]' \
		amdgpu-gl2 stat --json -e novel_busy -- "${WORK[@]}"
}

absent_block_is_not_offered()
{
	older_module
	[ "$(amdgpu-gl2 list --names | grep -c -e '^ta_' -e mem_unit_busy)" = 0 ]
	says 2 "has no 'ta_busy'" stat -e ta_busy -- true
	holds '.[0].events.hit.value == 5' amdgpu-gl2 stat --json -e hit -- "${WORK[@]}"
}

doctor_checks_the_modules_blocks()
{
	newer_module
	rm $PMU/{caps,events}/ta_*
	holds '.[0].gpus[0] | (.facts.instances | .novel == 2 and .ta == null and .tcp == 16) and
		(.checks | map({(.name): .verdict}) | add |
		 .novel == "skipped" and .ta == null and .grbm == "ok" and .read_cost == "ok")' \
		amdgpu-gl2 doctor --no-load --json
}

check "a block that the command was built without is listed and counted" new_block_is_listed_and_counted
check "such a block is exported" new_block_is_exported
check "export keeps its series across a reload of the module" export_outlasts_a_reload
check "list says which GPU's events it cannot read" unreadable_events_are_named
check "a block that only one GPU has is missing on the other" block_of_one_gpu_is_missing_on_the_other
check "a block that the module lacks is not offered" absent_block_is_not_offered
check "doctor checks the module's blocks, and skips one that it does not know" \
	doctor_checks_the_modules_blocks
finish
