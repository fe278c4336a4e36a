# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The part of "make bench" that samples waves, on each GPU in turn.

load_amdgpu
load_module wave_sampling=1
for pmu in /sys/bus/event_source/devices/amdgpu_gl2_*; do
	GL2_PMU=${pmu##*/} /selftests/bench_waves > "$RESULTS" 2>&1
done
