#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Have DKMS rebuild the module for each kernel whose amdgpu has no BTF and is not
# the one that the module was built for.
#
#   rebuild.sh [--quiet]

# shellcheck source=scripts/module/lib.sh
. "$(dirname "$0")/lib.sh"

PACKAGE="amdgpu-gl2"
VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$(dirname "$0")/../../dkms.conf")

is_stale()
{
	local amdgpu

	amdgpu=$(installed_amdgpu "$1")
	[ -n "$amdgpu" ] && unpack_module "$amdgpu" > "$unpacked" &&
		! has_section "$unpacked" .BTF &&
		[ "$(build_id "$unpacked")" != "$(modinfo -k "$1" -F amdgpu_build_id amdgpu_gl2)" ]
}

if [ "$EUID" != 0 ]; then
	echo "error: this takes root: run \"sudo $0\"" >&2
	exit 1
fi
unpacked=$(mktemp)
trap 'rm -f "$unpacked"' EXIT

status=0
releases=$(dkms status -m $PACKAGE -v "$VERSION" 2> /dev/null |
	   awk -F ', ' '/: installed/ { print $2 }')
for release in $releases; do
	is_stale "$release" || continue
	# Without its headers, the module could be removed but not built again.
	if [ -e "/lib/modules/$release/build/Makefile" ]; then
		echo "$PACKAGE: rebuilding for the amdgpu of Linux $release"
		dkms unbuild -m $PACKAGE -v "$VERSION" -k "$release" > /dev/null
		dkms install -m $PACKAGE -v "$VERSION" -k "$release" > /dev/null || status=1
		! is_stale "$release" || status=1
	else
		echo "$PACKAGE: cannot rebuild for Linux $release without its headers" >&2
		status=1
	fi
done

if [[ $status = 0 && ${1:-} != --quiet ]]; then
	echo "amdgpu_gl2 matches the installed amdgpu. To reload it:"
	echo "    rmmod amdgpu_gl2; modprobe amdgpu_gl2"
	echo "If amdgpu was upgraded after it was loaded, reboot instead."
fi
exit $status
