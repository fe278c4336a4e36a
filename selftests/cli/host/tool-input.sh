#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Names, files, times and GPUs as people write them, on ../fake-perf.c.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

enter_own_sysfs
mkdir programs
PATH=$BIN/fake:$work/programs:$PATH
# The search for leaks would take most of each short run.
export ASAN_OPTIONS=detect_leaks=0

# The kernel numbers the cards by itself, so card0 is not GPU 0.
machine card amdgpu btf module pmu
mkdir -p $CARD/drm/{card1,renderD129}
for n in 1 2; do
	make_pmu /sys/bus/event_source/devices/amdgpu_gl2_$n gfx1100 gfx11 0000:0$((3 + n)):00.0 0xf
	put /sys/bus/pci/devices/0000:0$((3 + n)):00.0/vendor 0x1002
	put /sys/bus/pci/devices/0000:0$((3 + n)):00.0/class 0x030000
done
mkdir -p /sys/bus/pci/devices/0000:04:00.0/drm/card0

# "load" makes each event count 2048.  "write" is the name of an event too.
printf '#!/bin/sh\nhead -c 2048 /dev/zero >> work; echo "$@" > arguments\n' > programs/load
chmod +x programs/load
cp programs/load programs/write

# gives JSON ARGUMENT...: stat must count these values, by GPU and name, and say nothing.
gives()
{
	amdgpu-gl2 stat --json "${@:2}" > out 2> err
	cat out err
	[ ! -s err ]
	holds "map({key: \"gpu\\(.gpu)\", value: (.metrics + .events | map_values(.value))}) |
		from_entries == $1" cat out
}

hit_and_miss()
{
	gives '{gpu0: {hit: 2048, miss: 2048}}' --gpu 0 "$@"
}

names_take_any_separator()
{
	local list

	for list in hit,miss 'hit miss' 'hit, miss' ' hit ,miss, ' $'hit\tmiss\n' 'hit;miss' \
		    '{hit,miss}' '"hit", "miss"' $'hit\xc2\xa0miss'; do
		hit_and_miss -e "$list" -- load
	done
	hit_and_miss -e hit miss -- load
	hit_and_miss -e hit, miss load
	hit_and_miss -e hit , miss load
	hit_and_miss -e=hit --event miss load
	hit_and_miss -m hit miss -D 0 load
	says 2 "empty or too long" stat -e 'hit, ,miss' load
	says 2 "empty or too long" stat -e ' ' load
}

names_end_where_the_command_starts()
{
	gives '{gpu0: {hit: 2048}}' --gpu 0 -e hit load miss -- -x
	[ "$(< arguments)" = "miss -- -x" ]
	hit_and_miss -e hit miss programs/load
	hit_and_miss -e hit miss, load
	gives '{gpu0: {hit: 2048, write: 2048}}' --gpu 0 -e hit write -- load
	gives '{gpu0: {hit: 2048, write: 2048}}' --gpu 0 -e hit, write load
	gives '{gpu0: {hit: 2048}}' --gpu 0 -e hit -- write
	says 2 "'write' is both a counter and a program" stat -e hit write
	says 2 "called 'mis'; the nearest are: miss" stat -e hit mis -- load
	says 2 "called 'mis'" stat --pmc hit mis load
	says 127 "cannot run no-such-program" stat -e hit no-such-program
}

# What PMC_NAMES gives.  A metric goes among the metrics, and an event among the events.
PMC_NAMES=(GL2C_HIT_sum L2CacheHit SQ_WAVES)
pmc_values()
{
	gives '{gpu0: {GL2C_HIT_sum: 2048, L2CacheHit: 50, SQ_WAVES: 2048}}' --gpu 0 "$@"
	holds '.[0].metrics | keys == ["L2CacheHit"]' cat out
}

rocprofv3_options()
{
	pmc_values --pmc "${PMC_NAMES[@]}" -- load
	pmc_values --pmc "${PMC_NAMES[*]}" load
	pmc_values --pmc GL2C_HIT_sum,L2CacheHit --pmc SQ_WAVES --output-format JSON -- load
	amdgpu-gl2 stat --gpu 0 --pmc hit --output-format csv --output-file table -- load
	grep ',hit,2048,' table
	says 2 "for Perfetto, use --trace" stat --output-format pftrace
	says 2 "has no --kernel-include-regex: counts cover the whole GPU" stat --kernel-include-regex a
	says 2 "put 'stat' before it" --pmc SQ_WAVES -- load
	says 2 "use 'amdgpu-gl2 list'" --list-avail
	says 2 "device numbers are not ours" stat --pmc SQ_WAVES:device=0 -- load
	says 2 "for one instance" stat --pmc 'GL2C_HIT[0]' -- load
}

perf_options()
{
	hit_and_miss -aj -e hit -M miss load
	hit_and_miss --all-cpus --json-output -e hit,miss load
	amdgpu-gl2 stat --gpu 0 -x, -e hit load | grep ',hit,2048,'
	says 2 "only a comma" stat -x ';'
	says 2 "has no -C: the counters belong to a GPU" stat -aC 0
	holds '.[0].events.hit.values == [2048, 2048]' amdgpu-gl2 stat --gpu 0 -jr2 -e hit load
	says 2 "has no --table: with -r, --json has each run's values" stat -r 2 --table load
	says 2 "has no --tid=1: counts cover the whole GPU" stat --tid=1
	diff <(amdgpu-gl2 help stat) <(amdgpu-gl2 stat --help)
}

no_option_is_swallowed()
{
	says 2 "-o needs a value" stat -o --json load
	says 2 "--pmc needs a value" stat --pmc -- load
	says 2 "-output needs two dashes" stat -output file load
	says 2 "-pmc needs two dashes" export -pmc hit
	says 2 "not both" stat --output-format csv json -- load
	amdgpu-gl2 stat -o first -o second load 2> err
	grep -F -e "--output is given twice; using 'second', and not 'first'" err
	[ -s second ]
	[ ! -e first ]
}

perf_events()
{
	gives '{gpu0: {hit: 2048, miss: 2048}}' -e amdgpu_gl2_0/hit/ amdgpu_gl2_0/miss load
	gives '{gpu0: {hit: 2048}, gpu2: {hit: 2048, miss: 2048}}' \
		-e '{amdgpu_gl2_0/hit/,amdgpu_gl2_2/miss/},amdgpu_gl2_2/hit/' load
	gives '{gpu0: {hit: 2048}, gpu1: {hit: 2048, miss: 2048}}' --gpu 0,1 \
		-e amdgpu_gl2/hit/,amdgpu_gl2_1/miss/ load
	gives '{gpu1: {"gl2c:42": 2048, "sq:4": 2048}}' \
		-e amdgpu_gl2_1/event=0x2a/,amdgpu_gl2_1/event=4,block=2/ load
	says 2 "amdgpu_gl2_0, which --gpu leaves out" stat --gpu 1 -e amdgpu_gl2_0/hit/ load
	says 2 "--gpu chooses GPU 1, but" stat --gpu 0,1 -e amdgpu_gl2_0/hit/ load
	says 2 "amdgpu_gl2_7, which this machine lacks" stat -e amdgpu_gl2_7/hit/ load
	says 2 "gfx1100 (select map amd) has no" stat -e amdgpu_gl2_1/ea_rdreq_256b/ load
	says 2 "'instances=0x1' cannot be used" stat -e amdgpu_gl2_0/hit,instances=0x1/ load
	says 2 "give a computed one by name" stat -e amdgpu_gl2_0/event=1,block=0xff/ load
	says 2 "modifiers do not apply" stat -e amdgpu_gl2_0/hit/De load
	says 2 "modifiers do not apply" stat -e hit:u load
	says 2 "'cpu' is not one of our PMUs" stat -e cpu/cycles/ load
	says 2 "list --names PATTERN" stat -e 'ea_rdreq_*' load
	hit_and_miss -e "$(amdgpu-gl2 list --gpu 0 --names '[h]it' '[m]iss')" load
}

files_as_editors_save_them()
{
	local text

	for text in 'pmc: %s %s\npmc: %s\n' 'pmc: %s %s\r\npmc: %s\r\n' 'pmc: %s %s\rpmc: %s' \
		    '\xef\xbb\xbfpmc: %s %s %s' '\n  PMC :\t%s,  %s  \n\npmc:\npmc:%s\n\n' \
		    '# caf\xe9\n#pmc: req\npmc: %s # miss\npmc: %s %s#\n' '%s\n%s\n%s\n' \
		    '"pmc: %s %s",,\n,,\npmc:,%s,\n'; do
		# shellcheck disable=SC2059 # it is the format
		printf "$text" "${PMC_NAMES[@]}" > counters
		pmc_values -i counters load
	done
	pmc_values -i - --input <(echo pmc: SQ_WAVES) load <<< "pmc: ${PMC_NAMES[*]::2}"

	printf 'pmc : hit\nrange: 1:4\ngpu: 0\n' > counters
	amdgpu-gl2 stat -i counters load 2> err | grep ' hit  *2048 '
	grep -F "counters:2: ignoring 'range: 1:4' and 1 more" err
}

# file_is_refused TEXT: the file is on standard input.
file_is_refused()
{
	cat > counters
	says 2 "$1" stat -i counters load
}

bad_files_name_the_cause()
{
	printf '# jobs\njobs:\n  - pmc: ["SQ_WAVES"]\n' | file_is_refused "counters:2: this is YAML or JSON"
	printf -- '---\n- pmc:\n  - SQ_WAVES\n' | file_is_refused "YAML or JSON"
	echo '{"jobs": [{"pmc": ["SQ_WAVES"]}]}' | file_is_refused "YAML or JSON"
	echo pmc: hit | iconv -t UTF-16 | file_is_refused "UTF-16, or is not text; save it as UTF-8"
	echo '# pmc: hit' | file_is_refused "names no counters"
	printf 'pmc: hit\r\n\r\npmc: mis\r\n' | file_is_refused "counters:3: no event or metric is called 'mis'"
	printf 'pmc: \e[2J\xc2\x9b' | file_is_refused "called '?[2J??'"
	seq -f 'pmc: gl2c:%g' 201 | file_is_refused "counters:201: more than 200"
	says 2 "cannot read absent: No such file" stat -i absent load
	says 2 "cannot read programs: Is a directory" stat -i programs load
	says 2 "over 64 KiB" stat -i /dev/zero load

	printf '%-65536s' "pmc: hit miss" > counters
	hit_and_miss -i counters load
	says 2 "is read by -i" stat -i counters -o ./counters load
	says 2 "is read by -i" export -i counters --textfile counters
	echo >> counters
	says 2 "over 64 KiB" stat -i counters load
}

# is_ms MS WORD...: a time under the least that top takes shows what it was taken for.
is_ms()
{
	says 2 "is $1 ms" top -I "${@:2}"
}

times_take_units()
{
	is_ms 50 50ms
	is_ms 50 0.05s
	is_ms 50 '0.05 sec'
	is_ms 50 0.05 s
	is_ms 50 50000us
	is_ms 60 0.001m
	is_ms 90000000 25h
	says 2 "is 90000000 ms" export --idle 90000
	says 2 "is 90000000 ms" export --idle 1500min
	says 2 "for seconds, add s" stat -I 1
	says 2 "needs a unit" stat -I 1.000
	says 2 "such as 500ms" stat -I 1,5s
	says 2 "such as 500ms" stat -I 1fortnight
	says 2 "whole milliseconds" stat -I 10.5ms
	hit_and_miss -e hit,miss -I 600 s load
	gives '{gpu0: {hit: null}}' --gpu 0 -e hit -D 1h load
}

# peak_is GB/s NAME SHARE WORD...: with --peak WORD..., SHARE must be NAME over GB/s.
peak_is()
{
	holds ".[0].metrics | 100 * .$2.value / .$3.value / $1 - 1 | fabs < 1e-9" \
		amdgpu-gl2 stat --json --gpu 0 -m "$2" --peak "${@:4}" load
}

peak_takes_units()
{
	local peak

	for peak in 640 640GB/s '640 GB/s' 640gb/s 640G 0.64TB/s 640000MB/s; do
		peak_is 640 read_bandwidth read_percent_of_peak "$peak"
	done
	peak_is 640 read_bandwidth read_percent_of_peak 640 GB/s
	peak_is 1.073741824 read_bandwidth read_percent_of_peak 1GiB/s
	says 2 "is in bits" stat --peak 20Gbps
	says 2 "is in bits" stat --peak 640Gb/s
	says 2 "positive number" stat --peak 1,024
}

peak_is_never_dropped()
{
	peak_is 640 mem_read_bandwidth mem_read_percent_of_peak 640
	peak_is 640 mem_write_bandwidth mem_write_percent_of_peak 640
	peak_is 640 WRITE_BANDWIDTH write_percent_of_peak 640
	holds '.[0].metrics.read_percent_of_peak.value > 0' \
		amdgpu-gl2 stat --json --peak 640 --pmc FETCH_SIZE load
	amdgpu-gl2 stat --peak 640 -e hit load 2>&1 | grep -e "--peak has no effect"
	peak_is 640 read_bandwidth read_percent_of_peak 1 --peak 640 2> err
	grep -F -e "--peak is given twice; using '640', and not '1'" err
}

# chooses NUMBERS ARGUMENT...
chooses()
{
	holds "map(.gpu) == [$1]" amdgpu-gl2 stat --json -e hit "${@:2}" load
}

gpus_have_many_names()
{
	local name

	for name in 1 gpu1 amdgpu_gl2_1 card0 /dev/dri/card0 04:00.0 4:0 00000000:04:00.0; do
		chooses 1 --gpu $name
	done
	chooses 0 --gpu renderD129
	chooses 1,2 --gpu gfx1100
	chooses 0,1,2 --gpu all
	says 1 "no GPU 'card2'; give --gpu one of 0 (0000:03:00.0, card1), 1" stat --gpu card2
	says 1 "no GPU '04:00.1'" stat --gpu 04:00.1
	says 2 "--gpu is empty" stat --gpu ''
}

every_chosen_gpu_is_used()
{
	local command

	chooses 0,1 --gpu 0 --gpu 1
	chooses 0,2 --gpu '2, card1,0'
	chooses 1,2 --gpu 2 card0
	holds '.[0] | map(.chip) == ["gfx1201", "gfx1100"]' amdgpu-gl2 list --gpu 0 --gpu 2 -j '[h]it'
	FAKE_ERRNO=13 amdgpu-gl2 doctor --gpu 0 --gpu card0 --no-load > out || true
	[ "$(sed -n 's/^GPU at //p' out | xargs)" = "0000:03:00.0 0000:04:00.0" ]
	exports --gpu 0 --gpu 2
	[ "$(grep -o 'info{pci_address="[^"]*' page | cut -d : -f 2 | xargs)" = "03 05" ]
	for command in stat top export list doctor; do
		says 1 "GPU '7'" $command --gpu 7 --gpu 0
	done
}

# exports ARGUMENT...: leave the exporter's last text file in "page".
exports()
{
	rm -f page
	amdgpu-gl2 export --textfile page "$@" 2> err &
	eventually test -s page
	load
	kill $!
	wait $!
}

abbreviations_keep_their_meaning()
{
	local option

	for option in --o --ou --out --outp --outpu; do
		rm -f report
		amdgpu-gl2 stat --gpu 0 -e hit $option report load
		grep hit report
	done
	says 2 "-I takes" stat --i 1fortnight
	says 2 "-I takes" stat --in 1fortnight
	says 2 "-I takes" export --in 1fortnight
	says 2 "--peak takes" stat --p fast
}

export_takes_the_same_names()
{
	exports --gpu 0 -I 1s --idle 1m -e FETCH_SIZE GL2C_EA_RDREQ_32B_sum, read_bytes
	[ "$(grep -c '^amdgpu_gl2_\(read_bytes\|ea_rdreq_32b\)_total{.*} 2048$' page)" = 2 ]
	grep "FETCH_SIZE is read_bytes / 1024, so it is exported as amdgpu_gl2_read_bytes_total" err

	exports -i <(echo pmc: amdgpu_gl2_1/hit/) --pmc amdgpu_gl2_2/miss/
	diff <(grep '} 2048$' page) - <<-'END'
		amdgpu_gl2_hit_total{pci_address="0000:04:00.0",chip="gfx1100"} 2048
		amdgpu_gl2_miss_total{pci_address="0000:05:00.0",chip="gfx1100"} 2048
	END
	says 2 "not a sum of one event" export -e hit_max
	says 2 "not a sum of one event" export -m L2CacheHit
}

listen_says_who_can_connect()
{
	local address

	for address in 0 localhost:0 http://127.0.0.1:0/metrics :0; do
		exports --listen $address
		grep -E 'serving http://127.0.0.1:[0-9]+/metrics$' err
	done
	grep "only this machine can connect; 0.0.0.0:0 lets anyone" err
	says 2 "always plain HTTP" export --listen https://127.0.0.1:0
}

# finds NAMES WORD...
finds()
{
	[ "$(amdgpu-gl2 list --gpu 0 --names "${@:2}" | xargs)" = "$1" ]
}

list_takes_any_spelling()
{
	local sizes="ea_rdreq_32b ea_rdreq_64b"

	finds "$(amdgpu-gl2 list --gpu 0 --names 'ea_*' | xargs)" 'GL2C_EA_*'
	finds "$sizes" 'GL2C_EA_RDREQ_??B_sum'
	finds "$sizes" GL2C_EA_RDREQ_32B, GL2C_EA_RDREQ_64B_sum
	finds ea_rdreq_256b GL2C_EA_RDREQ_25
	finds ea_rdreq_256b amdgpu_gl2_0/ea_rdreq_256b/
	finds l2_hit_rate 'L2 hit rate'
	finds "$(amdgpu-gl2 list --gpu 0 --names '*_hit_rate' | xargs)" 'hit rate'
	finds l2_hit_rate L2 hit-rate
	finds l2_hit_rate rate hit l2
	[ "$(amdgpu-gl2 list --names sum | grep -cx hit)" = 0 ]
	says 1 "write * for .*" list 'GL2C_EA_.*'
}

list_prints_json()
{
	holds '. == [[{name: "l2_hit_rate", type: "metric", chip: "gfx1201", unit: "percent",
		description: "Requests that found their line in L2", inferred: false,
		formula: "100 * hit / (hit + miss)", amd_names: ["L2CacheHit"],
		group: "memory", section: "L2"}]]' \
		amdgpu-gl2 list --gpu 0 --json l2 hit rate
	holds '.[0] | map([.type, .block, .select]) == [["event", "gl2c", null], ["event", "gl2c", 146]]' \
		amdgpu-gl2 list --gpu 0 --json '[r]ead_bytes' GL2C_EA_RDREQ_32B
	diff <(amdgpu-gl2 list --json | jq -r '.[].name') <(amdgpu-gl2 list --names)
	says 2 "not both" list --json --names
}

cdna_names_get_their_twins()
{
	local pair

	for pair in TCC_HIT_sum=GL2C_HIT_sum TCC_EA0_RDREQ_32B=GL2C_EA_RDREQ_32B WriteSize=WRITE_SIZE \
		    TCP_TCC_READ_REQ_sum=TCP_GL1_REQ_READ_sum TCC_WRREQ_STALL_max=GL2C_WRREQ_STALL_max; do
		says 2 "its twin on RDNA is ${pair#*=}" stat --pmc hit "${pair%=*}" load
		says 1 "its twin on RDNA is ${pair#*=}" list "${pair%=*}"
		amdgpu-gl2 stat --pmc "${pair#*=}" load
	done
	says 2 "its twin on RDNA is GL2C_MISS" export -e TCC_MISS
	says 1 "its twin on RDNA is GL2C_EA_*" list 'TCC_EA_*'
	says 2 "RDNA has no twin" stat -e TCC_RW_REQ_sum load
}

check "names take any separator" names_take_any_separator
check "names end where the command starts" names_end_where_the_command_starts
check "rocprofv3's options work, or say why not" rocprofv3_options
check "perf's options work, or say why not" perf_options
check "no option is swallowed by another" no_option_is_swallowed
check "perf's events count on the GPU that they name" perf_events
check "-i reads a file as editors save it" files_as_editors_save_them
check "-i names what is wrong with a file" bad_files_name_the_cause
check "abbreviations keep their meaning" abbreviations_keep_their_meaning
check "times take units" times_take_units
check "--peak takes units" peak_takes_units
check "--peak is used, or says that it is not" peak_is_never_dropped
check "a GPU has many names" gpus_have_many_names
check "every chosen GPU is used" every_chosen_gpu_is_used
check "export takes the names that stat does" export_takes_the_same_names
check "--listen says who can connect" listen_says_who_can_connect
check "list takes any spelling" list_takes_any_spelling
check "list prints JSON" list_prints_json
check "CDNA's names get their twins as hints" cdna_names_get_their_twins
finish
