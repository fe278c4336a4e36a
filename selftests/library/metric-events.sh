#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf must know the events of every metric by name, without all_events=1.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../cli/sysfs.lib"

export LC_ALL=C
enter_own_sysfs

# none_is_obscure GENERATION
none_is_obscure()
{
	machine
	"$BIN/amdgpu-gl2" list --json |
		jq -r --arg chip "$1" '.[] | select(.chip == $chip) | .formula // empty' |
		grep -oE '[a-z][a-z0-9_]*' | sort -u > used
	grep -x hit used
	"$TOP/scripts/event-reference.sh" --list "$1" | awk '$NF == "obscure" { print $2 }' |
		sort > obscure
	grep -x spi_gs_pers_upd_full0 obscure
	[ -z "$(comm -12 used obscure)" ] ||
		die "give these the flag METRIC in $1_events.h: $(comm -12 used obscure | xargs)"
}

check "sysfs lists every event of gfx11's metrics" none_is_obscure gfx11
check "sysfs lists every event of gfx12's metrics" none_is_obscure gfx12
finish
