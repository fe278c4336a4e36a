// SPDX-License-Identifier: GPL-2.0
/*
 * What a load makes happen in the GPU, whether or not a counter sees it.
 *
 * Every total is a pure function of the load and the time that it has run, so
 * nothing has to tick and the result does not depend on who looked when. Sums
 * are computed from their parts, so they hold at every instant.
 */
#include <stdlib.h>
#include <string.h>

#include "../gpu.h"

/* Rates are events per clock under the heavy load, with 16 fractional bits. */
#define RATE_SHIFT		16
#define PER_CLOCK(n)		((n) << RATE_SHIFT)
#define PER_1000_CLOCKS(n)	(PER_CLOCK(n) / 1000)
#define MIXED_SHIFT		5	/* every other load is 32 times lighter */

/* Each position has its own weight, from 3/4 to just under 1. */
#define WEIGHT_SHIFT		10
#define FIRST_WEIGHT		768
#define WEIGHT_STEP		2

/*
 * No two plain events are equally frequent. Those of the blocks up to SPI are rare beside
 * the named ones. The other blocks' come above them, and stay under one in each clock.
 */
#define FIRST_PLAIN_RATE	1024
#define RARE_BLOCKS		(BLOCK_SPI + 1)
#define FIRST_OTHER_RATE	6000
/* A sum over SIMDs or CUs is so much faster, which makes about five in each clock. */
#define SUM_FACTOR		128

/* What a streaming read was measured to make beyond its data. */
#define STREAM_EXTRA_READS	2
#define SECTOR_BYTES		32

static const struct load_kind kinds[] = {
	{ "stream", COMPUTE_BLOCKS, .reads = true },
	{ "copy", COMPUTE_BLOCKS, .reads = true, .writes = true },
	{ "spin", SHADER_BLOCKS },
	{ "draw", COMPUTE_BLOCKS | GRAPHICS_BLOCKS },
	{ "dma", BIT(BLOCK_SDMA) | HUB_BLOCKS },
	{ "mixed", LOW_BITS(NR_BLOCKS) },
	{ "heavy", LOW_BITS(NR_BLOCKS), .heavy = true },
	{}
};

/* Each instance's share of a stream or a copy. */
struct shares {
	u64 reads[MAX_INSTANCES], writes[MAX_INSTANCES];
	u64 sq_waves[MAX_INSTANCES], sqg_waves[MAX_INSTANCES];
};

struct set_rate {
	bool is_set;
	double per_clock;	/* in one instance */
};

/* By event, for the blocks that have any. */
struct set_rates {
	struct set_rate *of[NR_BLOCKS];
};

static const u32 rates[EV_PLAIN] = {
	[EV_IDLE] = PER_1000_CLOCKS(700),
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

u64 clocks_in(u64 ns, u64 mhz)
{
	return (__uint128_t)ns * mhz / 1000;
}

static u64 weight(int position)
{
	return FIRST_WEIGHT + WEIGHT_STEP * position;
}

static u64 at_rate(const struct load *load, u64 ns, int position, u64 rate)
{
	int shift = RATE_SHIFT + WEIGHT_SHIFT + (load->kind->heavy ? 0 : MIXED_SHIFT);

	return (__uint128_t)clocks_in(ns, load->mhz) * rate * weight(position) >> shift;
}

static u64 rate_of(enum block_id id, enum event event)
{
	if (event < EV_PLAIN)
		return rates[event];
	if (id < RARE_BLOCKS)
		return FIRST_PLAIN_RATE + (event - EV_PLAIN) * RARE_BLOCKS + id;
	return FIRST_OTHER_RATE + (event - EV_PLAIN) * (NR_BLOCKS - RARE_BLOCKS) + id;
}

static bool is_sum_over_units(const struct select_map *map, enum event event)
{
	int select = (int)event - EV_PLAIN;

	return map->sums.last && select >= map->sums.first && select <= map->sums.last;
}

static u64 so_far(const struct load *load, u64 ns, u64 total)
{
	return (__uint128_t)total * ns / load->duration;
}

/* Shaders ask for 128 bytes at a time, so half of a 256-byte fetch is a hit. */
static u64 stream_count(const struct load *load, u64 ns, int position, enum event event)
{
	u64 reads = so_far(load, ns, load->shares->reads[position]);
	u64 writes = so_far(load, ns, load->shares->writes[position]);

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
	if (event == EV_SECTORS)
		return gl2c_count(load, ns, position, EV_RD_SECTORS) +
		       gl2c_count(load, ns, position, EV_WR_SECTORS);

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
	if (load->kind->reads)
		return stream_count(load, ns, position, event);
	return at_rate(load, ns, position, rate);
}

static bool has_work(const struct load *load, const struct block *block, int position)
{
	if (!(load->kind->working & BIT(block->id)))
		return false;

	switch (block->id) {
	case BLOCK_SQ:
		return load->wgps & BIT(position);
	case BLOCK_GL2C:
	case BLOCK_GCEA:
	case BLOCK_GCEA_SE:
		return load->gl2cs & BIT(position);
	case BLOCK_UTCL1:
		/* On gfx12, the second of each engine serves only the clients of GL1XC. */
		return !block->instance[position].index || load->kind->working & BIT(BLOCK_GL1XC);
	default:
		return true;
	}
}

static bool is_sign_of_life(const struct block *block, enum event event)
{
	if (event < EV_PLAIN)
		return event == EV_BUSY || event == EV_SPI_BUSY || event == EV_IDLE;
	return block->meaning[event - EV_PLAIN].role != ORDINARY;
}

/* What a load adds in its first @ns. */
u64 load_count(const struct load *load, u64 ns, const struct block *block, int position,
	       enum event event)
{
	const struct set_rate *set = load->rates ? load->rates->of[block->id] : NULL;
	u64 clocks = clocks_in(ns, load->mhz), resting, amount;
	bool works;

	if (!ns)
		return 0;
	if (set && set[event].is_set)
		return clocks * set[event].per_clock;

	works = has_work(load, block, position);
	resting = load->resting_cycles & BIT(block->id) ? clocks : 0;
	if (event == EV_CLOCK || event == EV_ACTIVE)
		return event == EV_CLOCK || works || load->idle_queue ? clocks : 0;
	if (!works)
		return event == EV_CYCLE || event == EV_IDLE ? resting : 0;
	if (event == EV_CYCLE)
		return clocks;
	if (load->rates && !is_sign_of_life(block, event))
		return 0;
	if (load_amount(load, block, position, event, &amount))
		return so_far(load, ns, amount);
	if (load->kind->writes && event == EV_WAVES)
		return so_far(load, ns, block->id == BLOCK_SQ ? load->shares->sq_waves[position] :
								load->shares->sqg_waves[position]);
	if (block->id == BLOCK_GL2C || (event >= EV_BUSY && event < EV_PLAIN))
		return gl2c_count(load, ns, position, event);
	return at_rate(load, ns, position, rate_of(block->id, event) *
		       (is_sum_over_units(block->map, event) ? SUM_FACTOR : 1));
}

void load_free(struct load *load)
{
	for (int id = 0; load->rates && id < NR_BLOCKS; id++)
		free(load->rates->of[id]);
	free(load->rates);
	free(load->shares);
}

static const struct load_kind *find_kind(const struct load_kind *kind, const char *name)
{
	while (kind->name && strcmp(kind->name, name))
		kind++;
	return kind->name ? kind : NULL;
}

const struct load_kind *load_find_kind(const char *name)
{
	return find_kind(kinds, name) ?: find_kind(workloads, name);
}

/*
 * For a kind's set_rates(): the event happens @per_clock times in each clock, shared evenly
 * among the block's instances. The events that a kind leaves out do not happen, but for
 * the counts of cycles and the signs of life of the blocks that have work.
 */
void load_set_rate(const struct gpu *gpu, struct load *load, enum block_id id, u32 select,
		   double per_clock)
{
	const struct block *block = &gpu->blocks[id];
	struct set_rate **set = &load->rates->of[id];

	if (!block_instances(gpu, id))
		return;
	if (select >= MAX_SELECTS || block->meaning[select].event == EV_NONE || per_clock < 0)
		die("%s cannot give %s select %u the rate %g", load->kind->name, block->name,
		    select, per_clock);
	if (!*set)
		*set = zalloc(NR_EVENTS * sizeof(**set));
	(*set)[block->meaning[select].event] =
		(struct set_rate){ true, per_clock / block_instances(gpu, id) };
}

/* Share @total out by weight among the instances that have work, with no remainder. */
static void share_out(const struct load *load, const struct block *block, u64 total, u64 *shares)
{
	u64 weights = 0;

	for (int i = 0; i < block->count; i++) {
		shares[i] = block->instance[i].present && has_work(load, block, i) ? weight(i) : 0;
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

	load->shares = zalloc(sizeof(*load->shares));
	share_out(load, gl2c, bytes / (load->has_256b ? 256 : 128) + STREAM_EXTRA_READS,
		  load->shares->reads);
	if (load->kind->writes)
		share_out(load, gl2c, bytes / (load->has_256b ? 256 : 64), load->shares->writes);
	share_out(load, &gpu->blocks[BLOCK_SQ], load->waves, load->shares->sq_waves);
	share_out(load, &gpu->blocks[BLOCK_SQG], load->waves, load->shares->sqg_waves);

	for (int i = 0; i < gl2c->count; i++)
		if (gl2c_count(load, load->duration, i, EV_REQ) >
		    clocks_in(load->duration, load->mhz))
			return false;
	return true;
}

/* Completes a load that a command has described. Returns NULL, or the reason for refusing. */
const char *load_plan(const struct gpu *gpu, struct load *load)
{
	if (!load->gl2cs || load->gl2cs & ~(u64)present_gl2cs(gpu))
		return "instances must name GL2C instances that are present";
	load->has_256b = gpu->blocks[BLOCK_GL2C].map->has_256b;
	load->mhz = gpu->switches[SW_CLOCK_MHZ];
	load->idle_queue = gpu->switches[SW_IDLE_QUEUE];
	load->resting_cycles = gpu->switches[SW_RESTING_CYCLES] ? LOW_BITS(NR_BLOCKS) : 0;
	if (gpu->switches[SW_SDMA_GATING])
		load->resting_cycles &= ~BIT(BLOCK_SDMA);
	if (load->kind->reads && !plan_shares(gpu, load)) {
		load_free(load);
		return "faster than one request per clock and instance; give it more ms";
	}
	if (load->kind->set_rates) {
		load->rates = zalloc(sizeof(*load->rates));
		load->kind->set_rates(gpu, load);
	}
	return NULL;
}
