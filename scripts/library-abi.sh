#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Print all that a program built against the shared library depends on, one fact to a line.
#
#   library-abi.sh LIBRARY [HEADER]
#
# scripts/lint.sh compares this with tools/lib/libamdgpu-gl2.abi.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

export LC_ALL=C
library=${1:?name the shared library}
header=${2:-$TOP/tools/lib/include/amdgpu-gl2.h}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# pahole gives each member as "TYPE NAME; /* OFFSET SIZE */".
structs()
{
	pahole --prefix_filter gl2_ "$work/header.o" | awk '
		{ $1 = $1 }
		/^struct .* \{$/ { type = $1 " " $2 }
		/^\/\* size:/ { print type ": size " $3 + 0 }
		/; \/\* [0-9]+ [0-9]+ \*\/$/ {
			print type ": at " $(NF - 2) ", " substr($0, 1, index($0, ";") - 1)
		}'
}

# pahole prints an enum only if it is named, and version 1.30 then fails.
enums()
{
	readelf --debug-dump=info "$work/header.o" | awk '
		/DW_TAG_/ { tag = $NF }
		/DW_AT_name/ { name = $NF; if (tag ~ /enumeration_type/) type = name }
		/DW_AT_const_value/ && tag ~ /enumerator/ { print "enum " type ": " name " = " $NF }'
}

gcc -std=c99 -g -fno-eliminate-unused-debug-types -aux-info "$work/functions" -c \
	-o "$work/header.o" -x c "$header"

echo '# SPDX-License-Identifier: GPL-2.0 OR MIT'
echo '# The interface of the shared library, as scripts/library-abi.sh prints it.'
objdump -p "$library" | awk '$1 == "SONAME" || $1 == "NEEDED" { print tolower($1), $2 }'
nm -D --defined-only "$library" | awk '$2 != "A" { print "symbol", $3 }' | sort
sed -nE 's/^.*\*\/ extern (.*\<gl2_.*);$/function \1/p' "$work/functions" | sort
grep '^typedef' "$header"
gcc -E -dM -x c "$header" | sed -n 's/^#\(define GL2_\)/\1/p' | sort
{ enums; structs; } | sort -s -t : -k 1,1
