#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the event reference from gl2_blocks.h, gfx11_events.h and gfx12_events.h.
#
#   event-reference.sh [DIR]   write events-gfx1?.rst into DIR (Documentation/reference)
#   event-reference.sh --blocks
#                              print the entries of gl2_blocks.h as tab-separated fields
#   event-reference.sh --list GENERATION
#                              the same for an event list, with one more field: "listed",
#                              or "obscure" if sysfs has the event only with all_events=1

set -euo pipefail
export LC_ALL=C
top=$(realpath "$(dirname "$0")/..")

# As LAST_BLOCK_LISTED_WHOLE in hw/events.c.  The first release fixed this number.
LAST_BLOCK_LISTED_WHOLE=7

die()
{
	echo "error: $*" >&2
	exit 1
}

# entries HEADER MACRO-DEFINITION
# The preprocessor reads the header, so the entries are those that the module sees.
entries()
{
	${CC:-cc} -E -P -undef -x c -D"$2" "$top/$1" |
		sed -E '/^\s*$/d; s/^\s+//; s/\s*@\s*/\t/g; s/"//g'
}

list_blocks()
{
	entries gl2_blocks.h 'GL2_BLOCK(i, b, n, p, d)=i@b@n@p@d'
}

list_events()
{
	[ -f "$top/$1_events.h" ] || die "no events for '$1': the generations are gfx11 and gfx12"
	list_blocks > "$work/blocks"
	entries "$1_events.h" 'GL2_EVENT(b, n, s, a, f, u, d)=b@n@s@a@f@u@d' |
		awk -F '\t' -v OFS='\t' -v last=$LAST_BLOCK_LISTED_WHOLE '
			NR == FNR { number[$1] = $2; next }
			!($1 in number) {
				print "error: gl2_blocks.h lacks " $1 ", the block of " $2 > "/dev/stderr"
				exit 1
			}
			{ print $0, (number[$1] > last && $7 == "" && $5 !~ /METRIC/ ? "obscure" : "listed") }
		' "$work/blocks" -
}

introduce_gfx11()
{
	cat <<-'END'
	======================================
	Event reference: gfx11 (RDNA3 and 3.5)
	======================================

	Each event has two select numbers: *gfx11* serves Navi3x, Phoenix and Strix,
	and *gfx1151* serves Strix Halo. Exceptions are in brackets. Later chips have
	only the events on which all of those agree.
	END
}

introduce_gfx12()
{
	cat <<-'END'
	==============================
	Event reference: gfx12 (RDNA4)
	==============================

	Each event has two select numbers: *amd* is from AMD's profiling tables and is
	the default, and *soc24* applies when the module is loaded with
	``gfx12_selects=soc24``. Exceptions are in brackets.
	END
}

# page GENERATION FIRST-MAP SECOND-MAP
page()
{
	cat <<-END
	.. SPDX-License-Identifier: GPL-2.0
	.. Written by scripts/event-reference.sh from $1_events.h. Do not edit.

	END
	"introduce_$1"
	cat <<-'END'

	A dash means that the map lacks the event, and ``perf list`` then does not show
	it. Count an event by name, as ``amdgpu_gl2_0/hit/``, or by number, as
	``amdgpu_gl2_0/block=B,event=N/``. Its value is the sum over the block's
	instances, so a count of cycles can exceed the time that passed. "Memory" is
	whatever lies beyond L2, the Infinity Cache included. Events that the module
	computes, such as ``read_bytes``, are not listed here.

	Always give the PMU with ``read``: on its own, perf takes that word for the
	CPU's raw event 0xead. perf 6.1 rejects a bare ``read``, ``write`` or ``miss``.

	Names and numbers are AMD's, from PAL and the Linux headers. The meanings rest
	on AMD's GPUPerfAPI 4.3, and on the counter definitions and gfx1201 measurements
	of rocprofiler-sdk and rocprofiler-compute (rocm-systems 012001c7, 0c617893,
	76e2aa6b and 859576c8). "Inferred from" names the other generation for which
	they describe the event. This project has checked no meaning on a card.

	This page has only the events whose meaning is known. ``amdgpu-gl2 list 'td_*'``
	shows all of a block's, and the command counts any of them by name. From SPI
	on, perf knows the undescribed events only if a metric uses them or the module
	is loaded with ``all_events=1``. A block that is not in the table has no names:
	count its events by number, which for the command is ``gcutcl2:1``.
	END
	list_events "$1" | awk -F '\t' -v first="$2" -v second="$3" \
		-f "$top/scripts/event-reference.awk" <(list_blocks) -
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $#:${1-} in
1:--blocks)
	list_blocks
	exit ;;
2:--list)
	list_events "$2"
	exit ;;
0: | 1:[!-]*)
	dir=${1:-$top/Documentation/reference} ;;
*)
	die "usage: $0 [DIR] | --blocks | --list GENERATION" ;;
esac
[ -d "$dir" ] || die "$dir is not a directory"

# Build both pages first, so that a broken header leaves the old ones in place.
page gfx11 gfx11 gfx1151 > "$work/events-gfx11.rst"
page gfx12 amd soc24 > "$work/events-gfx12.rst"
cp "$work"/*.rst "$dir"
