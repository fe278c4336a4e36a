# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR]                        builds amdgpu-gl2 and its library, here or in DIR
# make [O=DIR] library                builds all but the command, and needs only libc
# make [O=DIR] shared                 builds only libamdgpu-gl2.so
# make install [DESTDIR=] [PREFIX=]   is install-command and install-library; also takes
#                                     LIBDIR=, INCLUDEDIR= and UNITDIR=
# make install-python                 see python/Makefile.inc; papi/Makefile.inc has PAPI=
# make libraries                      only checks that other projects' libraries are there
#
# Without Vulkan's headers or glslangValidator, doctor is built without its load.

O ?= .
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
UNITDIR ?= $(PREFIX)/lib/systemd/system
PKG_CONFIG ?= pkg-config
GLSLANG ?= glslangValidator
CFLAGS ?= -O2 -g

version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
libraries := json-c libdrm libelf libmicrohttpd ncursesw
packages := pkgconf libdrm-dev libelf-dev libiberty-dev libjson-c-dev libmicrohttpd-dev \
	    libncurses-dev
# libiberty, which demangles, has no file for pkg-config.  Fedora has its header in /usr/include.
IBERTY_CFLAGS ?= -idirafter /usr/include/libiberty

COMMON_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes \
		-Wno-unused-parameter -Wno-missing-field-initializers -I lib/include
# The module's files, and so the library's, compare signed with unsigned as the kernel does.
LIBRARY_CFLAGS = $(COMMON_CFLAGS) -Wno-sign-compare -fno-strict-aliasing -fPIC \
		 -fno-semantic-interposition -iquote .. -idirafter $(O)/stand-ins $(CPPFLAGS) $(CFLAGS)
COMMAND_CFLAGS = $(COMMON_CFLAGS) -DVERSION='"$(version)"' -iquote cli $(IBERTY_CFLAGS) \
		 $(shell $(PKG_CONFIG) --cflags $(libraries)) $(CPPFLAGS) $(CFLAGS)
LDLIBS = $(shell $(PKG_CONFIG) --libs $(libraries)) -liberty -lm -pthread

# The files that the library shares with the module.
module_sources := $(wildcard ../hw/block.c ../hw/chips.c ../hw/events.c ../hw/gfx*.c) \
		  ../counters/slots.c
module_headers := $(wildcard ../gl2_*.h ../gfx*_events.h ../hw/*.h) ../counters/slots.h
stand_ins := $(addprefix $(O)/stand-ins/,$(sort \
	     $(shell sed -n 's/^.include <\(linux.*\)>/\1/p' $(module_sources) $(module_headers))))

library_objects := $(patsubst %.c,$(O)/%.o,$(wildcard lib/*.c)) \
		   $(patsubst ../%.c,$(O)/lib/module/%.o,$(module_sources))
library_inputs := $(wildcard lib/*.h lib/include/*.h) $(module_headers) $(stand_ins) Makefile

# The first number changes only if the interface breaks, and the second when it grows.
soname := libamdgpu-gl2.so.1
library_file := $(soname).0.0
shared_library := $(O)/libamdgpu-gl2.so

load := cli/doctor/load
vulkan := $(shell { $(CC) $(CPPFLAGS) -E -include vulkan/vulkan_core.h -x c /dev/null && \
		    $(GLSLANG) --version; } > /dev/null 2>&1 && echo yes || echo no)
vulkan_packages := libvulkan-dev glslang-tools
vulkan_objects := $(patsubst %.c,$(O)/%.o,$(wildcard $(load)/load_*.c))
shaders := $(patsubst %,$(O)/%.inc,load.comp draw.vert draw.frag draw.comp)

all_objects := $(patsubst %.c,$(O)/%.o,$(wildcard cli/*.c cli/*/*.c cli/*/*/*.c))
command_objects := $(filter-out $(if $(filter no,$(vulkan)),$(vulkan_objects)),$(all_objects))
command_inputs := $(wildcard cli/*.h cli/*/*.h cli/*/*/*.h lib/include/*.h) ../dkms.conf Makefile

installed_command := $(DESTDIR)$(PREFIX)/bin/amdgpu-gl2
installed_manual := $(DESTDIR)$(PREFIX)/share/man/man1/amdgpu-gl2.1
installed_completion := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/amdgpu-gl2
installed_unit := $(DESTDIR)$(UNITDIR)/amdgpu-gl2-export.service
installed_data := $(DESTDIR)$(PREFIX)/share/amdgpu-gl2
installed_libdir := $(DESTDIR)$(LIBDIR)
installed_pc := $(installed_libdir)/pkgconfig/amdgpu-gl2.pc
installed_header := $(DESTDIR)$(INCLUDEDIR)/amdgpu-gl2.h
installed_library_manual := $(DESTDIR)$(PREFIX)/share/man/man3/libamdgpu-gl2.3

all: $(O)/amdgpu-gl2 library

library: $(O)/libamdgpu-gl2.a shared

shared: $(shared_library)

$(O)/amdgpu-gl2: $(command_objects) $(O)/libamdgpu-gl2.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/libamdgpu-gl2.a: $(library_objects)
	@rm -f $@
	$(AR) rcs $@ $^

# With "-z defs" the link fails if the library calls anything outside libc.  Sanitizers do.
$(O)/$(soname): $(library_objects) lib/libamdgpu-gl2.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(soname) -Wl,-Bsymbolic-functions \
		$(if $(findstring -fsanitize,$(CFLAGS)),,-z defs) \
		-Wl,--version-script,lib/libamdgpu-gl2.map -o $@ $(library_objects)

$(shared_library): $(O)/$(soname)
	ln -sf $(soname) $@

$(O)/lib/%.o: lib/%.c $(library_inputs)
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_CFLAGS) -c -o $@ $<

$(O)/lib/module/%.o: ../%.c $(library_inputs)
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_CFLAGS) -include lib/kernel.h -c -o $@ $<

# lib/kernel.h has what these would hold.  The system's own header is taken where there is one.
$(stand_ins):
	@mkdir -p $(@D)
	@touch $@

$(O)/cli/%.o: cli/%.c $(command_inputs) | libraries
	@mkdir -p $(@D)
	$(CC) $(COMMAND_CFLAGS) -c -o $@ $<

$(O)/$(load)/load.o: COMMAND_CFLAGS += $(if $(filter yes,$(vulkan)),-DHAVE_VULKAN)
$(O)/$(load)/load.o: $(O)/vulkan-$(vulkan).stamp

# The stamp's name changes when the packages come or go, which rebuilds load.o.
$(O)/vulkan-$(vulkan).stamp: | libraries
	@mkdir -p $(@D)
	@rm -f $(O)/vulkan-*.stamp
	@touch $@
	@[ $(vulkan) = yes ] || echo "note: doctor will have no load of its own, which needs" \
		"Vulkan's headers and glslangValidator. On Debian: $(vulkan_packages)" >&2

$(vulkan_objects): COMMAND_CFLAGS += -iquote $(O)
$(vulkan_objects): $(shaders)

$(shaders): $(O)/%.inc: $(load)/% $(load)/tally.glsl $(load)/load_shader.h Makefile | libraries
	@mkdir -p $(@D)
	$(GLSLANG) --quiet --target-env vulkan1.1 -x -o $@ $<

libraries:
	@$(PKG_CONFIG) --exists $(libraries) 2> /dev/null && \
	$(CC) $(IBERTY_CFLAGS) $(CPPFLAGS) -E -include demangle.h -x c /dev/null > /dev/null 2>&1 || { \
		echo "The amdgpu-gl2 command needs pkg-config and the headers of $(libraries)" \
		     "and libiberty. On Debian: $(packages)" >&2; \
		exit 1; }

install: install-command install-library

install-command: $(O)/amdgpu-gl2
	install -D -m 755 $(O)/amdgpu-gl2 "$(installed_command)"
	install -D -m 644 data/amdgpu-gl2.1 "$(installed_manual)"
	install -D -m 644 data/completion.bash "$(installed_completion)"
	install -D -m 644 -t "$(installed_data)" data/grafana-dashboard.json data/prometheus-alerts.yml
	install -D -m 644 data/amdgpu-gl2-export.service "$(installed_unit)"
	sed -i 's|=/usr/bin/amdgpu-gl2|=$(PREFIX)/bin/amdgpu-gl2|' "$(installed_unit)"

install-library: library
	install -D -m 644 $(O)/$(soname) "$(installed_libdir)/$(library_file)"
	ln -sf $(library_file) "$(installed_libdir)/$(soname)"
	ln -sf $(soname) "$(installed_libdir)/libamdgpu-gl2.so"
	install -D -m 644 lib/include/amdgpu-gl2.h "$(installed_header)"
	install -D -m 644 lib/libamdgpu-gl2.3 "$(installed_library_manual)"
	install -D -m 644 lib/amdgpu-gl2.pc.in "$(installed_pc)"
	sed -i 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		"$(installed_pc)"
	sed -i 's|@VERSION@|$(version)|' "$(installed_pc)"

uninstall:
	rm -f "$(installed_libdir)/$(library_file)" "$(installed_libdir)/$(soname)" \
		"$(installed_libdir)/libamdgpu-gl2.so" "$(installed_header)" \
		"$(installed_library_manual)" "$(installed_pc)"
	rm -f "$(installed_command)" "$(installed_manual)" "$(installed_completion)" \
		"$(installed_unit)"
	rm -rf "$(installed_data)"

clean:
	rm -f $(O)/amdgpu-gl2 $(all_objects) $(shaders) $(O)/vulkan-*.stamp \
		$(O)/libamdgpu-gl2.a $(shared_library) $(O)/$(soname) $(library_objects)
	rm -rf $(O)/stand-ins $(O)/lib/module

.PHONY: all library shared libraries install install-command install-library uninstall clean

include papi/Makefile.inc python/Makefile.inc
