// SPDX-License-Identifier: GPL-2.0
#include <demangle.h>
#include <setjmp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#undef ARRAY_SIZE	/* libiberty has its own */

#include "radv.h"
#include "reader.h"
#include "rocr.h"

static const char no_runtime[] =
	"it does not use ROCm; if it uses Vulkan, start it with RADV_DEBUG=pso_history";

static struct rocr rocr;
static struct radv radv;
static jmp_buf name_is_full;

static void refresh(struct target *target, long log_position, struct refresh_reply *reply)
{
	if (!target_is_stale(target))
		reply->changed = rocr_refresh(&rocr, target, reply->trouble);
	if (log_position >= 0)
		reply->changed |= radv_refresh(&radv, target, log_position, reply->trouble);
	else if (!rocr.lists.count && !radv.count)
		format_to(reply->trouble, TEXT_MAX, "%s", no_runtime);
	reply->empty = !rocr.count && !radv.count;
	reply->stale = target_is_stale(target);
}

/* A short mangled name can stand for terabytes.  The demangler has only its stack to lose. */
static void add_to_name(const char *text, size_t length, void *name)
{
	append_to(name, NAME_BYTES, "%.*s", (int)length, text);
	if (strlen(name) == NAME_BYTES - 1)
		longjmp(name_is_full, 1);
}

/* libiberty's own limit would leave out names of over 1024 bytes, which templates do have. */
static void demangle(struct find_reply *reply)
{
	if (setjmp(name_is_full))
		return;
	if (!cplus_demangle_v3_callback(reply->linkage_name, DMGL_NO_RECURSE_LIMIT, add_to_name,
					reply->name))
		memcpy(reply->name, reply->linkage_name, NAME_BYTES);
}

static void find(u64 pc, struct find_reply *reply)
{
	reply->same = (struct span){ 0, PC_MASK + 1 };
	if (!rocr_find(&rocr, pc, reply))
		radv_find(&radv, pc, reply);
	demangle(reply);
}

/* Answer requests until the socket is closed. */
void reader_run(int socket, struct target *target)
{
	union {
		struct refresh_reply refresh;
		struct find_reply find;
		struct code_reply code;
	} reply;
	struct request request;
	size_t size;

	/* The target's user must not trace us: our memory began as a copy of the command's. */
	prctl(PR_SET_DUMPABLE, 0);
	while (recv(socket, &request, sizeof(request), 0) == sizeof(request)) {
		memset(&reply, 0, sizeof(reply));
		if (request.what == READER_REFRESH) {
			refresh(target, request.log_position, &reply.refresh);
			size = sizeof(reply.refresh);
		} else if (request.what == READER_FIND) {
			find(request.pc, &reply.find);
			size = sizeof(reply.find);
		} else {
			rocr_code(&rocr, request.id, request.offset, &reply.code);
			size = sizeof(reply.code);
		}
		send(socket, &reply, size, MSG_NOSIGNAL);
	}
	_exit(0);
}
