# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR]         builds DIR/emulated-gpu
# make [O=DIR] check   runs its tests on the host

O ?= ../../../build/gpu
CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes \
	      -Wno-unused-parameter -Wno-missing-field-initializers $(CFLAGS)

# Objects have their own directory, because DIR may hold other programs' too.
OBJ := $(O)/emulated-gpu.objs
model := $(patsubst %.c,$(OBJ)/%.o,$(filter-out main.c,$(wildcard *.c)))
tests := $(patsubst %.c,$(OBJ)/%.o,$(wildcard tests/*.c))

$(O)/emulated-gpu: $(OBJ)/main.o $(model)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

$(O)/emulated-gpu-test: $(tests) $(model)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

$(OBJ)/%.o: %.c $(wildcard *.h tests/*.h) Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

check: $(O)/emulated-gpu-test
	@$<

clean:
	$(RM) -r $(OBJ) $(O)/emulated-gpu $(O)/emulated-gpu-test

.PHONY: check clean
