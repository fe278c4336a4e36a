/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Wave slots, and the registers that describe the wave in one. */
#ifndef GL2_WAVES_H
#define GL2_WAVES_H

#include "gl2_wave_sample.h"
#include "hw/topology.h"

/* With GRBM_GFX_INDEX at one SIMD, these two reach the indexed registers below. */
#define SQ_IND_INDEX			GL2_REG(0, 0x1118)
#define SQ_IND_INDEX_WAVE_ID		GENMASK(4, 0)
#define SQ_IND_INDEX_INDEX		GENMASK(31, 16)
#define SQ_IND_DATA			GL2_REG(0, 0x1119)
#define SQ_IND_NO_ANSWER		0xbebebeef

#define SQ_DEBUG_STS_LOCAL		0x008
#define SQ_DEBUG_STS_LOCAL_BUSY		BIT(0)

#define SQ_WAVE_STATUS			0x102
#define SQ_WAVE_STATUS_PRIV		BIT(5)
#define SQ_WAVE_STATUS_VALID		BIT(16)

#define SQ_WAVE_IB_STS			0x107

#define SQ_WAVE_HW_ID2			0x118
#define SQ_WAVE_HW_ID2_VM_ID		GENMASK(27, 24)

/* struct gl2_wave_regs has the indices of PC_LO and PC_HI. */
#define SQ_WAVE_PC_HI_BITS		GENMASK(15, 0)
#define GL2_INSTRUCTION_BYTES		4

/**
 * struct gl2_wave_regs - what differs between generations
 * @pc_lo: the index of SQ_WAVE_PC_LO
 * @pc_hi: and of SQ_WAVE_PC_HI
 * @load: the counters in SQ_WAVE_IB_STS that make GL2_WAIT_LOAD
 * @store: likewise GL2_WAIT_STORE
 * @lds: GL2_WAIT_LDS
 * @export: GL2_WAIT_EXPORT
 * @barrier: the bit of SQ_WAVE_STATUS that makes GL2_WAIT_BARRIER, if there is one
 */
struct gl2_wave_regs {
	u16 pc_lo;
	u16 pc_hi;
	u32 load;
	u32 store;
	u32 lds;
	u32 export;
	u32 barrier;
};

const struct gl2_wave_regs *gl2_wave_regs_of(const struct gl2_chip *chip);
u8 gl2_wave_waits(const struct gl2_wave_regs *regs, u32 status, u32 ib_sts);
unsigned int gl2_wave_slots(const struct gl2_topology *topology);
u32 gl2_wave_locate(const struct gl2_topology *topology, unsigned int number,
		    struct gl2_wave_sample *place);

#endif
