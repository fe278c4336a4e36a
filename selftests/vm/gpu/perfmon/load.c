// SPDX-License-Identifier: GPL-2.0
/*
 * What really happens in the GPU, whether or not a counter sees it.
 *
 * Every total is a pure function of the load and the time that it has run, so
 * nothing has to tick and the result does not depend on who looked when. Sums
 * are computed from their parts, so they hold at every instant.
 */
#include "../gpu.h"

/* A flickering busy bit is set for one read in so many. */
#define FLICKER_READS		7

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
/* A sum over SIMDs or CUs is so much faster, which makes about five in each clock. */
#define SUM_FACTOR		128

/* What a streaming read was measured to make beyond its data. */
#define STREAM_EXTRA_READS	2
#define SECTOR_BYTES		32

static const u32 rates[EV_PLAIN] = {
	[EV_WAVES] = PER_1000_CLOCKS(9),
	[EV_WAVE_CYCLES] = PER_CLOCK(62),
	[EV_SPI_BUSY] = PER_1000_CLOCKS(990),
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

static u64 clocks_in(u64 ns, u64 mhz)
{
	return (__uint128_t)ns * mhz / 1000;
}

static u64 weight(int position)
{
	return FIRST_WEIGHT + WEIGHT_STEP * position;
}

static u64 at_rate(const struct load *load, u64 ns, int position, u64 rate)
{
	int shift = RATE_SHIFT + WEIGHT_SHIFT + (load->kind == LOAD_HEAVY ? 0 : MIXED_SHIFT);

	return (__uint128_t)clocks_in(ns, load->mhz) * rate * weight(position) >> shift;
}

static u64 rate_of(enum block_id id, enum event event)
{
	if (event < EV_PLAIN)
		return rates[event];
	return FIRST_PLAIN_RATE + (event - EV_PLAIN) * NR_BLOCKS + id;
}

static bool is_sum_over_units(const struct select_map *map, enum event event)
{
	int select = (int)event - EV_PLAIN;

	return map->sums.last && select >= map->sums.first && select <= map->sums.last;
}

static bool has_known_size(const struct load *load)
{
	return load->kind == LOAD_STREAM || load->kind == LOAD_COPY;
}

static u64 so_far(const struct load *load, u64 ns, u64 total)
{
	return (__uint128_t)total * ns / load->duration;
}

/* Shaders ask for 128 bytes at a time, so half of a 256-byte fetch is a hit. */
static u64 stream_count(const struct load *load, u64 ns, int position, enum event event)
{
	u64 reads = so_far(load, ns, load->reads[position]);
	u64 writes = so_far(load, ns, load->writes[position]);

	switch (event) {
	case EV_MISS:
		return reads + writes;
	case EV_HIT:
	case EV_RD_256:
		return load->has_256b ? reads : 0;
	case EV_RD_128:
		return load->has_256b ? 0 : reads;
	case EV_WR_256:
		return load->has_256b ? writes : 0;
	case EV_WR_64:
		return load->has_256b ? 0 : writes;
	case EV_BUSY:
		return (load->has_256b ? 2 * reads : reads) + writes;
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
	if (has_known_size(load))
		return stream_count(load, ns, position, event);
	return at_rate(load, ns, position, rate);
}

static bool is_memory_block(enum block_id id)
{
	return id != BLOCK_GRBM && id != BLOCK_SQ && id != BLOCK_SQG && id != BLOCK_SPI;
}

static u64 load_ns(const struct gpu *gpu)
{
	return min_u64(gpu->now, gpu->load.end) - gpu->load.start;
}

static bool has_work(const struct load *load, enum block_id id, int position)
{
	if (load->kind == LOAD_SPIN && is_memory_block(id))
		return false;
	if (id == BLOCK_SQ)
		return load->wgps & BIT(position);
	return id != BLOCK_GL2C || load->gl2cs & BIT(position);
}

/* What the latest load has added so far. */
static u64 load_count(const struct gpu *gpu, const struct block *block, int position,
		      enum event event)
{
	const struct load *load = &gpu->load;
	bool works = has_work(load, block->id, position);
	u64 ns = load_ns(gpu);

	if (!ns)
		return 0;
	if (event == EV_CLOCK || event == EV_ACTIVE || event == EV_CYCLE)
		return works || load->resting_cycles ? clocks_in(ns, load->mhz) : 0;
	if (!works)
		return 0;
	if (load->kind == LOAD_COPY && event == EV_WAVES)
		return so_far(load, ns, (block->id == BLOCK_SQ ? load->sq_waves :
								 load->sqg_waves)[position]);
	if (block->id == BLOCK_GL2C)
		return gl2c_count(load, ns, position, event);
	return at_rate(load, ns, position, rate_of(block->id, event) *
		       (is_sum_over_units(block->map, event) ? SUM_FACTOR : 1));
}

static u64 idle_ns(const struct gpu *gpu)
{
	return gpu->now - gpu->busy_ns - load_ns(gpu);
}

/* What @event has gained while no load ran. */
static u64 idle_count(const struct gpu *gpu, enum event event)
{
	bool active = gpu->switches[SW_IDLE_QUEUE];
	u64 clocks;

	if (event != EV_CLOCK && event != EV_ACTIVE)
		return 0;
	clocks = clocks_in(idle_ns(gpu) - gpu->idle.ns, gpu->switches[SW_CLOCK_MHZ]);
	if (event == EV_ACTIVE)
		return gpu->idle.active + (active ? clocks : 0);
	return gpu->idle.clocks + (active || gpu->switches[SW_IDLE_CLOCK] ? clocks : 0);
}

/* Call before a switch changes, so that the new value does not rewrite the past. */
void load_settle_idle(struct gpu *gpu)
{
	gpu->idle.clocks = idle_count(gpu, EV_CLOCK);
	gpu->idle.active = idle_count(gpu, EV_ACTIVE);
	gpu->idle.ns = idle_ns(gpu);
}

/* How often @event has happened in one instance since power-on. */
u64 load_total(const struct gpu *gpu, const struct block *block, int position, enum event event)
{
	if (event == EV_NONE)
		return 0;
	return block->instance[position].history[event] + load_count(gpu, block, position, event) +
	       idle_count(gpu, event);
}

/* GRBM_STATUS, GRBM_STATUS2 or GRBM_STATUS3. */
u32 load_status(const struct gpu *gpu, u32 reg)
{
	bool active = load_running(gpu) || gpu->switches[SW_IDLE_QUEUE];
	bool shaders = load_running(gpu) && gpu->switches[SW_BUSY_BITS];
	bool memory = shaders && gpu->load.kind != LOAD_SPIN &&
		      (gpu->switches[SW_BUSY_BITS] != BUSY_FLICKERS ||
		       !(gpu->reads % FLICKER_READS));

	if (reg == GRBM_STATUS2)
		return memory ? GRBM_STATUS2_TCP_BUSY : 0;
	if (reg == GRBM_STATUS3)
		return memory ? GRBM_STATUS3_GL2CC_BUSY | GRBM_STATUS3_GL1CC_BUSY : 0;
	return GRBM_STATUS_IDLE | (active ? GRBM_STATUS_GUI_ACTIVE | GRBM_STATUS_CP_BUSY : 0) |
	       (shaders ? GRBM_STATUS_SPI_BUSY : 0) | (memory ? GRBM_STATUS_TA_BUSY : 0);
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
		/* GL2C's numbering can change, so GL2C keeps the history of every event. */
		int events = block->id == BLOCK_GL2C ? NR_EVENTS : EV_PLAIN + block->map->last + 1;

		for (int i = 0; i < block->count; i++)
			for (int event = 0; event < events; event++)
				block->instance[i].history[event] +=
					load_count(gpu, block, i, event);
	}
	gpu->busy_ns += load_ns(gpu);
}

/* Share @total out by weight among the instances that have work, with no remainder. */
static void share_out(const struct load *load, const struct block *block, u64 total, u64 *shares)
{
	u64 weights = 0;

	for (int i = 0; i < block->count; i++) {
		shares[i] = block->instance[i].present && has_work(load, block->id, i) ?
			    weight(i) : 0;
		weights += shares[i];
	}
	for (int i = 0; i < block->count && weights; i++) {
		u64 own = shares[i];

		shares[i] = (__uint128_t)total * own / weights;
		total -= shares[i];
		weights -= own;
	}
}

/* Returns false if the requests cannot fit the time. */
static bool plan_shares(const struct gpu *gpu, struct load *load)
{
	const struct block *gl2c = &gpu->blocks[BLOCK_GL2C];
	u64 bytes = load->mib << 20;

	share_out(load, gl2c, bytes / (load->has_256b ? 256 : 128) + STREAM_EXTRA_READS,
		  load->reads);
	if (load->kind == LOAD_COPY)
		share_out(load, gl2c, bytes / (load->has_256b ? 256 : 64), load->writes);
	share_out(load, &gpu->blocks[BLOCK_SQ], load->waves, load->sq_waves);
	share_out(load, &gpu->blocks[BLOCK_SQG], load->waves, load->sqg_waves);

	for (int i = 0; i < gl2c->count; i++)
		if (gl2c_count(load, load->duration, i, EV_REQ) >
		    clocks_in(load->duration, load->mhz))
			return false;
	return true;
}

/* Replaces any load that is still running. Returns NULL, or the reason for refusing. */
const char *load_start(struct gpu *gpu, const struct load *request)
{
	const struct block *gl2c = &gpu->blocks[BLOCK_GL2C];
	struct load load = *request;

	if (gpu->asleep)
		return "the GPU is asleep";
	if (!load.gl2cs || load.gl2cs & ~(u64)present_gl2cs(gpu))
		return "instances must name GL2C instances that are present";
	load.has_256b = gl2c->map->has_256b;
	load.mhz = gpu->switches[SW_CLOCK_MHZ];
	load.resting_cycles = gpu->switches[SW_RESTING_CYCLES];
	load.start = gpu->now;
	load.end = gpu->now + load.duration;
	if (has_known_size(&load) && !plan_shares(gpu, &load))
		return "faster than one request per clock and instance; give it more ms";

	/* Whether a load is counted depends on the load. */
	counters_settle(gpu);
	add_to_history(gpu);
	gpu->load = load;
	counters_rebase(gpu);
	return NULL;
}
