// SPDX-License-Identifier: GPL-2.0
/*
 * What really happens in the GPU, whether or not anything counts it.
 *
 * Every total is a pure function of the load and the time that it has run, so
 * nothing has to tick and the result does not depend on who looked when. Sums
 * are computed from their parts, so they hold at every instant.
 */
#include "gpu.h"

#define CLOCK_MHZ		2500

/* Rates are events per clock under the heavy load, with 16 fractional bits. */
#define RATE_SHIFT		16
#define PER_CLOCK(n)		((n) << RATE_SHIFT)
#define PER_1000_CLOCKS(n)	(PER_CLOCK(n) / 1000)
#define MIXED_SHIFT		5	/* every other load is 32 times lighter */

/* Each position has its own weight, from 3/4 to just under 1. */
#define WEIGHT_SHIFT		10
#define FIRST_WEIGHT		768
#define WEIGHT_STEP		2

/* Plain events are rare beside the named ones, and no two are equally so. */
#define FIRST_PLAIN_RATE	1024

/* What a streaming read was measured to make beyond its data. */
#define STREAM_EXTRA_READS	2
#define SECTOR_BYTES		32

static const u32 rates[EV_PLAIN] = {
	[EV_WAVES] = PER_1000_CLOCKS(9),
	[EV_WAVE_CYCLES] = PER_CLOCK(62),
	[EV_BUSY] = PER_1000_CLOCKS(970),
	[EV_HIT] = PER_1000_CLOCKS(620),
	[EV_MISS] = PER_1000_CLOCKS(300),
	[EV_RD_LEVEL] = PER_CLOCK(200),
	[EV_WR_LEVEL] = PER_CLOCK(90),
	[EV_GL2A_LEVEL] = PER_CLOCK(12),
};

/* The request sizes, and their rates on silicon with and without 256-byte requests. */
static const struct bucket {
	enum event event, total, sectors;
	u16 bytes;
	u32 rate_with_256b, rate_without;
} buckets[] = {
	{ EV_RD_32, EV_RD, EV_RD_SECTORS, 32, 301, 701 },
	{ EV_RD_64, EV_RD, EV_RD_SECTORS, 64, 503, 907 },
	{ EV_RD_96, EV_RD, EV_RD_SECTORS, 96, 0, 409 },
	{ EV_RD_128, EV_RD, EV_RD_SECTORS, 128, 907, 15013 },
	{ EV_RD_256, EV_RD, EV_RD_SECTORS, 256, 14009, 0 },
	{ EV_RD_COMPRESSED_128, EV_RD, EV_RD_SECTORS, 128, 101, 0 },
	{ EV_RD_COMPRESSED_256, EV_RD, EV_RD_SECTORS, 256, 151, 0 },
	{ EV_WR_32, EV_WR, EV_WR_SECTORS, 32, 211, 809 },
	{ EV_WR_64, EV_WR, EV_WR_SECTORS, 64, 401, 6007 },
	{ EV_WR_128, EV_WR, EV_WR_SECTORS, 128, 601, 0 },
	{ EV_WR_256, EV_WR, EV_WR_SECTORS, 256, 5501, 0 },
	{ EV_WR_COMPRESSED_128, EV_WR, EV_WR_SECTORS, 128, 53, 0 },
	{ EV_WR_COMPRESSED_256, EV_WR, EV_WR_SECTORS, 256, 79, 0 },
};

static u64 clocks_in(u64 ns)
{
	return (__uint128_t)ns * CLOCK_MHZ / 1000;
}

static u64 weight(int position)
{
	return FIRST_WEIGHT + WEIGHT_STEP * position;
}

static u64 at_rate(const struct load *load, u64 ns, int position, u64 rate)
{
	int shift = RATE_SHIFT + WEIGHT_SHIFT + (load->kind == LOAD_HEAVY ? 0 : MIXED_SHIFT);

	return (__uint128_t)clocks_in(ns) * rate * weight(position) >> shift;
}

static u64 rate_of(enum block_id id, enum event event)
{
	if (event < EV_PLAIN)
		return rates[event];
	return FIRST_PLAIN_RATE + (event - EV_PLAIN) * NR_BLOCKS + id;
}

/* Shaders ask for 128 bytes at a time, so half of a 256-byte fetch is a hit. */
static u64 stream_count(const struct load *load, u64 ns, int position, enum event event)
{
	u64 reads = (__uint128_t)load->stream_reads[position] * ns / load->duration;

	switch (event) {
	case EV_MISS:
		return reads;
	case EV_HIT:
	case EV_RD_256:
		return load->has_256b ? reads : 0;
	case EV_RD_128:
		return load->has_256b ? 0 : reads;
	case EV_BUSY:
		return load->has_256b ? 2 * reads : reads;
	default:
		return 0;
	}
}

static u64 gl2c_count(const struct load *load, u64 ns, int position, enum event event)
{
	u64 rate = rate_of(BLOCK_GL2C, event), sum = 0;
	bool is_sum = false;

	if (event == EV_REQ)
		return gl2c_count(load, ns, position, EV_HIT) +
		       gl2c_count(load, ns, position, EV_MISS);

	for (const struct bucket *b = buckets; b < buckets + ARRAY_SIZE(buckets); b++) {
		if (event == b->event)
			rate = load->has_256b ? b->rate_with_256b : b->rate_without;
		if (event != b->total && event != b->sectors)
			continue;
		sum += gl2c_count(load, ns, position, b->event) *
		       (event == b->sectors ? b->bytes / SECTOR_BYTES : 1);
		is_sum = true;
	}
	if (is_sum)
		return sum;
	if (load->kind == LOAD_STREAM)
		return stream_count(load, ns, position, event);
	return at_rate(load, ns, position, rate);
}

static bool is_memory_block(enum block_id id)
{
	return id != BLOCK_GRBM && id != BLOCK_SQ && id != BLOCK_SQG;
}

/* What the latest load has added so far. */
static u64 load_count(const struct gpu *gpu, const struct block *block, int position,
		      enum event event)
{
	const struct load *load = &gpu->load;
	u64 ns = min_u64(gpu->now, load->end) - load->start;

	if (!ns)
		return 0;
	if (event == EV_CYCLE)
		return clocks_in(ns);
	if (load->kind == LOAD_SPIN && is_memory_block(block->id))
		return 0;
	if (block->id != BLOCK_GL2C)
		return at_rate(load, ns, position, rate_of(block->id, event));
	return load->gl2cs & BIT(position) ? gl2c_count(load, ns, position, event) : 0;
}

/* How often @event has happened in one instance since power-on. */
u64 load_total(const struct gpu *gpu, const struct block *block, int position, enum event event)
{
	if (event == EV_NONE)
		return 0;
	if (event == EV_CLOCK)
		return clocks_in(gpu->now);
	return block->instance[position].history[event] + load_count(gpu, block, position, event);
}

bool load_running(const struct gpu *gpu)
{
	return gpu->now < gpu->load.end;
}

void load_stop(struct gpu *gpu)
{
	gpu->load.end = min_u64(gpu->now, gpu->load.end);
}

static void add_to_history(struct gpu *gpu)
{
	for (struct block *block = gpu->blocks; block < gpu->blocks + NR_BLOCKS; block++) {
		/* GL2C's numbering can change, so it keeps every event. */
		int events = block->id == BLOCK_GL2C ? NR_EVENTS : EV_PLAIN + block->map->last + 1;

		for (int i = 0; i < block->count; i++)
			for (int event = 0; event < events; event++)
				block->instance[i].history[event] +=
					load_count(gpu, block, i, event);
	}
}

/* Share the reads out by weight, with no remainder. False if they cannot fit the time. */
static bool plan_stream(struct load *load, int positions)
{
	u64 reads = (load->mib << 20) / (load->has_256b ? 256 : 128) + STREAM_EXTRA_READS;
	u64 weights = 0;

	for (int i = 0; i < positions; i++)
		if (load->gl2cs & BIT(i))
			weights += weight(i);

	for (int i = 0; i < positions; i++) {
		if (!(load->gl2cs & BIT(i)))
			continue;
		load->stream_reads[i] = reads * weight(i) / weights;
		reads -= load->stream_reads[i];
		weights -= weight(i);
		if (gl2c_count(load, load->duration, i, EV_REQ) > clocks_in(load->duration))
			return false;
	}
	return true;
}

/* Replaces any load that is still running. Returns NULL, or why it is refused. */
const char *load_start(struct gpu *gpu, const struct load *request)
{
	const struct block *gl2c = &gpu->blocks[BLOCK_GL2C];
	struct load load = *request;

	if (gpu->asleep)
		return "the GPU is asleep";
	if (!load.gl2cs || load.gl2cs & ~(u64)present_gl2cs(gpu))
		return "instances must name GL2C instances that are present";
	load.has_256b = gl2c->map->has_256b;
	load.start = gpu->now;
	load.end = gpu->now + load.duration;
	if (load.kind == LOAD_STREAM && !plan_stream(&load, gl2c->count))
		return "faster than one request per clock and instance; give it more ms";

	/* Whether a load is counted depends on the load. */
	counters_settle(gpu);
	add_to_history(gpu);
	gpu->load = load;
	counters_rebase(gpu);
	return NULL;
}
