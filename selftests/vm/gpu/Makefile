# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR]         builds DIR/emulated-gpu
# make [O=DIR] check   runs its tests on the host, with ASan and UBSan. KSRC names a
#                      Linux tree, or HARNESS the directory of kselftest_harness.h.

O ?= ../../../build/gpu
CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes \
	      -Wno-unused-parameter -Wno-missing-field-initializers $(CFLAGS)

# Objects have their own directory, because DIR may hold other programs' too.
OBJ := $(O)/emulated-gpu.objs
sources := $(wildcard *.c transport/*.c boot/*.c perfmon/*.c waves/*.c)
headers := $(wildcard *.h transport/*.h perfmon/*.h waves/*.h)
model := $(patsubst %.c,$(OBJ)/%.o,$(filter-out main.c,$(sources)))

$(O)/emulated-gpu: $(OBJ)/main.o $(model)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

$(OBJ)/%.o: %.c $(headers) Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

HARNESS ?= $(KSRC)/tools/testing/selftests
CHECK := $(OBJ)/check
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
tests := $(patsubst %.c,$(CHECK)/%,$(sort $(wildcard tests/*_test.c)))
tested := $(patsubst $(OBJ)/%,$(CHECK)/%,$(model)) $(CHECK)/tests/bench.o $(CHECK)/tests/hardware.o

$(CHECK)/%_test.o: %_test.c $(wildcard tests/*.h) util.h Makefile
	$(if $(wildcard $(HARNESS)/kselftest_harness.h),,$(error set KSRC or HARNESS))
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE -g -Wall -isystem $(HARNESS) -c -o $@ $<

# The harness would take die()'s usual exit status for an expected failure, which is a pass.
$(CHECK)/%.o: %.c $(headers) $(wildcard tests/*.h) Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -O1 $(SANITIZE) -DEXIT_TROUBLE=1 -c -o $@ $<

# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
$(tests): %: %.o $(tested)
	$(CC) $(SANITIZE) -no-pie $(LDFLAGS) -o $@ $^

check: $(tests)
	@status=0; for test in $^; do $$test || status=1; done; exit $$status

clean:
	$(RM) -r $(OBJ) $(O)/emulated-gpu

.PHONY: check clean
