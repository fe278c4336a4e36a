# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR LIBRARY=DIR HARNESS=DIR   builds DIR/api_test, with ASan and UBSan
#
# LIBRARY holds a libamdgpu-gl2.a that was built with them too, and HARNESS holds
# kselftest_harness.h.  fake_sys.c comes first, so the linker never takes the library's sys.o.

TOP := ../..

# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
$(O)/api_test: api_test.c fake_sys.c fake_sys.h $(LIBRARY)/libamdgpu-gl2.a Makefile
	$(CC) -std=gnu11 -D_GNU_SOURCE -g -Wall -Werror -no-pie \
		-fsanitize=address,undefined -fno-sanitize-recover=all \
		-I $(TOP)/tools/lib/include -iquote $(TOP)/tools/lib -iquote $(TOP) \
		-idirafter $(LIBRARY)/stand-ins -isystem $(HARNESS) \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=free -o $@ $(filter %.c %.a,$^) -lm
