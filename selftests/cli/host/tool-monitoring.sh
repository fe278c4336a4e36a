#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The alert rules and the dashboard on made-up series, and the exporter's peak and time asleep.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"
# shellcheck source=selftests/cli/monitoring.lib
. "$TOP/selftests/cli/monitoring.lib"

DASHBOARD=$TOP/tools/data/grafana-dashboard.json

enter_own_sysfs
PATH=$BIN/fake:$PATH

alerts_fire_and_stay_quiet()
{
	local alert

	promtool check rules "$ALERTS"
	promtool test rules "$TOP/selftests/cli/alerts_test.yml"
	sed -n 's/.*- alert: //p' "$ALERTS" | while read -r alert; do
		grep "$alert" "$TOP/selftests/cli/alerts_test.yml"
		grep "$alert" "$TOP/Documentation/user/monitoring.rst"
	done
}

panels_show_the_truth_or_nothing()
{
	monitoring_cases make-up cases > series
	promtool tsdb create-blocks-from openmetrics series tsdb
	answers_are_true cases tsdb
}

# shellcheck disable=SC2016 # Grafana's variables
panels_are_well_formed()
{
	jq -e '.panels | (map(.id) | unique | length) == length and
		all(.[] | select(.targets); .datasource.uid == "${datasource}" and .description) and
		all(.[] | select(.targets[1]); .fieldConfig.overrides[0].matcher.options == "B") and
		all(.[] | select(.type == "timeseries"); .fieldConfig.defaults.unit ==
		    (.title | if test(" bandwidth$") then "Bps" elif test("per second") then "short"
			      else "percentunit" end))' "$DASHBOARD"
}

# start_exporter OPTION...: it writes "page" until the test ends.
start_exporter()
{
	rm -f page
	amdgpu-gl2 export -I 100 --idle 0 --textfile page "$@" 2> err &
	trap 'kill $!; wait' EXIT
	eventually test -s page
}

# has SERIES VALUE
has()
{
	grep -E "^amdgpu_gl2_$1\{.*\} $2\$" page
}

every_series_and_state_is_exported()
{
	local name

	machine card module pmu
	start_exporter --peak 640
	grep -ohE 'amdgpu_gl2_[a-z_]+[a-z]' "$ALERTS" "$DASHBOARD" | sort -u > names
	# The guest of tool-fleet.sh has these blocks' events.
	for name in $(grep -vE '_(tcp|utcl)' names | xargs); do
		grep "^$name{" page
	done
	for name in $(grep -ohE 'state!?=?~?\\?"[a-z|]+' "$ALERTS" "$DASHBOARD" | cut -d '"' -f 2 | tr '|' ' '); do
		grep "state=\"$name\"" page
	done
	promtool check metrics < page
}

given_peak_needs_no_waking()
{
	machine card module pmu
	put "$CARD/power/runtime_status" suspended
	start_exporter --peak 1.2TB/s
	has peak_bytes_per_second 1200000000000
	says 2 "is in bits" export --peak 20Gbps
	says 2 "no event or metric" export --p 640
}

unknown_peak_is_absent_and_explained_once()
{
	machine card module pmu
	start_exporter
	eventually grep "0000:03:00.0: the peak bandwidth is unknown (the GPU has no render node)" err
	kill -USR1 $!
	eventually grep 'state="paused"} 1' page
	kill -USR2 $!
	eventually grep 'state="counting"} 1' page
	[ "$(wc -l < err)" = 1 ]
	[ "$(grep -c '^amdgpu_gl2_peak' page)" = 0 ]
	has asleep_seconds_total '0\.0+'
}

time_asleep_rises_only_in_sleep()
{
	local before

	machine card module pmu
	put "$CARD/power/runtime_status" suspended
	start_exporter
	eventually has asleep_seconds_total '0*\.?0*[1-9].*'
	has lost_seconds_total '0\.0+'
	has released_seconds_total '0\.0+'
	[ ! -s err ]

	put "$CARD/power/runtime_status" active
	eventually grep 'state="counting"} 1' page
	before=$(has asleep_seconds_total '.*')
	echo >> work
	eventually has hit_total 1
	[ "$(has asleep_seconds_total '.*')" = "$before" ]
}

check "each alert fires for its cause, and none for an idle GPU" alerts_fire_and_stay_quiet
check "each panel shows the truth, marks it as inexact or has a gap" panels_show_the_truth_or_nothing
check "each panel has the data source, a description and its unit" panels_are_well_formed
check "the exporter has every series and state that they name" every_series_and_state_is_exported
check "--peak is exported while the GPU sleeps" given_peak_needs_no_waking
check "an unknown peak has no series, and is explained once" unknown_peak_is_absent_and_explained_once
check "the time asleep rises only while the GPU sleeps" time_asleep_rises_only_in_sleep
finish
