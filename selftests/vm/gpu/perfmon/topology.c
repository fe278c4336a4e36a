// SPDX-License-Identifier: GPL-2.0
/*
 * Which instances a chip has, how GRBM_GFX_INDEX addresses them, and the
 * registers that tell which are fused off. The addressing follows
 * BuildGrbmGfxIndex() in AMD's PAL.
 */
#include <stdlib.h>

#include "../gpu.h"

#define CUS_PER_WGP		2

/* Inside an array, an index is a WGP number above two bits for the SIMD or CU. */
#define WGP_SHIFT		2

#define SA_DISABLE_SHIFT	8
#define BACKEND_DISABLE_SHIFT	4
#define INACTIVE_WGPS_SHIFT	16

/*
 * A unit is off if its bit is set in either the fuse register or the user one.
 * Odd units go in the user register, so that a driver that reads only one register fails.
 */
#define IN_FUSE_REG		0x55555555U
#define IN_USER_REG		0xaaaaaaaaU

static bool is_backend(const struct block *block)
{
	return block->id == BLOCK_CB || block->id == BLOCK_DB;
}

/* Each GL2C has a port to the fabric. */
static bool follows_gl2c(const struct block *block)
{
	return block->id == BLOCK_GL2C || block->id == BLOCK_GCEA || block->id == BLOCK_GCEA_SE;
}

/* How many instances the GPU, an engine or an array has, according to the block's scope. */
static int count_units(const struct shape *shape, const struct block *block)
{
	if (follows_gl2c(block))
		return block->scope == SCOPE_ENGINE ? shape->gl2cs / shape->ses : shape->gl2cs;
	if (is_backend(block))
		return shape->backends_per_sa;
	if (block->scope == SCOPE_WGP || block->scope == SCOPE_CU)
		return shape->wgps_per_sa * (block->scope == SCOPE_CU ? CUS_PER_WGP : 1);

	switch (block->id) {
	case BLOCK_GL2A:
		return shape->gl2as;
	case BLOCK_CHC:
		return shape->chcs;
	case BLOCK_SDMA:
		return shape->sdmas;
	case BLOCK_GRBM_SE:
		return shape->ses;
	default:
		return block->layout->units ?: 1;
	}
}

static void place(const struct shape *shape, const struct block *block, int position)
{
	int group = position / block->units, unit = position % block->units;
	struct instance *in = &block->instance[position];

	in->se = block->scope == SCOPE_ENGINE ? group : group / shape->sas_per_se;
	in->sa = block->scope == SCOPE_ENGINE ? 0 : group % shape->sas_per_se;
	if (block->scope == SCOPE_WGP)
		in->index = unit << WGP_SHIFT;
	else if (block->scope == SCOPE_CU)
		in->index = unit / CUS_PER_WGP << WGP_SHIFT | unit % CUS_PER_WGP;
	else
		in->index = unit;
}

/* Give the instances their addresses, which for GCEA_SE depend on a switch. */
void topology_place(struct gpu *gpu, struct block *block)
{
	const struct shape *shape = &gpu->chip->shape;

	block->scope = block->layout->scope;
	if (block->id == BLOCK_GCEA_SE && gpu->switches[SW_GCEA_SE_INDEX] == GCEA_SE_BY_ENGINE)
		block->scope = SCOPE_ENGINE;
	block->units = count_units(shape, block);
	block->count = block->units * (block->scope >= SCOPE_ENGINE ? shape->ses : 1) *
		       (block->scope >= SCOPE_ARRAY ? shape->sas_per_se : 1);
	if (block->count > MAX_INSTANCES)
		die("%s has too many %s instances", gpu->chip->name, block->name);
	if (!block->instance)
		block->instance = zalloc(block->count * sizeof(*block->instance));
	for (int i = 0; i < block->count; i++)
		place(shape, block, i);
}

void topology_number(struct block *block, const struct select_map *map)
{
	block->map = map;
	for (u32 select = 0; select < MAX_SELECTS; select++)
		block->meaning[select] = select_meaning(map, select);
}

static bool engine_is_fused(const struct gpu *gpu, int se)
{
	int sas = gpu->chip->shape.sas_per_se;

	return (gpu->fuses.arrays >> se * sas & LOW_BITS(sas)) == LOW_BITS(sas);
}

static bool is_fused(const struct gpu *gpu, const struct block *block, int position)
{
	const struct instance *in = &block->instance[position];
	int array = in->se * gpu->chip->shape.sas_per_se + in->sa;
	const struct fuses *fuses = &gpu->fuses;

	if (follows_gl2c(block))
		return fuses->gl2cs & BIT(position);
	if (block->id == BLOCK_GRBM_SE)
		return engine_is_fused(gpu, position);
	if (block->id == BLOCK_SDMA)
		return position >= (int)gpu->switches[SW_SDMA_ENGINES];

	switch (block->scope) {
	case SCOPE_ENGINE:
		return engine_is_fused(gpu, in->se);
	case SCOPE_ARRAY:
		return fuses->arrays & BIT(array) ||
		       (is_backend(block) && fuses->backends & BIT(position));
	case SCOPE_WGP:
	case SCOPE_CU:
		return fuses->arrays & BIT(array) ||
		       fuses->wgps[array] & BIT(in->index >> WGP_SHIFT);
	default:
		return false;
	}
}

/* Make the harvesting switches take effect. */
void topology_blow_fuses(struct gpu *gpu)
{
	gpu->fuses = gpu->chip->fuses;
	gpu->fuses.gl2cs = gpu->switches[SW_GL2C_FUSED];
	gpu->fuses.arrays = gpu->switches[SW_ARRAYS_FUSED];
	gpu->fuses.backends = gpu->switches[SW_BACKENDS_FUSED];
	for_each_block(block, gpu)
		for (int i = 0; i < block->count; i++)
			block->instance[i].present = !is_fused(gpu, block, i);
}

static const struct block_layout *layout_of(const struct chip *chip, enum block_id id)
{
	/* CHCG leads to a unit that only cards have. */
	if (!chip->silicon || (id == BLOCK_CHCG && chip->family->is_apu))
		return NULL;
	return chip->silicon->layouts[id];
}

void topology_init(struct gpu *gpu)
{
	for_each_block(block, gpu) {
		block->id = block - gpu->blocks;
		block->name = block_types[block->id].name;
		block->layout = layout_of(gpu->chip, block->id);
		if (!block->layout)
			continue;
		topology_number(block, silicon_map(gpu->chip->silicon, block->id));
		topology_place(gpu, block);
		for (int i = 0; i < block->count; i++)
			block->instance[i].history = zalloc(NR_EVENTS * sizeof(struct history *));
	}
	topology_blow_fuses(gpu);
}

void topology_free(struct gpu *gpu)
{
	for_each_block(block, gpu) {
		for (int i = 0; i < block->count; i++) {
			for (int event = 0; event < NR_EVENTS; event++)
				free(block->instance[i].history[event]);
			free(block->instance[i].history);
		}
		free(block->instance);
	}
}

int block_instances(const struct gpu *gpu, enum block_id id)
{
	int present = 0;

	for (int i = 0; i < gpu->blocks[id].count; i++)
		present += gpu->blocks[id].instance[i].present;
	return present;
}

u32 present_gl2cs(const struct gpu *gpu)
{
	return LOW_BITS(gpu->chip->shape.gl2cs) & ~gpu->fuses.gl2cs;
}

struct bank current_bank(const struct gpu *gpu)
{
	const struct silicon *silicon = gpu->chip->silicon;
	u32 index = gpu->regs[GRBM_GFX_INDEX];
	struct bank bank = { BANK_ALL, BANK_ALL, BANK_ALL };

	if (!(index & INDEX_ALL_SES))
		bank.se = index >> INDEX_SE_SHIFT & silicon->se_mask;
	if (!(index & INDEX_ALL_SAS))
		bank.sa = index >> INDEX_SA_SHIFT & silicon->sa_mask;
	if (!(index & INDEX_ALL_INSTANCES))
		bank.index = index & silicon->instance_mask;
	return bank;
}

static bool field_reaches(int field, int value)
{
	return field == BANK_ALL || field == value;
}

/* A block ignores the fields of the index that lie outside its scope. */
bool bank_reaches(const struct block *block, struct bank bank, int position)
{
	const struct instance *in = &block->instance[position];

	if (block->scope == SCOPE_WGP && bank.index != BANK_ALL)
		bank.index &= ~LOW_BITS(WGP_SHIFT);

	switch (block->scope) {
	case SCOPE_SINGLE:
		return true;
	case SCOPE_OWN:
	case SCOPE_GLOBAL:
		return field_reaches(bank.index, in->index);
	case SCOPE_ENGINE:
		return field_reaches(bank.se, in->se) &&
		       (block->units == 1 || field_reaches(bank.index, in->index));
	default:
		return field_reaches(bank.se, in->se) && field_reaches(bank.sa, in->sa) &&
		       field_reaches(bank.index, in->index);
	}
}

bool bank_is_single(const struct block *block, struct bank bank)
{
	int reached = 0;

	for (int i = 0; i < block->count; i++)
		reached += bank_reaches(block, bank, i);
	return reached <= 1;
}

/* The first position that @bank reaches, preferring a present one; or -1. */
int bank_position(const struct block *block, struct bank bank)
{
	int fused = -1;

	for (int i = 0; i < block->count; i++) {
		if (!bank_reaches(block, bank, i))
			continue;
		if (block->instance[i].present)
			return i;
		fused = i;
	}
	return fused;
}

/* The next present position, in steps of @step, among the @size from @first on. */
static int next_present(const struct block *block, int first, int size, int position, int step)
{
	for (int i = 0; i < size; i += step) {
		int next = first + (position - first + i) % size;

		if (block->instance[next].present)
			return next;
	}
	return -1;
}

/* The position whose registers answer a read under the current index; -1 if the read gives zero. */
int answering_position(const struct gpu *gpu, const struct block *block, int position)
{
	enum scope scope = block->scope;
	int size = block->units;

	if (position >= 0 && block->instance[position].present)
		return position;
	if (follows_gl2c(block) && scope == SCOPE_GLOBAL &&
	    gpu->switches[SW_ABSENT_GL2C] == ABSENT_ALIAS)
		return next_present(block, 0, block->count, current_bank(gpu).index, 1);
	/* A fused WGP answers with a live neighbour's count. */
	if (position >= 0 && (scope == SCOPE_WGP || scope == SCOPE_CU))
		return next_present(block, position - position % size, size, position,
				    scope == SCOPE_CU ? CUS_PER_WGP : 1);
	return -1;
}

static u32 inactive_wgps(const struct gpu *gpu)
{
	const struct shape *shape = &gpu->chip->shape;
	struct bank bank = current_bank(gpu);
	int se = bank.se == BANK_ALL ? 0 : bank.se, sa = bank.sa == BANK_ALL ? 0 : bank.sa;

	if (se >= shape->ses || sa >= shape->sas_per_se)
		return 0;
	return gpu->fuses.wgps[se * shape->sas_per_se + sa];
}

/* On gfx12 the field has room for one engine's backends. That it is banked is inferred. */
static u32 inactive_backends(const struct gpu *gpu)
{
	const struct shape *shape = &gpu->chip->shape;
	int se = current_bank(gpu).se, each = shape->sas_per_se * shape->backends_per_sa;

	if (!gpu->chip->silicon->is_gfx12)
		return gpu->fuses.backends;
	return (u64)gpu->fuses.backends >> (se == BANK_ALL ? 0 : se * each) & LOW_BITS(each);
}

/* Returns false if @reg is not a harvest register. */
bool harvest_read(const struct gpu *gpu, u32 reg, u32 *value)
{
	const struct silicon *silicon = gpu->chip->silicon;
	bool found = false;

	switch (reg) {
	case CC_GC_SA_UNIT_DISABLE:
		*value = (gpu->fuses.arrays & IN_FUSE_REG) << SA_DISABLE_SHIFT;
		return true;
	case GC_USER_SA_UNIT_DISABLE:
		*value = (gpu->fuses.arrays & IN_USER_REG) << SA_DISABLE_SHIFT;
		return true;
	case CC_RB_BACKEND_DISABLE:
		*value = (inactive_backends(gpu) & IN_FUSE_REG) << BACKEND_DISABLE_SHIFT;
		return true;
	case GC_USER_RB_BACKEND_DISABLE:
		*value = (inactive_backends(gpu) & IN_USER_REG) << BACKEND_DISABLE_SHIFT;
		return true;
	case CC_GC_SHADER_ARRAY_CONFIG:
		*value = (inactive_wgps(gpu) & IN_FUSE_REG) << INACTIVE_WGPS_SHIFT;
		return true;
	case GC_USER_SHADER_ARRAY_CONFIG:
		*value = (inactive_wgps(gpu) & IN_USER_REG) << INACTIVE_WGPS_SHIFT;
		return true;
	}

	*value = 0;
	for (size_t i = 0; i < ARRAY_SIZE(silicon->gl2c_fuses); i++) {
		const struct gl2c_fuse_field *field = &silicon->gl2c_fuses[i];
		u32 fused = gpu->fuses.gl2cs & (reg == field->fuse_reg ? IN_FUSE_REG : IN_USER_REG);

		if (reg != field->fuse_reg && reg != field->user_reg)
			continue;
		*value |= (fused >> field->first & LOW_BITS(field->count)) << field->shift;
		found = true;
	}
	return found;
}
