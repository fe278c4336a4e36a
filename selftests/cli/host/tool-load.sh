#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# doctor's Vulkan load: on lavapipe under the validation layers, and on the guest's
# stand-in for Vulkan against the emulated GPU.  ../load has the programs.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

PROGRAMS=$BUILD/selftests/load
LAVAPIPE=0000:03:00.0
NAVI44=0000:00:10.0
NAVI31=0000:00:11.0
SPARE=0000:00:12.0
MIB=$((1 << 20))

# Within a command buffer, and between submissions.  Later layers take VK_LAYER_VALIDATE_SYNC,
# and follow a shader's accesses only if asked to.
SYNC_CHECKS=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
SYNC_CHECKS+=:VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT

if [ -z "${IN_NAMESPACE:-}" ]; then
	"$TOP/scripts/install-packages.sh" lavapipe
	locked quietly make -C "$TOP/selftests/cli/load" O="$PROGRAMS"
fi
enter_namespace
unset SUDO_UID SUDO_GID

# Another user must reach the programs too.
cd "$work"
chmod 755 .
cp -r "$PROGRAMS"/{drive,emulated,lavapipe} .
gcc -o gpuctl "$TOP"/selftests/vm/guest/{gpuctl,port}.c
chmod -R a+rX .
mkdir sys dev
mount --bind sys /sys

# A /dev with render nodes of our own, and none of this machine's.
mount -t tmpfs -o mode=755 tmpfs dev
touch dev/{null,urandom}
mkdir dev/{dri,pts,shm}
for node in null urandom; do
	mount --bind /dev/$node dev/$node
done
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s /proc/self/fd dev/fd
mount --move dev /dev

# add_node PCI_ADDRESS MINOR VRAM_MIB
add_node()
{
	put "/sys/bus/pci/devices/$1/drm/renderD$2/dev" "226:$2"
	put "/sys/bus/pci/devices/$1/mem_info_vram_total" $(($3 * MIB))
	install -m 666 /dev/null "/dev/dri/renderD$2"
}

add_node $NAVI44 128 64
add_node $NAVI31 129 128
add_node $SPARE 130 64
chmod -R a+rX /sys /dev/dri

export GL2_EMULATOR=$work/port
"$RUN_DIR/scratch/emulated-gpu" --gpu navi44 --gpu navi31 --gpu navi48 -- \
	"$PROGRAMS/control-port" "$GL2_EMULATOR" &> emulator.log &
emulator=$!
trap 'kill $emulator; rm -rf "$work"' EXIT

# [VARIABLE=VALUE...] drive_lavapipe STEP...: the layers' messages go to standard error.
drive_lavapipe()
{
	local drivers=(/usr/share/vulkan/icd.d/lvp_icd*.json)

	REAL_VULKAN=$(realpath "$(gcc -print-file-name=libvulkan.so.1)") \
	LD_LIBRARY_PATH=$work/lavapipe VK_ICD_FILENAMES=${drivers[0]} HEAP_MIB=${HEAP_MIB:-8} \
	VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_VALIDATE_SYNC=1 \
	VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 \
	VK_LAYER_ENABLES=$SYNC_CHECKS timeout --signal KILL 60 ./drive "${ADDRESS:-$LAVAPIPE}" "$@"
}

# The same, where any message is a failure.
on_lavapipe()
{
	(set +x; drive_lavapipe "$@" 2> messages)
	cat messages >&2
	[ ! -s messages ]
}

on_emulator()
{
	LD_LIBRARY_PATH=$work/emulated timeout --signal KILL 60 ./drive "${ADDRESS:-$NAVI44}" "$@"
}

runs_are_correct()
{
	holds '.[0] as $load | ($load.driver | test("Mesa")) and $load.pass_ns > 0 and
	       $load.pass_bytes == 1048576 and $load.pass_waves == 64 and
	       (.[1:] | map(.passes) == [1, 70, 3] and all(.correct and .ns > 0 and
		.bytes == .passes * 1048576 and .waves == .passes * 64))' \
		on_lavapipe start=1 wait start=70 wait start=3 wait
}

layers_are_awake()
{
	drive_lavapipe 'sh=touch unordered' start=8 wait 2> messages
	grep SYNC-HAZARD messages
}

endless_run_is_cut_short()
{
	holds '.[1].status == "running" and .[2].correct and .[2].ns > 1e8 and .[2].calls > 1 and
	       .[3].passes == 1 and .[4].passes == 50' \
		on_lavapipe start=0 look=200 cut poll start=1 'sh=sleep 0.2' cut wait start=50 wait
}

# finds FAULT FILTER: the run with the fault must be wrong.
finds()
{
	holds ".[1].correct and (.[2] | .status == \"ok\" and (.correct | not) and $2)" \
		on_lavapipe start=1 wait "sh=touch $1" start=1 wait
}

wrong_words_count_once()
{
	holds '.[1].wrong_words == 3 and .[2].correct' \
		on_lavapipe 'sh=touch flip' start=9 wait start=2 wait
}

wrong_warm_up_fails()
{
	touch skip
	holds '.[0] | .status == "failed" and (.error | test("wrong in its warm-up"))' on_lavapipe
}

# 128 x 128 cells of two triangles, twice.  The second layer shows in half of 1024 x 1024 pixels.
# A triangle covers 28 or 36 of its cell's 64 pixels, as the diagonal falls.
draw_is_checked()
{
	KIND=draw holds '.[0].pass_primitives == 65536 and .[0].pass_pixels == 1572864 and
		(.[1] | .correct and .primitives == 3 * 65536 and .pixels == 3 * 1572864) and
		(.[2].wrong_words | . == 28 or . == 36) and .[3].correct and (.[4].correct | not)' \
		on_lavapipe start=3 wait 'sh=touch gap' start=1 wait start=1 wait \
		'sh=touch skip' start=1 wait
}

draw_needs_its_depth_test()
{
	touch no_depth
	KIND=draw holds '.[0] | .status == "failed" and (.error | test("524288 wrong words"))' \
		on_lavapipe
}

# The hazard is between two passes, and on a busy machine the warm-up may have only one.
draw_needs_its_dependencies()
{
	touch unordered
	KIND=draw drive_lavapipe start=4 wait 2> messages
	# Later layers name the command on the next line.
	grep -A 1 SYNC-HAZARD messages | grep vkCmdBeginRenderPass
}

# is_checked KIND: the last run is one that the GPU leaves out.
is_checked()
{
	ALL_QUEUES=1 KIND=$1 holds '(.[1:3] | all(.correct and .bytes == .passes * 1048576)) and
		(.[3] | .status == "ok" and (.correct | not))' \
		on_lavapipe start=1 wait start=70 wait 'sh=touch skip' start=1 wait
}

# lavapipe has only a graphics queue.
missing_queue_is_named()
{
	KIND=async unavailable "no queue for compute alone" mesa on_lavapipe
	KIND=copy unavailable "no queue for transfers alone" mesa on_lavapipe
}

data_does_not_compress()
{
	holds '.[1].correct' on_lavapipe 'sh=touch dump' start=1 wait
	[ "$(xz -c buffer | wc -c)" -ge $MIB ]
}

# has_size MIB: with the memory that the environment describes.
has_size()
{
	holds ".[0].status == \"ok\" and .[0].pass_bytes == $1 * $MIB" on_lavapipe
}

size_follows_memory()
{
	HEAP_MIB=60 has_size 7
	HEAP_MIB=2048 RANGE_MIB=3 has_size 3
	HEAP_MIB=2048 FREE_MIB=132 has_size 33
	HEAP_MIB=2048 FREE_MIB=0 has_size 32
}

# unavailable ERROR REMEDY COMMAND...
unavailable()
{
	holds ".[0] | .status == \"unavailable\" and (.error | test(\"$1\")) and
	       (.remedy | test(\"$2\"))" "${@:3}"
}

wrong_address()
{
	ADDRESS=0000:03:00.1 unavailable "no device at 0000:03:00.1" mesa-vulkan on_lavapipe
}

# The dynamic linker stops at this file, so it hides the real one.
no_library()
{
	mkdir nothing
	touch nothing/libvulkan.so.1
	unavailable "cannot load Vulkan" libvulkan1 env LD_LIBRARY_PATH=nothing ./drive $LAVAPIPE
}

no_headers()
{
	local build=(make -C "$TOP/tools" O="$work/tool" CFLAGS="-O0 -Werror")

	mkdir -p hidden/vulkan
	echo '#include <no-such-header.h>' > hidden/vulkan/vulkan_core.h
	"${build[@]}" CPPFLAGS="-I $work/hidden" 2> note
	grep 'libvulkan-dev glslang-tools' note
	tool/amdgpu-gl2 --version
	[ "$(grep -c vkCreateInstance tool/amdgpu-gl2)" = 0 ]
	unavailable "built without" "libvulkan-dev and glslang-tools" \
		"$PROGRAMS/drive-without-vulkan" $LAVAPIPE

	# Installing the packages and running make again is enough.
	"${build[@]}"
	[ "$(grep -c "built without Vulkan" tool/amdgpu-gl2)" = 0 ]
	[ "$(ldd tool/amdgpu-gl2 | grep -c vulkan)" = 0 ]
}

name_is_tamed()
{
	DEVICE_NAME=$'a\e[2J\n\xff'$(printf 'b%.0s' {1..300}) drive_lavapipe > out 2> messages
	holds 'length == 1 and (.[0].device | test("^a\\?\\[2J\\?\\?b+$") and length == 127)' cat out
	grep -a bbb messages
}

killed_child()
{
	holds '.[1:] | length == 2 and all(.status == "failed" and (.error | test("signal 9")))' \
		on_lavapipe start=0 'sh=kill -KILL $CHILD' wait start=1 wait
}

close_ends_a_run()
{
	on_lavapipe start=0 look=50 'sh=[ -e /proc/$CHILD ]' close 'sh=[ ! -e /proc/$CHILD ]' close
}

has_ended()
{
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# A child that is stuck in the driver cannot notice that its socket has closed.
child_dies_with_parent()
{
	GL2_VULKAN_FAULT=stuck GL2_VULKAN_WHEN=$work/child on_emulator 'sh=echo $CHILD > child' \
		start=1 look=200 'sh=kill -KILL $PPID' > /dev/null || true
	eventually has_ended "$(cat child)"
}

child_has_nothing_of_ours()
{
	on_lavapipe 'sh=cp /proc/$CHILD/status .; ls -l /proc/$CHILD/fd > fds' \
		< emulator.log 7> inherited > results
	cat status fds
	grep -x 'CapPrm:.0*' status
	grep -x 'NoNewPrivs:.1' status
	grep ' 1 -> .*messages' fds
	[ "$(grep -cE 'inherited|results|emulator.log' fds)" = 0 ]
}

# The user is in the group "render" only as a supplementary one.
as_sudo_user()
{
	SUDO_UID=4321 SUDO_GID=4321 "$@"
}

rights_are_the_users()
{
	holds '.[1].correct' as_sudo_user on_lavapipe 'sh=cp /proc/$CHILD/status .' start=1 wait
	cat status
	grep -xP 'Uid:(\t4321){4}' status
	grep -xP 'Gid:(\t4321){4}' status
	grep -xP 'Groups:\t4321 4322 ?' status
}

render_node_needs_its_group()
{
	trap 'chmod 666 /dev/dri/renderD128' EXIT
	chmod 660 /dev/dri/renderD128
	unavailable "user 4321, who cannot open /dev/dri/renderD128" "usermod -aG render" \
		as_sudo_user on_emulator
	chgrp 4322 /dev/dri/renderD128
	holds '.[1].correct' as_sudo_user on_emulator start=1 wait
}

# Print the bytes read, the bytes written and the waves of the second GPU so far.
cat > truth <<-END
	#!/bin/sh
	ask() { ./gpuctl -g $NAVI31 truth "\$@"; }
	echo "[\$((\$(ask gl2c EA_RDREQ_128B) * 128)), \$((\$(ask gl2c EA_WRREQ_64B) * 64))," \\
	     "\$(ask sq WAVES)]"
END
chmod +x truth

# The emulated GPU adds two reads to each load, and here each pass is one.
results_are_what_the_gpu_did()
{
	ADDRESS=$NAVI31 holds '.[0].device == "Emulated navi31" and .[0].pass_bytes == 16777216 and
			       .[2].passes > 2 and .[3][0] - .[1][0] == .[2].bytes + .[2].passes * 256 and
			       .[3][1] - .[1][1] == .[2].bytes and
			       .[3][2] - .[1][2] == .[2].waves' \
		on_emulator sh=./truth start=0 'sh=sleep 0.3' cut wait sh=./truth
}

# A fast GPU gets several passes in each submission.
batches_add_up()
{
	GL2_VULKAN_MIB_PER_S=100000 ADDRESS=$NAVI31 \
		holds '.[2].correct and .[2].passes == 101 and .[3][2] - .[1][2] == .[2].waves and
		       .[3][1] - .[1][1] == .[2].bytes' \
		on_emulator sh=./truth start=101 wait sh=./truth
}

# kind_adds KIND FILTER "BLOCK SELECT"...: in the filter, $run is a run and . has the events' gains.
kind_adds()
{
	printf "./gpuctl -g $NAVI31 truth %s\n" "${@:3}" > asks
	KIND=$1 ADDRESS=$NAVI31 holds '.[2] as $run | [.[1], .[3]] | transpose | map(.[1] - .[0]) |
		$run.correct and '"$2" \
		on_emulator 'sh=sh asks | jq -s' start=5 wait 'sh=sh asks | jq -s'
}

# The numbers are gfx11's selects.
each_kind_reaches_its_blocks()
{
	kind_adds draw '. == [3 * $run.primitives, $run.primitives, $run.pixels, $run.pixels / 4]
		and $run.primitives == 5 * 65536' 'ge2_se 12' 'pa_su 8' 'cb 3' 'sx 27'
	kind_adds compute '. == [$run.waves, 0, 0, 0]' 'spi 42' 'spi 50' 'cb 3' 'sdma 2'
	kind_adds async '. == [0, $run.waves]' 'spi 42' 'spi 50'
	kind_adds copy '.[0] > 0 and .[1] == 0' 'sdma 2' 'sq WAVES'
}

runs_are_sized_by_time()
{
	holds '.[1].ns > 1e8 and .[1].ns < 2e9 and .[1].passes == (5e8 / .[0].pass_ns | floor)' \
		on_emulator start_ms=500 wait
}

long_run_is_no_hang()
{
	ADDRESS=$SPARE holds '.[1].status == "running" and .[2].correct' \
		on_emulator start=0 look=14000 cut wait
}

# with_fault FAULT FILTER: it must hold of a run after a good one.
with_fault()
{
	rm -f "$1.now"
	GL2_VULKAN_FAULT=$1 GL2_VULKAN_WHEN=$work/$1.now holds ".[1].correct and (.[2] | $2)" \
		on_emulator start=1 wait "sh=touch $1.now" start=4 wait
}

stand_in_has_its_faults()
{
	with_fault wrong '.wrong_words == 4'
	with_fault idle '.status == "ok" and (.correct | not)'
	with_fault slow '.correct and .ns >= 4 * 32e6'
	with_fault crash '.error | test("signal 11")'
	KIND=draw with_fault wrong '.wrong_words == 4'
	KIND=copy with_fault wrong '.wrong_words == 4'
	KIND=copy GL2_VULKAN_FAMILIES=2 unavailable "no queue for transfers" install on_emulator
	GL2_VULKAN_FAULT=absent unavailable "no device" install on_emulator
	GL2_VULKAN_FAULT=bad_driver unavailable "crashed before" vulkaninfo on_emulator
	GL2_VULKAN_FAULT=refused unavailable vkCreateDevice vulkaninfo on_emulator
	GL2_VULKAN_FAULT=wrong GL2_VULKAN_WHEN=counting holds 'map(.correct)[1:] == [true, false]' \
		on_emulator start=1 wait 'sh=./gpuctl foreign start' start=1 wait \
		'sh=./gpuctl foreign stop'
}

# in_background NAME COMMAND...: for the tests that wait for a timeout.
in_background()
{
	(set -x; "${@:2}"; touch "$1.passed") &> "$1.log" &
	waiting+=($!)
}

has_passed()
{
	cat "$1.log"
	[ -e "$1.passed" ]
}

# check_as_root NAME COMMAND...: the root of a user namespace cannot become another user.
check_as_root()
{
	if grep -q '^ *0  *0  *4294967295' /proc/self/uid_map; then
		check "$@"
	else
		echo "ok $((++tests)) $1 # SKIP changing the user takes root"
	fi
}

echo 'someone:x:4321:4321::/nonexistent:/bin/sh' | cat /etc/passwd - > passwd
printf 'someone:x:4321:\nrender:x:4322:someone\n' > group
mount --bind passwd /etc/passwd
mount --bind group /etc/group
ulimit -c 0

require "the emulated GPU answers" eventually ./gpuctl get chip
waiting=()
in_background hang with_fault hang '.status == "failed" and (.error | test("the GPU hangs"))'
in_background stuck with_fault stuck '.status == "failed" and (.error | test("does not answer"))'
in_background long long_run_is_no_hang

check "runs are correct, and the validation layers are silent" runs_are_correct
check "the layers object if the barriers are left out" layers_are_awake
check "an endless run is polled and cut short" endless_run_is_cut_short
check "flipped bits are found" finds flip '.wrong_words == 3'
check "exchanged words are found, though their sum is right" finds swap '.wrong_words == 2'
check "a GPU that did nothing is found" finds skip '.wrong_words == 0'
check "a missing wave is found" finds short '.wrong_words == 0'
check "a wrong word is counted once" wrong_words_count_once
check "wrong results in the warm-up are a failure" wrong_warm_up_fails
check "the draw is correct, and a missing triangle or draw is found" draw_is_checked
check "a draw with no depth test is found" draw_needs_its_depth_test
check "the layers object to a draw that waits for nothing" draw_needs_its_dependencies
check "the load on compute queues is correct, and checked" is_checked async
check "so is the copy" is_checked copy
check "a kind whose queue is missing is unavailable" missing_queue_is_named
check "the data does not compress" data_does_not_compress
check "the buffers follow the heap, the budget and the range" size_follows_memory
check "another PCI address has no device" wrong_address
check "a missing libvulkan is named" no_library
check "the command builds without Vulkan's headers, and says what to install" no_headers
check "a device's name is made printable, and the child cannot reach stdout" name_is_tamed
check "a killed child fails this run and the next" killed_child
check "closing in mid-run leaves no child" close_ends_a_run
check "the child dies with its parent" child_dies_with_parent
check "the child has no capabilities and none of our descriptors" child_has_nothing_of_ours
check_as_root "under sudo the child is the user, with all their groups" rights_are_the_users
check_as_root "a user who cannot open the render node is told so" render_node_needs_its_group
check "a result is what the emulated GPU did" results_are_what_the_gpu_did
check "so it is when passes are batched" batches_add_up
check "each kind is work of that kind for the emulated GPU" each_kind_reaches_its_blocks
check "a run is sized by time" runs_are_sized_by_time
check "a lost device fails the run" with_fault lost '.status == "failed" and (.error | test("lost"))'
check "the stand-in has the faults that it lists" stand_in_has_its_faults

wait "${waiting[@]}" || true
check "a hung GPU fails the run" has_passed hang
check "so does a child that is stuck in the driver" has_passed stuck
check "a run may last longer than either timeout" has_passed long
finish
