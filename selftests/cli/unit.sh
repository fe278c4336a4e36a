# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The exporter's unit under a real systemd, in the guest of host/tool-unit.sh.

# shellcheck source=selftests/cli/guest/tool.lib
. /suites/tool.lib

UNIT=amdgpu-gl2-export.service
TEXTFILE=/run/amdgpu-gl2-export/gpu.prom

# systemd must be process 1, on a root that can be mounted again.  So it gets a container.
start_systemd()
{
	local dir

	mkdir /box
	mount -t tmpfs -o mode=755 tmpfs /box
	cp -a /bin /etc /lib /lib64 /usr /box/
	for dir in dev proc run sys tmp var/tmp root etc/default; do
		mkdir -p "/box/$dir"
	done
	printf '[Unit]\nDefaultDependencies=no\n' > /box/etc/systemd/system/sysinit.target
	echo "ARGS=--idle 1 --listen 9742 --textfile $TEXTFILE" > /box/etc/default/amdgpu-gl2-export
	echo ID=test > /box/etc/os-release
	echo 0123456789abcdef0123456789abcdef > /box/etc/machine-id

	container=other unshare -pfm sh -ec "cd /box; mount --bind /dev dev; mount --move . /
		exec chroot . /lib/systemd/systemd --unit=$UNIT --log-target=console" &
}

boxed()
{
	nsenter -t "$(pidof systemd)" -m -p -r -w "$@"
}

# page_has PATTERN
page_has()
{
	wget -q -O /tmp/page http://127.0.0.1:9742/metrics && grep -e "$1" /tmp/page
}

counts_at_default_paranoia()
{
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 3 ]
	eventually page_has 'state="idle"} 1'
	gpuctl load mixed ms=600000
	eventually page_has 'hit_total.* [1-9]'
	eventually boxed su user -c "grep 'hit_total.* [1-9]' $TEXTFILE"
}

is_locked_down()
{
	grep -E '^(Uid|CapBnd|NoNewPrivs|Seccomp):' "/proc/$(pidof amdgpu-gl2)/status" | tee /tmp/out
	grep -E '^Uid:.6[0-9]{4}' /tmp/out
	grep -E '^CapBnd:.0000004000200000$' /tmp/out
	grep -E '^NoNewPrivs:.1$' /tmp/out
	grep -E '^Seccomp:.2$' /tmp/out
	grep ' /sys ro' "/proc/$(pidof amdgpu-gl2)/mountinfo"
	boxed systemd-analyze security --no-pager --threshold=25 $UNIT
}

reads_the_peak()
{
	eventually page_has '^amdgpu_gl2_peak_bytes_per_second.* 322[0-9]\{9\}$'
}

# The manual's commands get kmod's modprobe, and not busybox's.
sudo()
{
	if [ "$1" = modprobe ]; then
		shift
		/usr/sbin/modprobe "$@"
	else
		boxed "$@"
	fi
}

upgrades_as_the_manual_says()
{
	local exporter hits

	exporter=$(pidof amdgpu-gl2)
	hits=$(page_has '^amdgpu_gl2_hit_total')
	exits 1 sudo modprobe -r amdgpu_gl2
	grep "in use" /tmp/err

	# Loading the module again puts the parameter back.
	echo 1 > /sys/module/amdgpu_gl2/parameters/unprivileged
	# shellcheck source=/dev/null
	. /upgrade.sh
	[ "$(cat /sys/module/amdgpu_gl2/parameters/unprivileged)" = N ]

	eventually page_has 'state="counting"} 1'
	[ "$(pidof amdgpu-gl2)" = "$exporter" ]
	[ "$(page_has '^amdgpu_gl2_hit_total' | cut -d ' ' -f 2)" -gt "${hits##* }" ]
	page_has '^amdgpu_gl2_lost_seconds_total.* [0.]*[1-9]'
}

obeys_systemctl()
{
	boxed systemctl kill -s USR1 $UNIT
	eventually page_has 'state="paused"} 1'
	pmu_is idle
	boxed systemctl kill -s USR2 $UNIT
	eventually page_has 'state="counting"} 1'
	boxed systemctl stop $UNIT
	[ "$(boxed systemctl show -P Result $UNIT)" = success ]
	pmu_is idle
}

ip link set lo up
load_amdgpu
wait_for_ring_tests
load_module
# As udev has them on Debian.
echo render:x:105: >> /etc/group
chown root:render /dev/dri/renderD*
chmod 660 /dev/dri/renderD*
start_systemd

check "the unit counts at Debian's perf_event_paranoid" counts_at_default_paranoia
check "it runs locked down" is_locked_down
check "it reads the peak from a render node" reads_the_peak
check "the manual's commands reload the module under it" upgrades_as_the_manual_says
check "systemctl pauses, resumes and stops it" obeys_systemctl
