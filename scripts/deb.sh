#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the Debian packages from a copy of the tree, and leave them in BUILD/deb.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

"$TOP/scripts/install-packages.sh" deb

version=$(dpkg-parsechangelog -l "$TOP/debian/changelog" -S Version)
[ "$version" = "$(package_version)" ] ||
	die "debian/changelog has version $version, but dkms.conf has $(package_version)"

out=$BUILD/deb
rm -rf "$out"
mkdir -p "$out/tree"
cd "$TOP"
module_sources . | xargs cp -r --parents -t "$out/tree" \
	dkms.conf debian Documentation scripts/{install,lib}.sh tools examples

say "Building the packages"
cd "$out/tree"
quietly dpkg-buildpackage --build=binary --no-sign
cd "$out"
rm -r tree
printf '%s\n' "$out"/*.deb
