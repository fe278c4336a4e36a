# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds into DIR what tests doctor's load:
#
#   emulated/libvulkan.so.1   a Vulkan that drives the emulated GPU, for the guest
#   lavapipe/libvulkan.so.1   the real Vulkan, with a PCI address for lavapipe, and faults
#   drive                     runs the load of load.h, and prints the outcome
#   drive-without-vulkan      the same, as built where Vulkan's headers are missing
#   control-port              gives the emulated GPU's control port a terminal on the host

O ?= ../../../build/selftests/load
TOOLS := ../../../tools
LOAD := cli/doctor/load
CLIENT := ../../vm/guest/client
CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes -Werror \
	      -Wno-unused-parameter -Wno-missing-field-initializers -iquote $(TOOLS)/cli \
	      -iquote $(TOOLS)/$(LOAD) -iquote $(CLIENT) $(CFLAGS)
SHARED := -shared -fPIC -fvisibility=hidden

with_vulkan := $(addprefix $(abspath $(O))/with/,cli/process.o cli/util.o \
		 $(patsubst $(TOOLS)/%.c,%.o,$(wildcard $(TOOLS)/$(LOAD)/*.c)))
without_vulkan := $(addprefix $(abspath $(O))/without/,$(LOAD)/load.o cli/process.o cli/util.o)
sources := $(filter-out %.o,$(wildcard $(TOOLS)/$(LOAD)/*)) $(TOOLS)/Makefile \
	   $(wildcard $(addprefix $(TOOLS)/cli/,process.[ch] util.[ch]))

all: $(addprefix $(O)/,emulated/libvulkan.so.1 lavapipe/libvulkan.so.1 drive \
       drive-without-vulkan control-port)

$(O)/emulated/libvulkan.so.1: $(wildcard emulated*.[ch] $(CLIENT)/drm_client.[ch]) \
			      $(TOOLS)/$(LOAD)/load_shader.h Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(SHARED) -o $@ $(filter %.c,$^)

$(O)/lavapipe/libvulkan.so.1: lavapipe.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(SHARED) -o $@ $<

$(O)/drive: drive.c $(sources) Makefile
	$(MAKE) -C $(TOOLS) O=$(abspath $(O))/with $(with_vulkan)
	$(CC) $(ALL_CFLAGS) -o $@ $< $(with_vulkan)

$(O)/drive-without-vulkan: drive.c $(sources) Makefile
	$(MAKE) -C $(TOOLS) O=$(abspath $(O))/without GLSLANG=false $(without_vulkan)
	$(CC) $(ALL_CFLAGS) -o $@ $< $(without_vulkan)

$(O)/control-port: control-port.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -o $@ $<

.PHONY: all
