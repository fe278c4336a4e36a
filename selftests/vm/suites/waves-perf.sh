# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Debian's perf on the sampling PMU.  Each kernel takes samples in its own way, so run it on all.
# gpus: rx9070|rx7900xt
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

WAVE_NS=amdgpu_waves_0/wave_ns/

start_wave_clients()
{
	start_client -n painter -w "slots=60 0x7f1200001000" spin ms=3600000
	painter=$CLIENT_PID
	start_client -n solver -k -w "slots=20 0x7f3400002000" spin ms=3600000
	solver=$CLIENT_PID
}

stop_wave_clients()
{
	stop_client "$painter"
	stop_client "$solver"
}

# has_share LEAST MOST PATTERN: the first line of /tmp/out that matches starts with such a share.
has_share()
{
	grep -m 1 -E "$3" /tmp/out | awk -v least="$1" -v most="$2" \
		'{ print; found = $1 + 0 >= least && $1 + 0 <= most } END { exit !found }'
}

perf_reports_shares()
{
	perf record -N -o /tmp/waves.data -e $WAVE_NS -a sleep 3
	perf report -i /tmp/waves.data --stdio --sort pid,sym | tee /tmp/out
	has_share 45 75 " $painter:painter .*0x00007f1200001000"
	has_share 8 32 " $solver:solver .*0x00007f3400002000"
	has_share 3 22 " $painter:painter .* 0(x)?0{14,}"
}

perf_script_shows_samples()
{
	perf script -i /tmp/waves.data -F comm,pid,period,ip > /tmp/out
	grep -m 1 -E "^ *painter +$painter +[0-9]+ +7f1200001000" /tmp/out
	fails grep -vE "^ *(painter +$painter|solver +$solver|:-1 +-1) " /tmp/out
}

# The second event is sampled too, and a period is given in place of a frequency.
perf_takes_pid_and_a_group()
{
	perf record -B -N -o /tmp/waves.data -c 1000000000 -a \
		-e "{amdgpu_waves_0/wave_ns,pid=$solver/,amdgpu_waves_0/lost_ns/}" sleep 1
	perf script -i /tmp/waves.data -F comm,pid,event | grep wave_ns > /tmp/out
	fails grep -v "^ *solver  *$solver " /tmp/out
	fails perf record -o /tmp/waves.data -g -e $WAVE_NS -a true
}

perf_stat_counts()
{
	perf stat -x, -a -e $WAVE_NS,amdgpu_waves_0/lost_ns/ sleep 0.3 2>&1 | tee /tmp/out
	grep -E "^[1-9][0-9]+,ns,$WAVE_NS" /tmp/out
}

top_names_the_painter()
{
	grep -E "[0-9]% .* $painter:painter .*0x00007f1200001000" /tmp/out
}

perf_top_shows_shares()
{
	: > /tmp/out
	{
		eventually top_names_the_painter >&2
		echo q
	} | perf top --stdio -d 1 -e $WAVE_NS --sort pid,sym > /tmp/out
	top_names_the_painter
}

load_amdgpu
load_module_on_cpu1 wave_sampling=1

start_wave_clients
check "perf report gives each process's share, and its addresses" perf_reports_shares
check "perf script names no process but the clients" perf_script_shows_samples
check "perf record takes pid=, a period and a group, but no -g" perf_takes_pid_and_a_group
check "perf stat counts resident time" perf_stat_counts
check "perf top shows the hottest address" perf_top_shows_shares
stop_wave_clients
run_selftests waves waves_test
run_selftests waves waves_fault_test -t unbind_and_rebind -t the_cpu_goes_offline
finish
