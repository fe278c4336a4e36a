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
	.. Written by scripts/metric-reference.sh from tools/lib/metrics_*.c. Do not edit.

	=======
	Metrics
	=======

	``amdgpu-gl2 stat -m NAME`` reports a metric, and ``stat -M GROUP`` a whole group.
	``amdgpu-gl2 list NAME`` shows the formula for your chip, and input.rst says how to
	write your own. The tests check each metric against a known load on an emulated GPU;
	none has been checked on a card.

	==============  ====================================================================
	Group           What it shows
	==============  ====================================================================
	``memory``      The path that data takes, from L0 to the fabric, with each level's
	                hit rate and bandwidth
	``compute``     Dispatch, instructions, and the use of the ALUs and LDS
	``occupancy``   Resident waves, and what limits their number
	``tlb``         Address translation
	``graphics``    The pipeline, from vertices to pixels
	``raytracing``  Ray intersection tests
	==============  ====================================================================

	A metric is marked *inferred* on a generation for which AMD does not define it, or if
	it uses an event whose meaning is a guess.

	AMD's names
	===========

	Every name that rocprofiler-sdk defines for these chips works, in any letter case: 80
	on gfx1100-gfx1102, 95 on gfx1150-gfx1153, and 84 on gfx1200 and gfx1201. The source is
	``assets/rocprofiler-sdk/config.yaml`` in ROCm/device-metrics-exporter, as of August
	2026. The formulas and units are AMD's, with two exceptions:

	- On gfx12, ``FETCH_SIZE`` includes the reads of 256 B, as other releases of AMD's do.
	  That file leaves them out, and they are nearly all of a stream. For its figure, use
	  ``-m 'fetch=(32*ea_rdreq_32b+64*ea_rdreq_64b+128*ea_rdreq_128b)/1024'``.
	- ``SQ_ACCUM_PREV`` is not a counter here, because the module adds up each level event
	  itself. It repeats the SQ level event that was named last.

	Metrics without a name of AMD's follow GPUPerfAPI and rocprofiler-compute, where those
	have them.

	Reading the values
	==================

	- No metric measures DRAM. Traffic beyond L2 and on the fabric includes what the
	  Infinity Cache (MALL) serves, so a bandwidth can exceed the memory's peak.
	- On gfx12, L2's bytes leave out compressed traffic, which the events
	  ``read_bytes_compressed`` and ``write_bytes_compressed`` count.
	- No source gives a hit rate for gfx12's L1, the Infinity Cache or the L2 TLB, or a
	  matrix event for gfx11.
	- The ``limited_by`` metrics say how often the wave scheduler found a resource full.
	  GPUPerfAPI defines them for short samples; over a whole run, compare them with each
	  other. HIP's work is under ``compute_queue_``, and only that of pipe 0 is seen.
	- Nobody knows yet whether the graphics blocks count without a packet in a queue. If
	  one has work and counts nothing, its metrics are missing, with that reason.
	- A group needs more counters than there are, so its values are estimates. For an exact
	  value, name the metric alone.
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

	Reading the formulas
	====================

	In a formula, an event stands for its sum over all instances, and ``max()`` and
	``mean()`` for its largest and mean instance. input.rst describes the variables,
	such as ``seconds``, ``cus`` and ``peak``.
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
