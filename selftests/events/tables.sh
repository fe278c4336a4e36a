#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check gfx11_events.h and gfx12_events.h against the pinned lists, the tables of
# blocks and the naming rules.  Prints TAP, and needs no GPU.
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

TAP_DIR=$work
# shellcheck source=selftests/lib/tap.sh
. "$top/selftests/lib/tap.sh"

tap_run()
{
	local output

	output=$("$@" 2>&1) && [ -z "$output" ] && return
	head -n 20 <<< "$output"
	return 1
}

# block_table GENERATION: print "BLOCK FIELD VALUE" for each plain number in its tables.
block_table()
{
	local block field value

	grep -oE '\.blocks\[GL2_\w+|\.\w+ = (0x[0-9a-f]+|[0-9]+),' -h \
	     "$top/hw/"{common_blocks.h,"$1_blocks.h","$1.c"} |
		while read -r field _ value; do
			case $field in
			.blocks*)	block=${field#*GL2_} ;;
			*)		printf '%s\t%s\t%d\n' "${block-}" "${field#.}" "${value%,}" ;;
			esac
		done
}

# each_event GENERATION AWK-PROGRAM
each_event()
{
	awk -F '\t' '
		FILENAME == ARGV[1] { number[$1] = $2; caps_name[$1] = $3; prefix[$1] = $4; next }
		FILENAME == ARGV[2] { table[$1, $2] = $3; next }
		{ block = $1; name = $2; flags = $5; unit = $6; description = $7; listing = $8 }
		'"$2" "$work/blocks" "$work/$1.table" "$work/$1"
}

# Print the lines of a word list, without its comments.
words()
{
	sed 's/#.*//' "$here/$1" | tr -s ' \t' '\n' | sed '/^$/d'
}

# matches_pinned CHIP MAP GENERATION AWK-EXPRESSION: the expression gives the select.
matches_pinned()
{
	local listing

	for listing in listed obscure; do
		each_event "$3" "{ select = $4 }"'
			listing == "'$listing'" && select != "ABSENT" {
				print name, number[block], select }' | sort |
			diff -U0 --label "pinned, $listing" --label header \
				<("$here/pinned.sh" "$1" "$2" $listing) - || return
	done
}

blocks_well_formed()
{
	awk -F '\t' 'NF != 5 || $2 != NR - 1 || $2 >= 64 || $3 != tolower($1) ||
		     $4 != ($1 == "GL2C" ? "" : $3 "_") || $5 == ""' "$work/blocks"
}

well_formed()
{
	each_event "$1" '
		BEGIN { flag = "(SLOW|GAUGE|GATED|USUAL|INFERRED|METRIC|APU|NOT_NAVI31|NOT_NAVI44)" }
		NF != 8 || name !~ /^[a-z][a-z0-9_]*$/ || flags !~ "^(0|" flag "( [|] " flag ")*)$" ||
		unit !~ /^(cycles)?$/ || ($3 == "ABSENT" && $4 == "ABSENT")'
}

# hw/events.c searches for a block's first event.
in_block_order()
{
	each_event "$1" 'number[block] < last { print name } { last = number[block] }'
}

names_fit()
{
	local size

	size=$(awk '$2 == "GL2_NAME_SIZE" { print $3 }' "$top/tools/lib/include/amdgpu-gl2.h")
	each_event "$1" "length(name) >= $size { print name }"
}

# A select of all ones counts nothing.
selects_fit()
{
	each_event "$1" '{
		for (i = 3; i <= 4; i++)
			if ($i != "ABSENT" &&
			    ($i !~ /^(0|[1-9][0-9]*)$/ || $i >= table[block, "select_mask"] + 0))
				print name, $i
	}'
}

# A null primitive, patch or pixel is something that the graphics blocks count.
no_placeholders()
{
	each_event "$1" 'name ~ /(^|_)(none|dummy|reserved|rsvd|unused|spare)[0-9]*(_|$)/ ||
			 (name ~ /(^|_)null[0-9]*(_|$)/ && block !~ /^(CB|DB|GE|PA_)/) ||
			 name ~ /_(accum|overflow)_prev$|_latency_(start|end)[0-9]$/ { print name }'
}

no_duplicates()
{
	each_event "$1" 'seen[name]++ { print name }'
}

prefixed()
{
	each_event "$1" '
		block == "SQ" && name ~ /^(sqc|sp)_/ { next }
		name !~ "^" prefix[block] || name ~ "^" prefix[block] caps_name[block] "_" ||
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

# describes_at_least GENERATION COUNT
# Lower a count only to withdraw a description that has turned out to be wrong.
describes_at_least()
{
	each_event "$1" 'description != "" { n++ } END { if (n < '"$2"') print "only", n + 0 }'
}

# A fast event flagged SLOW would lose whole wraps of the low half, unseen.
slow_is_safe()
{
	each_event "$1" 'flags ~ /SLOW/ && (description == "" ||
		name ~ /level|outstanding|inflight|sector|_items|wave_cycles|^sq_wait_/ ||
		description ~ /32 B units|summed over|added up/) { print name }'
}

# The flag is for programs, and the word for readers.
inferred_flagged()
{
	each_event "$1" '(flags ~ /INFERRED/) != (description ~ /\(inferred from .+\)$/) {
		print name }'
}

# PAL's IsSqLevelEvent() and IsSqWgpLevelEvent() pick the same events as this.
gauges_flagged()
{
	each_event "$1" '(flags ~ /GAUGE/) != (block ~ /^SQG?$/ && name ~ /level/) { print name }'
}

# Documentation/reference/hardware.rst has the evidence for each.
gated_flagged()
{
	each_event "$1" '(flags ~ /GATED/) != \
		(((block, "clock_ref") in table && $3 == table[block, "clock_ref"]) ||
		name ~ /^(req|hit|miss|(ea|mc)_(rd|wr)req((_compressed|_dram)?_[0-9]+b)?)$/ ||
		name == "sq_insts_valu") { print name }'
}

# listed_by_default NAME CHIP-PATTERN: in every map of every such chip.
listed_by_default()
{
	# shellcheck disable=SC2086 # a pattern
	grep -L "^$1 " "$work"/pinned/$2-*-listed.txt || true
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
if ! "$top/scripts/event-reference.sh" --blocks > "$work/blocks"; then
	echo "Bail out! Cannot read gl2_blocks.h"
	exit 1
fi
for generation in gfx11 gfx12; do
	block_table $generation > "$work/$generation.table"
	if ! "$top/scripts/event-reference.sh" --list $generation > "$work/$generation"; then
		echo "Bail out! Cannot read ${generation}_events.h"
		exit 1
	fi
done

check 'blocks are numbered in order, and named after their ids' blocks_well_formed
while read -r chip map generation select; do
	check "$chip ($map) equals its pinned list" \
		matches_pinned "$chip" "$map" "$generation" "$select"
done <<-'END'
	gfx1100 amd gfx11 flags ~ /NOT_NAVI31/ ? "ABSENT" : $3
	gfx1102 amd gfx11 $3
	gfx1103 amd gfx11 flags ~ /APU/ ? $4 : $3
	gfx1151 amd gfx11 $4
	gfx1200 amd gfx12 flags ~ /NOT_NAVI44/ ? "ABSENT" : $3
	gfx1201 amd gfx12 $3
	gfx1201 soc24 gfx12 $4
END
for generation in gfx11 gfx12; do
	check "$generation entries are well formed" well_formed $generation
	check "$generation blocks are in order" in_block_order $generation
	check "$generation names fit GL2_NAME_SIZE" names_fit $generation
	check "$generation selects fit PERF_SEL" selects_fit $generation
	check "$generation lists no placeholder" no_placeholders $generation
	check "$generation lists no name twice" no_duplicates $generation
	check "$generation names carry their block's prefix once" prefixed $generation
	check "$generation shadows no name of perf's or the driver's" no_shadowing $generation
	check "$generation describes the common events" described $generation
	check "$generation flags no sum or unknown event as slow" slow_is_safe $generation
	check "$generation flags just the inferred meanings as inferred" inferred_flagged $generation
	check "$generation flags just the SQ and SQG levels as gauges" gauges_flagged $generation
	check "$generation flags just the clock references, requests and VALU as gated" \
		gated_flagged $generation
done
"$here/pinned.sh" --all "$work/pinned"
for name in spi_csn_wave utcl1_misses cpc_stat_busy; do
	check "every chip lists $name by default" listed_by_default $name 'gfx*'
done
check 'every gfx12 chip lists gcea_se_sarb_dram_rd_size_req by default' \
	listed_by_default gcea_se_sarb_dram_rd_size_req 'gfx12*'
check 'gfx11 has lost no description' describes_at_least gfx11 727
check 'gfx12 has lost no description' describes_at_least gfx12 817
check 'the event reference is up to date' reference_is_current
tap_plan
