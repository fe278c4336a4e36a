// SPDX-License-Identifier: GPL-2.0
/* The commands about waves and MES. emulator-commands.rst describes them. */
#include <string.h>

#include "../control.h"

#define MAX_PC		LOW_BITS(48)
#define MAX_WEIGHT	1000000
/* Stands for the doorbell of a queue that no driver has made. */
#define NO_DOORBELL	BIT(31)

static const char *const wait_names[NR_WAITS] = {
	[WAIT_NONE] = "none", [WAIT_LOAD] = "load", [WAIT_STORE] = "store", [WAIT_LDS] = "lds",
	[WAIT_SCALAR] = "scalar", [WAIT_EXPORT] = "export", [WAIT_SAMPLE] = "sample",
	[WAIT_BARRIER] = "barrier", [WAIT_TRAP] = "trap",
};

/* Takes @word apart. Returns NULL, or the reason for refusing. */
static const char *add_spot(struct wave_profile *profile, char *word)
{
	const char *pc = strsep(&word, ":"), *weight = strsep(&word, ":");
	int wait = word ? find_name(wait_names, NR_WAITS, word) : WAIT_NONE;
	struct hot_spot spot = { .weight = 1, .wait = wait };

	if (!parse_option(pc, "", 0, MAX_PC, &spot.pc))
		return "neither slots=0 to 100 in first place, nor a PC of up to 48 bits";
	if (weight && !parse_option(weight, "", 1, MAX_WEIGHT, &spot.weight))
		return "a weight is from 1 to 1000000";
	if (wait < 0)
		return "WAIT is none, load, store, lds, scalar, export, sample, barrier or trap";
	if (profile->nr_spots == MAX_PCS)
		return "an owner has at most 64 PCs";
	profile->spots[profile->nr_spots++] = spot;
	profile->weights += spot.weight;
	return NULL;
}

void do_waves(const struct request *rq)
{
	struct owner *owner = expect_owner(rq, rq->arg[0]);
	struct wave_profile profile;
	char **arg = rq->arg + 1;

	if (!owner)
		return;
	slots_settle(rq->gpu);
	profile = owner->waves;
	if (parse_option(*arg, "slots=", 0, 100, &profile.percent)) {
		profile.nr_spots = 0;
		profile.weights = 0;
		arg++;
	}
	for (; *arg; arg++) {
		const char *why = add_spot(&profile, *arg);

		if (why)
			return answer(rq, "error %s: %s", *arg, why);
	}
	owner->waves = profile;
	slots_fill(rq->gpu);
}

static u64 resident_at(const struct wave_profile *profile, u64 pc)
{
	u64 ns = 0;

	for (int i = 0; i < profile->nr_spots; i++)
		if (profile->spots[i].pc == pc)
			ns += profile->spots[i].resident_ns;
	return ns;
}

void do_resident(const struct request *rq)
{
	const struct owner *only = rq->arg[0] ? parse_owner(rq, rq->arg[0]) : NULL;
	char **at = rq->arg + !!only;
	u64 pc = 0, ns = 0;

	if (*at && (at[1] || !parse_option(*at, "", 0, MAX_PC, &pc)))
		return answer(rq, "error usage: resident [OWNER] [PC]");
	slots_settle(rq->gpu);
	for (const struct owner *owner = rq->gpu->schedule.owners; owner; owner = owner->next)
		if (!only || owner == only)
			ns += *at ? resident_at(&owner->waves, pc) : owner->waves.resident_ns;
	answer(rq, "ok %llu", ns);
}

void do_mes(const struct request *rq)
{
	bool map = !strcmp(rq->arg[0], "map");
	u64 pasid;

	if ((!map && strcmp(rq->arg[0], "unmap")) ||
	    !parse_option(rq->arg[1], "", 1, MAX_PASID, &pasid))
		answer(rq, "error usage: mes map|unmap PASID");
	else if (map && !vmids_add_queue(rq->gpu, NO_DOORBELL | pasid, pasid))
		answer(rq, "error PASID %llu is mapped already, or MES is full", pasid);
	else if (!map && !vmids_remove_queue(rq->gpu, NO_DOORBELL | pasid))
		answer(rq, "error PASID %llu is not mapped", pasid);
}
