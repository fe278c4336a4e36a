# SPDX-License-Identifier: GPL-2.0
#
# make O=DIR   builds the command and replay into DIR, with sanitizers

O ?= ../../build/selftests/tool
CFLAGS := -O0 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all
TOOLS := ../../tools
libraries := json-c libmicrohttpd ncursesw

all:
	$(MAKE) -C $(TOOLS) O=$(abspath $(O)) CFLAGS='$(CFLAGS)'
	$(CC) -std=gnu11 -D_GNU_SOURCE -Wall $(CFLAGS) -iquote $(TOOLS) -o $(O)/replay replay.c \
		$(patsubst $(TOOLS)/%.c,$(O)/%.o,$(filter-out %/main.c,$(wildcard $(TOOLS)/*.c))) \
		$(shell pkg-config --libs $(libraries)) -lm

.PHONY: all
