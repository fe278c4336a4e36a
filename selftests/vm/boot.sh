#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Boot the guest that prepare.sh left in RUN_DIR, and run one script in it.
#
#   boot.sh [-i] [-t SECONDS] [-a KERNEL_ARGUMENTS] LOG_DIR SCRIPT GPU...
#
# The guest's results port is our standard output and its console is
# LOG_DIR/console.log.  With -i, the console is the terminal instead.
#
# The boot succeeds only if the guest's init writes SUCCESS to the results port,
# so a hang or a panic cannot pass.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

SUCCESS=guest-succeeded
MEMORY=1G

qemu=${QEMU:-qemu-system-x86_64}
scratch=${RUN_DIR:?}/scratch
cmdline="console=ttyS0 quiet oops=panic panic=-1 mitigations=off"
cmdline+=" log_buf_len=4M printk.devkmsg=on"
interactive=false
seconds=300

# Set "machine", and add to "cmdline" what that machine needs.
choose_machine()
{
	local major

	major=$("$qemu" --version | sed -nE '1s/.*version ([0-9]+)\..*/\1/p')
	if [ "${major:?cannot tell the version of $qemu}" -le 7 ]; then
		machine=q35
		return
	fi
	# Later QEMUs crash when they route the proxy device's interrupt without
	# KVM, which microvm never does.  microvm has no timer to calibrate the TSC
	# against, and on a busy host the guest hangs trying.  If the guest
	# distrusts the TSC, it is left with jiffies, which lose time.
	machine=microvm,pcie=on,rtc=on,isa-serial=off
	cmdline+=" tsc=reliable tsc_early_khz=$("$scratch/tsc-khz")"
}

# Each register access is a round trip between QEMU and the emulated GPU, which
# is several times faster within one core.  Take a core that no other guest has
# locked; if there is none, leave it to the scheduler.
pin_to_free_core()
{
	local core

	for core in /sys/devices/system/cpu/cpu[0-9]*; do
		exec 7< "$core"
		if flock -n 7 && taskset -pc "${core##*cpu}" $$ &> /dev/null; then
			return
		fi
	done
	exec 7<&-
}

# run_qemu CONSOLE_CHARDEV RESULTS_CHARDEV
run_qemu()
{
	# With a thread for each vCPU, the proxy device drops overlapping accesses.
	# The results port would by default share its interrupt with the console.
	# QEMU 7.2's cmpxchg16b can leave garbage in RFLAGS, which makes the kernel single-step.
	timeout --foreground --kill-after 10 "$seconds" \
		"$scratch/emulated-gpu" --transport proxy "${gpus[@]}" -- "$qemu" \
		-nodefaults -no-user-config -no-reboot -display none -nic none \
		-accel tcg,thread=single -smp 2 -M "$machine,memory-backend=ram" -m $MEMORY \
		-cpu qemu64,-cx16 \
		-object "memory-backend-memfd,id=ram,size=$MEMORY,share=on" \
		-chardev "$1,id=console" -device isa-serial,chardev=console,index=0 \
		-chardev "$2,id=results" -device isa-serial,chardev=results,index=2,irq=7 \
		-kernel "${GUEST_IMAGE:?}" -initrd "$work/initramfs" -append "$cmdline"
}

# The logs are indented, so that the test programs' output in them is not read as results.
fail()
{
	{
		grep -a 'Kernel panic' "$logs/console.log" || true
		tail -qn 25 "$logs/console.log" "$logs/qemu.log"
	} 2> /dev/null | sed 's/\r//; s/^/  /' >&2 || true
	die "$1" "The logs are in $logs"
}

while getopts it:a: option; do
	case $option in
	i)	interactive=true ;;
	t)	seconds=$OPTARG ;;
	a)	cmdline+=" $OPTARG" ;;
	*)	exit 2 ;;
	esac
done
shift $((OPTIND - 1))
[ $# -ge 3 ] || die "usage: $0 [-i] [-t SECONDS] [-a KERNEL_ARGUMENTS] LOG_DIR SCRIPT GPU..."
logs=$1 script=$2
shift 2
gpus=()
for gpu; do
	gpus+=(--gpu "$gpu")
done

mkdir -p "$logs"
work=$(mktemp -d "$scratch/boot-XXXXXX")
trap 'rm -rf "$work"' EXIT
install -m 644 "$script" "$work/script.sh"
(cd "$work" && cpio --quiet -o -H newc -R 0:0 <<< script.sh) |
	cat "$scratch/initramfs" - > "$work/initramfs"

choose_machine
pin_to_free_core

# A comma in a QEMU option is written twice.
status=0
if $interactive; then
	run_qemu stdio,signal=off "file,path=${logs//,/,,}/results.log" || status=$?
else
	run_qemu "file,path=${logs//,/,,}/console.log" stdio < /dev/null 2> "$logs/qemu.log" |
		tee "$logs/results.log" | sed -u "/^$SUCCESS\$/d" || status=$?
fi

case $status in
0)	grep -qx $SUCCESS "$logs/results.log" || fail "the guest stopped without succeeding" ;;
124)	fail "the guest was still running after $seconds s" ;;
*)	fail "the emulated GPU or QEMU ended with status $status" ;;
esac
