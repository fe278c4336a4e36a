// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "filter.h"
#include "parse.h"
#include "plan.h"

/* The command processor and the graphics pipeline work while waves run, with or without traffic. */
#define BLOCKS_AROUND_SHADERS	(BIT_ULL(GL2_CPC) | BIT_ULL(GL2_CPF) | BIT_ULL(GL2_CPG) | \
				 BIT_ULL(GL2_GRBM_SE) | BIT_ULL(GL2_GRBMH) | \
				 GENMASK_ULL(GL2_GDS, GL2_CB))

#define KNOWN_FLAGS	(GL2_PLAN_ONE_PASS | GL2_PLAN_PINNED | GL2_PLAN_ROUGH | GL2_PLAN_PARTIAL | \
			 GL2_PLAN_ANY_NAME | GL2_PLAN_FILTER_ALL)

static const char *const activity_events[NR_ACTIVITIES] = {
	[ACTIVITY_MEMORY] = "gl2a_busy",
	[ACTIVITY_SHADERS] = "sqg_wave_cycles",
};

int gl2_plan_new(const struct gl2_gpu *gpu, const struct gl2_plan_options *options,
		 struct gl2_plan **result)
{
	struct gl2_plan *plan;

	if (options && (options->flags & ~KNOWN_FLAGS || !is_unused(options->reserved)))
		return -EINVAL;
	plan = calloc(1, sizeof(*plan));
	if (!plan || gl2_gpu_copy(gpu, &plan->gpu)) {
		free(plan);
		return -ENOMEM;
	}
	if (options)
		plan->options = *options;
	*result = plan;
	return 0;
}

static void forget_passes(struct gl2_plan *plan)
{
	for (int p = 0; p < plan->nr_passes; p++) {
		free(plan->pass[p].members.member);
		plan->pass[p] = (struct pass){};
	}
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		free(plan->activity[kind].member);
		plan->activity[kind] = (struct member_list){};
	}
	free(plan->lost.member);
	plan->lost = (struct member_list){};
	plan->nr_passes = 0;
	plan->blocks = 0;
}

void gl2_plan_free(struct gl2_plan *plan)
{
	if (!plan)
		return;
	forget_passes(plan);
	gl2_gpu_close(plan->gpu);
	free(plan);
}

/* Returns false if no block has so many counters. */
static bool add_keys(const struct quantity *quantity, int block, struct gl2_request *request)
{
	for_each_input(input, quantity)
		if (input->event.block == block && !event_add_keys(&input->event, request))
			return false;
	return true;
}

/* Ask the module's own allocator. */
static bool has_room(const struct gl2_gpu *gpu, int block, const struct gl2_request *request)
{
	struct gl2_slots slots = {
		.count = min(gpu->block[block].info.nr_counters, GL2_MAX_COUNTERS),
	};

	return gl2_slots_place(&slots, request, GL2_PLACE_EVICT);
}

/* Returns the index of the part that counts an input of a split quantity, or -1. */
int plan_find_part(const struct gl2_plan *plan, const struct quantity *whole,
		   const struct input *input, enum reduction how)
{
	char formula[GL2_FORMULA_SIZE];

	formula_of_event(formula, input->name, how);
	for (int i = plan->nr_given; i < plan->nr_quantities; i++)
		if (!strcmp(plan->quantity[i].info.formula, formula) &&
		    plan->quantity[i].info.filtered == whole->info.filtered)
			return i;
	return -1;
}

static bool fits_one_pass(const struct gl2_gpu *gpu, const struct quantity *quantity)
{
	for_each_block(block, quantity->blocks) {
		struct gl2_request request = {};

		if (!add_keys(quantity, block, &request) || !has_room(gpu, block, &request))
			return false;
	}
	return true;
}

/* Returns false if the plan is full. */
static bool add_parts(struct gl2_plan *plan, const struct quantity *quantity)
{
	struct gl2_formula_error error;
	char formula[GL2_FORMULA_SIZE];

	for_each_step(step, &quantity->formula) {
		if (step->operation != OP_EVENT ||
		    plan_find_part(plan, quantity, &quantity->input[step->index], step->how) >= 0)
			continue;
		if (plan->nr_quantities == MAX_QUANTITIES)
			return false;
		formula_of_event(formula, quantity->input[step->index].name, step->how);
		resolve_formula(&plan->quantity[plan->nr_quantities],
				&(struct scope){ plan->gpu }, formula, &error);
		plan->quantity[plan->nr_quantities++].info.filtered = quantity->info.filtered;
	}
	return true;
}

static bool takes_filter(const struct gl2_plan *plan, const struct quantity *quantity)
{
	if (!plan->options.pid)
		return false;
	if (plan_is(plan, GL2_PLAN_FILTER_ALL))
		return quantity->blocks & ~BIT_ULL(GL2_GRBM);
	return can_filter(plan->gpu, quantity);
}

/* @err is from resolving @quantity.  Returns its index, or changes nothing. */
static int add_quantity(struct gl2_plan *plan, struct quantity *quantity, int err, bool filter)
{
	struct quantity *place = &plan->quantity[plan->nr_given];
	int before = plan->nr_quantities;

	if (plan->state != PLAN_GROWING)
		return -EINVAL;
	if (err && !(err == -ENOENT && plan_is(plan, GL2_PLAN_ANY_NAME)))
		return err;
	quantity->info.filtered = filter && takes_filter(plan, quantity);
	if (!fits_one_pass(plan->gpu, quantity))
		quantity_make_split(quantity);
	if (plan->nr_given == GL2_QUANTITY_LIMIT ||
	    (quantity->is_split && !add_parts(plan, quantity)) ||
	    plan->nr_quantities == MAX_QUANTITIES) {
		plan->nr_quantities = before;
		return -E2BIG;
	}
	plan->quantity[plan->nr_quantities++] = *place;
	*place = *quantity;
	return plan->nr_given++;
}

static struct scope scope_of(const struct gl2_plan *plan)
{
	return (struct scope){ plan->gpu, plan->quantity, plan->nr_given };
}

int gl2_plan_add(struct gl2_plan *plan, const char *name)
{
	struct scope scope = scope_of(plan);
	struct quantity quantity;

	return add_quantity(plan, &quantity, resolve_name(&quantity, &scope, name), true);
}

static int add_formula(struct gl2_plan *plan, const char *formula, bool filter)
{
	struct scope scope = scope_of(plan);
	struct gl2_formula_error error;
	struct quantity quantity;
	int err = resolve_formula(&quantity, &scope, formula, &error);

	return add_quantity(plan, &quantity, err == -ENOENT ? 0 : err, filter);
}

int gl2_plan_add_formula(struct gl2_plan *plan, const char *formula)
{
	return add_formula(plan, formula, true);
}

int gl2_plan_add_unfiltered(struct gl2_plan *plan, const char *formula)
{
	return add_formula(plan, formula, false);
}

int gl2_plan_define(struct gl2_plan *plan, const char *name, const char *formula,
		    struct gl2_formula_error *error)
{
	struct scope scope = scope_of(plan);
	struct quantity quantity;

	return add_quantity(plan, &quantity,
			    resolve_definition(&quantity, &scope, name, formula, error), true);
}

void gl2_plan_set_clock(struct gl2_plan *plan, double hz)
{
	plan->clock = hz;
}

const struct gl2_gpu *gl2_plan_gpu(const struct gl2_plan *plan)
{
	return plan->gpu;
}

int gl2_plan_nr_quantities(const struct gl2_plan *plan)
{
	return plan->nr_given;
}

const struct gl2_quantity *gl2_plan_quantity(const struct gl2_plan *plan, int index)
{
	return index >= 0 && index < plan->nr_given ? &plan->quantity[index].info : NULL;
}

int gl2_plan_find(const struct gl2_plan *plan, const char *name)
{
	for (int i = 0; i < plan->nr_given; i++)
		if (!strcmp(plan->quantity[i].info.name, name))
			return i;
	return -ENOENT;
}

int gl2_plan_nr_turns(const struct gl2_plan *plan)
{
	return takes_turns(plan) ? plan->nr_passes - 1 : 0;
}

/* @ns is the time that the counts cover. */
void plan_set_variables(const struct gl2_plan *plan, u64 ns, struct formula_values *values)
{
	const struct gl2_gpu *gpu = plan->gpu;

	values->variable[VAR_SECONDS] = (long double)ns / NSEC_PER_SEC;
	values->variable[VAR_PEAK] = plan->options.peak;
	values->variable[VAR_CLOCK] = plan->clock;
	values->variable[VAR_CUS] = gpu->nr_cus;
	values->variable[VAR_SIMDS] = gpu->nr_cus * SIMDS_PER_CU;
	values->variable[VAR_WGPS] = gpu->nr_cus / CUS_PER_WGP;
	values->variable[VAR_SES] = gpu->block[GL2_SQG].info.nr_instances;
}

/* An input is counted as a sum, and then in each instance if the formula needs that. */
int input_columns(const struct gl2_plan *plan, const struct input *input)
{
	return 1 + input->by_instance * plan->gpu->block[input->event.block].info.nr_instances;
}

int quantity_columns(const struct gl2_plan *plan, int index)
{
	int columns = 0;

	for_each_input(input, &plan->quantity[index])
		columns += input_columns(plan, input);
	return columns;
}

enum activity quantity_activity(const struct gl2_plan *plan, int index)
{
	u64 shader_blocks = plan->gpu->shader_blocks | BLOCKS_AROUND_SHADERS;

	return plan->quantity[index].blocks & ~shader_blocks ? ACTIVITY_MEMORY : ACTIVITY_SHADERS;
}

static bool is_fast(const struct quantity *quantity)
{
	for_each_input(input, quantity)
		if (input->event.fast)
			return true;
	return false;
}

static int nr_keys(const struct quantity *quantity)
{
	int count = 0;

	for_each_input(input, quantity)
		count += input->event.nr_keys;
	return count;
}

/*
 * Can a block count the quantities in @has, and @extra unless that is NULL?  Returns the
 * number of distinct selects, or -1 if it cannot.
 */
static int count_selects(const struct gl2_plan *plan, const bool *has, int block,
			 const struct event *extra)
{
	struct gl2_request request = {};
	bool fits = !extra || event_add_keys(extra, &request);

	for (int i = 0; i < plan->nr_quantities && fits; i++)
		fits = !has[i] || add_keys(&plan->quantity[i], block, &request);
	return fits && has_room(plan->gpu, block, &request) ? request.count : -1;
}

/* The first block that has too few counters for the quantities in @has, or -1. */
int plan_short_block(const struct gl2_plan *plan, const bool has[MAX_QUANTITIES])
{
	for_each_block(block, plan->gpu->blocks)
		if (count_selects(plan, has, block, NULL) < 0)
			return block;
	return -1;
}

/* The blocks that are counted with the filter, or else without it. */
static u64 blocks_counted(const struct gl2_plan *plan, bool filtered)
{
	u64 blocks = 0;

	for (int i = 0; i < plan->nr_quantities; i++)
		if (plan->quantity[i].info.filtered == filtered)
			blocks |= plan->quantity[i].blocks;
	return blocks;
}

/* The blocks that cannot count all the quantities at once, for want of counters or of filters. */
static u64 full_blocks(const struct gl2_plan *plan)
{
	bool all[MAX_QUANTITIES];
	u64 full = 0;

	if (blocks_counted(plan, true) && blocks_counted(plan, false) & ~BIT_ULL(GL2_GRBM))
		full = ~BIT_ULL(GL2_GRBM);
	memset(all, true, sizeof(all));
	for_each_block(block, plan->gpu->blocks)
		if (count_selects(plan, all, block, NULL) < 0)
			full |= BIT_ULL(block);
	return full;
}

/* Put all of a quantity into a pass, or change nothing. */
static bool pass_add(const struct gl2_plan *plan, struct pass *pass, int index)
{
	const struct quantity *quantity = &plan->quantity[index];

	pass->has[index] = true;
	for_each_block(block, quantity->blocks)
		if (count_selects(plan, pass->has, block, NULL) < 0) {
			pass->has[index] = false;
			return false;
		}
	pass->blocks |= quantity->blocks;
	pass->fast |= is_fast(quantity);
	pass->filtered |= quantity->info.filtered;
	return true;
}

/* The module polls fast events, so they get passes of their own, whose turns can be short. */
static bool may_join(const struct pass *pass, const struct quantity *quantity)
{
	return pass->fast == is_fast(quantity) && pass->filtered == quantity->info.filtered;
}

/* Put a quantity into the first pass with room; if there is none, into a new one. */
static void place(struct gl2_plan *plan, int index)
{
	for (struct pass *pass = plan->pass + 1; pass < plan->pass + plan->nr_passes; pass++)
		if (may_join(pass, &plan->quantity[index]) && pass_add(plan, pass, index))
			return;
	if (pass_add(plan, &plan->pass[plan->nr_passes], index))
		plan->nr_passes++;
	else
		quantity_make_unavailable(&plan->quantity[index]);
}

/* Give spare counters to other passes' quantities, unless each switch would read one more block. */
static void use_spare_counters(const struct gl2_plan *plan, struct pass *pass, u64 full)
{
	u64 unread = full & ~pass->blocks;

	for (int i = 0; i < plan->nr_quantities; i++) {
		const struct quantity *quantity = &plan->quantity[i];

		if (is_counted(quantity) && quantity->blocks & full &&
		    !(quantity->blocks & unread) && may_join(pass, quantity))
			pass_add(plan, pass, i);
	}
}

static void assign_passes(struct gl2_plan *plan)
{
	u64 full = full_blocks(plan);
	int most_keys = 0;

	for (int i = 0; i < plan->nr_quantities; i++)
		most_keys = max(most_keys, nr_keys(&plan->quantity[i]));
	plan->nr_passes = 1;
	/* The largest go first, so that small ones do not open passes of their own. */
	for (int keys = most_keys; keys; keys--) {
		for (int i = 0; i < plan->nr_quantities; i++) {
			if (!is_counted(&plan->quantity[i]) || nr_keys(&plan->quantity[i]) != keys)
				continue;
			if (plan->quantity[i].blocks & full)
				place(plan, i);
			else
				pass_add(plan, &plan->pass[STEADY], i);
		}
	}
	for (int p = 1; p < plan->nr_passes; p++)
		use_spare_counters(plan, &plan->pass[p], full);
}

static int list_alloc(struct member_list *list, int size)
{
	list->member = calloc(size, sizeof(*list->member));
	return list->member ? 0 : -ENOMEM;
}

/* Returns the member's index, or -1. */
int member_find(const struct member_list *list, u64 config, int position)
{
	for (int i = 0; i < list->count; i++)
		if (list->member[i].config == config && list->member[i].position == position)
			return i;
	return -1;
}

/* Returns the member's index. */
static int member_add(struct member_list *list, u64 config, int position, int block)
{
	int found = member_find(list, config, position);

	if (found >= 0)
		return found;
	list->member[list->count] = (struct member){ config, position, block };
	return list->count++;
}

static void add_members(const struct gl2_plan *plan, struct pass *pass, const struct input *input)
{
	const struct event *event = &input->event;
	const u8 *position = plan->gpu->block[event->block].info.position;

	for (int column = 0; column < input_columns(plan, input); column++)
		member_add(&pass->members, event->config,
			   column ? position[column - 1] : GL2_ALL_INSTANCES, event->block);
}

static int list_members(const struct gl2_plan *plan, struct pass *pass)
{
	int size = NR_ACTIVITIES;

	for (int i = 0; i < plan->nr_quantities; i++)
		size += pass->has[i] * quantity_columns(plan, i);
	if (list_alloc(&pass->members, size))
		return -ENOMEM;

	for (int i = 0; i < plan->nr_quantities; i++)
		for_each_input(input, &plan->quantity[i])
			if (pass->has[i])
				add_members(plan, pass, input);
	pass->nr_needed = pass->members.count;

	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		pass->activity[kind] = -1;
	for_each_block(block, pass->blocks)
		pass->nr_reads += count_selects(plan, pass->has, block, NULL) *
				  plan->gpu->block[block].info.nr_instances;
	return 0;
}

static int add_activity(struct gl2_plan *plan, enum activity kind)
{
	struct pass *pass, *end = plan->pass + plan->nr_passes;
	struct member_list *list = &plan->activity[kind];
	struct event event;

	if (plan_is(plan, GL2_PLAN_ROUGH) || !event_find(plan->gpu, activity_events[kind], &event))
		return 0;
	/* An activity event is pinned, so it would keep a filtered pass from ever running... */
	if (blocks_counted(plan, true))
		return 0;
	/* ...and it must fit beside every other. */
	for (pass = plan->pass; pass < end; pass++)
		if (count_selects(plan, pass->has, event.block, &event) < 0)
			return 0;

	if (list_alloc(list, NR_ACTIVITY_MEMBERS))
		return -ENOMEM;
	member_add(list, event.config, GL2_ALL_INSTANCES, event.block);
	member_add(list, CONFIG_LOST_NS, event.block, event.block);
	for (pass = plan->pass; pass < end; pass++)
		for (int i = 0; i < plan->nr_quantities; i++)
			if (pass->has[i] && quantity_activity(plan, i) == kind)
				pass->activity[kind] = member_add(&pass->members, event.config,
								  GL2_ALL_INSTANCES, event.block);
	return 0;
}

static int add_lost_ns(struct gl2_plan *plan)
{
	if (list_alloc(&plan->lost, GL2_BLOCK_LIMIT))
		return -ENOMEM;
	for_each_block(block, plan->blocks)
		member_add(&plan->lost, CONFIG_LOST_NS, block, block);
	/* With nothing to count, an open event still shows whether the GPU can be reached. */
	if (!plan->blocks)
		member_add(&plan->lost, CONFIG_LOST_NS, GL2_ALL_INSTANCES, 0);
	return 0;
}

/* Call while an event is open: if the GPU slept until then, the module has only now read it. */
int plan_arrange(struct gl2_plan *plan)
{
	int err;

	/* The passes rest on the instances as they were, so only check against a copy. */
	if (plan->state == PLAN_ARRANGED) {
		struct gl2_gpu copy = *plan->gpu;

		return gpu_refresh(&copy);
	}
	err = gpu_refresh(plan->gpu);
	if (err)
		return err;

	assign_passes(plan);
	if (takes_turns(plan) && plan_is(plan, GL2_PLAN_ONE_PASS))
		err = -ENOSPC;
	for (int p = 0; p < plan->nr_passes && !err; p++) {
		plan->blocks |= plan->pass[p].blocks;
		err = list_members(plan, &plan->pass[p]);
	}
	for (int kind = 0; kind < NR_ACTIVITIES && !err; kind++)
		err = add_activity(plan, kind);
	err = err ?: add_lost_ns(plan);

	if (err)
		forget_passes(plan);
	else
		plan->state = PLAN_ARRANGED;
	return err;
}
