# SPDX-License-Identifier: GPL-2.0
# Targets for people.  kbuild reads Kbuild instead.

KDIR ?= /lib/modules/$(shell uname -r)/build
BUILD ?= build
export KDIR BUILD

# The load command reaches the selftests as it was typed, dollar signs and all.
ifneq ($(value LOAD),)
export GL2_LOAD := $(value LOAD)
endif
unexport LOAD

.PHONY: all headers install uninstall deb rpm arch clean distclean demo shell test test-all
.PHONY: selftest lint help test-kernels test-debug stress fuzz bench

# The kernel's own compiler and linker, unless the user has chosen.
ifeq ($(LLVM)$(findstring command,$(origin CC)),)
toolchain = $(shell scripts/module/toolchain.sh $(KDIR))
endif

all: headers
	$(MAKE) -C $(KDIR) M=$(CURDIR) $(toolchain) modules
	@if $(MAKE) -s -C tools libraries; then $(MAKE) -C tools; \
	else $(MAKE) -C tools library && \
	     echo "warning: the module is built, but not the amdgpu-gl2 command" >&2; fi

headers:
	@scripts/check-headers.sh

install: headers
	@scripts/install.sh install

uninstall:
	@scripts/install.sh uninstall

deb rpm arch:
	@scripts/package.sh $@

# kbuild's own clean would need the headers, and would descend into the downloads.
clean:
	@scripts/clean.sh

distclean:
	@scripts/clean.sh --downloads

demo shell:
	@selftests/vm/run-guest.sh $@

test:
	@selftests/vm/run-tests.sh $(SUITES)

test-all:
	@selftests/vm/run-tests.sh --all $(SUITES)

test-kernels:
	@scripts/test-kernels.sh $(SUITES)

test-debug:
	@selftests/vm/run-debug.sh $(SUITES)

stress:
	@selftests/vm/run-debug.sh stress property tool-stress

fuzz:
	@scripts/fuzz.sh $(SECONDS)

bench:
	@scripts/bench.sh

selftest:
	@scripts/selftest.sh

lint:
	@scripts/lint.sh

define HELP
On a machine with a card:
  make             build the module, the command and the library; KDIR= names another kernel
  make install     install them, through DKMS if that is present; nothing is loaded
  make uninstall   remove them again
  make deb         build Debian packages, in build/deb
  make rpm         build Fedora packages, in build/rpm
  make arch        build Arch packages, in build/arch
  make selftest    test the loaded module; LOAD='command' keeps the GPU busy

With an emulated GPU in QEMU (on Debian, these install what they need):
  make demo        show perf counting
  make shell       give a prompt in the guest; GPUS= names the chips
  make test        run the tests; SUITES="a b" picks some
  make test-all    run the long ones too
  make test-kernels  run them on 6.1, 6.12, 6.12-rt and newest; KERNELS= picks some
  make test-debug  run them on a kernel with KASAN, UBSAN, lockdep and kmemleak
  make stress      mix random use with faults on that kernel, 10 minutes a suite
  make bench       count register accesses; with the module loaded, time a card

Other:
  make lint        run checkpatch, sparse, shellcheck, mypy and the other static checks
  make fuzz        fuzz the BTF, device, formula and code object parsers for SECONDS= (600)
  make clean       remove what was built
  make distclean   remove the downloads too

Documentation/user/installation.rst and developer/testing.rst list the other variables.
endef

help:
	@$(info $(HELP)):
