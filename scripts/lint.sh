#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run every static check, and fail if any has something to say.
#
#   lint.sh [CHECK...]
#
# Each function lint_CHECK is one check.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=scripts/guest-kernel.sh
. "$TOP/scripts/guest-kernel.sh"

# List the project's files that pass these tests of find's.
files()
{
	find . \( -name .git -o -path ./build -o -path "./${BUILD#"$TOP"/}" \) -prune -o \
		-type f \( "$@" \) ! -name '*.mod.c' -printf '%P\n' | sort
}

# checkpatch [OPTION...]: check the files named on standard input.  checkpatch leaves a cache
# in its directory.  Iterators and the harness's fixtures cannot help naming an argument twice.
checkpatch()
{
	sed "s,^,$TOP/," | env -C "$work" xargs -n 4 -P "$(nproc)" \
		perl "$source_tree/scripts/checkpatch.pl" --no-tree --strict --terse --show-types \
		--ignore MACRO_ARG_REUSE "$@" -f
}

# Vulkan's, libdrm's and ELF's names are in camel case.  A macro that turns a list into a table
# gives a row and not an expression, and uses only some of the list's columns.
lint_checkpatch()
{
	local camel='^#include .*(vulkan_core|_vulkan|xf86drm)\.h|^FUNCTION\(vk|\<Elf64_'
	local lists='^#define GL2_(BLOCK|COMPUTED|EVENT)\('

	files -name '*.[ch]' | xargs grep -LE "$camel|$lists" | checkpatch &&
		files -name '*.[ch]' | xargs grep -lE "$camel" | checkpatch --ignore CAMELCASE &&
		files -name '*.[ch]' | xargs grep -lE "$lists" |
		checkpatch --ignore BRACKET_SPACE,COMPLEX_MACRO,MACRO_ARG_UNUSED
}

lint_shellcheck()
{
	files -name '*.sh' -o -name '*.bash' -o -name '*.lib' -o -path ./.ci/run \
		-o -path ./selftests/vm/guest/init |
		xargs -n 16 -P "$(nproc)" shellcheck --external-sources --format=gcc
}

# The compiler's extra warnings, kernel-doc and sparse.
lint_module()
{
	link_module_sources "$TOP" "$work" &&
		make -s -C "$GUEST_KDIR" M="$work" -j "$(nproc)" W=1 C=1 KCFLAGS=-Werror modules
}

# The command and the C example, with every warning that their makefile asks for.
lint_tools()
{
	make -s -C tools O="$work/tools" CFLAGS="-O2 -Werror" -j "$(nproc)" &&
		gcc -O2 -Wall -Wextra -Werror -I tools/lib/include -o "$work/region" \
			examples/region.c -L "$work/tools" -lamdgpu-gl2
}

# Programs that were built against any release must go on working with the shared library.
lint_abi()
{
	local record=tools/lib/libamdgpu-gl2.abi

	make -s -C tools O="$work/tools" CFLAGS="-O2 -Werror" -j "$(nproc)" shared &&
		scripts/library-abi.sh "$work/tools/libamdgpu-gl2.so" > "$work/abi" || return
	diff -U 0 --label "$record" --label now "$record" "$work/abi" ||
		echo "The library's interface has changed." \
		     "Documentation/reference/library.rst says what may, and how to record it."
}

# The objects are those of lint_module and lint_tools, which do nothing if they have run.
lint_layers()
{
	local check=$TOP/scripts/check-layers.sh status=0

	lint_module && lint_tools || return
	"$check" includes "$TOP" || status=1
	find "$work" -path "$work/tools" -prune -o -name '[!.]*.o' ! -name '*.mod.o' \
		! -name amdgpu_gl2.o -print0 | xargs -0 "$check" calls || status=1
	find "$work/tools" -name '*.o' -print0 | xargs -0 "$check" calls || status=1
	return $status
}

lint_mypy()
{
	files -name '*.py' | xargs mypy --strict --no-error-summary --cache-dir "$work/mypy"
}

lint_ruff()
{
	files -name '*.py' | xargs ruff check --quiet --no-cache --select ANN,B,E,F,I,UP,W &&
		files -name '*.py' | xargs ruff format --quiet --no-cache --diff
}

# Debian 12 has no ruff, so take conda-forge's if there is a way to.
find_ruff()
{
	local prefix=$BUILD/downloads/ruff

	PATH=$PATH:$prefix/bin
	have ruff || { have micromamba &&
		       quietly micromamba create -y -p "$prefix" -c conda-forge ruff; }
}

lint_documentation()
{
	files -name '*.rst' | xargs -r -I {} rst2html --strict {} /dev/null
}

"$TOP/scripts/install-packages.sh" lint mypy:mypy
find_guest_kernel
source_tree=$("$TOP/scripts/fetch-kernel.sh" tools)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$TOP"

[ $# != 0 ] || set -- checkpatch shellcheck module tools abi layers mypy documentation ruff

failed=()
for check; do
	declare -F "lint_$check" > /dev/null || die "there is no check '$check'"
	if [ "$check" = ruff ] && ! find_ruff; then
		say "Not checking with ruff: it is not installed, and micromamba cannot supply it"
		continue
	fi
	say "Checking: $check"
	if ! output=$("lint_$check" 2>&1) || [ -n "$output" ]; then
		output=${output//"$work/"/}
		echo "${output//"$TOP/"/}"
		failed+=("$check")
	fi
done
[ ${#failed[@]} = 0 ] || die "lint failed: ${failed[*]}"
say "Lint found nothing"
