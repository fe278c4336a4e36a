// SPDX-License-Identifier: GPL-2.0
/*
 * Which instances a chip has, how GRBM_GFX_INDEX addresses them, and the
 * registers that tell which are fused off. The addressing follows
 * BuildGrbmGfxIndex() in AMD's PAL.
 */
#include "../gpu.h"

#define GL1CS_PER_ARRAY		4
#define CUS_PER_WGP		2

/* Inside an array, an index is a WGP number above two bits for the SIMD or CU. */
#define WGP_SHIFT		2

#define SA_DISABLE_SHIFT	8
#define INACTIVE_WGPS_SHIFT	16

/*
 * A unit is off if its bit is set in either the fuse register or the user one.
 * Odd units go in the user register, so that a driver that reads only one register fails.
 */
#define IN_FUSE_REG		0x55555555U
#define IN_USER_REG		0xaaaaaaaaU

static int per_array(const struct shape *shape, enum scope scope)
{
	if (scope == SCOPE_ARRAY)
		return GL1CS_PER_ARRAY;
	return shape->wgps_per_sa * (scope == SCOPE_CU ? CUS_PER_WGP : 1);
}

static int count_positions(const struct shape *shape, const struct block *block)
{
	switch (block->layout->scope) {
	case SCOPE_SINGLE:
		return 1;
	case SCOPE_GLOBAL:
		return block->id == BLOCK_GL2C ? shape->gl2cs : shape->gl2as;
	case SCOPE_ENGINE:
		return shape->ses;
	default:
		return shape->ses * shape->sas_per_se * per_array(shape, block->layout->scope);
	}
}

static void place(const struct shape *shape, enum scope scope, int position, struct instance *in)
{
	int array = position / per_array(shape, scope), unit = position % per_array(shape, scope);

	if (scope == SCOPE_ENGINE) {
		in->se = position;
		return;
	}
	if (scope < SCOPE_ENGINE) {
		in->index = position;
		return;
	}
	in->se = array / shape->sas_per_se;
	in->sa = array % shape->sas_per_se;
	if (scope == SCOPE_WGP)
		in->index = unit << WGP_SHIFT;
	else if (scope == SCOPE_CU)
		in->index = unit / CUS_PER_WGP << WGP_SHIFT | unit % CUS_PER_WGP;
	else
		in->index = unit;
}

static bool is_fused(const struct gpu *gpu, const struct block *block, const struct instance *in)
{
	int sas = gpu->chip->shape.sas_per_se, array = in->se * sas + in->sa;
	const struct fuses *fuses = &gpu->fuses;

	switch (block->layout->scope) {
	case SCOPE_SINGLE:
		return false;
	case SCOPE_GLOBAL:
		return block->id == BLOCK_GL2C && fuses->gl2cs & BIT(in->index);
	case SCOPE_ENGINE:
		return (fuses->arrays >> array & LOW_BITS(sas)) == LOW_BITS(sas);
	case SCOPE_ARRAY:
		return fuses->arrays & BIT(array);
	default:
		return fuses->arrays & BIT(array) ||
		       fuses->wgps[array] & BIT(in->index >> WGP_SHIFT);
	}
}

/* Make the harvesting switches take effect. */
void topology_blow_fuses(struct gpu *gpu)
{
	gpu->fuses = gpu->chip->fuses;
	gpu->fuses.gl2cs = gpu->switches[SW_GL2C_FUSED];
	gpu->fuses.arrays = gpu->switches[SW_ARRAYS_FUSED];
	for (struct block *block = gpu->blocks; block < gpu->blocks + NR_BLOCKS; block++)
		for (int i = 0; i < block->count; i++)
			block->instance[i].present = !is_fused(gpu, block, &block->instance[i]);
}

void topology_init(struct gpu *gpu)
{
	const struct chip *chip = gpu->chip;

	for (int id = 0; chip->silicon && id < NR_BLOCKS; id++) {
		struct block *block = &gpu->blocks[id];

		block->id = id;
		block->layout = chip->silicon->layout[id];
		block->map = chip->silicon->map[id];
		block->count = count_positions(&chip->shape, block);
		if (block->count > MAX_INSTANCES)
			die("%s has too many %s instances", chip->name, block_names[id]);
		block->instance = zalloc(block->count * sizeof(*block->instance));
		for (int i = 0; i < block->count; i++)
			place(&chip->shape, block->layout->scope, i, &block->instance[i]);
	}
	topology_blow_fuses(gpu);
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

	if (block->layout->scope == SCOPE_WGP && bank.index != BANK_ALL)
		bank.index &= ~LOW_BITS(WGP_SHIFT);

	switch (block->layout->scope) {
	case SCOPE_SINGLE:
		return true;
	case SCOPE_GLOBAL:
		return field_reaches(bank.index, in->index);
	case SCOPE_ENGINE:
		return field_reaches(bank.se, in->se);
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
	enum scope scope = block->layout->scope;
	int size = per_array(&gpu->chip->shape, scope);

	if (position >= 0 && block->instance[position].present)
		return position;
	if (block->id == BLOCK_GL2C && gpu->switches[SW_ABSENT_GL2C] == ABSENT_ALIAS)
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
