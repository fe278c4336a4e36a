#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Documentation/user/metrics.rst must be what the table of metrics generates.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../cli/sysfs.lib"

enter_own_sysfs
export AMDGPU_GL2=$BIN/amdgpu-gl2
GENERATOR=$TOP/scripts/metric-reference.sh
PAGE=$TOP/Documentation/user/metrics.rst

page_is_current()
{
	machine
	"$GENERATOR" "$work"
	diff -u "$PAGE" "$work/metrics.rst" ||
		die "Documentation/user/metrics.rst is stale: run scripts/metric-reference.sh"
}

# This reads the plain listing and not the JSON, so it checks the generator too.
page_has_every_metric()
{
	machine
	"$AMDGPU_GL2" list | sed -n '/^Metrics/,/^Events/s/^  \([a-z0-9_]*\)  \[.*/\1/p' |
		sort -u > listed
	grep -x l2_hit_rate listed
	# shellcheck disable=SC2016 # the backquotes are the page's
	sed -n 's/^``\([a-z0-9_]*\)`` (.*/\1/p' "$PAGE" | sort | diff listed -
}

gpu_does_not_shorten_page()
{
	machine module pmu
	mkdir kept
	echo old > kept/metrics.rst
	refuses "Unload the module" "$GENERATOR" kept
	[ "$(cat kept/metrics.rst)" = old ]
}

check "the page is up to date" page_is_current
check "the page has one entry for each metric that the command lists" page_has_every_metric
check "the generator refuses to write a page of one GPU's metrics" gpu_does_not_shorten_page
finish
