/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The reader: a worker with the rights of the profiled process, its target.  It alone parses
 * what the target controls, so a crash or a hang there costs only that process's names.
 * The reader answers each request with one message, and outlives the target.
 */
#ifndef READER_H
#define READER_H

#include "target.h"

/* The longest name or URI in a reply, with its NUL.  Longer ones are cut. */
#define NAME_BYTES	4096
#define CODE_CHUNK	(32 * 1024)

struct request {
	enum { READER_REFRESH, READER_FIND, READER_CODE } what;
	long log_position;	/* REFRESH: how much of RADV's log the target has written, or -1 */
	u64 pc;			/* FIND */
	u64 id, offset;		/* CODE: a symbol, and a place in it */
};

struct refresh_reply {
	u32 changed;		/* earlier answers to FIND no longer hold */
	u32 empty;		/* no address has a name */
	u32 stale;		/* the target has exited, or runs another program */
	char trouble[TEXT_MAX];
};

struct find_reply {
	struct span same;	/* the addresses around the PC that have this answer */
	u64 id;			/* 0 if they have no name */
	u64 address, size;
	char name[NAME_BYTES], linkage_name[NAME_BYTES], object[NAME_BYTES];
};

struct code_reply {
	u32 elf_flags;		/* they say which chip the code is for */
	u32 size;		/* 0 if there is no code at that offset */
	char bytes[CODE_CHUNK];
};

void __noreturn reader_run(int socket, struct target *target);

#endif
