# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds the guest's programs into DIR:
#
#   gpuctl       sends one command to an emulated GPU
#   gpu-client   is a client of amdgpu, whose work is a load of the emulated GPU

O ?= ../../../build/guest/programs
CFLAGS ?= -O2
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes -Werror \
	      -idirafter $(O)/include $(CFLAGS)

all: $(O)/gpuctl $(O)/gpu-client

$(O)/gpuctl: gpuctl.c
$(O)/gpu-client: $(wildcard client/*) | $(O)/include/drm

# <linux/kfd_ioctl.h> includes <drm/drm.h>, which Debian 12 has only among libdrm's headers.
$(O)/include/drm:
	@mkdir -p $(@D)
	ln -sfn "$$(pkg-config --variable=includedir libdrm)/libdrm" $@

# Static, because the guest has only the libraries that perf needs.
$(O)/gpuctl $(O)/gpu-client: port.c port.h Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -static -s -o $@ $(filter %.c,$^)

.PHONY: all
