/* SPDX-License-Identifier: GPL-2.0 */
/* The emulated GPUs' control port. Whatever goes wrong here ends the process, with a message. */
#ifndef PORT_H
#define PORT_H

#define FIRST_GPU	"-"
#define LINE_SIZE	1024

void join_words(char line[LINE_SIZE], char *const *words);
__attribute((format(printf, 2, 3))) const char *port_ask(const char *gpu, const char *fmt, ...);

#endif
