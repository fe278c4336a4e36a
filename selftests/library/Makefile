# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR LIBRARY=DIR HARNESS=DIR   builds DIR/api_test, with ASan and UBSan
# make O=DIR SECONDS=N fuzz            runs libFuzzer on the parser of formulas
#
# LIBRARY holds a libamdgpu-gl2.a that was built with them too, and HARNESS holds
# kselftest_harness.h.  fake_sys.c comes first, so the linker never takes the library's sys.o.

TOP := ../..
CLANG ?= clang

# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
$(O)/api_test: api_test.c fake_sys.c fake_sys.h $(LIBRARY)/libamdgpu-gl2.a Makefile
	$(CC) -std=gnu11 -D_GNU_SOURCE -g -Wall -Werror -no-pie \
		-fsanitize=address,undefined -fno-sanitize-recover=all \
		-I $(TOP)/tools/lib/include -iquote $(TOP)/tools/lib -iquote $(TOP) \
		-idirafter $(LIBRARY)/stand-ins -isystem $(HARNESS) \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=free -o $@ $(filter %.c %.a,$^) -lm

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

.PHONY: fuzz
