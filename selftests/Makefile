# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR HARNESS=DIR        builds the selftests into DIR/bin
# make O=DIR HARNESS=DIR run    runs them on this machine's card
# make O=DIR HARNESS=DIR bench  runs the benchmark there
# make O=DIR HARNESS=DIR unit   runs the tests that need no GPU
#
# HARNESS is the directory of the kernel's kselftest_harness.h.  LIBRARY may name a directory
# in which tools/ has been built.

O ?= ../build/selftests
LIBRARY ?= $(O)/tools
CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
	      -Wno-missing-field-initializers -isystem $(HARNESS) -pthread $(CFLAGS)

programs := $(patsubst pmu/%.c,$(O)/bin/%,$(wildcard pmu/*.c))
library_users := $(patsubst library/live/%.c,$(O)/bin/%,$(wildcard library/live/*.c))
tests := $(filter %_test,$(programs) $(library_users))
lib := $(patsubst pmu/%.c,$(O)/%.o,$(wildcard pmu/lib/*.c))
headers := $(wildcard pmu/lib/*.h) ../gl2_wave_sample.h

all: $(programs) $(library_users) $(O)/bin/region $(O)/bin/pinned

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

# These use the library as it is installed, and find a copy of that beside themselves.
installed := $(abspath $(O))/installed
shared_library := $(O)/bin/libamdgpu-gl2.so.1
with_library = -Wl,-rpath,'$$ORIGIN' \
	       $$(PKG_CONFIG_PATH=$(installed)/lib/pkgconfig pkg-config --cflags --libs amdgpu-gl2)
make_tools = $(MAKE) -C ../tools O=$(abspath $(LIBRARY))

$(LIBRARY)/libamdgpu-gl2.so.1: FORCE
	$(make_tools) shared

$(shared_library): $(LIBRARY)/libamdgpu-gl2.so.1
	$(make_tools) PREFIX=$(installed) DESTDIR= install-library
	install -Ds $(installed)/lib/$(@F) $@

$(library_users): $(O)/bin/%: library/live/%.c $(lib) $(headers) $(shared_library) Makefile
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -s -o $@ $< $(lib) $(with_library) -lm

$(O)/bin/region: ../examples/region.c $(shared_library) Makefile
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -s -o $@ $< $(with_library)

# Without these every test would skip, which is easily taken for success.
card:
	@test "$$(id -u)" = 0 || { echo "Counting takes root: use sudo" >&2; exit 1; }
	@test -d "/sys/bus/event_source/devices/$${GL2_PMU:-amdgpu_gl2_0}" || \
		{ echo "There is no PMU: run modprobe amdgpu_gl2, or make test" >&2; exit 1; }

run: all card
	@status=0; for test in $(tests); do $$test || status=1; done; exit $$status

bench: all card
	@$(O)/bin/bench
	@$(O)/bin/bench_library
	@$(O)/bin/bench_waves

unit:
	$(MAKE) -C unit O=$(abspath $(O)) check

.PHONY: all card run bench unit FORCE
