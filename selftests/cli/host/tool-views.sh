#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What export serves and what top draws, on made-up counts.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../host.lib"

"$TOP/scripts/install-packages.sh" tmux:tmux curl:curl
find_prometheus
build_programs
cd "$work"
make_pmu gfx12_0 gfx1201 gfx12 0000:03:00.0 0xffffffff
make_pmu gfx11_1 gfx1100 gfx11 0000:04:00.0 0xf0ffff
make_pmu odd_2 $'gfx12"a\\b' gfx12 0000:06:00.0 0xf
replay=$BIN/replay

LABELS='pci_address="0000:03:00.0",chip="gfx1201"'
TRAFFIC=(read_bytes=300000000000 write_bytes=30000000000 hit=900 miss=300 grbm_count=300
	 grbm_gui_active=300 ea_rdreq_32b=300 ea_rdreq_128b=900 req=3000 'req@0=120' 'req@5=2880')

promtool_accepts_the_page()
{
	"$replay" prometheus gfx12_0,gfx11_1,odd_2 \
		hit,GL2C_HIT_sum,gl2c:7,ea_rdreq_256b,ea_rdreq_96b,mem_read_bytes,grbm_count > page
	promtool check metrics < page
	grep -F 'amdgpu_gl2_hit_total{pci_address="0000:06:00.0",chip="gfx12\"a\\b"} 0' page
	[ "$(grep -c '^amdgpu_gl2_hit_total' page)" = 3 ]
	[ "$(grep -c '^amdgpu_gl2_ea_rdreq_96b_total' page)" = 1 ]
}

# totals NAMES HITS SECONDS SETTING...
totals()
{
	"$replay" prometheus gfx12_0 "$1" "${@:4}" > page
	cat page
	grep -Fx "amdgpu_gl2_hit_total{$LABELS} $2" page
	grep -Fx "amdgpu_gl2_counted_seconds_total{$LABELS,event=\"hit\"} $3" page
}

totals_only_rise()
{
	totals hit,GL2C_HIT 12 3.000000000 hit=5 / / hit=7
	totals hit 12 1.750000000 hit=5 / hit=7 gl2c.lost=250
	totals hit 5 1.000000000 hit=5 / running=0 gl2c.lost=1000
	totals hit,read_bytes 100 0.500000000 hit=100
}

# has FAMILY EVENT VALUE
has()
{
	grep -Fx "amdgpu_gl2_$1_total{$LABELS,event=\"$2\"} $3" page
}

totals_scale_only_short_waits()
{
	totals hit 1000 0.500000000 hit=1000 running=50
	has estimated_seconds hit 0.500000000
	has estimate_error hit 30
	has event_lost_seconds hit 0.000000000

	totals hit 100 1.000000000 running=0 / running=0 / hit=100
	has event_lost_seconds hit 2.000000000
	has estimated_seconds hit 0.000000000
	grep -Fx "amdgpu_gl2_lost_seconds_total{$LABELS} 2.000000000" page

	# Nothing can be made of a burst, so the time between the turns is lost.
	totals read_bytes,hit 100 0.500000000 hit=100 from=1 to=2
	has event_lost_seconds hit 0.500000000
}

events_bear_their_own_loss()
{
	totals hit,sq_insts_valu 100 1.000000000 hit=100 sq.lost=1000 fault=gated
	has event_lost_seconds hit 0.000000000
	has event_lost_seconds sq_insts_valu 1.000000000
	has counted_seconds sq_insts_valu 0.000000000
}

get()
{
	curl --noproxy '*' --silent --max-time 30 "$@"
}

http_serves_the_page()
{
	local url port

	"$replay" listen=0 gfx12_0 hit hit=5 > url &
	server=$!
	trap 'kill $server' EXIT
	eventually test -s url
	url=$(< url) port=${url##*:} port=${port%/*}
	[[ $url == http://127.0.0.1:*/metrics ]]

	# A client that stalls, or talks nonsense, holds nobody up.
	exec 5<> "/dev/tcp/127.0.0.1/$port" 6<> "/dev/tcp/127.0.0.1/$port"
	printf 'GET /met' >&5
	printf 'nonsense\r\n\r\n' >&6

	diff <(get "$url") <("$replay" prometheus gfx12_0 hit hit=5)
	get --head "$url" | grep -i '^content-type: text/plain; version=0.0.4'
	[ "$(get -o /dev/null -w '%{http_code}' "${url%metrics}other")" = 404 ]
	[ "$(get -o /dev/null -w '%{http_code}' -X DELETE "$url")" = 405 ]
	refuses "Address already in use; choose another" "$replay" "listen=localhost:$port" gfx12_0 hit
}

bad_addresses_are_refused()
{
	refuses "from 0 to 65535" timeout 30 "$replay" listen=127.0.0.1:65536 gfx12_0 hit
	refuses "from 0 to 65535" "$replay" listen=127.0.0.1: gfx12_0 hit
	refuses "not an IP address" "$replay" listen=not-a-number:1 gfx12_0 hit
}

textfile_is_replaced_whole()
{
	mkdir text
	(umask 077 && "$replay" textfile=text/gpu.prom gfx12_0 hit hit=1)
	exec 5< text/gpu.prom
	"$replay" textfile=text/gpu.prom gfx12_0 hit hit=2
	grep 'hit_total.* 1$' <&5
	grep 'hit_total.* 2$' text/gpu.prom
	[ "$(stat -c '%n %a' text/*)" = "text/gpu.prom 644" ]

	mkfifo text/pipe
	refuses "cannot write" "$replay" textfile=text/pipe gfx12_0 hit
	[ -p text/pipe ]
}

screen()
{
	tmux capture-pane -p "$@" > shown
	cat shown
}

shows()
{
	screen
	grep -E -e "$1" shown
}

# start_top ENVIRONMENT PMUS SETTING...
start_top()
{
	trap 'tmux kill-server; rm "$work/tmux"' EXIT
	tmux new-session -d -x 80 -y 24 "echo before; stty -g > modes; env $1 $replay top $2 default ${*:3}
		stty -g | cmp modes && echo restored; sleep 600"
	eventually shows 'q quit'
}

top_fits_two_gpus()
{
	start_top NO_COLOR= gfx12_0,gfx11_1 read_bytes=0 / read_bytes=150000000000 / "${TRAFFIC[@]}"
	shows 'GPU 0  gfx1201  0000:03:00.0  counting'
	shows 'Read +300.0 GB/s \+-0.5% +▁▄▇ 0-300'
	shows 'L2 hit rate +75.0 % +\+-0.1% +▆ 0-100'
	shows 'GPU busy +100.0 % +▇ 0-100'
	shows 'Read sizes +32B  25.0% +64B   0.0% +128B  75.0% +256B   0.0% +\+-0.1%'
	shows 'Write sizes +there were no requests'
	shows 'Write sizes +ea_wrreq is zero'
	shows 'L2 channels   ▒▒········██(··){26}$'
	shows 'busiest: 5 at 30.72x the mean \+-0.1%'
	shows 'L2 channels   ▒▒········██(··){10} {8}(··){4}$'
	screen -e | grep -E $'\e\\[3[1-6]m'

	tmux send-keys q
	eventually shows '^restored'
	shows '^before'
}

top_follows_the_size()
{
	start_top NO_COLOR= gfx12_0,gfx11_1 "${TRAFFIC[@]}"
	tmux resize-window -x 120 -y 40
	eventually shows '^ Read +300.0 GB/s \+-0.5% {76}▇'
	tmux resize-window -x 50 -y 14
	eventually shows '^> 0 0000:03:00.0 counting +~300.0 read'
	shows 'L2 channels   ▒····█(·){26}$'
	tmux send-keys Down
	eventually shows 'GPU 1  gfx1100'
	tmux resize-window -x 12 -y 2
	eventually shows 'Too narrow'
	tmux resize-window -x 80 -y 24
	eventually shows 'GPU 0  gfx1201'
}

top_without_colour_or_unicode()
{
	start_top "NO_COLOR=1 LC_ALL=C" gfx12_0 "${TRAFFIC[@]}"
	shows 'L2 channels   ==\.{8}##'
	[ "$(screen -e | grep -cE $'\e\\[([0-9]+;)*[34][0-8][;m]')" = 0 ]
}

top_shows_a_loss()
{
	start_top NO_COLOR= gfx12_0 "${TRAFFIC[@]}" gl2c.lost=500 fault=preempted
	shows 'Read +- GB/s +gl2c lost 500.0 of 1000 ms \(preempted\)'
	shows 'L2 channels +gl2c lost'
	shows 'GPU busy +100.0 %'
}

top_shows_sharing()
{
	start_top NO_COLOR= gfx12_0 "${TRAFFIC[@]}" running=50
	shows 'counting  shared'
	shows 'GPU busy +100.0 % +\+-'
}

check "promtool accepts the page, for mixed chips and odd labels" promtool_accepts_the_page
check "totals only rise, and scale turns but not losses" totals_only_rise
check "totals scale only across short waits" totals_scale_only_short_waits
check "each event bears only its own block's loss" events_bear_their_own_loss
check "HTTP serves the page on loopback" http_serves_the_page
check "bad addresses are refused" bad_addresses_are_refused
check "the text file is replaced whole" textfile_is_replaced_whole
check "top fits two GPUs in 80x24, and restores the terminal" top_fits_two_gpus
check "top follows the terminal's size" top_follows_the_size
check "top honours NO_COLOR and an ASCII locale" top_without_colour_or_unicode
check "top shows a loss as missing" top_shows_a_loss
check "top says when the counters are shared" top_shows_sharing
check "top needs a terminal" refuses "needs a terminal" "$replay" top gfx12_0 default
finish
