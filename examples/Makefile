# SPDX-License-Identifier: GPL-2.0
#
# make region   builds the C example: in the source tree with the library beside it, and
#               elsewhere with the one that is installed

ifeq ($(wildcard ../tools/lib/include/amdgpu-gl2.h),)
region: region.c
	$(CC) $(CFLAGS) -o $@ $< $$(pkg-config --cflags --libs amdgpu-gl2)
else
region: region.c FORCE
	$(MAKE) -s -C ../tools shared
	$(CC) $(CFLAGS) -I ../tools/lib/include -o $@ $< -L ../tools -lamdgpu-gl2 \
		-Wl,-rpath,'$$ORIGIN/../tools'
endif

.PHONY: FORCE
