#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the page of metrics from the table that "amdgpu-gl2 list" prints.
#
#   metric-reference.sh [DIR]   write metrics.rst into DIR (Documentation/user)
#
# AMDGPU_GL2 names the command to ask.  By default, it is built in tools/.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

introduce()
{
	cat <<-'END'
	.. SPDX-License-Identifier: GPL-2.0
	.. Written by scripts/metric-reference.sh from tools/lib/metrics.c. Do not edit.

	=======
	Metrics
	=======

	``amdgpu-gl2 stat -m NAME`` reports the metrics on this page, and ``amdgpu-gl2 list
	NAME`` shows the formula for your chip. The tests check each formula against an
	emulated GPU's true totals; none has been checked on a card.

	Where AMD has a name for a metric, that name works too, in any letter case, and the
	formula and unit are those of rocprofiler-sdk. A metric is marked *inferred* on a
	generation for which AMD does not define it, or if it uses an event whose meaning is a
	guess.

	Reading the values
	==================

	- Bytes are counted between L2 and what lies beyond it. They include what the Infinity
	  Cache serves, so a bandwidth can exceed the memory's peak. On gfx12 they leave out
	  compressed traffic, which the events ``read_bytes_compressed`` and
	  ``write_bytes_compressed`` count.
	- With ``--peak``, ``stat`` adds the matching ``percent_of_peak`` metric to each
	  bandwidth and size that you ask for.
	- The ``_share`` metrics are percentages of the uncompressed requests. Bulk traffic uses
	  the largest size, so a large share of a smaller size points to scattered accesses.
	  With ``gfx12_selects=soc24``, gfx12 has the sizes of gfx11.
	- ``gpu_busy`` counts clock cycles, not time. If the clock slows down between bursts of
	  work, it is higher than the share of time that the GPU was busy.

	Events as metrics
	=================

	``-m`` and ``-e`` also take the name of any event, and report its sum over all
	instances. Add ``_max``, ``_min`` or ``_avr`` to the name for the largest, smallest or
	mean instance. AMD's spellings work too, such as ``GL2C_EA_RDREQ_32B_sum``,
	``TA_TA_BUSY`` and ``Wavefronts``. ``BLOCK:SELECT``, such as ``gl2c:146``, is a raw
	event. input.rst has the other ways to write names.

	The metrics
	===========

	In a formula, an event stands for its sum over all instances, and ``max()`` and
	``mean()`` for its largest and mean instance. ``seconds`` is the time measured, ``cus``
	is the number of compute units, and ``peak`` is the value of ``--peak`` in GB/s.
	END
}

[[ $# -le 1 && ${1-} != -* ]] || die "usage: $0 [DIR]"
dir=${1:-$TOP/Documentation/user}
[ -d "$dir" ] || die "$dir is not a directory"
have jq || die "this script needs jq"
[ -n "${AMDGPU_GL2:-}" ] || quietly make -C "$TOP/tools"

listing=$("${AMDGPU_GL2:-$TOP/tools/amdgpu-gl2}" list --json)
jq -e 'all(.chip | test("^gfx[0-9]{2}$"))' <<< "$listing" > /dev/null ||
	die "amdgpu-gl2 lists only the metrics of this machine's GPUs." \
	    "Unload the module, so that it lists those of every generation."

# Build the whole page first, so that a failure leaves the old one in place.
page=$(introduce && jq -r -f "$TOP/scripts/metric-reference.jq" <<< "$listing")
echo "$page" > "$dir/metrics.rst"
