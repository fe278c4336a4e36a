# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's side of "make bench".

load_amdgpu
load_module
/selftests/bench > "$RESULTS" 2>&1
