# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR]                        builds amdgpu-gl2, here or in DIR
# make install [DESTDIR=] [PREFIX=]   installs it with its manual, completion and unit
# make libraries                      only checks that the libraries are there
#
# Without Vulkan's headers or glslangValidator, doctor is built without its load.

O ?= .
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
PKG_CONFIG ?= pkg-config
GLSLANG ?= glslangValidator
CFLAGS ?= -O2 -g

version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
libraries := json-c libmicrohttpd ncursesw
packages := pkgconf libjson-c-dev libmicrohttpd-dev libncurses-dev

load := cli/doctor/load
directories := lib cli cli/stat cli/top cli/export cli/doctor $(load)

ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(version)"' -Wall -Wextra -Wshadow \
	     -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers \
	     $(shell $(PKG_CONFIG) --cflags $(libraries)) $(addprefix -iquote ,$(directories)) \
	     $(CPPFLAGS) $(CFLAGS)
LDLIBS = $(shell $(PKG_CONFIG) --libs $(libraries)) -lm -pthread

vulkan := $(shell { $(CC) $(CPPFLAGS) -E -include vulkan/vulkan_core.h -x c /dev/null && \
		    $(GLSLANG) --version; } > /dev/null 2>&1 && echo yes || echo no)
vulkan_packages := libvulkan-dev glslang-tools
vulkan_objects := $(patsubst %,$(O)/$(load)/load_%.o,child device passes)

all_objects := $(patsubst %.c,$(O)/%.o,$(wildcard $(directories:=/*.c)))
objects := $(filter-out $(if $(filter no,$(vulkan)),$(vulkan_objects)),$(all_objects))

installed_command := $(DESTDIR)$(PREFIX)/bin/amdgpu-gl2
installed_manual := $(DESTDIR)$(PREFIX)/share/man/man1/amdgpu-gl2.1
installed_completion := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/amdgpu-gl2
installed_unit := $(DESTDIR)$(UNITDIR)/amdgpu-gl2-export.service

all: $(O)/amdgpu-gl2

$(O)/amdgpu-gl2: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c $(wildcard $(directories:=/*.h)) ../dkms.conf Makefile | libraries
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(O)/lib/catalog.o: ../gfx11_events.h ../gfx12_events.h

$(O)/$(load)/load.o: ALL_CFLAGS += $(if $(filter yes,$(vulkan)),-DHAVE_VULKAN)
$(O)/$(load)/load.o: $(O)/vulkan-$(vulkan).stamp

# The stamp's name changes when the packages come or go, which rebuilds load.o.
$(O)/vulkan-$(vulkan).stamp: | libraries
	@mkdir -p $(@D)
	@rm -f $(O)/vulkan-*.stamp
	@touch $@
	@[ $(vulkan) = yes ] || echo "note: doctor will have no load of its own, which needs" \
		"Vulkan's headers and glslangValidator. On Debian: $(vulkan_packages)" >&2

$(O)/$(load)/load_passes.o: ALL_CFLAGS += -iquote $(O)
$(O)/$(load)/load_passes.o: $(O)/load.spv.inc

$(O)/load.spv.inc: $(load)/load.comp $(load)/load_shader.h Makefile | libraries
	@mkdir -p $(@D)
	$(GLSLANG) --quiet --target-env vulkan1.1 -x -o $@ $<

libraries:
	@$(PKG_CONFIG) --exists $(libraries) 2> /dev/null || { \
		echo "The amdgpu-gl2 command needs pkg-config and the headers of $(libraries)." \
		     "On Debian: $(packages)" >&2; \
		exit 1; }

install: all
	install -D -m 755 $(O)/amdgpu-gl2 "$(installed_command)"
	install -D -m 644 data/amdgpu-gl2.1 "$(installed_manual)"
	install -D -m 644 data/completion.bash "$(installed_completion)"
	install -D -m 644 data/amdgpu-gl2-export.service "$(installed_unit)"
	sed -i 's|=/usr/bin/amdgpu-gl2|=$(PREFIX)/bin/amdgpu-gl2|' "$(installed_unit)"

uninstall:
	rm -f "$(installed_command)" "$(installed_manual)" "$(installed_completion)" \
		"$(installed_unit)"

clean:
	rm -f $(O)/amdgpu-gl2 $(all_objects) $(O)/load.spv.inc $(O)/vulkan-*.stamp

.PHONY: all libraries install uninstall clean
