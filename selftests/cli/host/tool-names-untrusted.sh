#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Whatever a profiled process has in its list and its files costs only names.

# shellcheck source=selftests/cli/names.lib
. "$(dirname "$0")/../names.lib"

NOBODY=65534
AS_NOBODY=(setpriv --reuid "$NOBODY" --regid "$NOBODY")

# costs_only_itself TROUBLE COMMAND...: objects before and after the bad one keep their names.
costs_only_itself()
{
	start_target
	target file $A 0 0 "$GFX11"
	target "${@:2}"
	target file $B 0 0 "$GFX12"
	trouble_is "$1"
	has_soft_max "$GFX11"
	has_soft_max "$GFX12" $B
}

bad_uris()
{
	local uri uris=("" file:// "file://$GFX11%" "file://$GFX11%0" "file://$GFX11%00"
			"file://$GFX11#offset=0" "file://$GFX11#offset=-1&size=1"
			"file://$GFX11#offset=0&size=99999999999999999999" memory://1
			"memory://1#offset=0x10&size=0" "memory://1#offset=0x10&size=9x" "$GFX11"
			"file://$(printf '/a%.0s' {1..2100})")

	start_target
	for uri in "${uris[@]}"; do
		target uri $A "$uri"
		trouble_is "not the URI of a code object"
		is_named $((A + 0x2400)) none
	done
	trouble_is "nor from $((${#uris[@]} - 1)) more"
}

broken_list()
{
	start_target
	target file $A 0 0 "$GFX11"
	target next "$1"
	trouble_is "list of code objects is damaged"
	has_soft_max "$GFX11"
}

long_list()
{
	start_target
	target uri $A nothing
	target repeat 16383
	trouble_is "nor from 16383 more"
	target repeat 1
	trouble_is "over 16384 code objects"
}

# Opening a FIFO for reading, even without blocking, would release its writer.
fifo_is_not_opened()
{
	mkfifo "$work/fifo"
	echo untouched > "$work/fifo" &
	costs_only_itself "not a regular file" file 0 0 0 "$work/fifo"
	[ "$(timeout 10 cat "$work/fifo")" = untouched ]
}

file_replaced()
{
	cp "$GFX11" "$work/library"
	start_target
	target map "$work/library"
	target file $A 0 0 "$work/library"
	cp --remove-destination "$GFX12" "$work/library"
	trouble_is "replaced after it was loaded"
}

# Each template has the one before it as both its arguments.
endless_name()
{
	local name=_Z1kI1aIiiE found n

	for n in {1..9} {A..Z} 1{0..9}; do
		name+=S0_IS${n}_S${n}_E
	done
	one_kernel "${name}Evv"
	start_target
	target file $A 0 0 "$work/one.hsaco"
	trouble_is "no trouble"
	found=$(ask find $((A + at)))
	found=${found% 0x*}
	[[ $found == "k<a<int, int>, a<a<int, int>, "* && ${#found} = 4095 ]]
}

# reader_gets SIGNAL TROUBLE
reader_gets()
{
	start_target
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
	kill "-$1" "$(reader)"
	trouble_is "$2"
	[ -z "$(reader)" ]
	is_named $((A + at)) soft_max
	is_named $B none
}

exits_first()
{
	start_target
	end_target
	refresh_says "exited before its names could be read"
	is_named $A none
}

reader_has_targets_rights()
{
	install -m 640 -g 4242 "$GFX11" "$work/group"
	install -m 640 "$GFX11" "$work/secret"
	start_target "${AS_NOBODY[@]}" --groups 4242 "$work/rocr-standin"
	target file $A 0 0 "$work/secret"
	target file $B 0 0 "$work/group"
	has_soft_max "$GFX11" $B
	trouble_is "secret: Permission denied"
	is_named $((A + at)) none
	[ "$(grep -E '^(Uid|Gid|Groups|CapPrm)' "/proc/$(reader)/status")" = \
	  "$(grep -E '^(Uid|Gid|Groups|CapPrm)' "/proc/$TARGET/status")" ]
}

root_has_no_capabilities()
{
	install -m 600 -o $NOBODY "$GFX11" "$work/private"
	costs_only_itself "Permission denied" file 0 0 0 "$work/private"
}

target_drops_rights()
{
	install -m 600 "$GFX11" "$work/roots"
	start_target
	target file $A 0 0 "$work/roots"
	has_soft_max "$GFX11"
	target user $NOBODY
	target file $B 0 0 "$work/roots"
	trouble_is "Permission denied"
	is_named $((B + at)) none
}

paths_stay_in_root()
{
	local path

	mkdir "$work/jail"
	cp "$GFX12" "$work/jail/inside"
	ln -s "$GFX11" "$work/jail/link"
	start_target
	target chroot "$work/jail"
	target file $B 0 0 /inside
	for path in "$GFX11" /link "/../${GFX11##*/}"; do
		target file $A 0 0 "$path"
	done
	trouble_is "No such file or directory; nor from 2 more"
	has_soft_max "$GFX12" $B
}

another_user_asks()
{
	ASK_NAMES=$work/ask-names ASK_AS=("${AS_NOBODY[@]}" --clear-groups)
	install "$BIN/ask-names" "$ASK_NAMES"
	start_target
	refresh_says "use sudo"
	start_target "${ASK_AS[@]}" "$work/rocr-standin"
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
}

# The kernel gives a zombie's files in /proc to root.
zombie()
{
	local test=$BASHPID

	ASK_NAMES=$work/ask-names ASK_AS=("${AS_NOBODY[@]}" --clear-groups) TARGET_IS_CHILD=yes
	install "$BIN/ask-names" "$ASK_NAMES"
	start_target "${ASK_AS[@]}" bash -c "'$work/rocr-standin' <&0 &
		exec tail --pid $test -f /dev/null"
	target file $A 0 0 "$GFX11"
	trouble_is "no trouble"
	kill "$TARGET"
	eventually grep -q zombie "/proc/$TARGET/status"
	refresh_says "no trouble"
	has_soft_max "$GFX11"
}

require "the programs build" build_programs
require "the stand-in and its code objects build" build_standin
head -c -1 "$GFX12" > "$work/cut"
head -c 20 "$GFX12" > "$work/stump"
: > "$work/empty"

check "a list that loops" broken_list 0
check "a list that leads nowhere" broken_list 0x10
check "a list past the limit" long_list
check "URIs that are malformed" bad_uris
check "a file that is absent" costs_only_itself "No such file" file 0 0 0 "$work/absent"
check "a file that is empty" costs_only_itself "too short" file 0 0 0 "$work/empty"
check "a file that lacks its last byte" costs_only_itself truncated file 0 0 0 "$work/cut"
check "a file that ends in its header" costs_only_itself truncated file 0 0 0 "$work/stump"
check "a file for the CPU" costs_only_itself "not an AMDGPU" file 0 0 0 "$work/rocr-standin"
check "a range past the end of the file" costs_only_itself "too short" file 0 8 -8 "$GFX12"
check "a file that was replaced" file_replaced
check "a device" costs_only_itself "not a regular file" file 0 0 0 /dev/zero
check "a FIFO" fifo_is_not_opened
check "a link in /proc" costs_only_itself "symbolic links" file 0 0 0 /proc/self/exe
check "memory that is cut short" costs_only_itself truncated memory 0 1000 "$GFX12"
check "memory of a huge size" costs_only_itself "limit of 1 GiB" memory 0 $((1 << 62)) "$GFX12"
check "memory that is not mapped" \
	costs_only_itself "cannot be read" uri 0 "memory://1#offset=0x10&size=4096"
check "a name that demangles to terabytes" endless_name
check "a reader that crashes" reader_gets KILL "has died"
check "a reader that hangs" reader_gets STOP "took over 5 s"
check "a process that exits before it is read" exits_first

if [ $EUID = 0 ]; then
	check "files are opened with the process's user and groups" reader_has_targets_rights
	check "even for root's process, files are opened with no capability" root_has_no_capabilities
	check "a process that gives up root takes its reader along" target_drops_rights
	check "paths and links stay under the process's root" paths_stay_in_root
	check "a user who is not root gets the names of only their own processes" another_user_asks
	check "that user keeps the names of a process that has become a zombie" zombie
else
	skip "the rights that files are opened with" "that takes root"
fi
finish
