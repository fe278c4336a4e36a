# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Load what ../dkms.sh installed.

# shellcheck source=selftests/vm/suites/install.lib
. /suites/install.lib

load_amdgpu
check "the installed module counts exactly" counts_after insmod /installed.ko
check "the placeholder does not load, and says why" \
	load_fails /placeholder.ko "amdgpu_gl2: did not compile for this kernel"
check "the placeholder made without a compiler does not load" \
	load_fails /no-compiler.ko "invalid module format"
