# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR LIBRARY=DIR HARNESS=DIR   builds each *_test.c into DIR, with ASan and UBSan
# make O=DIR bench                     times the library's own work in a region
# make O=DIR SECONDS=N fuzz            runs libFuzzer on the parser of formulas
#
# LIBRARY holds a libamdgpu-gl2.a that was built with them too, and HARNESS holds
# kselftest_harness.h.  fake_sys.c comes first, so the linker never takes the library's sys.o.

TOP := ../..
CLANG ?= clang

includes := -I $(TOP)/tools/lib/include -iquote $(TOP)/tools/lib -iquote $(TOP)
wraps := -Wl,--wrap=malloc,--wrap=calloc,--wrap=free
# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
compile = $(CC) -std=gnu11 -D_GNU_SOURCE -g -Wall -Werror -no-pie \
	  -fsanitize=address,undefined -fno-sanitize-recover=all \
	  $(includes) -idirafter $(LIBRARY)/stand-ins -isystem $(HARNESS)
tests := $(patsubst %.c,$(O)/%,$(wildcard *_test.c))
headers := $(wildcard *.h $(TOP)/tools/lib/*.h $(TOP)/tools/lib/include/*.h)

all: $(tests)

$(O)/%.o: %.c $(headers) Makefile
	$(compile) -c -o $@ $<

$(tests): %: %.o $(O)/handles.o $(O)/fake_sys.o $(LIBRARY)/libamdgpu-gl2.a
	$(compile) $(wraps) -o $@ $^ -lm

bench:
	$(MAKE) -C $(TOP)/tools O=$(O) $(O)/libamdgpu-gl2.a
	$(CC) -std=gnu11 -D_GNU_SOURCE -O2 -Wall $(includes) -idirafter $(O)/stand-ins \
		$(wraps),--wrap=sys_perf_read -o $(O)/bench_overhead bench_overhead.c fake_sys.c \
		$(O)/libamdgpu-gl2.a
	$(O)/bench_overhead

$(O)/fuzz/fuzzer: fuzz_formula.c $(addprefix $(TOP)/tools/lib/,parse.c formula.c) \
		  $(wildcard $(TOP)/tools/lib/*.h $(TOP)/tools/lib/include/*.h) Makefile
	@mkdir -p $(@D)/corpus
	$(CLANG) -std=gnu11 -D_GNU_SOURCE -O1 -g -Wall -no-pie \
		-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-I $(TOP)/tools/lib/include -iquote $(TOP)/tools/lib -o $@ $(filter %.c,$^) -lm

# Inputs go a little past the longest formula.
fuzz: $(O)/fuzz/fuzzer
	$< -max_total_time=$(SECONDS) -max_len=300 -len_control=0 -timeout=2 -dict=formula.dict \
		-print_final_stats=1 -artifact_prefix=$(O)/fuzz/ $(O)/fuzz/corpus

.PHONY: all bench fuzz
