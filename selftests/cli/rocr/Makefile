# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds into DIR:
#
#   rocr-standin            a process that lists code objects as ROCr does
#   libhsa-runtime64.so.1   the library that holds its list, found beside it
#   llm-PROCESSOR.hsaco     code objects of llm.cpp, for gfx1100 and gfx1201
#
# make O=DIR SECONDS=N fuzz   runs libFuzzer on the command's parsers of all that

O ?= ../../../build/guest/rocr
GUEST := ../../vm/guest
CLI := ../../../tools/cli
CLANG ?= clang
# Debian 12's plain clang, 14, knows neither gfx11 nor gfx12.
GPU_CLANG := clang-19
GPU_LLD := ld.lld-19
CFLAGS := -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wshadow -Werror

client := $(filter-out %/main.c,$(wildcard $(GUEST)/client/*.c)) $(GUEST)/port.c

all: $(O)/rocr-standin $(O)/llm-gfx1100.hsaco $(O)/llm-gfx1201.hsaco

$(O)/libhsa-runtime64.so.1: runtime.c runtime.h Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -shared -fPIC -s -Wl,-soname,$(@F) -o $@ $<

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which Debian 12 has only among libdrm's headers.
$(O)/rocr-standin: standin.c commands.c $(O)/libhsa-runtime64.so.1 $(wildcard *.h $(GUEST)/client/*) \
		   $(GUEST)/port.c
	ln -sfn "$$(pkg-config --variable=includedir libdrm)/libdrm" $(O)/drm
	$(CC) $(CFLAGS) -Dmain=gpu_client_main -c -o $(O)/client.o $(GUEST)/client/main.c
	$(CC) $(CFLAGS) -idirafter $(O) -s -Wl,-rpath,'$$ORIGIN' -o $@ standin.c commands.c $(client) \
		$(O)/client.o $(O)/libhsa-runtime64.so.1

$(O)/llm-%.hsaco: llm.cpp Makefile
	@mkdir -p $(@D)
	$(GPU_CLANG) -x hip --offload-arch=$* --offload-device-only --no-gpu-bundle-output \
		-nogpuinc -nogpulib -cuid=llm -O2 -Wall -Werror -S -o $@.s $<
	$(GPU_CLANG) --target=amdgcn-amd-amdhsa -mcpu=$* -c -o $@.o $@.s
	$(GPU_LLD) -shared -o $@ $@.o

$(O)/fuzz/fuzzer: fuzz_names.c $(CLI)/util.c $(CLI)/util.h $(wildcard $(CLI)/profile/names/*.h) \
		  $(addprefix $(CLI)/profile/names/,code_object.c radv.c target.c uri.c) Makefile
	@mkdir -p $(@D)/corpus
	$(CLANG) -std=gnu11 -D_GNU_SOURCE -O1 -g -Wall -no-pie \
		-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-iquote $(CLI) -iquote $(CLI)/profile/names -o $@ $(filter %.c,$^) -lelf

fuzz: $(O)/fuzz/fuzzer $(O)/llm-gfx1201.hsaco
	cp $(O)/llm-gfx1201.hsaco $(O)/fuzz/corpus/
	echo -n 'file:///a%20b#offset=4096&size=0x100' > $(O)/fuzz/corpus/file
	echo -n 'memory://1#offset=0x1000&size=256' > $(O)/fuzz/corpus/memory
	echo 'pipeline_hash=1f, VA=8000-8100, stage=compute' > $(O)/fuzz/corpus/radv
	$< -max_total_time=$(SECONDS) -timeout=2 -print_final_stats=1 -artifact_prefix=$(O)/fuzz/ \
		$(O)/fuzz/corpus

.PHONY: all fuzz
