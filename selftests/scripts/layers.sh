#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The lint's check of the layers, on small made-up trees.

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"

CHECK=$TOP/scripts/check-layers.sh

# Enter a new tree that has one empty header in each layer.
enter_tree()
{
	local file

	cd "$(mktemp -d "$work/tree-XXX")"
	for file in amdgpu_gl2_pmu.h gl2_blocks.h gfx12_events.h sysfs/attrs.h perf/base.h \
		    counters/{claim,slots}.h gpu/gpu.h binding/{binding,host}.h hw/regs.h \
		    tools/lib/{include/amdgpu-gl2,plan}.h tools/cli/{util,stat/text,top/view}.h \
		    selftests/vm/gpu/gpu.h; do
		install -D /dev/null "$file"
	done
}

# includes FILE NAME...
includes()
{
	mkdir -p "$(dirname "$1")"
	printf '#include "%s"\n' "${@:2}" >> "$1"
}

downward_includes_pass()
{
	enter_tree
	includes amdgpu_gl2_main.c sysfs/attrs.h amdgpu_gl2_pmu.h binding/binding.h
	includes sysfs/attrs.c attrs.h amdgpu_gl2_pmu.h counters/claim.h gfx12_events.h
	includes amdgpu_gl2_pmu.c amdgpu_gl2_pmu.h perf/base.h counters/claim.h
	includes counters/claim.c counters/slots.h gpu/gpu.h binding/binding.h hw/regs.h
	includes gpu/gpu.c binding/binding.h
	includes binding/host.c binding/host.h hw/regs.h binding/generated.gen
	includes hw/regs.c gl2_blocks.h
	includes tools/lib/plan.c plan.h amdgpu-gl2.h counters/slots.h ../../gl2_blocks.h
	includes tools/cli/main.c util.h amdgpu-gl2.h
	includes tools/cli/stat/more/json.c ../text.h util.h amdgpu-gl2.h
	includes selftests/vm/gpu/boot/smu.c gpu.h
	includes selftests/unit/any_test.c binding/host.h
	echo '#include <util.h>' >> tools/lib/plan.c
	prints_nothing "$CHECK" includes .
}

# forbids FILE NAME [PATH]
forbids()
{
	enter_tree
	includes "$1" "$2"
	refuses "$1:1: may not include ${3:-$2}" "$CHECK" includes .
}

angle_brackets_hide_nothing()
{
	enter_tree
	echo '# include <gpu/gpu.h>' > hw/regs.c
	refuses "hw/regs.c:1: may not include gpu/gpu.h" "$CHECK" includes .
}

new_directory_needs_a_rule()
{
	enter_tree
	includes other/new.c hw/regs.h
	refuses "other/new.c: belongs to no layer" "$CHECK" includes .
}

# object NAME CALLEE...: compile NAME.o, whose function NAME() calls the others.
object()
{
	{
		printf 'void %s(void);\n' "$@"
		echo "void $1(void) { $(printf '%s(); ' "${@:2}")}"
	} | gcc -c -x c -o "$1.o" -
}

calls_one_way_pass()
{
	enter_tree
	object top left right
	object left bottom
	object right bottom
	object bottom bottom elsewhere
	prints_nothing "$CHECK" calls ./*.o
}

ring_is_printed()
{
	enter_tree
	object outside a
	object a b
	object b c
	object c a leaf
	object leaf elsewhere
	if "$CHECK" calls {outside,a,b,c,leaf}.o > output; then
		return 1
	fi
	printf 'ring 1: %s\n' "a.o -> b.o: b" "b.o -> c.o: c" "c.o -> a.o: a" | diff - output
}

shared_variable_closes_a_ring()
{
	enter_tree
	gcc -c -x c -o a.o - <<< 'int limit; int b(void); int a(void) { return b(); }'
	gcc -c -x c -o b.o - <<< 'extern int limit; int b(void) { return limit; }'
	refuses "b.o -> a.o: limit" "$CHECK" calls a.o b.o
}

checking_nothing_fails()
{
	enter_tree
	mkdir empty
	object a elsewhere
	refuses "no C file" "$CHECK" includes empty
	refuses "no objects" "$CHECK" calls
	refuses "none of these objects" "$CHECK" calls a.o
	refuses "missing.o" "$CHECK" calls a.o missing.o
}

check "includes that go downward pass" downward_includes_pass
while read -r file name path; do
	check "$file may not include $name" forbids "$file" "$name" "$path"
done << END
hw/regs.c			binding/binding.h
binding/host.c			gpu/gpu.h
gpu/gpu.c			../counters/claim.h	counters/claim.h
gpu/gpu.c			binding/host.h
counters/claim.c		binding/host.h
counters/claim.c		perf/base.h
perf/base.c			counters/claim.h
perf/base.c			amdgpu_gl2_pmu.h
amdgpu_gl2_pmu.h		binding/binding.h
amdgpu_gl2_pmu.c		sysfs/attrs.h
amdgpu_gl2_main.c		binding/host.h
tools/lib/plan.c		util.h			tools/cli/util.h
tools/cli/main.c		plan.h			tools/lib/plan.h
tools/cli/main.c		counters/slots.h
tools/cli/util.h		stat/text.h		tools/cli/stat/text.h
tools/cli/top/top.c		text.h			tools/cli/stat/text.h
tools/cli/top/top.c		../stat/text.h		tools/cli/stat/text.h
selftests/vm/gpu/gpu.c		../../../hw/regs.h	hw/regs.h
selftests/vm/gpu/gpu.c		gl2_blocks.h
END
check "angle brackets hide no include" angle_brackets_hide_nothing
check "a new directory needs a rule" new_directory_needs_a_rule
check "calls that go one way pass" calls_one_way_pass
check "an indirect ring is printed, and only the ring" ring_is_printed
check "a shared variable closes a ring" shared_variable_closes_a_ring
check "checking nothing is an error" checking_nothing_fails
finish
