// SPDX-License-Identifier: GPL-2.0
/*
 * Stub firmware files. With the PSP masked out amdgpu parses their headers and
 * assumes that the payload got loaded.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../chip.h"

#define STUB_SIZE	4096
#define HEADER_SIZE	256
#define PAYLOAD_SIZE	256

/* A stub file starts as amdgpu's struct common_firmware_header does. */
struct stub {
	u32 size, header_size;
	u16 header_major, header_minor, ip_major, ip_minor;
	u32 payload_version, payload_size, payload_offset;
	u8 rest[STUB_SIZE - 7 * sizeof(u32)];
};

static void write_stub(const char *dir, const char *name)
{
	static const struct stub stub = {
		.size = sizeof(stub),
		.header_size = HEADER_SIZE,
		.header_major = 2,
		.payload_size = PAYLOAD_SIZE,
		.payload_offset = HEADER_SIZE,
	};
	char *path = format("%s/%s.bin", dir, name);
	FILE *file = fopen(path, "w");

	if (!file || fwrite(&stub, sizeof(stub), 1, file) != 1 || fclose(file))
		die("cannot write %s: %s", path, strerror(errno));
	free(path);
}

static void write_chip(const char *dir, const struct chip *chip)
{
	const u8 *gc = chip->gc_version;

	for (const char *const *name = chip->family->firmware; *name; name++)
		write_stub(dir, *name);
	for (const char *const *part = chip->family->engines->firmware; *part; part++) {
		char *name = format("gc_%u_%u_%u_%s", gc[0], gc[1], gc[2], *part);

		write_stub(dir, name);
		free(name);
	}
}

void firmware_write(const char *dir)
{
	if (mkdir(dir, 0777) && errno != EEXIST)
		die("cannot create %s: %s", dir, strerror(errno));
	for (const struct chip *chip = chips; chip->name; chip++)
		write_chip(dir, chip);
}
