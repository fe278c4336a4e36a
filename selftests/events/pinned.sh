#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put together a chip's events from the lists in pinned/, whose README has the format.
#
#   pinned.sh CHIP amd|soc24 listed|obscure
#                          print the events that sysfs lists by default, or the others
#   pinned.sh --all DIR    write every such list to DIR/CHIP-MAP-LISTING.txt
#   pinned.sh --sort       move to MAP.txt the lines of MAP-obscure.txt that the event
#                          lists now make visible.  No name or number changes

set -euo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
pinned=$here/pinned

CHIPS="gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154 gfx1170 gfx1171
       gfx1200 gfx1201"

usage()
{
	echo "usage: $0 CHIP amd|soc24 listed|obscure | --all DIR | --sort" >&2
	exit 1
}

# changed LIST CHANGES OTHER-LIST: a name that CHANGES adds belongs here if OTHER-LIST has it.
changed()
{
	awk 'FILENAME == ARGV[1] { line[$1] = $0; next }
	     FILENAME == ARGV[2] { belongs[$1]; next }
	     $3 == "-" { delete line[$1]; next }
	     $1 in line || $1 in belongs { line[$1] = $0 }
	     END { for (name in line) print line[name] }' "$1" "$3" "$2" | sort
}

# events CHIP MAP LISTING
events()
{
	local end=.txt

	[ "$3" = listed ] || end=-obscure.txt
	case $1:$2 in
	gfx110[01]:amd)
		cat "$pinned/gfx11$end" ;;
	gfx1102:amd | gfx1103:amd | gfx1150:amd)
		changed "$pinned/gfx11$end" "$pinned/${1/1150/1103}.changes" "$pinned/gfx1151$end" ;;
	gfx1151:amd)
		cat "$pinned/gfx1151$end" ;;
	gfx115[2-4]:amd | gfx117[01]:amd)
		for chip in gfx1100 gfx1102 gfx1103 gfx1151; do
			events $chip amd "$3"
		done | sort | uniq -c | sed -n 's/^ *4 //p' ;;
	gfx1200:amd)
		changed "$pinned/gfx12$end" "$pinned/gfx1200.changes" /dev/null ;;
	gfx1201:amd)
		cat "$pinned/gfx12$end" ;;
	gfx120[01]:soc24)
		cat "$pinned/soc24$end" ;;
	*)
		usage ;;
	esac
}

write_all()
{
	local name listing

	mkdir -p "$1"
	for name in $CHIPS gfx1200-soc24 gfx1201-soc24; do
		[[ $name == *-* ]] || name+=-amd
		for listing in listed obscure; do
			(events "${name%-*}" "${name#*-}" $listing) > "$1/$name-$listing.txt"
		done
	done
}

# sort_map MAP GENERATION.  Nothing moves back, since a file in sysfs is an interface.
sort_map()
{
	local map=$pinned/$1 list

	list=$("$here/../../scripts/event-reference.sh" --list "$2")
	awk 'NR == FNR { if ($NF == "listed") listed[$2]; next } $1 in listed' \
		- "$map-obscure.txt" <<< "$list" | sort -o "$map.txt" - "$map.txt"
	comm -13 "$map.txt" "$map-obscure.txt" | sort -o "$map-obscure.txt"
}

case $#:${1-}:${3-} in
1:--sort:)
	sort_map gfx11 gfx11
	sort_map gfx1151 gfx11
	sort_map gfx12 gfx12
	sort_map soc24 gfx12 ;;
2:--all:)
	write_all "$2" ;;
3:*:listed | 3:*:obscure)
	events "$@" ;;
*)
	usage ;;
esac
