// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "choice.h"

#define SEPARATORS	", \t\n"
#define ALL		"all"

/* Add GPUs with commas or spaces between them. */
void choice_add(struct gpu_choice *choice, const char *list)
{
	list += strspn(list, SEPARATORS);
	if (!*list)
		die_usage("--gpu is empty; give a number, a PCI address or a name such as card0");

	for (size_t length; *list; list += length + strspn(list + length, SEPARATORS)) {
		length = strcspn(list, SEPARATORS);
		if (choice->count == MAX_GPUS)
			die_usage("--gpu takes %d GPUs at most", MAX_GPUS);
		format_to(choice->word[choice->count++], TEXT_MAX, "%.*s", (int)length, list);
	}
}

/* Could @word be meant as a GPU, on some machine? */
bool choice_looks_like(const char *word)
{
	return !fnmatch("?(/dev/dri/)?(card|renderD|gpu|gfx|" PMU_PREFIX ")[0-9]*([0-9a-f:.,])",
			word, FNM_EXTMATCH | FNM_CASEFOLD) ||
	       !fnmatch("+([0-9a-f]):+([0-9a-f:.,])", word, FNM_EXTMATCH | FNM_CASEFOLD);
}

/* [DOMAIN:]BUS:DEVICE[.FUNCTION] as one number, or -1.  What is left out is 0. */
static long long pci_number(const char *text)
{
	unsigned long long number = 0;
	char *end;

	if (fnmatch("?(+([0-9a-f]):)+([0-9a-f]):+([0-9a-f])?(.[0-7])", text,
		    FNM_EXTMATCH | FNM_CASEFOLD))
		return -1;
	do {
		unsigned long part = strtoul(text, &end, 16);

		if (part > (number || *end != ':' ? 0xff : 0xffffffff))
			return -1;
		number = number << 8 | part;
		text = end + 1;
	} while (*end);
	return end[-2] == '.' ? number : number << 8;
}

/* @word is such as card1 or renderD128, or a path that leads to one. */
static bool is_drm_node_of(const char *word, const char *address)
{
	char *path = *word == '/' ? realpath(word, NULL) : NULL;
	const char *node = basename(path ?: word);
	bool found = isalpha((unsigned char)*node) &&
		     exists(PCI_DEVICES "/%s/drm/%s", address, node);

	free(path);
	return found;
}

static bool is_pmu_of(const char *word, const struct gl2_gpu *gpu)
{
	static const char *const prefixes[] = { "", "gpu", PMU_PREFIX };
	char name[WORD_MAX];

	for (int i = 0; i < ARRAY_SIZE(prefixes); i++) {
		format_to(name, sizeof(name), "%s%d", prefixes[i], gl2_gpu_number(gpu));
		if (!strcasecmp(name, word))
			return true;
	}
	return !strcasecmp(gl2_gpu_chip(gpu), word);
}

/* Does @word mean the card at the PCI @address?  @gpu is its PMU, or NULL if it has none. */
bool choice_word_matches(const char *word, const char *address, const struct gl2_gpu *gpu)
{
	return !strcasecmp(word, ALL) || (gpu && is_pmu_of(word, gpu)) ||
	       (pci_number(word) >= 0 && pci_number(word) == pci_number(address)) ||
	       is_drm_node_of(word, address);
}

bool choice_has(const struct gpu_choice *choice, const char *address, const struct gl2_gpu *gpu)
{
	for (int i = 0; i < choice->count; i++)
		if (choice_word_matches(choice->word[i], address, gpu))
			return true;
	return !choice->count;
}

static void __noreturn die_unmatched(const char *word, const struct gpus *gpus)
{
	char known[2 * TEXT_MAX] = "", pattern[TEXT_MAX];
	glob_t cards;

	for (int i = 0; i < gpus->count; i++) {
		const char *address = gl2_gpu_pci_address(gpus->gpu[i]);

		append_to(known, sizeof(known), "%s%d (%s", i ? ", " : "",
			  gl2_gpu_number(gpus->gpu[i]), address);
		format_to(pattern, sizeof(pattern), PCI_DEVICES "/%s/drm/card*", address);
		if (!glob(pattern, 0, NULL, &cards))
			append_to(known, sizeof(known), ", %s", basename(*cards.gl_pathv));
		globfree(&cards);
		append_to(known, sizeof(known), ")");
	}
	die("there is no GPU '%.40s'; give --gpu one of %s", word, known);
}

static bool matches_any(const char *word, const struct gpus *gpus)
{
	for (int i = 0; i < gpus->count; i++)
		if (choice_word_matches(word, gl2_gpu_pci_address(gpus->gpu[i]), gpus->gpu[i]))
			return true;
	return false;
}

/* Like gpus_scan(), but only the chosen GPUs.  A word that matches none is fatal. */
void gpus_choose(struct gpus *gpus, const struct gpu_choice *choice)
{
	gpus_scan(gpus);
	if (!gpus->count)
		die("%s", gl2_explain_error(NULL, -ENODEV));

	for (int i = 0; i < choice->count; i++)
		if (!matches_any(choice->word[i], gpus))
			die_unmatched(choice->word[i], gpus);
	for (int i = gpus->count - 1; i >= 0; i--)
		if (!choice_has(choice, gl2_gpu_pci_address(gpus->gpu[i]), gpus->gpu[i]))
			gpus_drop(gpus, i);
}
