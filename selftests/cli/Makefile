# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds into DIR, with sanitizers: the command and its library, ask-names, replay,
#              rules, and as fake/amdgpu-gl2 the command on fake-perf.c and fake-load.c

O ?= ../../build/selftests/tool
CFLAGS := -O0 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all
TOP := ../..
TOOLS := $(TOP)/tools
libraries := json-c libdrm libelf libmicrohttpd ncursesw
objects := $(patsubst $(TOOLS)/%.c,$(O)/%.o,$(shell find $(TOOLS)/cli -name '*.c'))

compile = $(CC) -std=gnu11 -D_GNU_SOURCE -Wall $(CFLAGS) -I $(TOOLS)/lib/include
link = $(compile) -iquote $(TOOLS)/cli -iquote ../library -o $@ $(1) $(O)/libamdgpu-gl2.a \
	$(shell pkg-config --cflags --libs $(libraries)) -liberty -lm
wraps := $(foreach name,sys_perf_open sys_perf_enable sys_perf_read sys_perf_close load_open \
	   load_pid load_start load_cut_short load_wait $(addprefix waves_,open enable drain read) \
	   wrefresh proc_open fdopendir,-Xlinker --wrap=$(name))

all: $(O)/ask-names $(O)/replay $(O)/rules $(O)/fake/amdgpu-gl2

# It changes whenever an object does.  Suites run side by side, so link only then.
$(O)/amdgpu-gl2: FORCE
	$(MAKE) -C $(TOOLS) O=$(abspath $(O)) CFLAGS='$(CFLAGS)'

# These see the inside of the library.
vpath %.c ../library
$(O)/turns.o $(O)/fake-perf.o: $(O)/%.o: %.c fake.h ../library/turns.h $(O)/amdgpu-gl2 Makefile
	$(compile) -iquote $(TOOLS)/lib -iquote $(TOP) -idirafter $(O)/stand-ins -c -o $@ $<

$(O)/replay: replay.c $(O)/turns.o
	$(call link,$^ $(filter-out %/main.o,$(objects)))

$(O)/rules: rules.c $(O)/amdgpu-gl2
	$(call link,$< $(filter-out %/main.o,$(objects)))

$(O)/ask-names: ask-names.c $(O)/amdgpu-gl2
	$(call link,$< $(filter-out %/main.o,$(objects)))

$(O)/fake/amdgpu-gl2: fake-load.c fake-samples.c $(O)/fake-perf.o
	@mkdir -p $(@D)
	$(call link,$^ $(objects) $(wraps))

# For profile: the command on fake-waves.c, with made-up names of kernels and with real ones.
all: $(O)/fake-waves/amdgpu-gl2 $(O)/real-names/amdgpu-gl2

$(O)/fake-waves/amdgpu-gl2: names := $(addprefix symbols_,new refresh find trouble annotate free)
$(O)/fake-waves/amdgpu-gl2 $(O)/real-names/amdgpu-gl2: fake-waves.c fake.h $(O)/amdgpu-gl2
	@mkdir -p $(@D)
	$(call link,$< $(objects) $(foreach name,syscall ioctl $(names),-Xlinker --wrap=$(name)))

.PHONY: all FORCE
