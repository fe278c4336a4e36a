/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Registers that gfx11 and gfx12 keep in the same place, as dword offsets into
 * BAR5. The numbers are those of the kernel's asic_reg headers.
 */
#ifndef REGS_H
#define REGS_H

#include "util.h"

/* Segment bases, as the discovery table announces them. */
#define ATHUB				0xc00
#define OSSSYS				0x10a0
#define GC0				0x1260
#define GC1				0xa000
#define MP0				0x16000
#define MP1				0x16200
#define MMHUB				0x1a000

#define MM_INDEX			0x0
#define MM_DATA				0x1
#define MM_INDEX_HI			0x6
#define RCC_CONFIG_MEMSIZE		0xde3

/* Where the VBIOS says that its scratch registers are. */
#define BIOS_SCRATCH			0x4c
#define  SCRATCH_7			7
#define  SCRATCH_7_POSTED		0x200

#define SMU_DEBUG_RESPONSE		(MP1 + 0x76)
#define SMU_MESSAGE			(MP1 + 0x82)
#define SMU_DEBUG_MESSAGE		(MP1 + 0x8b)
#define SMU_ARGUMENT			(MP1 + 0x92)
#define SMU_RESPONSE			(MP1 + 0x9a)

#define GRBM_STATUS			(GC0 + 0x0da4)
#define  GRBM_STATUS_IDLE		0x00003828	/* FIFOs free, caches clean */
#define  GRBM_STATUS_CP_BUSY		BIT(29)
#define  GRBM_STATUS_GUI_ACTIVE		BIT(31)
#define GRBM_STATUS2			(GC0 + 0x0da2)
#define GRBM_STATUS3			(GC0 + 0x0da7)

#define GRBM_GFX_INDEX			(GC1 + 0x2200)
#define  INDEX_SA_SHIFT			8
#define  INDEX_SE_SHIFT			16
#define  INDEX_ALL_SAS			BIT(29)
#define  INDEX_ALL_INSTANCES		BIT(30)
#define  INDEX_ALL_SES			BIT(31)
#define  INDEX_BROADCAST		(INDEX_ALL_SAS | INDEX_ALL_INSTANCES | INDEX_ALL_SES)

#define CP_PERFMON_CNTL			(GC1 + 0x3808)
#define  PERFMON_STATE_MASK		0xf
#define  PERFMON_STATE_RESET		0
#define  PERFMON_STATE_COUNT		1
#define  PERFMON_STATE_STOP		2
#define  PERFMON_SAMPLE			BIT(10)

/* The fields of a PERFCOUNTERn_CFG register, and of its block's PERFCOUNTER_RSLT_CNTL. */
#define  CFG_ENABLE			BIT(28)
#define  CFG_CLEAR			BIT(29)
#define  RSLT_COUNTER_MASK		0xf
#define  RSLT_ENABLE_ANY		BIT(24)
#define  RSLT_CLEAR_ALL			BIT(25)
#define  RSLT_STOP_ON_SATURATE		BIT(26)

#define SQG_PERFCOUNTER_CTRL		(GC1 + 0x39d8)
#define SQ_PERFCOUNTER_CTRL		(GC1 + 0x39e0)
#define  CTRL_ALL_STAGES		0x55
#define SQG_PERFCOUNTER_CTRL2		(GC1 + 0x39da)
#define SQ_PERFCOUNTER_CTRL2		(GC1 + 0x39e2)
#define  CTRL2_FORCE_EN			0x00001
#define  CTRL2_ALL_VMIDS		0x1fffe
#define  CTRL2_VMIDS_SHIFT		1

#define SQ_IND_INDEX			(GC0 + 0x1118)
#define SQ_IND_DATA			(GC0 + 0x1119)
#define SQ_CMD				(GC0 + 0x111b)

/* One for each VMID, with a PASID in its low half. */
#define IH_VMID_0_LUT			OSSSYS

#define RLC_CGTT_MGCG_OVERRIDE		(GC1 + 0x4c48)
#define  MGCG_OVERRIDE_DEFAULT		0x000607ff
#define  MGCG_PERFMON_CLOCK		BIT(10)

#define SAFE_MODE_ENTERED		BIT(1)

/* amdgpu turns coarse clock gating off in the profile_* performance levels. */
#define RLC_CGCG_CGLS_CTRL		(GC1 + 0x4c49)
#define  CGCG_ENABLE			BIT(0)

#define CC_GC_SA_UNIT_DISABLE		(GC0 + 0x0fe9)
#define GC_USER_SA_UNIT_DISABLE		(GC1 + 0x5b92)
#define CC_GC_SHADER_ARRAY_CONFIG	(GC0 + 0x100f)
#define GC_USER_SHADER_ARRAY_CONFIG	(GC1 + 0x5b90)
#define CC_RB_BACKEND_DISABLE		(GC0 + 0x13dd)
#define GC_USER_RB_BACKEND_DISABLE	(GC1 + 0x5b94)

/* An invented register that reads back GRBM_GFX_INDEX, for tests of locking. */
#define BANK_ECHO			0x1fff0

#endif
