/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STANDIN_H
#define STANDIN_H

#include <stddef.h>

char *read_file(const char *path, size_t *size);
void obey_commands(void);

/* The main() of selftests/vm/guest/client. */
int gpu_client_main(int argc, char **argv);

#endif
