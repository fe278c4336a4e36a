/* SPDX-License-Identifier: GPL-2.0 */
/* What amdgpu's sensor files said, at one moment or over some time. */
#ifndef READINGS_H
#define READINGS_H

#include "util.h"

enum sensor {
	SENSOR_GPU_BUSY,
	SENSOR_CLOCK,
	SENSOR_POWER,
	SENSOR_TEMPERATURE,
	SENSOR_VRAM_TOTAL,
	SENSOR_VRAM_USED,
	SENSOR_MEMORY_BUSY,
	NR_SENSORS
};

/* All zero is no reading. */
struct readings {
	struct {
		double sum, weight, highest;
	} of[NR_SENSORS];
};

const char *sensor_name(enum sensor sensor);
const char *sensor_unit(enum sensor sensor);

void readings_read(struct readings *readings, enum sensor sensor, const char *address,
		   double weight);
void readings_add(struct readings *total, const struct readings *part);
double readings_value(const struct readings *readings, enum sensor sensor);
void readings_format(char text[TEXT_MAX], const struct readings *readings);

#endif
