# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The selftests of counting on every chip that the other suites leave out, and every event.
# gpus: navi31 navi32 navi33 navi44
# gpus: phoenix phoenix2 strix krackan
# gpus: rx7900xt strix-halo rx9070
# gpus: navi31,arrays_fused=0xc1,backends_fused=0x800010,sdma_engines=1
# gpus: gc11.5.3
# gpus: gc11.5.4 gc11.5.6 gc11.7.0 gc11.7.1
# timeout: 2400
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module all_events=1
check "every GPU has a PMU" same "$(gpus | wc -l)" "$(pmus | wc -w)"

for GL2_PMU in $(pmus); do
	export GL2_PMU
	chip=$(gpuctl -g "$(cat "$DEVICES/$GL2_PMU/pci_address")" get chip)
	run_counting_selftests "$chip"
	run_selftests "$chip" events_test
	run_selftests "$chip" sq_test
	run_selftests "$chip" group_test -T no_member_from_another_hardware_pmu
done
finish
