# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR]                        builds amdgpu-gl2, here or in DIR
# make install [DESTDIR=] [PREFIX=]   installs it with its manual, completion and unit
# make libraries                      only checks that the libraries are there

O ?= .
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
libraries := json-c libmicrohttpd ncursesw
packages := pkgconf libjson-c-dev libmicrohttpd-dev libncurses-dev

ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(version)"' -Wall -Wextra -Wshadow \
	     -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers \
	     $(shell $(PKG_CONFIG) --cflags $(libraries)) $(CPPFLAGS) $(CFLAGS)
LDLIBS = $(shell $(PKG_CONFIG) --libs $(libraries)) -lm

objects := $(patsubst %.c,$(O)/%.o,$(wildcard *.c))

installed_command := $(DESTDIR)$(PREFIX)/bin/amdgpu-gl2
installed_manual := $(DESTDIR)$(PREFIX)/share/man/man1/amdgpu-gl2.1
installed_completion := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/amdgpu-gl2
installed_unit := $(DESTDIR)$(UNITDIR)/amdgpu-gl2-export.service

all: $(O)/amdgpu-gl2

$(O)/amdgpu-gl2: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c $(wildcard *.h) ../dkms.conf Makefile | libraries
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(O)/events.o: ../gfx11_events.h ../gfx12_events.h

libraries:
	@$(PKG_CONFIG) --exists $(libraries) 2> /dev/null || { \
		echo "The amdgpu-gl2 command needs pkg-config and the headers of $(libraries)." \
		     "On Debian: $(packages)" >&2; \
		exit 1; }

install: all
	install -D -m 755 $(O)/amdgpu-gl2 "$(installed_command)"
	install -D -m 644 amdgpu-gl2.1 "$(installed_manual)"
	install -D -m 644 completion.bash "$(installed_completion)"
	install -D -m 644 amdgpu-gl2-export.service "$(installed_unit)"
	sed -i 's|=/usr/bin/amdgpu-gl2|=$(PREFIX)/bin/amdgpu-gl2|' "$(installed_unit)"

uninstall:
	rm -f "$(installed_command)" "$(installed_manual)" "$(installed_completion)" \
		"$(installed_unit)"

clean:
	rm -f $(O)/amdgpu-gl2 $(objects)

.PHONY: all libraries install uninstall clean
