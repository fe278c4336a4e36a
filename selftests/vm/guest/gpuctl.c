// SPDX-License-Identifier: GPL-2.0
/*
 * Send one command to an emulated GPU and print the value in its answer.
 * Documentation/developer/emulator-commands.rst lists the commands.
 */
#include <err.h>
#include <stdio.h>
#include <unistd.h>

#include "port.h"

static void bad_arguments(void)
{
	errx(2, "usage: gpuctl [-g PCI_ADDRESS] COMMAND [ARGUMENT...]");
}

int main(int argc, char **argv)
{
	const char *gpu = FIRST_GPU, *value;
	char command[LINE_SIZE] = "";
	int option;

	while ((option = getopt(argc, argv, "+g:")) != -1) {
		if (option != 'g')
			bad_arguments();
		gpu = optarg;
	}
	if (optind == argc)
		bad_arguments();

	join_words(command, argv + optind);
	value = port_ask(gpu, "%s", command);
	if (*value)
		puts(value);
	return 0;
}
