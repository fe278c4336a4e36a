#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The Python module on fake GPUs, and the ways to install it.

# shellcheck source=selftests/bindings/host.lib
. "$(dirname "$0")/host.lib"

PYTHON=/usr/bin/python3
# Any answer of the real library will do, whether or not this machine has a GPU.
USE_LIBRARY='import amdgpu_gl2; amdgpu_gl2.Counters(["hit"], gpu=99)'

export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$work/site

tools_make()
{
	make -s -C "$TOP/tools" O="$BIN/real" PYTHON=$PYTHON "$@"
}

matches_the_header()
{
	$PYTHON "$HERE/declarations.py" > "$work/declarations.c"
	gcc -fsyntax-only -Wall -Wconversion -Werror -I "$TOP/tools/lib/include" "$work/declarations.c"
}

installs_where_python_looks()
{
	local prefix root=$work/root dir

	for prefix in /usr /usr/local; do
		tools_make DESTDIR="$root" PREFIX=$prefix install-python
		dir=$(find "$root$prefix/lib" -name py.typed -printf %h)
		mkdir "$dir/__pycache__"
		dir=${dir#"$root"}
		$PYTHON -c 'import site; print(*site.getsitepackages(), sep="\n")' | grep -Fx "${dir%/*}"
		tools_make DESTDIR="$root" PREFIX=$prefix uninstall
		[ ! -e "$root$dir" ]
	done
}

# The copy is left for the next test.
pip_installs_it_with_the_library()
{
	enter_copy
	cp -r "$TOP"/{COPYING,LICENSES,pyproject.toml,setup.py} .
	find . | sort > "$work/before"
	CFLAGS=-O0 $PYTHON -m pip install -q --no-index --no-build-isolation --no-cache-dir \
		--target "$work/pip" .
	find . | sort | diff "$work/before" -
	cd /
	[ -f "$work/pip/amdgpu_gl2/py.typed" ]
	grep -x 'Root-Is-Purelib: false' "$work"/pip/*.dist-info/WHEEL
	PYTHONPATH=$work/pip refuses NoGPUError $PYTHON -c "$USE_LIBRARY"
}

works_in_the_tree_after_make()
{
	cd "$work/tree"
	make -s -C tools CFLAGS=-O0 PAPI=no library
	PYTHONPATH=tools/python refuses NoGPUError $PYTHON -c "$USE_LIBRARY"
	PYTHONPATH='' refuses usage: examples/region.py
	make -s -C tools clean
	find . | sort | diff "$work/before" -
}

says_how_to_get_the_library()
{
	mkdir "$work/broken"
	: > "$work/broken/libamdgpu-gl2.so.1"
	LD_LIBRARY_PATH=$work/broken refuses "or 'pip install .'" $PYTHON -c "$USE_LIBRARY"
}

"$TOP/scripts/install-packages.sh" python
build_programs python
tools_make PYTHONDIR="$work/site" install-python

check "regions count on the fake GPUs" \
	env LD_LIBRARY_PATH="$BIN/fake" $PYTHON -X dev "$HERE/regions_test.py"
check "the structures and prototypes match the header" matches_the_header
check "make installs it where Python looks, and removes it" installs_where_python_looks
check "pip installs it with the library" pip_installs_it_with_the_library
check "it works in the source tree after make" works_in_the_tree_after_make
check "it says how to get the library" says_how_to_get_the_library
finish
