# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Load what ../deb.sh installed, on a kernel that is set up as under Secure Boot.

# shellcheck source=selftests/vm/suites/install.lib
. /suites/install.lib

locked_down()
{
	mount -t securityfs securityfs /sys/kernel/security
	grep -F '[integrity]' /sys/kernel/security/lockdown
	grep -x Y /sys/module/module/parameters/sig_enforce
}

load_amdgpu
check "signatures are enforced and lockdown is on" locked_down
check "an unsigned module is rejected" \
	load_fails /mod/amdgpu_gl2.ko "Loading of unsigned module is rejected"
check "a module signed with a key that is not enrolled is rejected" \
	load_fails /other-key.ko "Loading of module with unavailable key is rejected"
check "the package's signed module counts exactly" counts_after insmod /signed.ko
