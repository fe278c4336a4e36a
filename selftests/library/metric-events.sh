#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf must know the events of every metric by name, without all_events=1.  The flag METRIC
# sees to that, and must list no other event.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../cli/sysfs.lib"

export LC_ALL=C
enter_own_sysfs

# find_used GENERATION: write the words of its metrics' formulas to "used".
find_used()
{
	machine
	"$BIN/amdgpu-gl2" list --json |
		jq -r --arg chip "$1" '.[] | select(.chip == $chip) | .formula // empty' |
		grep -oE '[a-z][a-z0-9_]*' | sort -u > used
	grep -x hit used
}

# events_where GENERATION AWK-CONDITION
events_where()
{
	"$TOP/scripts/event-reference.sh" --list "$1" | awk -F '\t' "$2"' { print $2 }' | sort
}

# none_is_obscure GENERATION
none_is_obscure()
{
	find_used "$1"
	# shellcheck disable=SC2016 # for awk
	events_where "$1" '$NF == "obscure"' > obscure
	grep -x spi_gs_pers_upd_full0 obscure
	[ -z "$(comm -12 used obscure)" ] ||
		die "give these the flag METRIC in $1_events.h: $(comm -12 used obscure | xargs)"
}

# flagged_are_used GENERATION: the flag decides only for an event with no description.
flagged_are_used()
{
	find_used "$1"
	# shellcheck disable=SC2016 # for awk
	events_where "$1" '$5 ~ /METRIC/ && $7 == ""' > flagged
	grep -x utcl1_misses flagged
	[ -z "$(comm -13 used flagged)" ] ||
		die "no metric uses these, which $1_events.h flags METRIC: $(comm -13 used flagged | xargs)"
}

for generation in gfx11 gfx12; do
	check "sysfs lists every event of $generation's metrics" none_is_obscure $generation
	check "sysfs lists no undescribed event of $generation that no metric uses" \
		flagged_are_used $generation
done
finish
