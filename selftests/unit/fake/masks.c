// SPDX-License-Identifier: GPL-2.0
/* Whose work the fake GPU has, and what its masks of VMIDs let through. */
#include "fake/clients.h"
#include "fake/masks.h"
#include "fake/registers.h"

#define EVEN_INSTANCES	0x5555555555555555UL

struct fake_masks masks;

u16 fake_mask(enum gl2_mask_id id)
{
	return FIELD_GET(SQ_CTRL2_VMID_EN, gpu.settings.enables[GL2_SQ_CTRL2 + id]);
}

unsigned long fake_filtered_instances(const struct gl2_event_spec *spec)
{
	unsigned long instances = 0;

	for (unsigned int odd = 0; odd < 2; odd++) {
		unsigned int vmid = masks.vmid[odd];

		if (spec->pid ? clients.tgid[clients.pasid[vmid]] == spec->pid :
				!spec->vmids || spec->vmids & BIT(vmid))
			instances |= EVEN_INSTANCES << odd;
	}
	return instances;
}

void fake_count_under_masks(u64 ns)
{
	u64 lagging = min(ns, masks.lag_left);

	if (lagging)
		fake_count(lagging);
	masks.lag_left -= lagging;
	fake_count(ns - lagging);
}

/* Call before the register takes @value. */
void fake_mask_changes(unsigned int enable, u32 value)
{
	if (enable < GL2_SQ_CTRL2 || !((gpu.settings.enables[enable] ^ value) & SQ_CTRL2_VMID_EN))
		return;
	for (enum gl2_mask_id id = 0; id < GL2_NR_MASKS && !masks.lag_left; id++)
		masks.launched[id] = fake_mask(id);
	masks.lag_left = masks.lag_ns;
}

bool fake_mask_passes(enum gl2_block_id id, u16 select, unsigned int position)
{
	const struct gl2_block_desc *desc = &gpu.chip->gen->blocks[id];
	enum gl2_mask_id mask = id == GL2_SQG ? GL2_SQG_MASK : GL2_SQ_MASK;
	bool is_launch = gl2_is_filterable(desc) && select == desc->launches;

	if (!((gl2_is_filterable(desc) ? ~masks.ignored : masks.reach) & BIT_ULL(id)))
		return true;
	return (masks.lag_left && !is_launch ? masks.launched[mask] : fake_mask(mask)) &
	       BIT(masks.vmid[position % 2]);
}
