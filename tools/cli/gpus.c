// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "gpus.h"

/* For a call into the library that only a lack of memory or descriptors can fail. */
int ok_or_die(int result)
{
	if (result < 0)
		die("%s", result == -ENOMEM ? "out of memory" : strerror(-result));
	return result;
}

/* A sysfs that cannot be read shows no GPU. */
void gpus_scan(struct gpus *gpus)
{
	int count = gl2_gpu_scan(gpus->gpu, MAX_GPUS);

	gpus->count = count < 0 && count != -ENOMEM ? 0 : ok_or_die(count);
}

/* Close the GPU at index @n.  The later ones move down. */
void gpus_drop(struct gpus *gpus, int n)
{
	gl2_gpu_close(gpus->gpu[n]);
	for (gpus->count--; n < gpus->count; n++)
		gpus->gpu[n] = gpus->gpu[n + 1];
}

void gpus_close(struct gpus *gpus)
{
	while (gpus->count)
		gpus_drop(gpus, gpus->count - 1);
}

/* Has runtime PM suspended the GPU at this PCI address?  Asking does not wake it. */
bool gpu_is_asleep(const char *address)
{
	char status[WORD_MAX];

	read_line(status, sizeof(status), PCI_DEVICES "/%s/power/runtime_status", address);
	return starts_with(status, "suspend");
}
