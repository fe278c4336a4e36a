# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR HARNESS=DIR   builds into DIR: real/, with the libraries that users get; fake/, with
#                          the same two on ../library/fake_sys.c; and the test programs

TOP := ../..
TOOLS := $(TOP)/tools

compile = $(CC) -std=gnu11 -D_GNU_SOURCE -g -Wall -Werror -I $(TOOLS)/lib/include
sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all
on_fakes = -L $(O)/fake -Wl,-rpath,$(O)/fake -Wl,--no-as-needed

python: $(O)/fake/libamdgpu-gl2.so.1
papi: $(O)/papi_test $(O)/papi_test_libsde_first

$(O)/real/libamdgpu-gl2.a: FORCE
	$(MAKE) -C $(TOOLS) O=$(O)/real CFLAGS='-O0 -g -Werror' library

$(O)/fake/libamdgpu-gl2.so.1: fake_gpus.c ../library/fake_sys.c $(O)/real/libamdgpu-gl2.a Makefile
	@mkdir -p $(@D)
	$(compile) -fPIC -shared -Wl,-soname,$(@F) -iquote ../library -iquote $(TOOLS)/lib \
		-iquote $(TOP) -idirafter $(O)/real/stand-ins \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=free \
		-o $@ $(filter %.c,$^) $(filter-out %/sys.o,$(shell find $(O)/real/lib -name '*.o'))

$(O)/fake/libamdgpu-gl2-papi.so: $(wildcard $(TOOLS)/papi/*.[ch]) $(O)/fake/libamdgpu-gl2.so.1
	$(compile) $(sanitize) -fPIC -shared -fvisibility=hidden -Wl,-Bsymbolic -o $@ \
		-Wl,--wrap=clock_gettime $(filter-out %.h,$^) -lsde -pthread

# Older ASan runtimes crash at start in a PIE if the kernel randomizes 32 bits of its address.
$(O)/papi_test_libsde_first: first := -DLIBSDE_FIRST -lsde
$(O)/papi_test $(O)/papi_test_libsde_first: papi_test.c $(O)/fake/libamdgpu-gl2-papi.so
	$(compile) $(sanitize) -no-pie -iquote ../library -isystem $(HARNESS) -o $@ $< $(on_fakes) \
		$(first) -lamdgpu-gl2-papi -l:libamdgpu-gl2.so.1 -lpapi -pthread

.PHONY: python papi FORCE
