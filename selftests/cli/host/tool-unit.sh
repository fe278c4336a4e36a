#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 1000
# long
# Run ../unit.sh in a guest that has this machine's systemd, and our unit.

# shellcheck source=selftests/cli/guest.lib
. "$(dirname "$0")/../guest.lib"

SYSTEMD=/lib/systemd/systemd

# Installing it could change how this machine starts.
[ -x $SYSTEMD ] || skip_all "this machine has no systemd to put in the guest"

make -s -C "$TOP/tools" O="${TOOL%/*}" DESTDIR="$PWD" PREFIX=/usr UNITDIR=/etc/systemd/system install
add_files $SYSTEMD /usr/lib/systemd/systemd-executo[r] /usr/lib/*/libseccomp.so.2
add_program "$(type -P systemctl)"
add_program "$(type -P systemd-analyze)"

install -D "$(type -P modprobe)" usr/sbin/modprobe
add_libraries usr/sbin/modprobe
install -D -t "lib/modules/$GUEST_RELEASE" "$RUN_DIR/scratch/root/mod/amdgpu_gl2.ko"
quietly depmod -b . "$GUEST_RELEASE"
sed -n '/^Upgrading the module/,/USR2/s/^    sudo/sudo/p' "$TOP/Documentation/user/monitoring.rst" \
	> upgrade.sh

boot_suite unit.sh 900 navi44
