# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's side of "make shell".

echo "==> Loading the kernel's own amdgpu (slow under emulation)"
load_amdgpu
echo "==> Loading amdgpu_gl2"
load_module || dmesg | tail -n 5

cat << 'HINT'

This is a guest with an emulated GPU, which is idle until you give it a load. Try:

    perf list | grep amdgpu_gl2
    perf stat -a -e amdgpu_gl2_0/hit/,amdgpu_gl2_0/miss/ sh -c 'gpuctl load mixed; sleep 1'
    gpuctl truth gl2c HIT

"exit" powers the guest off.

HINT

# A serial line does not carry the terminal's size, so the host passes it.
: "${size:=24x80}"
stty rows "${size%x*}" cols "${size#*x}"
ENV=/lib.sh PS1='[emulated GPU] \w # ' setsid cttyhack sh || true
