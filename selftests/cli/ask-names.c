// SPDX-License-Identifier: GPL-2.0
/*
 * ask-names PID: ask for the names of a process's GPU addresses, as "profile" does.
 * It prints "ready" before it reads each line:
 *
 *   refresh                     read the process again, and print why names are missing
 *   find PC                     print the name, address and size, or "none"
 *   origin PC                   print the linkage name and the object
 *   same PC                     print whether the symbol is the one that the last find gave
 *   annotate PC:SAMPLES...      print the instructions of the kernel that has those samples
 */
#include <stdlib.h>
#include <string.h>

#include "profile/names/symbols.h"

#define MAX_HOT	16

static struct symbols *symbols;

static void annotate(char *text)
{
	struct hot_address hot[MAX_HOT];
	u64 total = 0;
	int count;

	for (count = 0; count < MAX_HOT && *text != '\n'; count++) {
		hot[count].pc = strtoull(text, &text, 0);
		hot[count].samples = strtoull(text + 1, &text, 0);
		total += hot[count].samples;
	}
	for (int i = 0; i < count; i++)
		hot[i].share = 1.0 * hot[i].samples / total;
	if (!symbols_annotate(stdout, symbols, symbols_find(symbols, hot->pc), hot, count))
		puts("failed");
}

static void answer(const char *question, u64 pc)
{
	const struct symbol *symbol = symbols_find(symbols, pc);
	static const struct symbol *last;

	if (!symbol)
		puts("none");
	else if (starts_with(question, "origin"))
		printf("%s %s\n", symbol->linkage_name, symbol->object);
	else if (starts_with(question, "same"))
		puts(symbol == last ? "yes" : "no");
	else
		printf("%s %#llx %llu\n", symbol->name, symbol->address, symbol->size);
	if (starts_with(question, "find"))
		last = symbol;
}

int main(int argc, char **argv)
{
	char line[1024];

	setlinebuf(stdout);
	symbols = symbols_new(atoi(argv[1]));
	for (puts("ready"); fgets(line, sizeof(line), stdin); puts("ready")) {
		if (starts_with(line, "refresh")) {
			symbols_refresh(symbols);
			puts(symbols_trouble(symbols) ?: "no trouble");
		} else if (starts_with(line, "annotate")) {
			annotate(strchr(line, ' '));
		} else {
			answer(line, strtoull(strchr(line, ' '), NULL, 0));
		}
	}
	symbols_free(symbols);
	return 0;
}
