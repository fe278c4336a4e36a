# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the build and test scripts share.

set -euo pipefail
shopt -s inherit_errexit nullglob

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
BUILD=$(realpath -m "${BUILD:-$TOP/build}")
export BUILD

# Debian keeps modinfo, depmod and dkms out of an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin

# Our options and variables mean something else to the makefiles that we call.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES

say()
{
	echo "==> $*" >&2
}

# die LINE...
die()
{
	printf 'error: %s\n' "$1" >&2
	shift
	[ $# = 0 ] || printf '       %s\n' "$@" >&2
	exit 1
}

have()
{
	command -v "$1" > /dev/null
}

# Print the distribution's short name, such as "debian".
distribution()
{
	sed -n 's/^ID=//p' /etc/os-release 2> /dev/null | tr -d '"' || true
}

package_version()
{
	sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$TOP/dkms.conf"
}

# Run a command, and show its output only if it fails.
quietly()
{
	local output

	output=$("$@" 2>&1) && return
	echo "$output" >&2
	return 1
}

# Run a command while no other run is changing the build directory.
locked()
{
	mkdir -p "$BUILD"
	(
		flock -n 9 || { say "Waiting for another build in $BUILD" && flock 9; }
		"$@"
	) 9< "$BUILD"
}

# cached DIR COMMAND...
# Unless DIR exists, have COMMAND fill an empty current directory, which then
# becomes DIR.  An interrupted run never leaves a DIR behind, and a second run waits.
cached()
{
	local dir=$1

	shift
	[ ! -d "$dir" ] || return 0
	mkdir -p "$(dirname "$dir")"
	(
		flock -n 9 || { say "Waiting for another run to make $dir" && flock 9; }
		[ ! -d "$dir" ] || exit 0
		rm -rf "$dir.partial"
		mkdir "$dir.partial"
		cd "$dir.partial"
		"$@"
		mv "$dir.partial" "$dir"
	) 9> "$dir.lock"
}

# totals LOG STATUS
# Print the numbers passed, failed and skipped by a run that printed LOG and ended
# with STATUS.  One that stopped without saying what failed has one failure.
totals()
{
	local passed failed skipped

	read -r passed failed skipped < <(
		sed -nE 's/^([0-9]+) passed, ([0-9]+) failed, ([0-9]+) skipped$/\1 \2 \3/p' "$1" |
			tail -n 1) || true
	if [[ -z $passed || ($2 != 0 && $failed = 0) ]]; then
		failed=1
	fi
	echo "${passed:-0} $failed ${skipped:-0}"
}

# List the files that the module is built from, relative to the tree given.
module_sources()
{
	(
		cd "$1"
		find Kbuild ./*.[ch] compat*/ binding*/ counters*/ gpu*/ hw*/ perf*/ sampling*/ \
			sysfs*/ scripts/module*/ -type f \
			\( -name Kbuild -o -name '*.[ch]' -o -name '*.sh' \) \
			! -name '*.mod.c' | sed 's|^\./||' | sort -u
	)
}

# link_module_sources FROM TO
# kbuild writes beside the sources, so give it a tree of links to write in.
link_module_sources()
{
	local files

	files=$(module_sources "$1")
	mkdir -p "$2"
	find "$2" -type l -delete
	(cd "$2" && xargs dirname <<< "$files" | xargs mkdir -p)
	xargs -I {} ln -sf "$1/{}" "$2/{}" <<< "$files"
}

case $TOP$BUILD in
*[[:space:]:]*)
	die "kbuild cannot work in a path with a space or a colon: $TOP, $BUILD" ;;
esac
