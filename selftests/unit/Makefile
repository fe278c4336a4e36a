# SPDX-License-Identifier: GPL-2.0
#
# The module's plain logic, built unmodified as user-space code with ASan and UBSan.
#
# make [O=DIR] HARNESS=DIR [KERNEL_BTF=FILE AMDGPU_BTF=FILE] check
#	runs the tests and prints TAP. HARNESS holds kselftest_harness.h.
# make [O=DIR] [SECONDS=N] fuzz
#	runs libFuzzer on the parsers. Inputs that fail are left in DIR/fuzz.

TOP ?= ../..
O ?= $(TOP)/build/selftests/unit
SECONDS ?= 600
CLANG ?= clang
export KERNEL_BTF AMDGPU_BTF

module := binding/btf binding/validate binding/offsets counters/total counters/lost counters/slots
support := shim/memory binding/draft binding/fake_amdgpu
tests := $(patsubst %.c,$(O)/check/%,$(sort $(wildcard */*_test.c)))

# shim.h stands in for all of these, so they are generated empty.
empty := $(patsubst %,$(O)/include/%.h,uapi/linux/btf $(addprefix linux/, \
	 bitops bits minmax mutex rwsem slab time64 uaccess))
headers := $(empty) $(wildcard *.h */*.h $(TOP)/binding/*.h $(TOP)/counters/*.h $(TOP)/hw/*.h) Makefile

ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -g -fno-strict-aliasing -Wall \
	     -fsanitize=address,undefined -fno-sanitize-recover=all \
	     -I$(O)/include -I$(TOP) -I. -include shim/shim.h $(CFLAGS)
# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
ALL_LDFLAGS = -fsanitize=address,undefined -no-pie $(LDFLAGS)

objects = $(patsubst %,$(O)/$(1)/%.o,$(module) $(support))

vpath %.c $(TOP)

check: $(tests)
	@status=0; for test in $^; do $$test || status=1; done; exit $$status

$(empty):
	@mkdir -p $(@D)
	@touch $@

$(O)/check/%_test.o: %_test.c $(headers)
	$(if $(wildcard $(HARNESS)/kselftest_harness.h),, \
		$(error HARNESS must name the directory of kselftest_harness.h))
	@mkdir -p $(@D)
	$(CC) -O0 $(ALL_CFLAGS) -isystem $(HARNESS) -c -o $@ $<

$(O)/check/%.o: %.c $(headers)
	@mkdir -p $(@D)
	$(CC) -O1 $(ALL_CFLAGS) -c -o $@ $<

$(tests) $(O)/check/binding/fuzz_seeds: %: %.o $(call objects,check)
	$(CC) $(ALL_LDFLAGS) -o $@ $^

# The kernel is built with -fno-strict-overflow, so a wild pointer may wrap.
$(O)/fuzz/%.o: %.c $(headers)
	@mkdir -p $(@D)
	$(CLANG) -O2 $(ALL_CFLAGS) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow \
		 -c -o $@ $<

$(O)/fuzz/fuzzer: $(O)/fuzz/binding/fuzz.o $(call objects,fuzz)
	$(CLANG) $(ALL_LDFLAGS) -fsanitize=fuzzer -o $@ $^

# Most of the RSS is ASan's; fuzz.c holds the module's own memory to a tighter limit.
fuzz: $(O)/fuzz/fuzzer $(O)/check/binding/fuzz_seeds
	@mkdir -p $(O)/fuzz/corpus
	$(O)/check/binding/fuzz_seeds $(O)/fuzz/corpus
	ASAN_OPTIONS=quarantine_size_mb=16 $< -max_total_time=$(SECONDS) -max_len=65536 \
		-timeout=2 -rss_limit_mb=256 -malloc_limit_mb=16 -use_value_profile=1 \
		-print_final_stats=1 -artifact_prefix=$(O)/fuzz/ $(O)/fuzz/corpus

clean:
	$(RM) -r $(O)/check $(O)/fuzz $(O)/include

.PHONY: check fuzz clean
