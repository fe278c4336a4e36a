# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR HARNESS=DIR        builds the selftests into DIR/bin
# make O=DIR HARNESS=DIR run    runs them on this machine's card
# make O=DIR HARNESS=DIR bench  runs the benchmark there
# make O=DIR HARNESS=DIR unit   runs the tests that need no GPU
#
# HARNESS is the directory of the kernel's kselftest_harness.h.

O ?= ../build/selftests
CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
	      -Wno-missing-field-initializers -isystem $(HARNESS) -pthread $(CFLAGS)

programs := $(patsubst pmu/%.c,$(O)/bin/%,$(wildcard pmu/*.c))
tests := $(filter %_test,$(programs))
lib := $(patsubst pmu/%.c,$(O)/%.o,$(wildcard pmu/lib/*.c))
headers := $(wildcard pmu/lib/*.h) ../gl2_wave_sample.h

all: $(programs) $(O)/bin/pinned

$(O)/bin/pinned: events/pinned.sh $(wildcard events/pinned/*)
	$< --all $@.new
	rm -rf $@
	mv $@.new $@

$(O)/lib/%.o: pmu/lib/%.c $(headers) Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

# Static, because the guest has only the libraries that perf needs.
$(programs): $(O)/bin/%: pmu/%.c $(lib) $(headers) Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -static -s -o $@ $< $(lib)

# Without these every test would skip, which is easily taken for success.
card:
	@test "$$(id -u)" = 0 || { echo "Counting takes root: use sudo" >&2; exit 1; }
	@test -d "/sys/bus/event_source/devices/$${GL2_PMU:-amdgpu_gl2_0}" || \
		{ echo "There is no PMU: run modprobe amdgpu_gl2, or make test" >&2; exit 1; }

run: all card
	@status=0; for test in $(tests); do $$test || status=1; done; exit $$status

bench: all card
	@$(O)/bin/bench
	@$(O)/bin/bench_waves

unit:
	$(MAKE) -C unit O=$(abspath $(O)) check

.PHONY: all card run bench unit
