// SPDX-License-Identifier: GPL-2.0
/*
 * A stand-in for the samples that doctor takes, linked in beside fake-load.c.  Each drain gives
 * a sample for each letter of FAKE_SAMPLES.  In upper case, the sample weighs three times as much.
 *
 *	l	the load's			n	the load's, with no PC
 *	o	another process's		e	of another PID namespace
 *	k	the kernel's			u	of no known owner, with no PC
 *	!	the process is killed
 *
 *	FAKE_WAVES_ERRNO=N	the open fails so
 *	FAKE_WAVES_LOST=N	this percentage of the time is lost
 *	FAKE_WAVES_STATUS=WORD	the PMU's status
 */
#include <ctype.h>
#include <signal.h>
#include <string.h>

#include "fake.h"
#include "waves.h"

static u64 enabled_at;

int __wrap_waves_open(struct waves *waves, const struct gl2_gpu *gpu, int rate)
{
	*waves = (struct waves){ .fd = -1, .lost_fd = -1 };
	return -setting("FAKE_WAVES_ERRNO");
}

void __wrap_waves_enable(struct waves *waves, bool on)
{
	enabled_at = on ? now_ns() : 0;
}

static struct wave wave_of(char letter)
{
	struct wave wave = { .pid = FAKE_LOAD_PID, .weight = isupper(letter) ? 3000 : 1000 };

	letter = tolower(letter);
	if (letter == '!')
		raise(SIGKILL);
	if (!strchr("ln", letter))
		wave.pid = letter == 'o' ? FAKE_LOAD_PID + 1 : letter == 'e' ? 0 : -1;
	wave.raw.owner_state = letter == 'e' ? GL2_OWNER_ELSEWHERE :
			       letter == 'k' ? GL2_OWNER_KERNEL :
			       letter == 'u' ? GL2_OWNER_UNKNOWN : GL2_OWNER_KNOWN;
	wave.raw.pc_state = letter == 'n' ? GL2_PC_WAVE_ENDED :
			    letter == 'u' ? GL2_PC_NO_ANSWER : GL2_PC_KNOWN;
	return wave;
}

void __wrap_waves_drain(struct waves *waves, void (*take)(const struct wave *wave, void *arg),
			void *arg)
{
	for (const char *letter = getenv("FAKE_SAMPLES") ?: ""; *letter && enabled_at; letter++) {
		struct wave wave = wave_of(*letter);

		take(&wave, arg);
	}
}

void __wrap_waves_read(struct waves *waves, struct wave_totals *totals)
{
	*totals = (struct wave_totals){ .enabled_ns = now_ns() - enabled_at };
	totals->lost_ns = totals->enabled_ns * setting("FAKE_WAVES_LOST") / 100;
	format_to(totals->status, sizeof(totals->status), "%s",
		  enabled_at ? getenv("FAKE_WAVES_STATUS") ?: "sampling" : "idle");
}
