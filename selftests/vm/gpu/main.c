// SPDX-License-Identifier: GPL-2.0
/* The command line of the emulated GPU. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "transport/machine.h"

static const char usage[] =
	"usage: emulated-gpu [OPTION...] --gpu CHIP[,SWITCH=VALUE...] [--gpu ...] -- QEMU ARG...\n"
	"       emulated-gpu --firmware DIR   write every chip's stub firmware into DIR\n"
	"       emulated-gpu --list           print the names of the chips\n"
	"\n"
	"  --transport proxy|vfio-user   how QEMU attaches the GPUs (default: proxy)\n"
	"  --trace                       log every register access and doorbell\n";

static const struct transport *find_transport(const char *name)
{
	if (!strcmp(name, proxy_transport.name))
		return &proxy_transport;
	if (!strcmp(name, vfio_user_transport.name))
		return &vfio_user_transport;
	die("unknown transport %s: use proxy or vfio-user", name);
}

static void add_gpu(struct machine *machine, char *spec)
{
	const char *name = strsep(&spec, ",");
	const struct chip *chip = chip_find(name);
	struct gpu *gpu;
	char *address;

	if (!chip)
		die("unknown chip %s: --list names them", name);
	if (machine->count == MAX_GPUS)
		die("at most %d GPUs fit", MAX_GPUS);
	address = format("0000:00:%02x.0", FIRST_SLOT + machine->count);
	gpu = gpu_create(chip, address);
	free(address);
	machine->gpus[machine->count++] = gpu;

	while (spec) {
		char *value = strsep(&spec, ",");
		const char *key = strsep(&value, "=");
		const char *why = value ? switch_set(gpu, key, value) : "expected SWITCH=VALUE";

		if (why)
			die("--gpu %s: %s: %s", name, key, why);
	}
	topology_blow_fuses(gpu);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "firmware", required_argument, NULL, 'f' },
		{ "gpu", required_argument, NULL, 'g' },
		{ "help", no_argument, NULL, 'h' },
		{ "list", no_argument, NULL, 'l' },
		{ "trace", no_argument, NULL, 'v' },
		{ "transport", required_argument, NULL, 't' },
		{}
	};
	static struct machine machine = { .transport = &proxy_transport };
	bool trace = false;
	int option;

	while ((option = getopt_long(argc, argv, "+h", options, NULL)) != -1) {
		switch (option) {
		case 'f':
			firmware_write(optarg);
			return EXIT_SUCCESS;
		case 'g':
			add_gpu(&machine, optarg);
			break;
		case 'h':
			fputs(usage, stdout);
			return EXIT_SUCCESS;
		case 'l':
			for (const struct chip *chip = chips; chip->name; chip++)
				puts(chip->name);
			return EXIT_SUCCESS;
		case 't':
			machine.transport = find_transport(optarg);
			break;
		case 'v':
			trace = true;
			break;
		default:
			die("see --help");
		}
	}
	if (!machine.count || optind == argc)
		die("give at least one --gpu and a QEMU command; see --help");

	for (int i = 0; i < machine.count; i++)
		machine.gpus[i]->trace = trace;
	return machine_run(&machine, argv + optind, argc - optind);
}
