#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the event reference from gfx11_events.h and gfx12_events.h.
#
#   event-reference.sh [DIR]   write events-gfx1?.rst into DIR (Documentation/reference)
#   event-reference.sh --list GENERATION
#                              print a header's entries as tab-separated fields

set -euo pipefail
export LC_ALL=C
top=$(realpath "$(dirname "$0")/..")

die()
{
	echo "error: $*" >&2
	exit 1
}

# The preprocessor reads the header, so this sees what the module sees.
list_events()
{
	local header=$top/$1_events.h

	[ -f "$header" ] || die "no events for '$1': the generations are gfx11 and gfx12"
	${CC:-cc} -E -P -undef -x c -D'GL2_EVENT(b, n, s, a, f, u, d)=b@n@s@a@f@u@d' "$header" |
		sed -E '/^\s*$/d; s/^\s+//; s/\s*@\s*/\t/g; s/"//g'
}

introduce_gfx11()
{
	cat <<-'END'
	======================================
	Event reference: gfx11 (RDNA3 and 3.5)
	======================================

	Each event has two select numbers: *gfx11* serves GC 11.0 and Strix (gfx1150),
	and *gfx1151* serves Strix Halo.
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
	``gfx12_selects=soc24``.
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
	whatever lies beyond L2, the Infinity Cache included. Events that the driver
	computes, such as ``read_bytes``, are not listed here.

	Always give the PMU with ``read``: on its own, perf takes that word for the
	CPU's raw event 0xead. perf 6.1 rejects a bare ``read``, ``write`` or ``miss``.

	Names and numbers are AMD's, from PAL and the Linux headers. The meanings rest
	on AMD's GPUPerfAPI and ROCm profilers, which document some of these events only
	for other chips; none has been checked on a card by this project. Events whose
	meaning is not known follow each table, with both numbers.

	.. contents:: Blocks
	   :local:
	END
	list_events "$1" | awk -F '\t' -v first="$2" -v second="$3" -f "$top/scripts/event-reference.awk"
}

case $#:${1-} in
2:--list)
	list_events "$2"
	exit ;;
0: | 1:[!-]*)
	dir=${1:-$top/Documentation/reference} ;;
*)
	die "usage: $0 [DIR] | --list GENERATION" ;;
esac
[ -d "$dir" ] || die "$dir is not a directory"

# Build both pages first, so that a broken header leaves the old ones in place.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
page gfx11 gfx11 gfx1151 > "$work/events-gfx11.rst"
page gfx12 amd soc24 > "$work/events-gfx12.rst"
cp "$work"/*.rst "$dir"
