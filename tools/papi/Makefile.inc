# SPDX-License-Identifier: GPL-2.0
# libamdgpu-gl2-papi.so, for ../Makefile.  It is built if PAPI's headers are there.
# PAPI=no leaves it out, and with PAPI=yes their absence is an error.

PAPI ?= $(shell $(CC) $(CPPFLAGS) -E -include sde_lib.h -x c /dev/null > /dev/null 2>&1 && \
		echo yes || echo absent)
PAPI := $(PAPI)

papi_library := libamdgpu-gl2-papi.so
papi_objects := $(patsubst %.c,$(O)/%.o,$(wildcard papi/*.c))

ifeq ($(PAPI),yes)
library: papi
install-library: install-papi
else ifeq ($(PAPI),absent)
library: note-no-papi
else ifneq ($(PAPI),no)
$(error PAPI must be yes or no, not '$(PAPI)')
endif

papi: $(O)/$(papi_library)

note-no-papi:
	@echo "note: $(papi_library) is not built, because it needs PAPI's sde_lib.h." \
	      "On Debian: libpapi-dev" >&2

# It holds its own, hidden copy of libamdgpu-gl2, so that one file is all there is to preload.
# libsde keeps pointers to its callbacks, so it must never be unloaded.
$(O)/$(papi_library): $(papi_objects) $(O)/libamdgpu-gl2.a
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(papi_library) -Wl,--exclude-libs,ALL \
		-Wl,-Bsymbolic -z nodelete -o $@ $^ -lsde -ldl -pthread

$(O)/papi/%.o: papi/%.c $(wildcard papi/*.h lib/include/*.h) papi/Makefile.inc Makefile
	@mkdir -p $(@D)
	$(CC) $(COMMON_CFLAGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

install-papi: papi
	install -D -m 644 $(O)/$(papi_library) "$(installed_libdir)/$(papi_library)"

uninstall: uninstall-papi
uninstall-papi:
	rm -f "$(installed_libdir)/$(papi_library)"

clean: clean-papi
clean-papi:
	rm -f $(O)/$(papi_library) $(papi_objects)

.PHONY: papi note-no-papi install-papi uninstall-papi clean-papi
