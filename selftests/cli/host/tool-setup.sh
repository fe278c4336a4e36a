#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command's options, its installed files, and what it says of machines that
# cannot count.  Each machine is a made-up /sys, in a mount namespace.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

if [ -z "${IN_NAMESPACE:-}" ]; then
	"$TOP/scripts/install-packages.sh" groff:groff-base
	[ -e /usr/share/bash-completion/bash_completion ] ||
		"$TOP/scripts/install-packages.sh" bash_completion:bash-completion
fi
enter_own_sysfs
PATH=$BIN:$PATH

SUBCOMMANDS=(stat profile compare list top export doctor)

bad_options()
{
	local command

	machine module pmu
	says 2 "unknown command 'sta'; see" sta
	for command in "${SUBCOMMANDS[@]}"; do
		says 2 "unknown option --bogus; see 'amdgpu-gl2 $command --help'" "$command" --bogus
		says 2 "unknown option -z" "$command" -zh
		says 2 "--gpu needs a value" "$command" --gpu
	done
	says 2 "from 10 to 86400000" stat -I 9
	says 2 "from 1 to 86400000" stat -I 99999999999999999999
	says 2 "number of milliseconds" top -I fast
	says 2 "positive number" stat --peak nan
	says 2 "positive number" stat --peak 0
	says 2 "needs --peak" stat -m read_percent_of_peak
	says 2 "not both" stat --json --csv
	says 2 "add --control" stat --delay -1
	says 2 "takes fifo:" stat --control tcp:1
	says 2 "is not a FIFO" stat --control fifo:out
	says 2 "is not open" stat --control fd:77
	says 2 "different files" stat -o x --trace x
	says 2 "export the events in '100 * hit / (hit + miss)'" export -e l2_hit_rate
	says 2 "nearest are: l2_hit_rate" stat -m l2_hitrate
}

no_gpu_to_count_on()
{
	local command

	for command in stat top export; do
		machine
		says 1 "mount sysfs" "$command"
		machine card
		says 1 "not loaded; run 'sudo modprobe amdgpu_gl2'" "$command"
		machine module
		says 1 "no GPU that it supports" "$command"
	done
	machine module pmu
	says 1 "no GPU '1'; give --gpu one of 0 (0000:03:00.0)" stat --gpu 1
	says 1 "no AMD GPU '09:00.0'" doctor --gpu 09:00.0
}

list_searches()
{
	machine
	amdgpu-gl2 list > out
	[ "$(grep -c '^[ME].* of gfx1[12]:$' out)" = 4 ]
	[ "$(wc -L < out)" -le 80 ]
	[ "$(amdgpu-gl2 list --names TA_TA_BUSY_avr | xargs)" = "ta_busy ta_busy" ]

	machine module pmu
	diff <(amdgpu-gl2 list --gpu 03:00.0 l2cachehit) - <<-'END'
		Metrics of gfx1201:
		  l2_hit_rate  [percent, -M memory, AMD's L2CacheHit]
		      Requests that found their line in L2
		      = 100 * hit / (hit + miss)
	END
	amdgpu-gl2 list GL2C_EA_RDREQ_32B_sum | grep -Fx '  ea_rdreq_32b  [gl2c:146]'
	amdgpu-gl2 list 'held up' | grep -Fx '  ea_wrreq_stall  [gl2c:122, cycles]'
	[ "$(amdgpu-gl2 list --names 'EA_RDREQ_??B' | xargs)" = "ea_rdreq_32b ea_rdreq_64b" ]
	says 1 "nearest are: occupancy" list ocupancy
}

# fails_at CHECK REMEDY
fails_at()
{
	local status=0

	amdgpu-gl2 doctor > out || status=$?
	cat out
	[ $status = 1 ]
	grep "^Remedy for $1: .*$2" out
	tail -n 1 out | grep "^Verdict: failed (.*$1 failed)$"
	amdgpu-gl2 doctor --json > out || true
	holds ".[0] | .verdict == \"failed\" and .gpus[0].checks[-1].name == \"$1\" and
		(.gpus[0].questions | all(.answer == \"unknown\"))" cat out
}

doctor_stops_at_the_first_failure()
{
	machine
	fails_at gpu RDNA3
	machine card amdgpu
	put $CARD/ip_discovery/die/0/GC/0/major 10
	fails_at gpu RDNA3
	machine card
	fails_at amdgpu "modprobe amdgpu'"
	machine card amdgpu
	rm /sys/module/amdgpu/initstate
	fails_at amdgpu CONFIG_DRM_AMDGPU=m
	machine card amdgpu module
	fails_at btf BTF
	machine card amdgpu btf
	fails_at module "modprobe amdgpu_gl2.*tree$"
	put /sys/kernel/security/lockdown "none [integrity] confidentiality"
	fails_at module mokutil
	machine card amdgpu btf module
	fails_at module "report a bug"
}

# A switch of N words has N - 1 besides its default.
doctor_meets_every_switch()
{
	local suites=("$TOP"/selftests/cli/guest/tool-doctor{,-windows,-processes}.sh) words tried switches=0

	while read -ra words; do
		tried=$(sed 's/#.*//; s/check "[^"]*"//' "${suites[@]}" |
			grep -oE "\b${words[0]}=\w+" | sort -u)
		[ -n "$tried" ]
		[ "$(wc -w <<< "$tried")" -ge $((${#words[@]} - 2)) ]
		switches=$((switches + 1))
	done < <(grep -v '^#include' "$TOP/selftests/vm/gpu/switches.c" | cpp -P | tr -d '\n' |
		 grep -oP '\[SW_\w+\] = \{\s*"[^}]*' | sed -E 's/[^"]*"(\w+)"[^"]*/\1 /g')
	[ $switches = "$(grep -c '^.SW_' "$TOP/selftests/vm/gpu/gpu.h")" ]
}

options_of()
{
	amdgpu-gl2 "$1" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -e '--.*'
}

manual_has_every_option()
{
	local command option

	[ "$(groff -man -ww -z "$TOP/tools/data/amdgpu-gl2.1" 2>&1)" = "" ]
	groff -man -Tascii -P -cbou "$TOP/tools/data/amdgpu-gl2.1" > manual
	for command in "${SUBCOMMANDS[@]}"; do
		amdgpu-gl2 --help | grep "^  $command "
		[ "$(amdgpu-gl2 "$command" --help | wc -L)" -le 80 ]
		for option in $(options_of "$command"); do
			grep -E -e "^ {7}(-., )?$option\b" manual
		done
	done
}

# completes LINE: print what Tab offers at its end.
completes()
{
	# shellcheck disable=SC2016 # for the inner shell
	COMP_LINE="amdgpu-gl2 $1" bash -c '
		. /usr/share/bash-completion/bash_completion
		. "$0"
		read -ra COMP_WORDS <<< "$COMP_LINE"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_POINT=${#COMP_LINE}
		_amdgpu_gl2 2> /dev/null
		echo "${COMPREPLY[*]}${cword+ and leaves cword set}"' "$TOP/tools/data/completion.bash"
}

completion_works()
{
	machine module pmu
	[ "$(completes doc)" = doctor ]
	[ "$(completes 'export --')" = "$(options_of export | xargs)" ]
	[ "$(completes 'stat --pmc gpu_busy l2_h')" = l2_hit_rate ]
	[ "$(completes 'top --gpu 0,00')" = 0,0000:03:00.0 ]
	[ "$(completes 'stat -m gpu_busy,l2_h')" = gpu_busy,l2_hit_rate ]
	[ "$(completes 'stat -M memory,t')" = memory,tlb ]
	[ "$(completes pro)" = profile ]
	[ "$(completes 'compare --')" = "$(options_of compare | xargs)" ]
	[ "$(completes 'compare a.json --fail-if l2_h')" = l2_hit_rate ]
	[ "$(completes 'compare a.json manu')" = manual ]
	[ "$(completes 'profile --')" = "$(options_of profile | xargs)" ]
	[[ " $(completes "profile --pid $$") " == *" $$ "* ]]
	[ "$(completes 'doctor --no')" = --no-load ]
	[ "$(completes 'list occ')" = occupancy ]
	[ "$(completes 'top --gpu 00')" = 0000:03:00.0 ]
	[[ $(completes 'stat -- amdgpu-g') == *amdgpu-gl2* ]]
}

installs_and_uninstalls()
{
	make -C "$TOP/tools" O="$BIN" DESTDIR="$work/a b" PREFIX=/opt install
	find "a b/opt" -type f -printf '%P\n' | LC_ALL=C sort | diff - <(cat <<-END
		bin/amdgpu-gl2
		include/amdgpu-gl2.h
		lib/libamdgpu-gl2-papi.so
		lib/libamdgpu-gl2.so.1.0.0
		lib/pkgconfig/amdgpu-gl2.pc
		lib/systemd/system/amdgpu-gl2-export.service
		share/amdgpu-gl2/grafana-dashboard.json
		share/amdgpu-gl2/prometheus-alerts.yml
		share/bash-completion/completions/amdgpu-gl2
		share/man/man1/amdgpu-gl2.1
		share/man/man3/libamdgpu-gl2.3
		END
	)
	"a b/opt/bin/amdgpu-gl2" --version | grep -E '^amdgpu-gl2 [0-9.]+$'
	grep '^ExecStart=/opt/bin/amdgpu-gl2 ' "a b/opt/lib/systemd/system/amdgpu-gl2-export.service"
	make -C "$TOP/tools" O="$BIN" DESTDIR="$work/a b" PREFIX=/opt uninstall
	[ "$(find "a b" ! -type d | wc -l)" = 0 ]
}

check "a bad option gets one line" bad_options
check "no module and an unknown GPU get one line" no_gpu_to_count_on
check "list searches names and descriptions" list_searches
check "doctor stops at the first failure, with its remedy" doctor_stops_at_the_first_failure
check "the doctor's long suite names every switch of the emulated GPU" doctor_meets_every_switch
check "the manual has every option" manual_has_every_option
check "bash completes commands, options, names and GPUs" completion_works
check "make install and uninstall" installs_and_uninstalls
check "a missing library is named" refuses libjson-c-dev \
	env PKG_CONFIG_LIBDIR=/nonexistent make -C "$TOP/tools" O="$work/o"
finish
