// SPDX-License-Identifier: GPL-2.0
/*
 * rocr-standin: a process that has loaded a code object through ROCr, as far as a profiler can
 * tell.  Documentation/developer/testing.rst describes it.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "runtime.h"
#include "standin.h"

/* ROCr's addresses are those of the process's own mappings. */
#define DELTA		0x7f3a5c200000UL

static const char usage[] =
	"usage: rocr-standin [-m] [-s PERCENT] [OBJECT [KERNEL[+OFFSET]:WEIGHT[:WAIT]]...\n"
	"                    [-- GPU-CLIENT-ARGUMENT...]]";

static const Elf64_Sym *symbols, *symbols_end;
static const char *names;

static void load(const char *path, bool from_memory)
{
	size_t size;
	const char *image = read_file(path, &size);
	const Elf64_Ehdr *header = (const void *)image;
	const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);

	for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
		if (table->sh_type == SHT_SYMTAB) {
			symbols = (const void *)(image + table->sh_offset);
			symbols_end = symbols + table->sh_size / sizeof(*symbols);
			names = image + sections[table->sh_link].sh_offset;
		}
	}
	if (from_memory)
		runtime_list_memory(DELTA, image, size);
	else
		runtime_list_file(DELTA, realpath(path, NULL), 0, 0);
}

static bool is_function(const Elf64_Sym *symbol)
{
	return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
}

/* Turn KERNEL[+OFFSET]:REST into the emulated GPU's PC:REST. */
static char *place_waves(const char *text)
{
	char *kernel = strndup(text, strcspn(text, "+:")), *rest = strchrnul(text, ':'), *waves;
	unsigned long offset = strtoul(text + strlen(kernel), NULL, 0);

	for (const Elf64_Sym *symbol = symbols; symbol < symbols_end; symbol++)
		if (is_function(symbol) && strstr(names + symbol->st_name, kernel) &&
		    offset < symbol->st_size &&
		    asprintf(&waves, "%#lx%s", DELTA + symbol->st_value + offset, rest) > 0)
			return waves;
	errx(2, "the code object has no %s", text);
}

/* @argv has the kernels, "--" and gpu-client's own arguments. */
static int work_on_gpu(const char *slots, int argc, char **argv)
{
	char *arguments[2 * argc + 4], **next = arguments;

	*next++ = "rocr-standin";
	*next++ = "-w";
	if (asprintf(next++, "slots=%s", slots) < 0)
		err(1, NULL);
	for (; *argv && strcmp(*argv, "--"); argv++) {
		*next++ = "-w";
		*next++ = place_waves(*argv);
	}
	if (!*argv)
		errx(2, "%s", usage);
	while (*++argv)
		*next++ = *argv;
	*next = NULL;
	optind = 0;
	return gpu_client_main(next - arguments, arguments);
}

int main(int argc, char **argv)
{
	const char *slots = "50";
	bool from_memory = false;
	int option;

	/* A test's profiler is not our ancestor, which Yama would otherwise ask for. */
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	while ((option = getopt(argc, argv, "+ms:")) != -1) {
		if (option == 'm')
			from_memory = true;
		else if (option == 's')
			slots = optarg;
		else
			errx(2, "%s", usage);
	}
	if (optind < argc)
		load(argv[optind++], from_memory);
	if (optind < argc)
		return work_on_gpu(slots, argc - optind, argv + optind);

	setlinebuf(stdout);
	for (const Elf64_Sym *symbol = symbols; symbol < symbols_end; symbol++)
		if (is_function(symbol))
			printf("%#lx %lu %s\n", DELTA + symbol->st_value, symbol->st_size,
			       names + symbol->st_name);
	obey_commands();
	return 0;
}
