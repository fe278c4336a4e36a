/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The registers of the graphics core that belong to no one counter block.  Their
 * offsets are the same on gfx11 and gfx12.
 */
#ifndef GL2_REGS_H
#define GL2_REGS_H

#include <linux/bits.h>
#include <linux/types.h>

/* A register's segment (BASE_IDX in AMD's headers) and dword offset. */
#define GL2_REG(segment, offset)	((segment) << 16 | (offset))
#define GL2_REG_SEGMENT(reg)		((reg) >> 16)
#define GL2_REG_OFFSET(reg)		((reg) & 0xffff)

/* The graphics core has segments 0 and 1.  The first of ATHUB and of OSSSYS follow them. */
#define GL2_GC_SEGMENTS			2
#define GL2_ATHUB_SEGMENT		GL2_GC_SEGMENTS
#define GL2_OSSSYS_SEGMENT		(GL2_ATHUB_SEGMENT + 1)
#define GL2_SEGMENTS			(GL2_OSSSYS_SEGMENT + 1)

/* Every register that the module uses lies within so many dwords of the start of its segment. */
#define GL2_SEGMENT_DWORDS		0x6000
#define GL2_ATHUB_DWORDS		0x100
#define GL2_OSSSYS_DWORDS		GL2_VMIDS

#define GL2_VMIDS			16
#define GL2_KERNEL_VMID			0
#define GL2_EVERY_VMID			0xffff

/* The interrupt handler's table of the PASID that each VMID stands for.  It needs no index. */
#define IH_VMID_LUT(vmid)		GL2_REG(GL2_OSSSYS_SEGMENT, vmid)
#define IH_VMID_LUT_PASID		GENMASK(15, 0)

#define GRBM_STATUS			GL2_REG(0, 0x0da4)
#define GRBM_STATUS_TA_BUSY		BIT(14)
#define GRBM_STATUS_GDS_BUSY		BIT(15)		/* gfx11 */
#define GRBM_STATUS_SX_BUSY		BIT(20)
#define GRBM_STATUS_GE_BUSY		BIT(21)
#define GRBM_STATUS_SPI_BUSY		BIT(22)
#define GRBM_STATUS_SC_BUSY		BIT(24)
#define GRBM_STATUS_PA_BUSY		BIT(25)
#define GRBM_STATUS_DB_BUSY		BIT(26)
#define GRBM_STATUS_CB_BUSY		BIT(30)

#define GRBM_STATUS2			GL2_REG(0, 0x0da2)
#define GRBM_STATUS2_UTCL2_BUSY		BIT(15)
#define GRBM_STATUS2_EA_BUSY		BIT(16)
#define GRBM_STATUS2_SDMA_BUSY		BIT(21)
#define GRBM_STATUS2_TCP_BUSY		BIT(27)
#define GRBM_STATUS2_CPF_BUSY		BIT(28)
#define GRBM_STATUS2_CPC_BUSY		BIT(29)
#define GRBM_STATUS2_CPG_BUSY		BIT(30)

#define GRBM_STATUS3			GL2_REG(0, 0x0da7)
#define GRBM_STATUS3_PH_BUSY		BIT(13)		/* gfx11 */
#define GRBM_STATUS3_CH_BUSY		BIT(14)
#define GRBM_STATUS3_GL2CC_BUSY		BIT(15)
#define GRBM_STATUS3_GL1CC_BUSY		BIT(16)
#define GRBM_STATUS3_PC_BUSY		BIT(26)
#define GRBM_STATUS3_GL1XCC_BUSY	BIT(27)		/* gfx12 */
#define GRBM_STATUS3_GUS_BUSY		BIT(29)		/* gfx11 */
#define GRBM_STATUS3_UTCL1_BUSY		BIT(30)
#define GRBM_STATUS3_PMM_BUSY		BIT(31)

#define GRBM_GFX_INDEX			GL2_REG(1, 0x2200)
#define GRBM_INDEX_INSTANCE		GENMASK(6, 0)
#define GRBM_INDEX_SA			GENMASK(9, 8)
#define GRBM_INDEX_SE			GENMASK(19, 16)
#define GRBM_INDEX_SA_BROADCAST		BIT(29)
#define GRBM_INDEX_INSTANCE_BROADCAST	BIT(30)
#define GRBM_INDEX_SE_BROADCAST		BIT(31)
#define GRBM_INDEX_BROADCAST \
	((u32)(GRBM_INDEX_SE_BROADCAST | GRBM_INDEX_SA_BROADCAST | GRBM_INDEX_INSTANCE_BROADCAST))

#define CP_PERFMON_CNTL			GL2_REG(1, 0x3808)
#define CP_PERFMON_STATE		GENMASK(3, 0)
#define CP_PERFMON_SPM_STATE		GENMASK(7, 4)
#define CP_PERFMON_RESET		0
#define CP_PERFMON_COUNT		1
#define CP_PERFMON_STOP			2
#define CP_PERFMON_SAMPLE		BIT(10)

#define SQG_PERFCOUNTER_CTRL		GL2_REG(1, 0x39d8)
#define SQ_PERFCOUNTER_CTRL		GL2_REG(1, 0x39e0)
#define SQ_CTRL_PS_EN			BIT(0)
#define SQ_CTRL_GS_EN			BIT(2)
#define SQ_CTRL_HS_EN			BIT(4)
#define SQ_CTRL_CS_EN			BIT(6)
#define SQG_CTRL_DISABLE_ME1PIPE3_PERF	BIT(19)

#define SQG_PERFCOUNTER_CTRL2		GL2_REG(1, 0x39da)
#define SQ_PERFCOUNTER_CTRL2		GL2_REG(1, 0x39e2)
#define SQ_CTRL2_FORCE_EN		BIT(0)
#define SQ_CTRL2_VMID_EN		GENMASK(16, 1)

/* The fields of any block's PERFCOUNTERn_CFG and PERFCOUNTER_RSLT_CNTL. */
#define PERFCOUNTER_CFG_ENABLE		BIT(28)
#define RSLT_CNTL_COUNTER_SELECT	GENMASK(3, 0)
#define RSLT_CNTL_ENABLE_ANY		BIT(24)
#define RSLT_CNTL_CLEAR_ALL		BIT(25)
#define RSLT_CNTL_STOP_ALL_ON_SATURATE	BIT(26)

/* RLC_PERFMON_CNTL takes the states and the strobe of CP_PERFMON_CNTL. */
#define RLC_PERFMON_STATE		GENMASK(2, 0)

#define RLC_CGTT_MGCG_OVERRIDE		GL2_REG(1, 0x4c48)
#define RLC_PERFMON_CLOCK_STATE		BIT(10)

/* gfx11 */
#define CC_GC_SA_UNIT_DISABLE		GL2_REG(0, 0x0fe9)
#define GC_USER_SA_UNIT_DISABLE		GL2_REG(1, 0x5b92)
#define SA_UNIT_DISABLE			GENMASK(23, 8)

/* gfx12 */
#define CC_GC_GL2C_DISABLE_0		GL2_REG(1, 0x5007)
#define CC_GC_GL2C_DISABLE_1		GL2_REG(1, 0x5008)
#define GC_USER_GL2C_DISABLE_0		GL2_REG(1, 0x5b98)
#define GC_USER_GL2C_DISABLE_1		GL2_REG(1, 0x5b99)
#define GL2C_DISABLE			GENMASK(31, 16)

#endif
