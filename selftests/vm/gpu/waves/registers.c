// SPDX-License-Identifier: GPL-2.0
/*
 * What SQ_IND_DATA shows of a slot. The numbers and fields are those of the kernel's
 * gc_11_0_0 and gc_12_0_0 headers. A register that is not listed here reads as zero.
 */
#include "../gpu.h"

#define IND_AUTO_INCR		BIT(11)
#define IND_INDEX_SHIFT		16

#define DEBUG_STS_LOCAL		0x008
#define  LOCAL_BUSY		BIT(0)
#define  LOCAL_LEVEL_SHIFT	4
#define WAVE_ACTIVE		0x00a
#define WAVE_VALID_AND_IDLE	0x00b
/* The registers from here on are a wave's, and those above a SIMD's. */
#define FIRST_OF_WAVE		0x100
#define WAVE_STATUS		0x102
#define  STATUS_PRIV		BIT(5)
#define  STATUS_IN_WORKGROUP	BIT(11)
#define  GFX11_IN_BARRIER	BIT(12)
#define  STATUS_TRAP		BIT(14)
#define  STATUS_VALID		BIT(16)
#define WAVE_IB_STS		0x107
#define GFX11_PC_LO		0x108
#define WAVE_HW_ID1		0x117
#define  ID1_SIMD_SHIFT		8
#define  ID1_SA_SHIFT		16
#define  ID1_SE_SHIFT		18
#define WAVE_HW_ID2		0x118
#define  ID2_PIPE_SHIFT		4
#define  ID2_ME_SHIFT		8
#define  ID2_WG_SHIFT		16
#define  ID2_VMID_SHIFT		24
#define WAVE_IB_STS2		0x11c
#define  GFX12_ONE_KM		BIT(0)
#define GFX12_PC_LO		0x140

#define SENTINEL		0xbebebeef
#define NR_WORKGROUPS		32
/* On a gfx1151, one wave in five gave the sentinel in STATUS, HW_ID2 or the PC. */
#define SILENT_ONE_IN		5
/* A refill follows one of a visit's first reads. */
#define LAST_BEFORE_REFILL	4
/* One line of the instruction cache. */
#define FETCH_AHEAD		64

/* The bits of wave->silent. */
enum { IN_STATUS = 1, IN_IDS = 2, IN_PC_LO = 4, IN_PC_HI = 8, IN_THE_REST = 16 };
#define IN_PC_AND_REST		(IN_PC_LO | IN_PC_HI | IN_THE_REST)

/* IB_STS with one instruction of that kind outstanding. */
static const u32 gfx11_counts[NR_WAITS] = {
	[WAIT_EXPORT] = BIT(0), [WAIT_LDS] = BIT(4), [WAIT_SCALAR] = BIT(4),
	[WAIT_LOAD] = BIT(10), [WAIT_SAMPLE] = BIT(10), [WAIT_STORE] = BIT(26),
};

static const u32 gfx12_counts[NR_WAITS] = {
	[WAIT_EXPORT] = BIT(0), [WAIT_LDS] = BIT(3), [WAIT_LOAD] = BIT(9),
	[WAIT_SAMPLE] = BIT(15), [WAIT_STORE] = BIT(24),
};

struct place {
	int wgp, simd, slot;
};

/* A number below @bound, from SplitMix64, so that every run makes the same draws. */
static u64 draw(struct gpu *gpu, u64 bound)
{
	u64 z = ++gpu->waves.draws * 0x9e3779b97f4a7c15ULL;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
	return (z ^ z >> 31) % bound;
}

static const struct owner *resident(const struct gpu *gpu, struct place at)
{
	return gpu->waves.slots[at.wgp][at.slot * SIMDS_PER_WGP + at.simd];
}

static bool is_stalled(const struct wave *wave)
{
	return wave->wait != WAIT_NONE && wave->wait != WAIT_TRAP;
}

static u8 draw_silence(struct gpu *gpu, const struct wave *wave)
{
	u64 answers = gpu->switches[SW_WAVE_ANSWERS];

	if (answers == ANSWERS_ALWAYS || (answers == ANSWERS_STALLED && is_stalled(wave)) ||
	    (answers == ANSWERS_MOSTLY && draw(gpu, SILENT_ONE_IN)))
		return 0;
	switch (gpu->switches[SW_WAVE_SILENCE]) {
	case SILENT_PC:
		return IN_PC_AND_REST;
	case SILENT_IDS:
		return IN_PC_AND_REST | IN_IDS;
	case SILENT_ALL:
		return IN_PC_AND_REST | IN_IDS | IN_STATUS;
	default:
		return IN_STATUS << draw(gpu, 4);
	}
}

static struct wave draw_wave(struct gpu *gpu, const struct owner *owner)
{
	const struct wave_profile *profile = &owner->waves;
	struct wave wave = {
		.owner = owner, .pc = DEFAULT_PC, .vmid = owner->vmid,
		.workgroup = draw(gpu, NR_WORKGROUPS),
	};

	if (profile->nr_spots) {
		const struct hot_spot *spot = profile->spots;

		for (u64 left = draw(gpu, profile->weights); left >= spot->weight; spot++)
			left -= spot->weight;
		wave.pc = spot->pc;
		wave.wait = spot->wait;
	}
	if (gpu->switches[SW_WAVE_PC] == PC_AHEAD)
		wave.pc += FETCH_AHEAD;
	wave.silent = draw_silence(gpu, &wave);
	return wave;
}

/* The wave ends, and one of another workgroup, from any load, takes its place. */
static void refill(struct gpu *gpu, struct wave *wave)
{
	struct owner *const *owner = gpu->schedule.running;
	u8 workgroup = (wave->workgroup + 1) % NR_WORKGROUPS;
	u64 slots = 0;

	for (int i = 0; i < gpu->schedule.nr_running; i++)
		slots += owner[i]->waves.slots;
	for (u64 left = draw(gpu, slots); left >= (*owner)->waves.slots; owner++)
		left -= (*owner)->waves.slots;
	*wave = draw_wave(gpu, *owner);
	wave->workgroup = workgroup;
}

static const struct wave *visited_wave(struct gpu *gpu, struct place at)
{
	const struct owner *owner = resident(gpu, at);
	struct visit *visit = &gpu->waves.visit;
	u64 refills = gpu->switches[SW_WAVE_REFILL];

	/* A wave does not outlast its load, or its process's hold on the VMID. */
	if (visit->resident != owner ||
	    (visit->wave.owner && visit->wave.vmid != visit->wave.owner->vmid))
		visit->begun = false;
	if (!visit->begun) {
		*visit = (struct visit){ .begun = true, .resident = owner, .refill_at = -1 };
		if (owner)
			visit->wave = draw_wave(gpu, owner);
		if (owner && refills && !(++gpu->waves.visits % refills))
			visit->refill_at = 1 + draw(gpu, LAST_BEFORE_REFILL);
	}
	if (visit->reads++ == visit->refill_at)
		refill(gpu, &visit->wave);
	return &visit->wave;
}

static u32 status_of(const struct wave *wave, bool gfx12)
{
	u32 status = STATUS_VALID | STATUS_IN_WORKGROUP;

	if (wave->wait == WAIT_TRAP)
		return status | STATUS_PRIV | STATUS_TRAP;
	return wave->wait == WAIT_BARRIER && !gfx12 ? status | GFX11_IN_BARRIER : status;
}

/* MES's processes are on the compute engine, and the others on the graphics ring. */
static u32 hw_id2_of(const struct gpu *gpu, const struct wave *wave)
{
	u32 id = wave->vmid << ID2_VMID_SHIFT | wave->workgroup << ID2_WG_SHIFT;

	if (wave->vmid < FIRST_MES_VMID)
		return id;
	return id | 1 << ID2_ME_SHIFT | gpu->switches[SW_COMPUTE_PIPE] << ID2_PIPE_SHIFT;
}

static u32 unless_silent(const struct wave *wave, u8 in, u32 value)
{
	return wave->silent & in ? SENTINEL : value;
}

static u32 wave_register(const struct gpu *gpu, const struct wave *wave, struct place at, u32 index)
{
	const struct instance *in = &gpu->blocks[BLOCK_SQ].instance[at.wgp];
	bool gfx12 = gpu->chip->silicon->is_gfx12;
	u32 pc_lo = gfx12 ? GFX12_PC_LO : GFX11_PC_LO;

	if (index == pc_lo)
		return unless_silent(wave, IN_PC_LO, wave->pc);
	if (index == pc_lo + 1)
		return unless_silent(wave, IN_PC_HI, (u16)(wave->pc >> 32));

	switch (index) {
	case WAVE_STATUS:
		return unless_silent(wave, IN_STATUS, status_of(wave, gfx12));
	case WAVE_HW_ID1:
		/* WGP_ID lies above SIMD_ID, as in GRBM_GFX_INDEX. */
		return unless_silent(wave, IN_IDS,
				     in->se << ID1_SE_SHIFT | in->sa << ID1_SA_SHIFT |
				     (in->index | at.simd) << ID1_SIMD_SHIFT | at.slot);
	case WAVE_HW_ID2:
		return unless_silent(wave, IN_IDS, hw_id2_of(gpu, wave));
	case WAVE_IB_STS:
		return unless_silent(wave, IN_THE_REST,
				     (gfx12 ? gfx12_counts : gfx11_counts)[wave->wait]);
	case WAVE_IB_STS2:
		return unless_silent(wave, IN_THE_REST,
				     gfx12 && wave->wait == WAIT_SCALAR ? GFX12_ONE_KM : 0);
	default:
		return unless_silent(wave, IN_THE_REST, 0);
	}
}

static u32 slot_register(struct gpu *gpu, struct place at, u32 index)
{
	const struct wave *wave = visited_wave(gpu, at);

	if (wave->owner) {
		gpu->waves.last = *wave;
		gpu->waves.last.silent = 0;
		return wave_register(gpu, wave, at, index);
	}
	if (gpu->switches[SW_EMPTY_SLOTS] == EMPTY_STALE)
		return wave_register(gpu, &gpu->waves.last, at, index) &
		       ~(index == WAVE_STATUS ? STATUS_VALID : 0);
	return gpu->switches[SW_EMPTY_SLOTS] == EMPTY_SENTINEL ? SENTINEL : 0;
}

static u32 valid_slots(const struct gpu *gpu, struct place at)
{
	u32 valid = 0;

	for (at.slot = 0; at.slot < SLOTS_PER_SIMD; at.slot++)
		valid |= !!resident(gpu, at) << at.slot;
	return valid;
}

static u32 stalled_slots(struct gpu *gpu, struct place at)
{
	u32 stalled = 0;

	for (at.slot = 0; at.slot < SLOTS_PER_SIMD && resident(gpu, at); at.slot++) {
		struct wave wave = draw_wave(gpu, resident(gpu, at));

		stalled |= is_stalled(&wave) << at.slot;
	}
	return stalled;
}

static u32 simd_register(struct gpu *gpu, struct place at, u32 valid, u32 index)
{
	u64 bitmaps = gpu->switches[SW_WAVE_BITMAPS];

	if (index == DEBUG_STS_LOCAL)
		return valid ? LOCAL_BUSY | __builtin_popcount(valid) << LOCAL_LEVEL_SHIFT : 0;
	if (bitmaps == BITMAPS_NOTHING)
		return 0;
	if (index == WAVE_ACTIVE)
		return bitmaps == BITMAPS_VALID ? valid : valid & ~stalled_slots(gpu, at);
	return index == WAVE_VALID_AND_IDLE ? stalled_slots(gpu, at) : 0;
}

/* Write SQ_IND_INDEX. */
void wave_select(struct gpu *gpu, u32 value)
{
	if ((value ^ gpu->regs[SQ_IND_INDEX]) & IND_WAVE_ID_MASK)
		gpu->waves.visit.begun = false;
	gpu->regs[SQ_IND_INDEX] = value;
}

/* Read SQ_IND_DATA. Under a broadcast, the first SIMD that it reaches answers. */
u32 wave_read(struct gpu *gpu)
{
	const struct block *sq = &gpu->blocks[BLOCK_SQ];
	u32 selected = gpu->regs[SQ_IND_INDEX], index = selected >> IND_INDEX_SHIFT, valid;
	struct bank bank = current_bank(gpu);
	struct place at = {
		.wgp = bank_position(sq, bank),
		.simd = bank.index == BANK_ALL ? 0 : bank.index % SIMDS_PER_WGP,
		.slot = selected & IND_WAVE_ID_MASK,
	};

	if (selected & IND_AUTO_INCR)
		gpu->regs[SQ_IND_INDEX] += BIT(IND_INDEX_SHIFT);
	/* umr takes the sentinel for the answer of an SQ that does not exist. */
	if (at.wgp < 0 || !sq->instance[at.wgp].present || at.slot >= SLOTS_PER_SIMD)
		return SENTINEL;

	valid = valid_slots(gpu, at);
	if (!valid && gpu->switches[SW_GATED_SIMD] != GATED_ANSWERS) {
		gpu->waves.hung |= gpu->switches[SW_GATED_SIMD] == GATED_HANGS;
		return SENTINEL;
	}
	return index < FIRST_OF_WAVE ? simd_register(gpu, at, valid, index) :
				       slot_register(gpu, at, index);
}
