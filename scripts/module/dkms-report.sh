#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# DKMS shows nothing of a build that succeeded.  Repeat what it had to say.
#
#   dkms-report.sh LOG

if grep -hsE '^amdgpu-gl2: (no layout|no module|this version)' "$1" >&2; then
	echo "amdgpu-gl2: see $1" >&2
fi
