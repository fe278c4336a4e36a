// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <math.h>

#include "gpus.h"
#include "readings.h"

#define HWMON		"hwmon/hwmon*/"
#define GIB		0x1p30
/* So that the clock of a GPU that is never busy still has a mean. */
#define IDLE_PERCENT	0.01

/*
 * Firmware gives all ones for a figure that it lacks, and amdgpu scales that like any other.
 * Most such values are then above @most.  is_all_ones() has the rest.
 */
static const struct sensor_type {
	const char *name, *unit;
	const char *files;	/* a pattern under the PCI device; the first match is read */
	double per_unit;
	double least, most;
	bool is_level;		/* its highest value matters, and not its mean */
} types[NR_SENSORS] = {
	[SENSOR_GPU_BUSY] = { "gpu_busy", "percent", "gpu_busy_percent", 1, 0, 100 },
	[SENSOR_CLOCK] = { "clock", "MHz", HWMON "freq1_input", 1e6, 0, 4290 },
	[SENSOR_POWER] = { "power", "W", HWMON "power1_{average,input}", 1e6, 0.001, 1000 },
	[SENSOR_TEMPERATURE] = { "temperature", "Celsius", HWMON "temp1_input", 1e3, 1, 150, true },
	[SENSOR_VRAM_TOTAL] = { "vram_total", "bytes", "mem_info_vram_total", 1, 1, 0x1p48, true },
	[SENSOR_VRAM_USED] = { "vram_used", "bytes", "mem_info_vram_used", 1, 0, 0x1p48, true },
	[SENSOR_MEMORY_BUSY] = { "memory_busy", "percent", "mem_busy_percent", 1, 0, 100 },
};

const char *sensor_name(enum sensor sensor)
{
	return types[sensor].name;
}

const char *sensor_unit(enum sensor sensor)
{
	return types[sensor].unit;
}

static bool is_all_ones(enum sensor sensor, long number)
{
	/* The firmware's clocks are whole MHz.  0xffff MHz overflows to 1110.49 in 32 bits. */
	if (sensor == SENSOR_CLOCK)
		return number % 1000000;
	/* Phoenix's 0xffff mW, as it is and after amdgpu has kept it in 256ths of a watt. */
	return sensor == SENSOR_POWER && (number == 65535000 || number == 65136000);
}

/* Returns NAN if the GPU lacks the figure, or amdgpu refuses to read it. */
static double read_sensor(enum sensor sensor, const char *address)
{
	const struct sensor_type *type = &types[sensor];
	char pattern[TEXT_MAX];
	long number = -1;
	glob_t files;
	double value;

	format_to(pattern, sizeof(pattern), PCI_DEVICES "/%s/%s", address, type->files);
	if (!glob(pattern, GLOB_BRACE, NULL, &files))
		number = read_number(-1, "%s", *files.gl_pathv);
	globfree(&files);

	value = number / type->per_unit;
	if (value < type->least || value > type->most || is_all_ones(sensor, number))
		return NAN;
	return value;
}

/*
 * Put a sensor's reading into those of one moment, which stand for @weight of the time.  Read
 * the sensors in order.  This wakes the GPU, and may wait for its firmware.
 */
void readings_read(struct readings *readings, enum sensor sensor, const char *address,
		   double weight)
{
	double busy = readings_value(readings, SENSOR_GPU_BUSY);
	double value = read_sensor(sensor, address);

	if (isnan(value))
		return;
	/* The mean is of the time in which the GPU was busy, and the work may just have ended. */
	if (sensor == SENSOR_CLOCK && !isnan(busy)) {
		busy = fmin(busy, read_sensor(SENSOR_GPU_BUSY, address));
		weight *= fmax(busy, IDLE_PERCENT) / 100;
	}
	readings->of[sensor].sum = weight * value;
	readings->of[sensor].weight = weight;
	readings->of[sensor].highest = value;
}

void readings_add(struct readings *total, const struct readings *part)
{
	for (int i = 0; i < NR_SENSORS; i++) {
		total->of[i].sum += part->of[i].sum;
		total->of[i].weight += part->of[i].weight;
		total->of[i].highest = fmax(total->of[i].highest, part->of[i].highest);
	}
}

/* The mean, or of a level the highest.  NAN without a reading. */
double readings_value(const struct readings *readings, enum sensor sensor)
{
	if (!readings->of[sensor].weight)
		return NAN;
	return types[sensor].is_level ? readings->of[sensor].highest :
					readings->of[sensor].sum / readings->of[sensor].weight;
}

static void append_value(char *text, double value, const char *before, const char *after)
{
	if (!isnan(value))
		append_to(text, TEXT_MAX, "%s%s%.0f%s", *text ? "  " : "", before, value, after);
}

/* One line for people, of up to 76 columns.  It is empty without readings. */
void readings_format(char text[TEXT_MAX], const struct readings *readings)
{
	double used = readings_value(readings, SENSOR_VRAM_USED) / GIB;
	double total = readings_value(readings, SENSOR_VRAM_TOTAL) / GIB;
	int digits = total < 1 ? 2 : total < 100;

	*text = '\0';
	append_value(text, readings_value(readings, SENSOR_CLOCK), "", " MHz");
	append_value(text, readings_value(readings, SENSOR_POWER), "", " W");
	append_value(text, readings_value(readings, SENSOR_TEMPERATURE), "", " C");
	if (!isnan(used + total))
		append_to(text, TEXT_MAX, "%sVRAM %.*f of %.*f GiB", *text ? "  " : "", digits,
			  used, digits, total);
	append_value(text, readings_value(readings, SENSOR_MEMORY_BUSY), "memory controller ",
		     "% busy");
}
