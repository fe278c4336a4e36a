// SPDX-License-Identifier: GPL-2.0
/*
 * A stand-in for the built-in load, linked in beside fake-perf.c.  It makes a pass
 * each millisecond, and grows the file "work" by what fake-perf.c is to count of it.
 *
 *	FAKE_COUNTED=N	this percentage is counted; without it, there is no Vulkan
 *	FAKE_OWN=N	this percentage is counted for the load's process
 *	FAKE_SLOWER=N	a run takes this percentage longer while events are open
 *	FAKE_DRAG=N	a pass takes this many milliseconds more while a filter is open
 *	FAKE_WRONG=N	run number N, from 1, reads a wrong word
 *	FAKE_HANG=N	run number N fails
 *	FAKE_MISSING=K	the kind of load with this name is unavailable
 *	FAKE_BROKEN=K	that kind fails in its warm-up
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fake.h"
#include "doctor/load/load.h"

#define PASS_SIZE	1000000

static int runs;
static u64 start, passes;
static bool cut_short;

static bool names_kind(const char *variable, enum load_kind kind)
{
	return !strcmp(getenv(variable) ?: "", load_kind_name(kind));
}

enum load_status __wrap_load_open(struct load *load, const char *pci_address,
				  enum load_kind kind)
{
	*load = (struct load){ .fd = -1, .pass = { PASS_SIZE, PASS_SIZE } };
	if (names_kind("FAKE_BROKEN", kind)) {
		format_to(load->error, sizeof(load->error), "the fake warm-up went wrong");
		return LOAD_FAILED;
	}
	if (getenv("FAKE_COUNTED") && !names_kind("FAKE_MISSING", kind)) {
		format_to(load->device, sizeof(load->device), "fake at %s", pci_address);
		return LOAD_OK;
	}
	format_to(load->error, sizeof(load->error), "there is no fake Vulkan");
	format_to(load->remedy, sizeof(load->remedy), "set FAKE_COUNTED");
	return LOAD_UNAVAILABLE;
}

void __wrap_load_start(struct load *load, u64 wanted)
{
	if (wanted != NEVER || load->running)
		abort();
	load->running = true;
	runs++;
	start = now_ns();
	passes = 0;
	cut_short = false;
}

void __wrap_load_cut_short(struct load *load)
{
	cut_short = true;
}

pid_t __wrap_load_pid(const struct load *load)
{
	return FAKE_LOAD_PID;
}

static void grow(const char *path, u64 bytes)
{
	int fd = open(path, O_WRONLY | O_CREAT, 0644);

	if (ftruncate(fd, lseek(fd, 0, SEEK_END) + bytes))
		abort();
	close(fd);
}

static void make_passes(void)
{
	u64 pass_ms = 1 + (fake_has_filter() ? setting("FAKE_DRAG") : 0);
	u64 more = (now_ns() - start) / NSEC_PER_MSEC / pass_ms + 1 - passes;
	char own_work[WORD_MAX];

	format_to(own_work, sizeof(own_work), "work-%d", FAKE_LOAD_PID);
	grow("work", more * PASS_SIZE * setting("FAKE_COUNTED") / 100);
	grow(own_work, more * PASS_SIZE * setting("FAKE_OWN") / 100);
	passes += more;
}

enum load_status __wrap_load_wait(struct load *load, int timeout_ms, struct load_result *result)
{
	bool wrong = runs == setting("FAKE_WRONG");
	int percent = 100 + (fake_has_events() ? setting("FAKE_SLOWER") : 0);

	if (runs == setting("FAKE_HANG")) {
		format_to(load->error, sizeof(load->error), "the fake GPU hung");
		format_to(load->remedy, sizeof(load->remedy), "unset FAKE_HANG");
		return LOAD_FAILED;
	}
	make_passes();
	if (!cut_short)
		return LOAD_RUNNING;

	load->running = false;
	*result = (struct load_result){
		.passes = passes,
		.size = { passes * PASS_SIZE, passes * PASS_SIZE, passes * PASS_SIZE,
			  passes * PASS_SIZE },
		.ns = passes * NSEC_PER_MSEC * percent / 100,
		.wrong_words = wrong,
		.correct = !wrong,
	};
	return LOAD_OK;
}
