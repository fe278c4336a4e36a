#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the set-up says and does when something is missing.  apt-get is a stand-in.

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"

INSTALL=$TOP/scripts/install-packages.sh
FETCH=$TOP/scripts/fetch-kernel.sh

pretend_distribution()
{
	echo "ID=$1" > "$work/os-release"
	: > "$work/apt.log"
}

installs_what_is_missing()
{
	pretend_distribution debian
	"$INSTALL" sh:dash no-such-program:some-package 2>> "$work/apt.log"
	sed '/^called/,$d' "$work/apt.log" | grep 'no-such-program.*some-package'
	grep -x 'called .* install .*-remove some-package' "$work/apt.log"
}

installs_nothing()
{
	pretend_distribution debian
	"$INSTALL" sh:dash
	[ ! -s "$work/apt.log" ]
}

other_distribution()
{
	pretend_distribution fedora
	refuses no-such-program "$INSTALL" no-such-program:some-package
	refuses GUEST_ROOT= "$FETCH" binary 6.12
	refuses KSRC= "$FETCH" tools
	[ ! -s "$work/apt.log" ]
}

failed_download()
{
	pretend_distribution debian
	refuses "could not supply" "$FETCH" binary 1.0
	[ ! -e "$BUILD/downloads/linux-1.0" ]
}

enter_namespace
mkdir "$work/bin"
printf '#!/bin/sh\necho "called $*" >> %s\n' "$work/apt.log" > "$work/bin/apt-get"
chmod +x "$work/bin/apt-get"
PATH=$work/bin:$PATH
BUILD=$work/build
unset KSRC
pretend_distribution none
mount --bind "$work/os-release" /etc/os-release || skip_all "cannot mount over /etc/os-release"

check "a missing program is named, then installed" installs_what_is_missing
check "apt is left alone when nothing is missing" installs_nothing
check "another distribution is told what is missing" other_distribution
check "a failed download is not cached" failed_download
finish
