#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# export and top on ../fake-perf.c: with Prometheus, and beside a GPU or clients that stall.
# A stall lasts until the test ends it, so whatever waits for one never finishes.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

[ -n "${IN_NAMESPACE:-}" ] || "$TOP/scripts/install-packages.sh" tmux:tmux curl:curl
find_prometheus
enter_own_sysfs
PATH=$BIN/fake:$PATH

# Opens on the first GPU block while the file stuck-77 exists, and closes while stuck-close does.
machine module pmu
echo 77 > /sys/bus/event_source/devices/amdgpu_gl2_0/type
make_pmu /sys/bus/event_source/devices/amdgpu_gl2_1 gfx1100 gfx11 0000:04:00.0 0xf

# Any scrape that fails ends the test.  The limit is under the server's own timeout, which
# would free a connection.
scrape()
{
	curl --noproxy '*' --silent --fail --max-time 8 -o page "$url" || exit
}

# has BUS SERIES VALUE
has()
{
	scrape && grep -E "^amdgpu_gl2_$2\{pci_address=\"0000:$1:00.0\".*\} $3\$" page
}

# state_is BUS WORD
state_is()
{
	scrape && grep "^amdgpu_gl2_state{pci_address=\"0000:$1:00.0\".*state=\"$2\"} 1" page
}

start_exporter()
{
	rm -f err
	amdgpu-gl2 export --listen 0 --idle 0 "$@" 2> err &
	exporter=$!
	trap 'rm -f stuck-*; kill $exporter $others || true; wait' EXIT
	others=""
	eventually grep -s serving err
	url=$(sed -n 's/.*serving //p' err)
}

work()
{
	head -c "$1" /dev/zero >> work
}

# answers QUERY TEXT
answers()
{
	promtool query instant "http://$(sed -n 's/.*"Listening on" address=//p' prometheus.log)" "$1" |
		grep -F -e "$2"
}

prometheus_answers_queries()
{
	local target

	start_exporter
	target=${url#http://}
	cat > prometheus.yml <<-END
		scrape_configs:
		- {job_name: gpu, scrape_interval: 500ms, static_configs: [targets: ["${target%/*}"]]}
	END
	prometheus --config.file prometheus.yml --storage.tsdb.path tsdb \
		--web.listen-address 127.0.0.1:0 2> prometheus.log &
	others=$!
	eventually grep -s '"Listening on"' prometheus.log
	eventually answers 'amdgpu_gl2_hit_total{chip="gfx1100"}' '=> 0 @'
	work 5
	eventually answers 'amdgpu_gl2_hit_total{chip="gfx1201"}' '=> 5 @'
	answers 'rate(amdgpu_gl2_hit_total[1m]) /
		(rate(amdgpu_gl2_hit_total[1m]) + rate(amdgpu_gl2_miss_total[1m]))' '} => 0.5 @'
	scrape
	promtool check metrics < page
}

textfile_needs_no_server()
{
	amdgpu-gl2 export -I 100 --idle 0 --textfile kept.prom -e miss,read_bytes 2> err &
	trap 'kill $! || true' EXIT
	eventually grep -qs 'state="counting"} 1' kept.prom
	[ "$(find /proc/$!/fd -lname 'socket:*' ! -name '[0-2]')" = "" ]
	kill $!
	wait $!
	grep 'state="stopped"} 1' kept.prom
	refuses "No such file" amdgpu-gl2 export --textfile nowhere/gpu.prom
}

stuck_open_holds_up_no_scrape()
{
	touch stuck-77
	start_exporter
	work 5
	eventually has 04 hit_total 5
	eventually state_is 03 unresponsive
	has 03 lost_seconds_total '([2-9]|[0-9]{2,})\..*'
	has 04 lost_seconds_total '0\.0+'
	eventually grep "0000:03:00.0: the GPU is slow" err

	rm stuck-77
	eventually state_is 03 counting
	work 2
	eventually has 03 hit_total 2
	eventually has 04 hit_total 7
}

paused_only_once_closed()
{
	start_exporter
	eventually state_is 03 counting
	touch stuck-close
	kill -USR1 "$exporter"
	eventually state_is 03 waiting
	rm stuck-close
	eventually state_is 03 paused
}

last_file_waits_for_no_gpu()
{
	touch stuck-77
	start_exporter --textfile last.prom -I 1h
	work 3
	kill "$exporter"
	eventually grep 'state="stopped"} 1' last.prom
	grep '^amdgpu_gl2_hit_total{pci_address="0000:04:00.0".*} 3$' last.prom
	rm stuck-77
	wait "$exporter"
}

# trickle PORT COUNT: so many clients each send a header that never ends.
trickle()
{
	local fd fds=()

	set +x
	trap '' PIPE
	while [ ${#fds[@]} -lt "$2" ]; do
		exec {fd}<> "/dev/tcp/127.0.0.1/$1"
		printf 'GET /metrics HTTP/1.1\r\nX: ' >&$fd
		fds+=("$fd")
	done
	touch "trickling-$2"
	while sleep 0.2; do
		for fd in "${fds[@]}"; do
			printf x 2> /dev/null 1>&"$fd" || true
		done
	done
}

slow_clients_hold_up_no_scrape()
{
	local clients port

	start_exporter
	port=${url##*:} port=${port%/*}
	for clients in 64 600; do
		trickle "$port" $clients &
		others+=" $!"
		eventually test -e trickling-$clients
		for _ in 1 2 3; do
			state_is 04 counting
		done
	done
}

shows()
{
	tmux capture-pane -p | grep -E -e "$1"
}

top_stays_responsive()
{
	touch stuck-77
	trap 'rm -f stuck-*; tmux capture-pane -p; tmux kill-server' EXIT
	tmux new-session -d -x 80 -y 24 "FAKE_BUSY=1 amdgpu-gl2 top -I 0.1s --gpu 0 --gpu 1
		echo status \$?; sleep 600"
	eventually shows 'L2 hit rate +50.0 %'
	eventually shows '0000:03:00.0 +unresponsive'
	tmux send-keys p
	eventually shows '0000:04:00.0 +paused'
	tmux send-keys q
	eventually shows '0000:03:00.0: waiting for the module'
	rm stuck-77
	eventually shows '^status 0'
}

# Restoring the terminal in the middle of a drawing would leave the rest of that on it.
fatal_read_waits_for_the_drawing()
{
	trap 'rm -f stuck-* broken; tmux capture-pane -p; tmux kill-server; rm "$work/tmux"' EXIT
	rm -f "$work/tmux"
	tmux new-session -d -x 80 -y 24 "FAKE_BUSY=1 amdgpu-gl2 top -I 0.1s --gpu 1
		echo status \$?; sleep 600"
	eventually shows 'L2 hit rate +50.0 %'
	touch stuck-read
	eventually test -e in-read
	touch stuck-draw broken
	tmux send-keys j
	eventually test -e in-draw

	rm stuck-read
	sleep 0.5
	shows 'L2 hit rate'
	rm stuck-draw
	eventually shows '^status 1'
	shows '^amdgpu-gl2: cannot read the counters of 0000:04:00.0: Input/output error'
}

check "Prometheus scrapes the exporter and answers queries" prometheus_answers_queries
check "the text file needs no server" textfile_needs_no_server
check "an open that hangs holds up no scrape, and no other GPU" stuck_open_holds_up_no_scrape
check "a close that hangs holds up no scrape, and is not yet a pause" paused_only_once_closed
check "the last text file waits for no GPU that hangs" last_file_waits_for_no_gpu
check "clients that trickle bytes hold up no scrape" slow_clients_hold_up_no_scrape
check "top draws and takes keys while an open hangs" top_stays_responsive
check "a fatal error in a thread of top waits for the drawing" fatal_read_waits_for_the_drawing
finish
