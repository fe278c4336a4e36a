/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One emulated GPU. The model makes no system call to learn the time: whoever
 * drives it calls schedule_advance() before each access or command.
 */
#ifndef GPU_H
#define GPU_H

#include "chip.h"
#include "perfmon/silicon.h"
#include "regs.h"
#include "waves/waves.h"

#define BAR_VRAM	0
#define BAR_DOORBELLS	2
#define BAR_REGS	5
#define NR_BARS		6

#define VRAM_SIZE	(64U << 20)
#define DOORBELLS_SIZE	(2U << 20)
#define REGS_SIZE	(512U << 10)
#define CONFIG_SIZE	256

#define VRAM_BASE	0x8000000000ULL		/* in the GPU's address space */
#define DISCOVERY_AT	(VRAM_SIZE - 0x10000)
#define NR_REGS		(REGS_SIZE / 4)
#define NR_QUEUES	1024			/* one for each doorbell dword */
#define MAX_RAM_REGIONS	32
#define TICK_MS		100			/* between calls of perfmon_tick() */
#define NEVER		(~0ULL)			/* as a time */

enum switch_id {
	SW_NUMBERING,
	SW_WIDTH,
	SW_SQ_OVERFLOW,
	SW_SQ_WRITE_COUNTING,
	SW_SELECT_CLEARS,
	SW_STALE_READ,
	SW_ABSENT_GL2C,
	SW_IGNORE_WRITES,
	SW_GATED,
	SW_ALL_ONES,
	SW_INDEX_GLITCH,
	SW_PRESET,
	SW_DISCOVERY_GL2C,
	SW_GL2C_FUSED,
	SW_ARRAYS_FUSED,
	SW_PERFMON_CLOCK,
	SW_BROADCAST_READ,
	SW_SELECT_DISTURBS,
	SW_SELECT_DEFERRED,
	SW_GL2C_WINDOW,
	SW_SQ_WINDOW,
	SW_SPI_WINDOW,
	SW_SHARED_INDEX,
	SW_IGNORE_STROBE,
	SW_NEEDS_PROFILE,
	SW_GATED_BLOCKS,
	SW_GFXOFF_STUCK,
	SW_INDEX_READBACK,
	SW_STATE_READBACK,
	SW_CONTROL_READBACK,
	SW_SELECT_READBACK,
	SW_HARVEST_READABLE,
	SW_UNSTABLE_SELECTS,
	SW_LATCHES,
	SW_COUNTER_ORDER,
	SW_UNGATED,
	SW_CLOCK_BIT,
	SW_IDLE_QUEUE,
	SW_IDLE_CLOCK,
	SW_RESTING_CYCLES,
	SW_BUSY_BITS,
	SW_CLOCK_MHZ,
	SW_NONE_COUNTS,
	SW_MEMORY_WINDOW,
	SW_GRAPHICS_WINDOW,
	SW_CB_STICKS,
	SW_COMPUTE_PIPE,
	SW_CFG_RUNNING_READ,
	SW_CFG_COMPARE,
	SW_GCVML2_TOTALS,
	SW_RLC_CONTROL,
	SW_GCEA_SE_INDEX,
	SW_SDMA_GATING,
	SW_SDMA_ENGINES,
	SW_BACKENDS_FUSED,
	SW_SQ_MASK,
	SW_SQG_MASK,
	SW_MASK_REACH,
	SW_MASK_CYCLES,
	SW_MASK_LAG_US,
	SW_MES_VMIDS,
	SW_MES_CLEARS,
	SW_VMID_SWAP,
	SW_WAVE_ANSWERS,
	SW_WAVE_SILENCE,
	SW_EMPTY_SLOTS,
	SW_WAVE_REFILL,
	SW_WAVE_PC,
	SW_WAVE_BITMAPS,
	SW_GATED_SIMD,
	SW_WORST,
	NR_SWITCHES
};

/* The values of the switches that take words. */
enum { NUMBERING_AMD, NUMBERING_SOC24 };
enum { WIDTH_64, WIDTH_48 };
enum { OVERFLOW_WRAP, OVERFLOW_SATURATE };
enum { ABSENT_ZERO, ABSENT_ALIAS };
enum { ONES_NOWHERE, ONES_IN_COUNTERS, ONES_EVERYWHERE };
enum { STALE_NEVER, STALE_FIRST, STALE_PER_ENGINE, STALE_STALLED, STALE_STUCK };
enum { WRITES_LAND, WRITES_IGNORED, ENABLES_IGNORED };
enum { BUSY_NEVER, BUSY_STEADY, BUSY_FLICKERS };
enum { BROADCAST_FIRST, BROADCAST_ZERO, BROADCAST_SUM };
enum { WINDOW_FORCED, WINDOW_BUSY_ONLY, WINDOW_OPT_IN, WINDOW_NO_LATCH, WINDOW_ALWAYS };
enum { STICKS_NEVER, STICKS_FOR_GOOD, STICKS_UNTIL_RESET };
enum { RUNNING_LIVE, RUNNING_TORN, RUNNING_FROZEN };
enum { RLC_BY_OWN_CONTROL, RLC_BY_CP };
enum { GCEA_SE_GLOBAL, GCEA_SE_BY_ENGINE };
enum { CLEARS_NOTHING, CLEARS_COUNT, CLEARS_LATCH };
enum { DEFERRED_NEVER, DEFERRED_TO_START, DEFERRED_TO_RESET };
enum { INDEX_READS_ZERO, INDEX_READS_BACK, INDEX_READS_BROADCAST };
enum { ORDER_ASCENDING, ORDER_ANY };
enum { UNGATED_REPORTED, UNGATED_MOST, UNGATED_CYCLES };
enum { CLOCK_BIT_WORKS, CLOCK_BIT_IN_SAFE_MODE, CLOCK_BIT_ABSENT };
enum { MASK_HONOURED, MASK_IGNORED };
enum { MES_KEEPS, MES_ROTATES };
enum { ANSWERS_MOSTLY, ANSWERS_ALWAYS, ANSWERS_NEVER, ANSWERS_STALLED };
enum { SILENT_ANY, SILENT_PC, SILENT_IDS, SILENT_ALL };
enum { EMPTY_ZERO, EMPTY_SENTINEL, EMPTY_STALE };
enum { PC_EXACT, PC_AHEAD };
enum { BITMAPS_VALID, BITMAPS_ISSUING, BITMAPS_NOTHING };
enum { GATED_ANSWERS, GATED_SENTINEL, GATED_HANGS };

struct load;

/**
 * struct load_kind - what the load command can start
 * @name: the command's word for it
 * @working: the mask of the blocks that have work, and so show that they are busy
 * @set_rates: calls load_set_rate() as the load starts. If this is NULL, every event
 *	of a working block has a rate of its own.
 * @heavy: those rates are 32 times as high
 * @reads: GL2C reads a known amount
 * @writes: it writes as much, and a known number of waves runs
 */
struct load_kind {
	const char *name;
	u64 working;
	void (*set_rates)(const struct gpu *gpu, struct load *load);
	bool heavy, reads, writes;
};

/* What keeps a load from having more waves resident. */
enum limit {
	LIMIT_VGPR, LIMIT_LDS, LIMIT_SCRATCH, LIMIT_BARRIERS, LIMIT_WORKGROUPS, LIMIT_SLOTS,
	LIMIT_NONE, NR_LIMITS
};

struct load {
	const struct load_kind *kind;
	u64 mib;
	u64 duration;				/* in ns of the GPU's time */
	u64 gl2cs;				/* the instances that see traffic */
	u64 wgps;				/* the WGPs that run the waves */
	u64 waves;				/* that a copy launches */
	u64 prims, pixels;			/* of a draw whose size is given */
	bool opted_in;				/* the load's queue asked to be counted */
	enum limit limit;			/* of the load "latency" */
	bool on_graphics_queue;			/* a workload's compute shaders run there */
	/* Filled in by load_plan(). */
	u64 mhz;
	u64 resting_cycles;			/* the blocks that count cycles without work */
	bool has_256b, idle_queue;
	struct shares *shares;			/* of a stream or a copy */
	struct set_rates *rates;		/* that the kind has set */
};

/* A part of a load that ran under one VMID. */
struct span {
	const struct load *load;
	u64 from, to;				/* ns into the load */
	u16 pasid;
	u8 vmid;
};

/* A process, or with no PASID the work that a test puts straight into one VMID. */
struct owner {
	struct owner *next;
	u16 pasid;
	u8 vmid;				/* a process's is known only while its load runs */
	const struct load *load;		/* NULL once that has ended */
	u64 done;				/* ns of the load, at the schedule's last change */
	u64 span_from;				/* ns of the load when it got the VMID */
	struct wave_profile waves;
};

/* Each VMID can have a process's load, and one of its own. */
#define MAX_RUNNING	(2 * NR_VMIDS)

struct schedule {
	struct owner *owners;
	struct owner *running[MAX_RUNNING];
	int nr_running;
	u64 since;				/* the last change */
	u64 next_end;				/* of a running load */
	u64 busy_ns;				/* before the last change */
	u16 opted_in;				/* the VMIDs whose latest load did */
	struct span *spans;			/* that have ended */
	size_t nr_spans;
	struct load **loads;			/* that spans and owners point to */
	size_t nr_loads;
};

struct counter {
	u32 select[SIMDS_PER_WGP];		/* only SQ has one for each SIMD */
	u32 counted[SIMDS_PER_WGP];		/* the selects that are in effect */
	bool out_of_order;			/* selected while a lower counter was idle */
	u64 value;				/* as of the last settling */
	u64 mark;				/* the selected event's total at that time */
	u64 latch, previous_latch;
};

struct instance {
	bool present;
	u8 se, sa, index;			/* the instance's fields in GRBM_GFX_INDEX */
	struct counter counter[MAX_COUNTERS];
	u32 control;				/* of a style that has its own */
	u16 compare;				/* what STYLE_CFG keeps above the count */
	bool saturated;				/* which has stopped all of its counters */
	struct history **history;		/* by event; NULL until it is looked at */
};

/* An event's totals over the first @spans that have ended, brought up to date on demand. */
struct history {
	u64 by_vmid[NR_VMIDS];
	size_t spans;
};

struct block {
	enum block_id id;
	const char *name;
	const struct block_layout *layout;
	const struct select_map *map;
	struct meaning meaning[MAX_SELECTS];	/* as the map has it */
	enum scope scope;
	int units;				/* in each engine or array of that scope */
	int count;				/* of positions; 0 if the chip lacks the block */
	struct instance *instance;
	bool in_use;				/* false while no select can count anything */
	u64 accesses;				/* to the block's own registers */
};

#define for_each_block(block, gpu) \
	for (typeof(&(gpu)->blocks[0]) block = (gpu)->blocks; \
	     block < (gpu)->blocks + NR_BLOCKS; block++)

/* What a register is to a profiler. */
enum reg_kind {
	REG_OTHER,
	REG_INDEX,
	REG_STATUS,
	REG_CLOCK,
	REG_HARVEST,
	REG_LUT,
	REG_WAVE,
	/* The kinds from here on belong to the counters, */
	REG_CONTROL,
	/* and those from here on to one block. */
	REG_ABSENT,
	REG_OWN_CONTROL,
	REG_SELECT,
	REG_LOW,
	REG_HIGH,
};

struct target {
	u8 kind, block, counter;
	u8 position;				/* only with SCOPE_OWN */
};

/* GRBM_GFX_INDEX taken apart. */
struct bank {
	int se, sa, index;
};

#define BANK_ALL	(-1)

struct queue {
	/* Execute the packet at @rptr and return its length in dwords. */
	u32 (*execute)(struct gpu *gpu, struct queue *queue);
	u64 base;				/* 0 while unmapped */
	u64 rptr, rptr_address;
	u32 mask;
	u32 pointer_shift;			/* 2 where pointers count bytes */
	u32 depth;				/* of indirect buffers */
};

struct ram_region {
	u64 address, size;
	u8 *host;
};

struct gpu {
	const struct chip *chip;
	char address[16];			/* as in the guest's sysfs */
	u64 now;				/* ns since power-on */
	bool trace, quiet;
	u64 switches[NR_SWITCHES];

	u32 config[CONFIG_SIZE / 4];
	u32 regs[NR_REGS];
	u8 *vram;
	int vram_fd;
	struct ram_region ram[MAX_RAM_REGIONS];
	u32 unmapped;				/* stands in for a bad address */
	struct queue queues[NR_QUEUES + 1];
	u32 smu_table[2];			/* the address of amdgpu's buffer */
	bool smu_refused;			/* the SMU failed amdgpu's last message */
	bool sensors_give_ones;			/* in all of the SMU's table of metrics */
	bool gfxoff, in_reset, asleep;

	struct fuses fuses;
	struct block blocks[NR_BLOCKS];
	struct target targets[NR_REGS];
	bool cb_stuck;
	struct schedule schedule;
	struct vmids vmids;
	struct waves waves;
	/* What SQ's and SQG's CTRL2 held when the waves that live until @until were launched. */
	struct {
		u32 sq, sqg;
		u64 until;
	} launched;
	/* What GRBM's COUNT and GUI_ACTIVE gained in the first @ns without a load. */
	struct {
		u64 ns, clocks, active;
	} idle;
	bool sample_unread;			/* no counter read since the strobe */
	u8 stalled_reads[MAX_ARRAYS];		/* in each engine, before the strobe lands */
	u32 stalled_ctrl;			/* SQG_PERFCOUNTER_CTRL at the strobe */
	u64 index_written;			/* when the index last changed */
	int banks_visited;			/* since the strobe */
	bool glitched;				/* the model itself moved the index */
	int quiet_ticks;

	u64 reads, writes, select_writes, clock_requests, resets, sleeps;
	u64 strobes, index_reads, index_writes, narrowed_ns;
	u64 wave_reads, wave_writes, lut_reads, vmid_moves;
	u64 narrowed_at, longest_narrowed;	/* in accesses */
	u64 violations;
	char first_violation[160];
};

/* gpu.c */
struct gpu *gpu_create(const struct chip *chip, const char *address);
void gpu_destroy(struct gpu *gpu);
void gpu_reset(struct gpu *gpu);
void gpu_set_asleep(struct gpu *gpu, bool asleep);
u32 gpu_reg_read(struct gpu *gpu, u32 reg);
u32 gpu_reg_peek(struct gpu *gpu, u32 reg);
void gpu_reg_write(struct gpu *gpu, u32 reg, u32 value);
u64 gpu_bar_read(struct gpu *gpu, int bar, u64 offset, u32 size);
void gpu_bar_write(struct gpu *gpu, int bar, u64 offset, u32 size, u64 value);
void __printf(2, 3) violation(struct gpu *gpu, const char *fmt, ...);

/* transport/pci.c */
extern const u32 bar_size[NR_BARS];
void pci_init(struct gpu *gpu);
u32 pci_config_read(struct gpu *gpu, u32 offset, u32 size);
void pci_config_write(struct gpu *gpu, u32 offset, u32 size, u32 value);
int pci_decode(struct gpu *gpu, u64 address, u64 *offset);

/* boot/memory.c */
void ram_map(struct gpu *gpu, u64 address, u64 size, int fd, u64 offset);
void ram_unmap(struct gpu *gpu, u64 address, u64 size);
u32 *gpu_memory(struct gpu *gpu, u64 address);

/* boot/tables.c */
void tables_build(struct gpu *gpu);
int tables_open_vfct(struct gpu *const *gpus, int count, int first_slot);

/* boot/engines.c */
u32 engines_read(const struct gpu *gpu, u32 reg);
bool engines_running(const struct gpu *gpu);
void engines_write(struct gpu *gpu, u32 reg, u32 value);

/* boot/mes.c */
u32 mes_execute(struct gpu *gpu, struct queue *queue);

/* boot/sensors.c */
#define SMU_TABLE_SIZE	392			/* as much of a table as is modelled */
void sensors_build(struct gpu *gpu, u8 *table);

/* boot/smu.c */
bool smu_read(const struct gpu *gpu, u32 reg, u32 *value);
void smu_write(struct gpu *gpu, u32 reg, u32 value);

/* boot/queues.c */
struct queue *queue_at(struct gpu *gpu, u32 doorbell);
void queue_map(struct gpu *gpu, u32 doorbell, u64 descriptor,
	       u32 (*execute)(struct gpu *gpu, struct queue *queue));
void queue_fetch(struct gpu *gpu, const struct queue *queue, u32 *packet, u32 dwords);
void queue_doorbell(struct gpu *gpu, u32 doorbell, u64 wptr);
u32 pm4_execute(struct gpu *gpu, struct queue *queue);
u32 sdma_execute(struct gpu *gpu, struct queue *queue);

/* perfmon/topology.c */
void topology_init(struct gpu *gpu);
void topology_free(struct gpu *gpu);
void topology_place(struct gpu *gpu, struct block *block);
void topology_number(struct block *block, const struct select_map *map);
void topology_blow_fuses(struct gpu *gpu);
int block_instances(const struct gpu *gpu, enum block_id id);
u32 present_gl2cs(const struct gpu *gpu);
struct bank current_bank(const struct gpu *gpu);
bool bank_reaches(const struct block *block, struct bank bank, int position);
bool bank_is_single(const struct block *block, struct bank bank);
int bank_position(const struct block *block, struct bank bank);
int answering_position(const struct gpu *gpu, const struct block *block, int position);
bool harvest_read(const struct gpu *gpu, u32 reg, u32 *value);

/* perfmon/decode.c */
void decode_init(struct gpu *gpu);
struct bank target_bank(const struct gpu *gpu, struct target target);

/* perfmon/workloads.c */
extern const struct load_kind workloads[];	/* ends with a NULL name */
bool workload_take_option(struct load *load, const char *word);

/* perfmon/amounts.c */
bool load_amount(const struct load *load, const struct block *block, int position, enum event event,
		 u64 *amount);

/* perfmon/load.c */
u64 clocks_in(u64 ns, u64 mhz);
const struct load_kind *load_find_kind(const char *name);
void load_set_rate(const struct gpu *gpu, struct load *load, enum block_id id, u32 select,
		   double per_clock);
const char *load_plan(const struct gpu *gpu, struct load *load);
void load_free(struct load *load);
u64 load_count(const struct load *load, u64 ns, const struct block *block, int position,
	       enum event event);

/* perfmon/schedule.c */
struct owner *owner_get(struct gpu *gpu, u16 pasid, u8 vmid);
const char *load_start(struct gpu *gpu, struct owner *owner, const struct load *request);
void load_stop(struct gpu *gpu, struct owner *only);
bool load_running(const struct gpu *gpu);
u64 load_done(const struct gpu *gpu, const struct owner *owner);
void schedule_update(struct gpu *gpu);
void schedule_advance(struct gpu *gpu, u64 now);
void schedule_free(struct gpu *gpu);

/* perfmon/totals.c */
void load_settle_idle(struct gpu *gpu);
u32 load_status(const struct gpu *gpu, u32 reg);
u64 load_total(const struct gpu *gpu, const struct block *block, int position, enum event event,
	       u16 vmids);
u64 process_total(const struct gpu *gpu, const struct block *block, int position, enum event event,
		  u16 pasid);

/* perfmon/inputs.c */
u32 select_default(const struct block_layout *layout, int n);
int block_simds(const struct block *block);
int block_window(const struct gpu *gpu, const struct block *block);
const struct meaning *counter_meaning(const struct block *block, const struct counter *counter,
				      int simd);
bool has_hole_below(const struct block *block, const struct instance *in, int n);
u64 input_total(const struct gpu *gpu, const struct block *block, int position, int n);

/* perfmon/counters.c */
void counters_settle_block(struct gpu *gpu, struct block *block);
void counters_settle(struct gpu *gpu);
void counters_rebase(struct gpu *gpu);
void counters_power_on(struct gpu *gpu);
void counters_control(struct gpu *gpu, u32 reg, u32 value);
void counters_old_waves_end(struct gpu *gpu);
void counters_select(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value);
void counters_load(struct gpu *gpu, struct block *block, struct bank bank, int n, u32 value);
void counters_own_control(struct gpu *gpu, struct block *block, struct bank bank, u32 value);
void counters_hold_reset(struct gpu *gpu);
u64 counters_cfg_result(const struct gpu *gpu, const struct instance *in);
u64 counters_state_hash(const struct gpu *gpu);
void foreign_start(struct gpu *gpu);
void foreign_stop(struct gpu *gpu);
void foreign_reset(struct gpu *gpu);
void foreign_perfcounter_stop(struct gpu *gpu);

/* perfmon/rules.c */
bool index_is_narrowed(const struct gpu *gpu);
void rules_check_read(struct gpu *gpu, u32 reg);
void rules_check_write(struct gpu *gpu, u32 reg, u32 value);
void perfmon_expect_broadcast(struct gpu *gpu, const char *when);
void perfmon_tick(struct gpu *gpu);

/* perfmon/perfmon.c */
bool perfmon_read(struct gpu *gpu, u32 reg, u32 *value);
bool perfmon_peek(const struct gpu *gpu, u32 reg, u32 *value);
bool perfmon_write(struct gpu *gpu, u32 reg, u32 value);

/* switches.c */
void switches_init(struct gpu *gpu);
const char *switch_set(struct gpu *gpu, const char *name, const char *text);
bool switch_get(const struct gpu *gpu, const char *name, char *text, size_t size);

/* control.c */
#define CONTROL_LINE_MAX	256
void control_execute(struct gpu *const *gpus, int count, char *line, char *reply);

#endif
