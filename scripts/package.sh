#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build one distribution's packages from a copy of the tree, and leave them in BUILD/FORMAT.
#
#   package.sh deb | rpm | arch
#
# With PAPI=yes, Fedora's and Arch's packages include the one for PAPI, as Debian's do.
#
# Debian can build all three.  Its rpm and pacman know of no installed package,
# so there we see to the build's dependencies, and elsewhere they do.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

VERSION=$(package_version)
NAME=amdgpu-gl2-$VERSION

# check_version FILE VERSION
check_version()
{
	[ "$2" = "$VERSION" ] || die "$1 has version $2, but dkms.conf has $VERSION"
}

is_like_debian()
{
	[ -e /etc/debian_version ]
}

# Leave the sources in $out/work/$NAME, with nothing that was built in this tree.
copy_sources()
{
	local copy=$out/work/$NAME

	rm -rf "$out"
	mkdir -p "$copy"
	cd "$TOP"
	module_sources . | xargs cp -r --parents -t "$copy" COPYING LICENSES dkms.conf debian \
		Documentation scripts/{install,lib}.sh tools examples
	make -s -C "$copy/tools" clean
	rm -f "$copy/examples/region"
	chmod -R a+rX,go-w "$copy"
	cd "$out/work"
	say "Building the packages"
}

make_tarball()
{
	tar -czf "$NAME.tar.gz" --remove-files "$NAME"
}

build_deb()
{
	"$TOP/scripts/install-packages.sh" deb
	check_version debian/changelog "$(dpkg-parsechangelog -l "$TOP/debian/changelog" -S Version)"

	copy_sources
	quietly env -u PAPI -C "$NAME" dpkg-buildpackage --build=binary --no-sign
	mv amdgpu-gl2_*.{changes,buildinfo} ./*.deb ./*.ddeb "$out/"
}

build_rpm()
{
	local spec=$TOP/packaging/amdgpu-gl2.spec options=()

	if is_like_debian; then
		"$TOP/scripts/install-packages.sh" rpm
		options+=(--nodeps)
	fi
	have rpmbuild || die "there is no rpmbuild. On Fedora: sudo dnf install rpm-build"
	check_version packaging/amdgpu-gl2.spec "$(sed -n 's/^Version:\s*//p' "$spec")"
	[ "${PAPI:-no}" = no ] || options+=(--with papi)

	copy_sources
	make_tarball
	quietly rpmbuild -bb "${options[@]}" --define "_topdir $PWD" --define "_sourcedir $PWD" \
		--define "_rpmdir $out" --define '_rpmfilename %%{NVRA}.rpm' "$spec"
}

build_arch()
{
	local options=()

	[ "$EUID" != 0 ] || die "makepkg does not run as root: run \"make arch\" without sudo"
	if is_like_debian; then
		"$TOP/scripts/install-packages.sh" arch
		options+=(--nodeps)
	fi
	have makepkg || die "there is no makepkg, which comes with pacman"
	check_version packaging/PKGBUILD "$(sed -n 's/^pkgver=//p' "$TOP/packaging/PKGBUILD")"

	copy_sources
	make_tarball
	cp "$TOP/packaging/PKGBUILD" .
	PKGDEST=$out PKGEXT=.pkg.tar.zst BUILDDIR=$PWD SRCDEST=$PWD quietly makepkg "${options[@]}"
}

[[ $# = 1 && $1 =~ ^(deb|rpm|arch)$ ]] || die "usage: $0 deb | rpm | arch"
[[ ${PAPI:-no} =~ ^(yes|no)$ ]] || die "PAPI must be yes or no, not '$PAPI'"
out=$BUILD/$1
"build_$1"
cd "$out"
rm -r work
printf '%s\n' "$out"/*.{deb,rpm,zst}
