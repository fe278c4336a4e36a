#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check gfx11_events.h and gfx12_events.h against the pinned lists and the
# naming rules.  Prints TAP, and needs no GPU.
#
# Each check prints what is wrong, and passes if it prints nothing.

# The checks are called through check(), and their awk programs are quoted.
# shellcheck disable=SC2016,SC2317,SC2329

set -uo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
top=$(realpath "$here/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
count=0 status=0

# In the order of format/block, each with the width of its PERF_SEL field.
BLOCKS='GL2C GRBM SQ SQG GL2A GL1C TCP TA'
SELECT_BITS='10 6 9 9 10 10 10 10'

# check DESCRIPTION COMMAND...
check()
{
	local description=$1 output

	shift
	count=$((count + 1))
	if output=$("$@" 2>&1) && [ -z "$output" ]; then
		echo "ok $count $description"
	else
		echo "not ok $count $description"
		head -n 20 <<< "$output" | sed 's/^/# /'
		status=1
	fi
}

# each_event GENERATION AWK-PROGRAM
each_event()
{
	awk -F '\t' -v blocks="$BLOCKS" -v select_bits="$SELECT_BITS" '
		BEGIN {
			split(select_bits, bits, " ")
			for (i = split(blocks, names, " "); i; i--) {
				number[names[i]] = i - 1
				limit[names[i]] = 2 ^ bits[i]
			}
		}
		{ block = $1; name = $2; flags = $5; unit = $6; description = $7 }
		'"$2" "$work/$1"
}

# Print the lines of a word list, without its comments.
words()
{
	sed 's/#.*//' "$here/$1" | tr -s ' \t' '\n' | sed '/^$/d'
}

# matches_pinned MAP GENERATION FIELD
matches_pinned()
{
	each_event "$2" "\$$3 != \"ABSENT\" { print name, number[block], \$$3 }" | sort |
		diff -U0 --label pinned --label header "$here/pinned/$1.txt" -
}

well_formed()
{
	each_event "$1" '
		NF != 7 || !(block in number) || name !~ /^[a-z][a-z0-9_]*$/ ||
		flags !~ /^(0|(SLOW|GAUGE|GATED|INFERRED)( \| (SLOW|GAUGE|GATED|USUAL|INFERRED))*)$/ ||
		unit !~ /^(cycles)?$/ || ($3 == "ABSENT" && $4 == "ABSENT")'
}

selects_fit()
{
	each_event "$1" '{
		for (i = 3; i <= 4; i++)
			if ($i != "ABSENT" && ($i !~ /^(0|[1-9][0-9]*)$/ || $i >= limit[block]))
				print name, $i
	}'
}

no_placeholders()
{
	each_event "$1" 'name ~ /(^|_)(none|null|dummy|reserved|rsvd|unused|spare)[0-9]*(_|$)/ ||
			 name ~ /_(accum|overflow)_prev$/ { print name }'
}

no_duplicates()
{
	each_event "$1" 'seen[name]++ { print name }'
}

prefixed()
{
	each_event "$1" '
		{ prefix = tolower(block) "_" }
		block == "GL2C" { if (index(name, prefix) == 1) print name; next }
		block == "SQ" && name ~ /^(sqc|sp)_/ { next }
		index(name, prefix) != 1 || index(name, prefix prefix) == 1 ||
		name ~ /^sq_(sqc|sp)_/ { print name }'
}

no_shadowing()
{
	words reserved-names.txt > "$work/reserved" || return
	each_event "$1" '{ print name }' | sort -u | comm -12 - <(sort -u "$work/reserved")

	# perf takes "r" and hex digits for a raw event.  AMD's "read" is kept all
	# the same, since perf 6.1, 6.12 and 7.3 all resolve it in "pmu/read/".
	each_event "$1" 'name ~ /^r[0-9a-f]+$/ && name != "read" { print name }'
}

described()
{
	local patterns pattern

	patterns=$(words must-describe.txt) || return
	while read -r pattern; do
		case $pattern in
		"$1":*)	pattern=${pattern#*:} ;;
		*:*)	continue ;;
		esac
		each_event "$1" '
			name ~ /^('"$pattern"')$/ { found = 1; if (description == "") print name }
			END { if (!found) print "no event matches '"$pattern"'" }'
	done <<< "$patterns"
}

# A wide event flagged SLOW would lose whole wraps of the low half, unseen.
slow_is_safe()
{
	each_event "$1" 'flags ~ /SLOW/ && (description == "" ||
		name ~ /level|outstanding|inflight|sector|_items|wave_cycles|^sq_wait_/ ||
		description ~ /32 B units|summed over|added up/) { print name }'
}

# PAL's IsSqLevelEvent() and IsSqWgpLevelEvent() pick the same events as this.
gauges_flagged()
{
	each_event "$1" '(flags ~ /GAUGE/) != (block ~ /^SQG?$/ && name ~ /level/) { print name }'
}

# Documentation/reference/hardware.rst has the evidence for each.
gated_flagged()
{
	each_event "$1" '(flags ~ /GATED/) != (name ~ /^(grbm_count|sqg?_wave_cycles)$/ ||
		name ~ /^(cycle|req|hit|miss|(ea|mc)_(rd|wr)req((_compressed|_dram)?_[0-9]+b)?)$/ ||
		name ~ /^(sq_insts_valu|gl2a_cycle|gl1c_cycle|tcp_req|ta_busy)$/) { print name }'
}

reference_is_current()
{
	mkdir "$work/reference" && "$top/scripts/event-reference.sh" "$work/reference" || return
	for page in events-gfx11.rst events-gfx12.rst; do
		cmp -s "$work/reference/$page" "$top/Documentation/reference/$page" ||
			echo "Documentation/reference/$page is stale: run scripts/event-reference.sh"
	done
}

echo 'TAP version 13'
for generation in gfx11 gfx12; do
	if ! "$top/scripts/event-reference.sh" --list $generation > "$work/$generation"; then
		echo "Bail out! Cannot read ${generation}_events.h"
		exit 1
	fi
done

check 'map gfx11 equals its pinned list' matches_pinned gfx11 gfx11 3
check 'map gfx1151 equals its pinned list' matches_pinned gfx1151 gfx11 4
check 'map gfx12 equals its pinned list' matches_pinned gfx12 gfx12 3
check 'map soc24 equals its pinned list' matches_pinned soc24 gfx12 4
for generation in gfx11 gfx12; do
	check "$generation entries are well formed" well_formed $generation
	check "$generation selects fit PERF_SEL" selects_fit $generation
	check "$generation lists no placeholder" no_placeholders $generation
	check "$generation lists no name twice" no_duplicates $generation
	check "$generation names carry their block's prefix once" prefixed $generation
	check "$generation shadows no name of perf's or the driver's" no_shadowing $generation
	check "$generation describes the common events" described $generation
	check "$generation flags no sum or unknown event as narrow" slow_is_safe $generation
	check "$generation flags just the SQ and SQG levels as gauges" gauges_flagged $generation
	check "$generation flags just the witnesses and VALU as gated" gated_flagged $generation
done
check 'the event reference is up to date' reference_is_current
echo "1..$count"
exit $status
