// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The GPUs' events as PAPI's software-defined events (SDEs), which are callbacks in libsde.
 *
 * A callback is not told whether PAPI is starting its event or reading it, and libsde keeps one
 * starting value for all threads.  PAPI finds libsde's sde_ti_*() functions with dlsym(), so
 * this file wraps four of them, to learn more.  If a program has libsde ahead of this library,
 * the wrappers are never called, and the callbacks work alone.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counting.h"
#include "sde_ti.h"

#define MAX_GPUS	64
#define LOST_NS		"lost_ns"

/* libsde's function, where this file has one of the same name. */
#define libsde(function)	((typeof(function) *)dlsym(RTLD_NEXT, #function))

struct registration {
	struct gpu *gpu;
	papi_handle_t library;
};

static pthread_once_t registered = PTHREAD_ONCE_INIT;
static struct gpu gpus[MAX_GPUS];
static int nr_gpus;

static __thread bool in_reset;

/* libsde subtracts from each read what this function gave at the reset. */
static long long callback(void *event)
{
	if (!in_reset)
		return counting_read(event);
	counting_start(event);
	return 0;
}

static void add_event(const struct registration *r, const char *name, int block,
		      const char *description)
{
	struct event *event = malloc(sizeof(*event) + strlen(name) + 1);

	if (!event)
		return;
	*event = (struct event){ .next = r->gpu->events, .gpu = r->gpu, .block = block };
	memcpy(event->name, name, strlen(name) + 1);
	r->gpu->events = event;
	papi_sde_register_counter_cb(r->library, name, PAPI_SDE_RO | PAPI_SDE_DELTA,
				     PAPI_SDE_long_long, callback, event);
	papi_sde_describe_counter(r->library, name, description);
}

/* PAPI adds and subtracts values, which would make nonsense of a metric such as a hit rate. */
static void add_entry(const struct gl2_entry *entry, void *arg)
{
	const struct registration *r = arg;
	char select[GL2_WORD_SIZE], text[2 * GL2_TEXT_SIZE];

	if (entry->formula)
		return;
	snprintf(select, sizeof(select), "Select %d", entry->select);
	snprintf(text, sizeof(text), "%s [%s%s%s%s]",
		 *entry->description ? entry->description :
		 entry->select < 0 ? "Computed by the module" : select,
		 entry->block, *entry->unit ? ", in " : "", entry->unit,
		 entry->inferred && !*entry->description ? ", inferred" : "");
	add_event(r, entry->name, gl2_gpu_find_block(r->gpu->handle, entry->block), text);
}

/* This only reads sysfs, which wakes no GPU. */
static void register_events(void)
{
	struct gl2_gpu *handles[MAX_GPUS];

	counting_init();
	nr_gpus = gl2_gpu_scan(handles, MAX_GPUS);
	for (int i = 0; i < nr_gpus; i++) {
		struct registration r = { &gpus[i] };
		char name[GL2_WORD_SIZE];

		gpus[i].handle = handles[i];
		snprintf(name, sizeof(name), PMU_PREFIX "%d", gl2_gpu_number(handles[i]));
		r.library = papi_sde_init(name);
		add_event(&r, LOST_NS, -1,
			  "Time for which another of this GPU's events in the set was not counted [in ns]");
		gl2_gpu_list(handles[i], add_entry, &r);
	}
}

/* Returns NULL if there is such an event.  @name begins with PMU_PREFIX. */
static const char *why_no_event(const char *name)
{
	for (int i = 0; i < nr_gpus; i++) {
		char prefix[GL2_WORD_SIZE];
		int length = snprintf(prefix, sizeof(prefix), PMU_PREFIX "%d::",
				      gl2_gpu_number(gpus[i].handle));

		if (strncmp(name, prefix, length))
			continue;
		for (const struct event *event = gpus[i].events; event; event = event->next)
			if (!strcmp(event->name, name + length))
				return NULL;
		if (gl2_name_of_metric(name + length))
			return "that is a metric; count the events in its formula instead";
		return "this GPU has no such event; papi_native_avail lists those that it has";
	}
	return nr_gpus > 0 ? "there is no such GPU" : gl2_explain_error(NULL, -ENODEV);
}

static void report_name(const char *name, const char *cause)
{
	char shown[2 * GL2_NAME_SIZE];

	snprintf(shown, sizeof(shown), "%s", name);
	for (char *c = shown; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	dprintf(STDERR_FILENO, "amdgpu-gl2: %s: %s\n", shown, cause);
}

int sde_ti_get_num_reg_events(void)
{
	pthread_once(&registered, register_events);
	return libsde(sde_ti_get_num_reg_events)();
}

/* libsde would accept any name, in case its event is registered later, and count -1 for it. */
int sde_ti_name_to_code(const char *name, uint32_t *code)
{
	const char *cause;

	if (!strncmp(name, PMU_PREFIX, strlen(PMU_PREFIX))) {
		pthread_once(&registered, register_events);
		cause = why_no_event(name);
		if (cause) {
			report_name(name, cause);
			return SDE_ENOEVNT;
		}
	}
	return libsde(sde_ti_name_to_code)(name, code);
}

/* PAPI_start(), PAPI_reset() and PAPI_accum() call this for each event of the set. */
int sde_ti_reset_counter(uint32_t code)
{
	int err;

	in_reset = true;
	err = libsde(sde_ti_reset_counter)(code);
	in_reset = false;
	return err;
}

int sde_ti_shutdown(void)
{
	counting_close_all();
	return libsde(sde_ti_shutdown)();
}

/*
 * A preloaded library is in every shell and helper too, so leave the work until PAPI asks for
 * an event.  That is possible only if PAPI is going to find the wrappers.  With -Bsymbolic, the
 * name of a wrapper always means the one in this file.
 */
static void __attribute__((constructor)) register_unless_wrapping(void)
{
	void *program = dlopen(NULL, RTLD_LAZY);

	if (dlsym(program, "sde_ti_name_to_code") != sde_ti_name_to_code)
		pthread_once(&registered, register_events);
	dlclose(program);
}
