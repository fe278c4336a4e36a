# SPDX-License-Identifier: GPL-2.0
#
# The module's logic, built unmodified as user-space code with ASan and UBSan.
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

sources = $(sort $(patsubst $(1)/%.c,%,$(wildcard $(addprefix $(1)/,$(2)))))

# The module's files, then ours, that each kind of program is linked with.
shim := $(call sources,.,shim/*.c)
parsers := binding/btf binding/validate binding/offsets
with_parsers := $(parsers) $(shim) binding/draft binding/fake_amdgpu
logic := $(call sources,$(TOP),hw/*.c gpu/*.c counters/*.c) \
	 $(filter-out sampling/pmu,$(call sources,$(TOP),sampling/*.c))
with_logic := $(logic) $(shim) $(call sources,.,fake/*.c)

binding_tests := $(addprefix $(O)/check/,$(call sources,.,binding/*_test.c))
logic_tests := $(addprefix $(O)/check/,$(call sources,.,hw/*_test.c gpu/*_test.c \
						 counters/*_test.c sampling/*_test.c))
many_tests := $(addprefix $(O)/many/,$(call sources,.,counters/many_blocks/*_test.c))
tests := $(binding_tests) $(logic_tests) $(many_tests)
scenario := counters/many_blocks/scenario

# shim/ stands in for the kernel's headers, so those that the module names are generated empty.
module_headers := $(wildcard $(addprefix $(TOP)/,*.h binding/*.h counters/*.h gpu/*.h hw/*.h \
						  sampling/*.h))
kernel_headers := $(shell sed -n 's/^.include <\(.*\)>/\1/p' $(module_headers) \
			  $(patsubst %,$(TOP)/%.c,$(parsers) $(logic)))
empty := $(addprefix $(O)/include/, \
	 $(filter-out linux/btf.h linux/errno.h linux/types.h,$(sort $(kernel_headers))))
headers := $(empty) $(module_headers) $(wildcard *.h */*.h */*/*.h) Makefile

SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -g -fno-strict-aliasing -Wall $(SANITIZE) \
	     -I$(O)/include -I$(TOP) -I. -include shim/shim.h $(CFLAGS)
# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
ALL_LDFLAGS = -fsanitize=address,undefined -no-pie $(LDFLAGS)

objects = $(patsubst %,$(O)/$(1)/%.o,$(2))

vpath %.c $(TOP)

check: $(tests) $(O)/check/$(scenario) $(O)/many/$(scenario)
	@status=0; for test in $(tests); do $$test || status=1; done; \
	counters/many_blocks/compare.sh $(O)/check $(O)/many || status=1; exit $$status

$(empty):
	@mkdir -p $(@D)
	@touch $@

# Time goes into compiling the module and the tests, and into running the fake.
OPTIMIZE = -O0
$(O)/check/shim/%.o $(O)/check/fake/%.o $(O)/many/shim/%.o $(O)/many/fake/%.o: OPTIMIZE = -O2
$(O)/check/binding/%.o: OPTIMIZE = -O1
$(O)/%_test.o: OPTIMIZE = -O0
$(O)/check/fake/%.o $(O)/many/fake/%.o $(logic_tests:=.o) $(many_tests:=.o): SANITIZE =

define compile
	$(if $(filter %_test.c,$<),$(if $(wildcard $(HARNESS)/kselftest_harness.h),, \
		$(error HARNESS must name the directory of kselftest_harness.h)))
	@mkdir -p $(@D)
	$(CC) $(OPTIMIZE) $(1) $(ALL_CFLAGS) $(HARNESS:%=-isystem %) -fstack-usage -c -o $@ $<
endef

$(O)/check/%.o: %.c $(headers)
	$(compile)

# The same sources again, with a list of blocks that goes up to 63.
$(O)/many/%.o: %.c $(headers)
	$(call compile,-Icounters/many_blocks)

$(binding_tests) $(O)/check/binding/fuzz_seeds: %: %.o $(call objects,check,$(with_parsers))
	$(CC) $(ALL_LDFLAGS) -o $@ $^

$(logic_tests) $(O)/check/$(scenario): %: %.o $(call objects,check,$(with_logic))
	$(CC) $(ALL_LDFLAGS) -o $@ $^

$(many_tests) $(O)/many/$(scenario): %: %.o $(call objects,many,$(with_logic))
	$(CC) $(ALL_LDFLAGS) -o $@ $^

# The kernel is built with -fno-strict-overflow, so a wild pointer may wrap.
$(O)/fuzz/%.o: %.c $(headers)
	@mkdir -p $(@D)
	$(CLANG) -O2 $(ALL_CFLAGS) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow \
		 -c -o $@ $<

$(O)/fuzz/fuzzer: $(call objects,fuzz,binding/fuzz $(with_parsers))
	$(CLANG) $(ALL_LDFLAGS) -fsanitize=fuzzer -o $@ $^

# Most of the RSS is ASan's; fuzz.c holds the module's own memory to a tighter limit.
fuzz: $(O)/fuzz/fuzzer $(O)/check/binding/fuzz_seeds
	@mkdir -p $(O)/fuzz/corpus
	$(O)/check/binding/fuzz_seeds $(O)/fuzz/corpus
	ASAN_OPTIONS=quarantine_size_mb=16 $< -max_total_time=$(SECONDS) -max_len=65536 \
		-timeout=2 -rss_limit_mb=256 -malloc_limit_mb=16 -use_value_profile=1 \
		-print_final_stats=1 -artifact_prefix=$(O)/fuzz/ $(O)/fuzz/corpus

clean:
	$(RM) -r $(O)/check $(O)/many $(O)/fuzz $(O)/include

.PHONY: check fuzz clean
