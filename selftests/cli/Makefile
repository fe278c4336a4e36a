# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds into DIR, with sanitizers: the command, replay, and as
#              fake/amdgpu-gl2 the command on fake-perf.c and fake-load.c

O ?= ../../build/selftests/tool
CFLAGS := -O0 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all
TOOLS := ../../tools
libraries := json-c libmicrohttpd ncursesw
sources := $(shell find $(TOOLS) -name '*.c')
objects := $(patsubst $(TOOLS)/%.c,$(O)/%.o,$(sources))

link = $(CC) -std=gnu11 -D_GNU_SOURCE -Wall $(CFLAGS) $(addprefix -iquote ,$(sort $(dir $(sources)))) $(1) \
	$(shell pkg-config --libs $(libraries)) -lm
wraps := -Wl,--wrap=syscall,--wrap=ioctl,--wrap=read,--wrap=close \
	-Wl,--wrap=load_open,--wrap=load_start,--wrap=load_cut_short,--wrap=load_wait

all: $(O)/replay $(O)/fake/amdgpu-gl2

# It changes whenever an object does.  Suites run side by side, so link only then.
$(O)/amdgpu-gl2: FORCE
	$(MAKE) -C $(TOOLS) O=$(abspath $(O)) CFLAGS='$(CFLAGS)'

$(O)/replay: replay.c $(O)/amdgpu-gl2 Makefile
	$(call link,-o $@ $< $(filter-out %/main.o,$(objects)))

$(O)/fake/amdgpu-gl2: fake-perf.c fake-load.c fake.h $(O)/amdgpu-gl2 Makefile
	@mkdir -p $(@D)
	$(call link,-o $@ $(filter %.c,$^) $(objects) $(wraps))

.PHONY: all FORCE
