#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Unless KDIR is a kernel's build directory, say what to install.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

[ ! -f "${KDIR:?}/Makefile" ] || exit 0

[[ $KDIR =~ ^(/usr)?/lib/modules/([^/]+)/build/?$ ]] ||
	die "KDIR=$KDIR is not a kernel's build directory: it has no Makefile." \
	    "On Debian, the linux-headers packages put one in /lib/modules/RELEASE/build."
release=${BASH_REMATCH[2]}

case $(distribution) in
fedora | rhel | centos | almalinux | rocky)
	advice="sudo dnf install kernel-devel-$release" ;;
arch)
	advice="sudo pacman -S linux-headers    # and reboot, if the kernel was upgraded" ;;
opensuse*)
	advice="sudo zypper install kernel-default-devel" ;;
*)
	advice="sudo apt-get install linux-headers-$release" ;;
esac
die "the headers of Linux $release are not in $KDIR. Install them:" \
    "    $advice" \
    "or name another kernel with KDIR=. \"make demo\" and \"make test\" need neither."
