// SPDX-License-Identifier: GPL-2.0
/*
 * The events that follow from the size of a copy or a draw. They are the ones from which
 * GPUPerfAPI works out its waves, vertices, primitives and pixels, with PAL's numbers.
 */
#include "../gpu.h"

#define SPI_CSGN_WAVE		42
#define PA_SU_CLPR_INPUT_PRIM	8
#define CB_DRAWN_PIXEL		3

/* DB0_PIXELS to DB3_PIXELS */
static const int sx_pixels[] = { 12, 17, 22, 27 };

/* Part @index of @total, in @parts that add up to all of it. */
static u64 part_of(u64 total, int index, int parts)
{
	return (total + index) / parts;
}

static bool draw_amount(const struct load *load, const struct block *block, int select, u64 *total)
{
	*total = load->pixels;
	switch (block->id) {
	case BLOCK_GE2_SE:
		*total = 3 * load->prims;
		return select == select_by_name(block->map, "SPI_ESVERT_VALID");
	case BLOCK_PA_SU:
		*total = load->prims;
		return select == PA_SU_CLPR_INPUT_PRIM;
	case BLOCK_SX:
		for (size_t i = 0; i < ARRAY_SIZE(sx_pixels); i++) {
			*total = part_of(load->pixels, i, ARRAY_SIZE(sx_pixels));
			if (select == sx_pixels[i])
				return true;
		}
		return false;
	default:
		return block->id == BLOCK_CB && select == CB_DRAWN_PIXEL;
	}
}

/* Returns false unless the load's size says how often the event happens in this instance. */
bool load_amount(const struct load *load, const struct block *block, int position, enum event event,
		 u64 *amount)
{
	int select = (int)event - EV_PLAIN, before = 0, present = 0;
	u64 total;

	if (load->kind->writes && block->id == BLOCK_SPI &&
	    (select == SPI_CSGN_WAVE || select == select_by_name(block->map, "CSN_WAVE")))
		total = (select == SPI_CSGN_WAVE) == load->on_graphics_queue ? load->waves : 0;
	else if (!load->prims || !draw_amount(load, block, select, &total))
		return false;

	for (int i = 0; i < block->count; i++) {
		present += block->instance[i].present;
		before += block->instance[i].present && i < position;
	}
	*amount = block->instance[position].present ? part_of(total, before, present) : 0;
	return true;
}
