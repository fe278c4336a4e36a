# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts that are installed with the module's sources share.

set -euo pipefail
shopt -s inherit_errexit nullglob

PATH=$PATH:/usr/sbin:/sbin

# Write a kernel module to standard output, without its compression.
unpack_module()
{
	case $1 in
	*.xz)	xz -dc "$1" ;;
	*.zst)	zstd -qdc "$1" ;;
	*.gz)	gzip -dc "$1" ;;
	*)	cat "$1" ;;
	esac
}

# Print the file of the amdgpu that a kernel release would load, if it has one.
# updates/ goes first, because DKMS may not have run depmod yet.
installed_amdgpu()
{
	local file

	for file in "/lib/modules/$1"/updates/{,dkms/}amdgpu.ko* \
		    "$(modinfo -k "$1" -n amdgpu 2> /dev/null)"; do
		if [ -f "$file" ]; then
			echo "$file"
			return
		fi
	done
}

# dkms_kernel_options RELEASE KDIR
# Print, one to a line, the options with which DKMS builds against KDIR.  Unless it
# is told not to, DKMS 2.8.7 runs "make mrproper" there, which ruins the headers.
dkms_kernel_options()
{
	printf '%s\n' -k "$1" --kernelsourcedir "$(realpath "$2")"
	if [[ $(dkms --help 2>&1) == *--no-prepare-kernel* ]]; then
		printf '%s\n' --no-prepare-kernel --no-clean-kernel
	fi
}

# has_section ELF_FILE NAME
has_section()
{
	[[ $(readelf -SW "$1" 2> /dev/null) == *" $2 "* ]]
}

# Print an ELF file's build ID, if it has one.
build_id()
{
	{ LC_ALL=C readelf -n "$1" 2> /dev/null || true; } | sed -n 's/^ *Build ID: //p'
}
