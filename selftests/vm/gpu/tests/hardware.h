/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What AMD's headers and profilers say of the hardware, written out again so that
 * the tests do not take the model's word for it. Registers are dwords in BAR5.
 */
#ifndef HARDWARE_H
#define HARDWARE_H

#include "bench.h"

#define GRBM_STATUS		0x2004
#define GRBM_STATUS2		0x2002
#define GRBM_STATUS3		0x2007
#define GRBM_GFX_INDEX		0xc200
#define CP_PERFMON_CNTL		0xd808
#define SQG_CTRL		0xd9d8
#define SQG_CTRL2		0xd9da
#define SQ_CTRL			0xd9e0
#define SQ_CTRL2		0xd9e2
#define SQ_IND_INDEX		0x2378
#define SQ_IND_DATA		0x2379
#define SQ_CMD			0x237b
#define IH_VMID_0_LUT		0x10a0
#define MGCG_OVERRIDE		0xec48
#define SMU_MESSAGE		0x16282		/* MP1_SMN_C2PMSG_66 */
#define SMU_RESPONSE		0x1629a		/* MP1_SMN_C2PMSG_90 */
#define CONFIG_MEMSIZE		0xde3

#define BROADCAST		0xe0000000
#define ONE_GL2C		0xa0000000
#define PERFMON_CLOCK		0x400
#define CFG_ENABLE		0x10000000
#define CFG_CLEAR		0x20000000
#define ENABLE_ANY		0x01000000
#define CLEAR_ALL		0x02000000
#define STOP_ON_SATURATE	0x04000000

/* Selects that both generations share. */
#define GL2C_CYCLE		1
#define GL2C_BUSY		2
#define GL2C_REQ		3
#define GRBM_COUNT		0
#define GRBM_GUI_ACTIVE		2
#define SQ_ACCUM_PREV		1
#define SQ_CYCLES		2
#define SQ_BUSY_CYCLES		3
#define SQ_WAVES		4
#define SQ_LEVEL_WAVES		7
#define SQ_WAVE_CYCLES		24
#define SPI_CSN_WAVE		50
#define SPI_VGPR_SIMD_FULL_CSN	169
#define SPI_BUSY		283

/* The model's clock, which no source fixes. */
#define CLOCKS_PER_MS		2500000ULL

/* Every chip has the first BLOCKS, and CP_PERFMON_CNTL runs them all. */
enum block {
	GL2C, GRBM, SQ, SQG, GL2A, GL1C, TCP, TA, SPI, BLOCKS, TD = BLOCKS, GL1A, UTCL1, CPC, CPF,
	CPG, GRBM_SE, GRBMH, GCEA, GCEA_SE, GCEA_CPWD, GL1XA, GL1XC, CHA, CHC, CHCG, GCR, SDMA, CB,
	DB, PA_SU, PA_SC, SX, GE1, GE2_DIST, GE2_SE, PC, PA_PH, GDS, GCMC_VM_L2, GCVML2, GCUTCL2,
	RLC, RPB, ALL_BLOCKS
};

/* Those that the chip has. */
#define for_each_block(b)	for (int b = 0; (b) < ALL_BLOCKS; (b) = next_block(b))

struct registers {
	const char *name;
	int counters;
	u32 low[8];
	u32 select[8];
	u32 gfx11_select[8];	/* only the offsets that differ from gfx12's */
	int only;		/* 11 or 12, if the other generation lacks the block */
	int high;		/* dwords from a low half, if not 1 */
	u32 control;		/* RLC_PERFMON_CNTL or PERFCOUNTER_RSLT_CNTL */
};

extern const struct registers blocks[ALL_BLOCKS];

/* The masks are of what is fused off; those of WGPs run engine, then array, then WGP. */
struct die {
	const char *chip;
	int gfx;		/* 110, 115 or 120 */
	int engines, wgps, gl2cs, gl2as;
	u32 fused_gl2cs, fused_arrays;
	u64 fused_wgps;
	u32 fused_backends;
};

extern const struct die dies[];		/* ends with a NULL chip */
extern const struct die *this_die;

void open_chip(const char *chip);
bool is_gfx12(void);

int arrays_per_engine(void);
bool is_apu(void);
bool is_cfg(enum block block);
int counters(enum block block);
int positions(enum block block);
int next_block(int block);
bool present(enum block block, int position);
u32 index_of(enum block block, int position);
u32 select_reg(enum block block, int n);

u32 index_now(void);
void start_counting(void);
void start_block(enum block block);
void program(enum block block, int n, u32 select);
void strobe(void);
u64 read_at(enum block block, int position, int n);
u64 read_sum(enum block block, int n);
void run_load(const char *load, u64 ms);
u64 count_of(enum block block, u32 select, const char *load, u64 ms);
u64 true_count(enum block block, u32 select, int position);
u32 discovery_dword(u32 offset);

#endif
