// SPDX-License-Identifier: GPL-2.0
/*
 * Read a few wave slots, chosen at random.  This is the only file that touches wave registers.
 *
 * The waves run on meanwhile, as they do when amdgpu's debugfs reads them: nothing is halted,
 * and SQ_CMD is never written.  So any read may fail, and a wave may end between two reads.
 */
#include <linux/bitfield.h>
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "sampling/draw.h"

#define UNKNOWN_VMID		0xff
/* An empty slot may answer only because its wave has just ended, so one answer proves little. */
#define TRUST_PER_ANSWER	8
#define MAX_TRUST		64

/**
 * struct reader - one tick's reads
 * @gpu: the GPU
 * @slot: the slot being read, in the SIMD that is selected
 * @saw_all_ones: the GPU may be dead
 * @vmids_read: a bit for each entry of @pasid that is valid
 * @pasid: by VMID, as gl2_vmid_pasid()
 */
struct reader {
	struct gl2_gpu *gpu;
	unsigned int slot;
	bool saw_all_ones;
	unsigned long vmids_read;
	int pasid[GL2_VMIDS];
};

/* Returns false if the read failed.  No register that we read can be all ones. */
static bool read_wave_reg(struct reader *r, u32 reg, u32 *value)
{
	gl2_write(r->gpu, SQ_IND_INDEX, FIELD_PREP(SQ_IND_INDEX_WAVE_ID, r->slot) |
					FIELD_PREP(SQ_IND_INDEX_INDEX, reg));
	*value = gl2_read(r->gpu, SQ_IND_DATA);
	r->saw_all_ones |= *value == U32_MAX;
	return *value != SQ_IND_NO_ANSWER && *value != U32_MAX;
}

static void find_owner(struct reader *r, struct gl2_wave *wave)
{
	unsigned int vmid = FIELD_GET(SQ_WAVE_HW_ID2_VM_ID, wave->raw.hw_id2);

	wave->raw.vmid = vmid;
	if (vmid == GL2_KERNEL_VMID) {
		wave->raw.owner_state = GL2_OWNER_KERNEL;
		return;
	}

	if (!__test_and_set_bit(vmid, &r->vmids_read))
		r->pasid[vmid] = gl2_vmid_pasid(r->gpu, vmid);
	r->saw_all_ones |= r->pasid[vmid] == -EIO;
	if (r->pasid[vmid] < 0)
		return;

	wave->raw.pasid = r->pasid[vmid];
	if (!gl2_owner_of(r->gpu, wave->raw.pasid, &wave->process) && wave->process)
		wave->raw.owner_state = GL2_OWNER_KNOWN;
}

/* For a wave that has left a read unanswered.  Its PC is given up, but its ID gets another try. */
static void salvage_owner(struct reader *r, struct gl2_wave *wave)
{
	if (read_wave_reg(r, SQ_WAVE_HW_ID2, &wave->raw.hw_id2) && wave->raw.hw_id2)
		find_owner(r, wave);
}

/* For a slot whose status is valid.  Two reads of HW_ID2 show that the wave has stayed. */
static enum gl2_wave_pc read_wave(struct reader *r, struct gl2_wave *wave)
{
	const struct gl2_wave_regs *regs = gl2_wave_regs_of(r->gpu->chip);
	struct gl2_wave_sample *raw = &wave->raw;
	bool has_pc, has_waits, has_id;
	u32 low, high, id;
	u64 pc = 0;

	if (!read_wave_reg(r, SQ_WAVE_HW_ID2, &raw->hw_id2)) {
		salvage_owner(r, wave);
		return GL2_PC_NO_ANSWER;
	}
	has_pc = read_wave_reg(r, regs->pc_lo, &low) && read_wave_reg(r, regs->pc_hi, &high);
	has_waits = read_wave_reg(r, SQ_WAVE_IB_STS, &raw->ib_sts);
	has_id = read_wave_reg(r, SQ_WAVE_HW_ID2, &id);
	if (has_pc)
		pc = (u64)FIELD_GET(SQ_WAVE_PC_HI_BITS, high) << 32 | low;

	/* A slot that has just been left may read as zeros, which would pass for VMID 0. */
	if (!raw->hw_id2 && has_pc && !pc)
		return GL2_PC_WAVE_ENDED;
	find_owner(r, wave);

	if (!has_id)
		return GL2_PC_NO_ANSWER;
	if (id != raw->hw_id2)
		return GL2_PC_WAVE_ENDED;
	if (has_waits)
		raw->waits = gl2_wave_waits(regs, raw->status, raw->ib_sts);
	if (!has_pc)
		return GL2_PC_NO_ANSWER;
	if (raw->status & SQ_WAVE_STATUS_PRIV)
		return GL2_PC_IN_TRAP;
	if (!pc || pc % GL2_INSTRUCTION_BYTES)
		return GL2_PC_IMPLAUSIBLE;
	wave->pc = pc;
	return GL2_PC_KNOWN;
}

/*
 * A slot that gives no status may hold a wave that does not answer, or that may be how this
 * GPU's empty slots read.  It holds a wave only if its SIMD has some, and empty slots do answer.
 */
static void judge_silence(struct reader *r, struct gl2_draw *draw, struct gl2_drawn *drawn)
{
	u32 simd;
	bool answers = read_wave_reg(r, SQ_DEBUG_STS_LOCAL, &simd);

	if (answers && !(simd & SQ_DEBUG_STS_LOCAL_BUSY))
		return;
	if (!answers || !draw->trust) {
		drawn->unsure++;
		return;
	}
	draw->trust--;
	salvage_owner(r, &drawn->wave[drawn->waves++]);
}

/* Returns the index that was selected. */
static u32 read_slot(struct reader *r, struct gl2_draw *draw, unsigned int number,
		     struct gl2_drawn *drawn)
{
	struct gl2_wave *wave = &drawn->wave[drawn->waves];
	u32 index;

	*wave = (struct gl2_wave){ .raw = {
		.pc_state = GL2_PC_NO_ANSWER,
		.owner_state = GL2_OWNER_UNKNOWN,
		.waits = GL2_WAIT_UNKNOWN,
		.vmid = UNKNOWN_VMID,
	} };
	index = gl2_wave_locate(&r->gpu->harvest.topology, number, &wave->raw);
	r->slot = wave->raw.slot;
	gl2_index_select(r->gpu, index);

	if (!read_wave_reg(r, SQ_WAVE_STATUS, &wave->raw.status)) {
		judge_silence(r, draw, drawn);
	} else if (wave->raw.status & SQ_WAVE_STATUS_VALID) {
		wave->raw.pc_state = read_wave(r, wave);
		drawn->waves++;
	} else {
		draw->trust = min_t(unsigned int, draw->trust + TRUST_PER_ANSWER, MAX_TRUST);
	}
	return index;
}

/* Until the index has been seen to move, only a tick's last slot is checked. */
static int check_index(struct gl2_gpu *gpu, u32 index, bool last)
{
	if (gpu->index.reads_back != GL2_YES || (!last && gpu->index.moved != GL2_YES))
		return 0;
	return gl2_index_is(gpu, index) ? 0 : gl2_index_note_move(gpu);
}

/* Make the tests that come once after each bind.  Returns -EIO for a dead GPU. */
int gl2_draw_prepare(struct gl2_gpu *gpu)
{
	if (gpu->index.reads_back == GL2_UNTESTED) {
		gl2_index_test(gpu);
		gl2_index_broadcast(gpu);
	}
	return gl2_harvest_read(gpu);
}

/**
 * gl2_draw_slots() - read GL2_DRAWS slots, unless the shaders are idle
 * @gpu: the GPU
 * @draw: the state of its sampler
 * @drawn: zeroed by the caller; means nothing after an error
 *
 * One slot is drawn from each quarter of the die.  All slots are equally likely, as with
 * independent draws, but an uneven load gives less variance.
 *
 * Return: 0, -EAGAIN if the index moved, or -EIO for a dead GPU.
 */
int gl2_draw_slots(struct gl2_gpu *gpu, struct gl2_draw *draw, struct gl2_drawn *drawn)
{
	u32 status = gl2_read(gpu, GRBM_STATUS);
	struct reader r = { .gpu = gpu };
	unsigned int part, i;
	int err;

	if (status == U32_MAX)
		return -EIO;
	if (!(status & GRBM_STATUS_SPI_BUSY))
		return 0;
	err = gl2_draw_prepare(gpu);
	if (err)
		return err;

	drawn->looked = true;
	part = gl2_wave_slots(&gpu->harvest.topology) / GL2_DRAWS;
	for (i = 0; i < GL2_DRAWS && !err; i++) {
		u32 number = i * part + reciprocal_scale(prandom_u32_state(&draw->random), part);

		err = check_index(gpu, read_slot(&r, draw, number, drawn), i == GL2_DRAWS - 1);
		if (r.saw_all_ones && !gl2_gpu_answers(gpu))
			err = -EIO;
	}
	gl2_index_broadcast(gpu);
	return err;
}
