# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Every event's name, in perf and in the command, against the pinned lists.
# gpus: navi33 navi48
# timeout: 1200
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

# pinned PMU: print "name block select" for all its events.
pinned()
{
	cat "/selftests/pinned/$(cat "$DEVICES/$1/identifier")"-amd-*.txt
}

# command_knows_all PMU
command_knows_all()
{
	amdgpu-gl2 list --json --gpu "${1##*_}" > /tmp/list
	jq -r '.[] | select(.select != null) | "\(.name) \(.select)"' /tmp/list | sort > /tmp/known
	pinned "$1" | cut -d ' ' -f 1,3 | sort | diff - /tmp/known
	grep -q '^pa_sc_' /tmp/known
}

# command_counts PMU NAME...
command_counts()
{
	local gpu=${1##*_} name

	shift
	for name; do
		amdgpu-gl2 stat --gpu "$gpu" -o /tmp/out -e "$name" \
			/run/load "$(cat "$DEVICES/amdgpu_gl2_$gpu/pci_address")"
		grep -E "^ *$name +~?[1-9]" /tmp/out
	done
}

# perf_parses_all PMU: --dry-run stops before anything is opened.
perf_parses_all()
{
	local list

	fails perf record --dry-run -e "$1/no_such_event/"
	pinned "$1" | sed "s,\([^ ]*\).*,$1/\1/," | xargs -n 1500 | tr ' ' , > /tmp/lists
	[ "$(wc -l < /tmp/lists)" -ge 3 ]
	while read -r list; do
		perf record --dry-run -e "$list"
	done < /tmp/lists
}

load_amdgpu
load_module
for pmu in $(pmus); do
	check "the command knows every name of $pmu without all_events" command_knows_all "$pmu"
done
check "the command counts unlisted names and raw selects on gfx11" command_counts amdgpu_gl2_0 \
	grbm_se_user_defined gcea_rdram_num_banks_vld pa_su_papc_pasx_req gcutcl2:1 grbm_se:2
check "the command counts unlisted names and raw selects on gfx12" command_counts amdgpu_gl2_1 \
	gcea_se_mam_flush_req gcea_cpwd_mam_flush_req ge2_dist_hs_done gcmc_vm_l2:1 rpb:1

reload_module all_events=1
for pmu in $(pmus); do
	check "perf parses every name of $pmu" perf_parses_all "$pmu"
done
finish
