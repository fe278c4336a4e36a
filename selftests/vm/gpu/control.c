// SPDX-License-Identifier: GPL-2.0
/* The control protocol: one line in, one line out. emulator-commands.rst lists the commands. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "control.h"

/* More than a line can hold. */
#define MAX_WORDS	(CONTROL_LINE_MAX / 2)
#define MAX_SELECTS_ASKED 8
#define BLANKS		" \t\r"

#define DEFAULT_MS	50
#define MAX_MS		(24 * 60 * 60 * 1000)
#define DEFAULT_MIB	64
#define MAX_MIB		BIT(30)

void answer(const struct request *rq, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(rq->reply, CONTROL_LINE_MAX, fmt, args);
	va_end(args);
}

static const struct block *parse_block(const struct request *rq, const char *name)
{
	for_each_block(block, rq->gpu)
		if (!strcmp(block->name, name))
			return block;
	answer(rq, "error unknown block %s", name);
	return NULL;
}

bool parse_option(const char *word, const char *prefix, u64 min, u64 max, u64 *value)
{
	size_t length = strlen(prefix);

	return !strncmp(word, prefix, length) && parse_u64(word + length, value) &&
	       *value >= min && *value <= max;
}

/* Returns NULL unless @word is pasid=N or vmid=N. */
struct owner *parse_owner(const struct request *rq, const char *word)
{
	u64 number;

	if (parse_option(word, "pasid=", 1, MAX_PASID, &number))
		return owner_get(rq->gpu, number, 0);
	if (parse_option(word, "vmid=", 0, NR_VMIDS - 1, &number))
		return owner_get(rq->gpu, 0, number);
	return NULL;
}

/* Like parse_owner(), for a word that can be nothing else. */
struct owner *expect_owner(const struct request *rq, const char *word)
{
	struct owner *owner = parse_owner(rq, word);

	if (!owner)
		answer(rq, "error %s is neither pasid=N nor vmid=N, in range", word);
	return owner;
}

static void do_load(const struct request *rq)
{
	const struct load_kind *kind = load_find_kind(rq->arg[0]);
	struct load load = {
		.kind = kind, .mib = DEFAULT_MIB, .gl2cs = present_gl2cs(rq->gpu), .wgps = ~0ULL,
	};
	u64 ms = DEFAULT_MS, opted_in = 0;
	struct owner *owner = owner_get(rq->gpu, 0, 0);
	const char *why;

	if (!kind)
		return answer(rq, "error unknown kind of load %s", rq->arg[0]);
	for (char **arg = rq->arg + 1; *arg; arg++) {
		if (parse_owner(rq, *arg)) {
			owner = parse_owner(rq, *arg);
			continue;
		}
		if (!kind->reads && !strncmp(*arg, "mib=", 4))
			return answer(rq, "error only stream and copy take mib");
		if (!kind->writes && !strncmp(*arg, "waves=", 6))
			return answer(rq, "error only copy takes waves");
		if (strcmp(kind->name, "draw") &&
		    (!strncmp(*arg, "prims=", 6) || !strncmp(*arg, "pixels=", 7)))
			return answer(rq, "error only draw takes prims and pixels");
		if (!workload_take_option(&load, *arg) &&
		    !parse_option(*arg, "ms=", 1, MAX_MS, &ms) &&
		    !parse_option(*arg, "prims=", 1, ~0U, &load.prims) &&
		    !parse_option(*arg, "pixels=", 0, ~0U, &load.pixels) &&
		    !parse_option(*arg, "mib=", 1, MAX_MIB, &load.mib) &&
		    !parse_option(*arg, "waves=", 0, ~0U, &load.waves) &&
		    !parse_option(*arg, "wgps=", 1, ~0ULL, &load.wgps) &&
		    !parse_option(*arg, "opt_in=", 0, 1, &opted_in) &&
		    !parse_option(*arg, "instances=", 0, ~0ULL, &load.gl2cs))
			return answer(rq, "error unknown option or value out of range: %s", *arg);
	}
	load.opted_in = opted_in;
	load.duration = ms * NSEC_PER_MSEC;
	why = load_start(rq->gpu, owner, &load);
	if (why)
		answer(rq, "error %s", why);
}

static void do_stop(const struct request *rq)
{
	struct owner *only = rq->arg[0] ? expect_owner(rq, rq->arg[0]) : NULL;

	if (only || !rq->arg[0])
		load_stop(rq->gpu, only);
}

/* The part of the GPU and of its work that a truth is about. */
struct part {
	int instance;		/* negative for all */
	u64 pasid, vmids;
};

static u64 true_total(const struct gpu *gpu, const struct block *block, u32 select,
		      struct part part)
{
	enum event event = block->meaning[select].event;
	u64 total = 0;

	for (int i = 0; i < block->count; i++)
		if (part.instance < 0 ? block->instance[i].present : i == part.instance)
			total += part.pasid ? process_total(gpu, block, i, event, part.pasid) :
					      load_total(gpu, block, i, event, part.vmids);
	return total;
}

static bool parse_part(const struct request *rq, const struct block *block, struct part *part)
{
	char **arg = rq->arg + 2;
	u64 instance;

	if (*arg && !strchr(*arg, '=')) {
		if (!parse_u64(*arg, &instance) || instance >= (u64)block->count ||
		    !block->instance[instance].present) {
			answer(rq, "error %s has no instance %s", block->name, *arg);
			return false;
		}
		part->instance = instance;
		arg++;
	}
	if (*arg && (parse_option(*arg, "pasid=", 1, MAX_PASID, &part->pasid) ||
		     parse_option(*arg, "vmids=", 0, ALL_VMIDS, &part->vmids)))
		arg++;
	if (*arg)
		answer(rq, "error unknown option or value out of range: %s", *arg);
	return !*arg;
}

static void do_truth(const struct request *rq)
{
	const struct block *block = parse_block(rq, rq->arg[0]);
	struct part part = { .instance = -1, .vmids = ALL_VMIDS };
	char *selects = rq->arg[1];
	const char *word;
	u64 select;

	if (!block)
		return;
	if (!block->count)
		return answer(rq, "error this chip has no %s", block->name);
	if (!parse_part(rq, block, &part))
		return;

	for (int asked = 0; (word = strsep(&selects, ",")); asked++) {
		if (asked == MAX_SELECTS_ASKED)
			return answer(rq, "error at most %d selects fit", MAX_SELECTS_ASKED);
		if (!parse_u64(word, &select))
			select = select_by_name(block->map, word);
		if (select >> block->layout->select_bits)
			return answer(rq, "error %s has no select %s", block->name, word);
		sprintf(strchr(rq->reply, '\0'), " %llu", true_total(rq->gpu, block, select, part));
	}
}

/* A load that waits for a VMID has not ended either. */
static void get_busy(const struct request *rq)
{
	const struct owner *only = rq->arg[1] ? expect_owner(rq, rq->arg[1]) : NULL;

	if (only || !rq->arg[1])
		answer(rq, "ok %d", only ? !!only->load : load_running(rq->gpu));
}

static void get_vmids(const struct request *rq)
{
	u64 pasid;

	if (!parse_option(rq->arg[1], "", 1, MAX_PASID, &pasid))
		return answer(rq, "error %s is not a PASID", rq->arg[1]);
	answer(rq, "ok 0x%x", vmids_naming(rq->gpu, pasid));
}

static void get_instances(const struct request *rq)
{
	const struct block *block = parse_block(rq, rq->arg[1]);
	u64 mask[MAX_INSTANCES / 64] = {};

	if (!block)
		return;
	for (int i = 0; i < block->count; i++)
		if (block->instance[i].present)
			mask[i / 64] |= BIT(i % 64);
	if (mask[1])
		answer(rq, "ok 0x%llx%016llx", mask[1], mask[0]);
	else
		answer(rq, "ok 0x%llx", mask[0]);
}

static void get_accesses(const struct request *rq)
{
	const struct block *block = parse_block(rq, rq->arg[1]);

	if (block)
		answer(rq, "ok %llu", block->accesses);
}

static void get_reg(const struct request *rq)
{
	u64 reg;

	if (!parse_u64(rq->arg[1], &reg) || reg >= NR_REGS)
		return answer(rq, "error no register at dword offset %s", rq->arg[1]);
	answer(rq, "ok 0x%x", gpu_reg_peek(rq->gpu, reg));
}

static void do_get(const struct request *rq)
{
	const struct gpu *gpu = rq->gpu;
	const struct {
		const char *key;
		u64 value;
	} numbers[] = {
		{ "gfxoff", gpu->gfxoff },
		{ "asleep", gpu->asleep },
		{ "sleeps", gpu->sleeps },
		{ "in_reset", gpu->in_reset },
		{ "resets", gpu->resets },
		{ "reads", gpu->reads },
		{ "writes", gpu->writes },
		{ "select_writes", gpu->select_writes },
		{ "index_reads", gpu->index_reads },
		{ "index_writes", gpu->index_writes },
		{ "wave_reads", gpu->wave_reads },
		{ "wave_writes", gpu->wave_writes },
		{ "lut_reads", gpu->lut_reads },
		{ "vmid_moves", gpu->vmid_moves },
		{ "slots", block_instances(gpu, BLOCK_SQ) * SLOTS_PER_WGP },
		{ "strobes", gpu->strobes },
		{ "narrowed_ns", gpu->narrowed_ns },
		{ "now_ns", gpu->now },
		{ "clock_requests", gpu->clock_requests },
		{ "bank_echo", BANK_ECHO * 4 },
	};
	const char *key = rq->arg[0];
	bool is_reg = !strcmp(key, "reg"), is_instances = !strcmp(key, "instances");
	bool is_accesses = !strcmp(key, "accesses"), is_vmids = !strcmp(key, "vmids");
	char text[32];

	if (!strcmp(key, "busy"))
		return get_busy(rq);
	if (!rq->arg[1] == (is_reg || is_instances || is_accesses || is_vmids))
		return answer(rq,
			      "error usage: get KEY | instances BLOCK | accesses BLOCK | reg DWORD_OFFSET | vmids PASID");
	if (is_vmids)
		return get_vmids(rq);
	if (is_accesses)
		return get_accesses(rq);
	if (is_reg)
		return get_reg(rq);
	if (is_instances)
		return get_instances(rq);
	if (!strcmp(key, "state"))
		return answer(rq, "ok %llu", counters_state_hash(gpu));
	if (!strcmp(key, "longest_narrowed")) {
		answer(rq, "ok %llu", gpu->longest_narrowed);
		rq->gpu->longest_narrowed = 0;
		return;
	}
	if (!strcmp(key, "chip"))
		return answer(rq, "ok %s", gpu->chip->name);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (!strcmp(key, numbers[i].key))
			return answer(rq, "ok %llu", numbers[i].value);
	if (switch_get(gpu, key, text, sizeof(text)))
		return answer(rq, "ok %s", text);
	answer(rq, "error unknown key %s", key);
}

static void do_set(const struct request *rq)
{
	const char *why = switch_set(rq->gpu, rq->arg[0], rq->arg[1]);

	if (why)
		answer(rq, "error %s: %s", rq->arg[0], why);
}

static void do_foreign(const struct request *rq)
{
	if (!strcmp(rq->arg[0], "start"))
		foreign_start(rq->gpu);
	else if (!strcmp(rq->arg[0], "stop"))
		foreign_stop(rq->gpu);
	else if (!strcmp(rq->arg[0], "reset"))
		foreign_reset(rq->gpu);
	else if (!strcmp(rq->arg[0], "perfcounter_stop"))
		foreign_perfcounter_stop(rq->gpu);
	else
		answer(rq, "error usage: foreign start|stop|reset|perfcounter_stop");
}

static void do_sensors(const struct request *rq)
{
	if (strcmp(rq->arg[0], "work") && strcmp(rq->arg[0], "ones"))
		return answer(rq, "error usage: sensors work|ones");
	rq->gpu->sensors_give_ones = !strcmp(rq->arg[0], "ones");
}

static void do_violations(const struct request *rq)
{
	struct gpu *gpu = rq->gpu;

	if (gpu->violations)
		answer(rq, "ok %llu %s", gpu->violations, gpu->first_violation);
	else
		answer(rq, "ok 0");
	gpu->violations = 0;
}

static const struct command {
	const char *name, *usage;
	int min_args, max_args;
	bool needs_counters;
	void (*run)(const struct request *rq);
} commands[] = {
	{ "load", " KIND [OPTION=N...]", 1, 9, true, do_load },
	{ "stop", " [OWNER]", 0, 1, false, do_stop },
	{ "truth", " BLOCK SELECT[,SELECT...] [INSTANCE] [pasid=N|vmids=MASK]", 2, 4, true,
	  do_truth },
	{ "waves", " OWNER [slots=N] [PC[:WEIGHT[:WAIT]]...]", 2, MAX_WORDS, true, do_waves },
	{ "resident", " [OWNER] [PC]", 0, 2, true, do_resident },
	{ "mes", " map|unmap PASID", 2, 2, true, do_mes },
	{ "get", " KEY", 1, 2, false, do_get },
	{ "set", " SWITCH VALUE", 2, 2, true, do_set },
	{ "foreign", " start|stop|reset|perfcounter_stop", 1, 1, true, do_foreign },
	{ "sensors", " work|ones", 1, 1, true, do_sensors },
	{ "violations", "", 0, 0, false, do_violations },
};

static void dispatch(const struct request *rq, const char *name, int args)
{
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++) {
		if (strcmp(c->name, name))
			continue;
		if (args < c->min_args || args > c->max_args)
			return answer(rq, "error usage: %s%s", c->name, c->usage);
		if (c->needs_counters && !rq->gpu->chip->silicon)
			return answer(rq, "error this chip's counters are not modelled");
		answer(rq, "ok");
		return c->run(rq);
	}
	answer(rq, "error unknown command %s", name);
}

/* Takes @line apart. @reply has room for CONTROL_LINE_MAX bytes and gets no newline. */
void control_execute(struct gpu *const *gpus, int count, char *line, char *reply)
{
	char *word[MAX_WORDS + 1] = {}, *rest;
	struct request rq = { .arg = word + 2, .reply = reply };
	int words = 0;

	while (words < MAX_WORDS) {
		word[words] = strtok_r(words ? NULL : line, BLANKS, &rest);
		if (!word[words])
			break;
		words++;
	}
	if (words < 2)
		return answer(&rq, "error usage: PCI COMMAND [ARGUMENT...]");

	for (int i = 0; i < count && !rq.gpu; i++)
		if (!strcmp(word[0], "-") || !strcmp(word[0], gpus[i]->address))
			rq.gpu = gpus[i];
	if (!rq.gpu)
		return answer(&rq, "error no emulated GPU at %s", word[0]);
	dispatch(&rq, word[1], words - 2);
}
