// SPDX-License-Identifier: GPL-2.0
/* Stand in for QEMU and the event loop. */
#include <linux/pci_regs.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../gpu.h"
#include "bench.h"

static struct gpu *gpus[2];
static int nr_gpus;

void bench_add_gpu(const char *chip)
{
	if (!chip_find(chip))
		die("there is no chip %s", chip);
	gpus[nr_gpus] = gpu_create(chip_find(chip), nr_gpus ? "0000:00:05.0" : "0000:00:04.0");
	gpus[nr_gpus++]->quiet = true;
}

void bench_close(void)
{
	while (nr_gpus)
		gpu_destroy(gpus[--nr_gpus]);
}

void bench_open(const char *chip)
{
	bench_close();
	bench_add_gpu(chip);
}

/* NULL after the last. */
const char *bench_chip(int n)
{
	return chips[n].name;
}

u32 rd(u32 reg)
{
	return gpu_bar_read(gpus[0], 5, 4 * reg, 4);
}

void wr(u32 reg, u32 value)
{
	gpu_bar_write(gpus[0], 5, 4 * reg, 4, value);
}

void ring_doorbell(void)
{
	gpu_bar_write(gpus[0], 2, 0, 8, 0);
}

void set_power_state(u32 state)
{
	u32 capability = pci_config_read(gpus[0], PCI_CAPABILITY_LIST, 1);

	if (pci_config_read(gpus[0], capability, 1) != PCI_CAP_ID_PM)
		die("the first capability is not power management");
	pci_config_write(gpus[0], capability + PCI_PM_CTRL, 2, state);
}

void pass_ms(u64 ms)
{
	for (int i = 0; i < nr_gpus; i++) {
		for (u64 tick = 0; tick < ms / TICK_MS; tick++)
			perfmon_tick(gpus[i]);
		schedule_advance(gpus[i], gpus[i]->now + ms * NSEC_PER_MSEC);
	}
}

const char *send_line(const char *line)
{
	static char reply[CONTROL_LINE_MAX];
	char *copy = format("%s", line);

	*reply = '\0';
	control_execute(gpus, nr_gpus, copy, reply);
	free(copy);
	return reply;
}

static __printf(2, 0) const char *vctl(bool must_succeed, const char *fmt, va_list args)
{
	char line[CONTROL_LINE_MAX] = "- ";
	const char *reply;

	vsnprintf(line + 2, sizeof(line) - 2, fmt, args);
	reply = send_line(line);
	if (must_succeed && strncmp(reply, "ok", 2)) {
		printf("# %s: %s\n", line, reply);
		fflush(stdout);
		abort();
	}
	return reply;
}

const char *ctl(const char *fmt, ...)
{
	const char *reply;
	va_list args;

	va_start(args, fmt);
	reply = vctl(false, fmt, args);
	va_end(args);
	return reply;
}

u64 ask(const char *fmt, ...)
{
	const char *reply;
	va_list args;

	va_start(args, fmt);
	reply = vctl(true, fmt, args);
	va_end(args);
	return strtoull(reply + 2, NULL, 0);
}
