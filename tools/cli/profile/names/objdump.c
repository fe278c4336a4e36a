// SPDX-License-Identifier: GPL-2.0
/*
 * llvm-objdump never sees the process's code object.  It gets an ELF of ours with only the
 * kernel's bytes, at address 0, and runs as nobody if we are root.
 */
#include <elf.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "objdump.h"
#include "process.h"

#define NOBODY		65534
#define TIMEOUT_MS	20000
#define MAX_OUTPUT	(512 << 20)
#define ROCM_OBJDUMP	"/opt/rocm/llvm/bin/llvm-objdump"
#define NEWEST_LLVM	40
#define OLDEST_LLVM	15	/* that knows gfx11 */

/* The low byte of e_flags: EF_AMDGPU_MACH_* in LLVM's AMDGPU usage guide. */
#define MACHINE_MASK	0xff
static const char *const processors[MACHINE_MASK + 1] = {
	[0x41] = "gfx1100", [0x46] = "gfx1101", [0x47] = "gfx1102", [0x44] = "gfx1103",
	[0x43] = "gfx1150", [0x4a] = "gfx1151", [0x55] = "gfx1152", [0x58] = "gfx1153",
	[0x48] = "gfx1200", [0x4e] = "gfx1201",
	[0x54] = "gfx11-generic", [0x59] = "gfx12-generic",
};

/* With no symbol, a branch's target is named after the section: <kernel+0x40>. */
#define SECTION_NAMES	"\0kernel"

struct wrapper {
	Elf64_Ehdr header;
	Elf64_Shdr sections[3];
	char names[sizeof(SECTION_NAMES)];
};

static int wrap_in_elf(const struct code *code)
{
	const struct wrapper wrapper = {
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
				     EV_CURRENT },
			.e_type = ET_REL,
			.e_machine = EM_AMDGPU,
			.e_version = EV_CURRENT,
			.e_shoff = offsetof(struct wrapper, sections),
			.e_flags = code->elf_flags & MACHINE_MASK,
			.e_ehsize = sizeof(Elf64_Ehdr),
			.e_shentsize = sizeof(Elf64_Shdr),
			.e_shnum = ARRAY_SIZE(wrapper.sections),
			.e_shstrndx = 1,
		},
		.sections[1] = {
			.sh_type = SHT_STRTAB,
			.sh_offset = offsetof(struct wrapper, names),
			.sh_size = sizeof(SECTION_NAMES),
		},
		.sections[2] = {
			.sh_name = 1,
			.sh_type = SHT_PROGBITS,
			.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			.sh_offset = sizeof(wrapper),
			.sh_size = code->size,
		},
		.names = SECTION_NAMES,
	};
	int fd = memfd_create("kernel", MFD_CLOEXEC);

	if (fd >= 0 && (write(fd, &wrapper, sizeof(wrapper)) != sizeof(wrapper) ||
			write(fd, code->bytes, code->size) != (ssize_t)code->size)) {
		close(fd);
		return -1;
	}
	return fd;
}

static void __noreturn exec_objdump(const char *program, const char *processor, int input,
				    int output)
{
	char mcpu[WORD_MAX];

	format_to(mcpu, sizeof(mcpu), "--mcpu=%s", processor);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ MAX_OUTPUT, MAX_OUTPUT });
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	/* An LLVM that is too old for the processor aborts, and its backtrace is slow. */
	setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	execlp(program, program, "--disassemble", "--disassemble-zeroes", mcpu, "-", NULL);
	_exit(EXIT_FAILURE);
}

/* Returns whether @program is installed and has written the whole listing. */
static bool run(const char *program, const char *processor, int input, int output)
{
	const struct rights rights = { .uid = geteuid() ?: NOBODY, .gid = NOBODY };
	int fds[] = { -1, input, output }, status;
	struct pollfd socket = { .events = POLLRDHUP };
	pid_t pid;

	if (!is_program(program) || lseek(input, 0, SEEK_SET) || lseek(output, 0, SEEK_SET) ||
	    ftruncate(output, 0))
		return false;
	pid = worker_fork_as(&rights, fds, ARRAY_SIZE(fds));
	if (!pid)
		exec_objdump(program, processor, fds[1], fds[2]);
	if (pid < 0)
		return false;

	/* The program inherits the worker's socket, which hangs up when it exits. */
	socket.fd = fds[0];
	if (poll(&socket, 1, TIMEOUT_MS) <= 0)
		kill(pid, SIGKILL);
	close(fds[0]);
	return waitpid(pid, &status, 0) == pid && !status;
}

/* A distribution's plain llvm-objdump may be older than the GPU, with a newer one beside it. */
static bool run_any(const char *processor, int input, int output)
{
	char program[WORD_MAX];

	if (run("llvm-objdump", processor, input, output) ||
	    run(ROCM_OBJDUMP, processor, input, output))
		return true;
	for (int version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
		format_to(program, sizeof(program), "llvm-objdump-%d", version);
		if (run(program, processor, input, output))
			return true;
	}
	return false;
}

/* Returns NULL and llvm-objdump's output in @listing, or why there is none. */
const char *disassemble(const struct code *code, FILE **listing)
{
	const char *processor = processors[code->elf_flags & MACHINE_MASK];
	static char why[TEXT_MAX];
	int input, output;

	if (!processor)
		return "its code is not for a gfx11 or gfx12 processor that amdgpu-gl2 knows";
	*why = '\0';
	input = wrap_in_elf(code);
	output = memfd_create("listing", MFD_CLOEXEC);
	if (input < 0 || output < 0)
		format_to(why, sizeof(why), "%m");
	else if (!run_any(processor, input, output))
		format_to(why, sizeof(why), "that takes an llvm-objdump that knows %s (%s)",
			  processor, "on Debian, install llvm-19 or newer");
	close(input);
	if (*why) {
		close(output);
		return why;
	}
	*listing = alloc_or_die(fdopen(output, "r"));
	rewind(*listing);
	return NULL;
}
