// SPDX-License-Identifier: GPL-2.0
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "code_object.h"

#define MAX_NAMES_BYTES	(256 << 20)

static const char damaged[] = "it is truncated or damaged";

static bool fits(u64 offset, u64 size, u64 room)
{
	return offset <= room && size <= room - offset;
}

/* Returns NULL if an image of @size bytes that starts so is worth reading, or else why not. */
const char *code_object_check(const Elf64_Ehdr *header, u64 size)
{
	if (memcmp(header->e_ident, ELFMAG, SELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_machine != EM_AMDGPU)
		return "it is not an AMDGPU code object";
	/* A count of zero stands for a larger one elsewhere, for which libelf would allocate. */
	if (!header->e_shnum || !fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
		return damaged;
	return NULL;
}

/* Returns the fullest table of symbols.  A stripped object still has its kernels in .dynsym. */
static Elf_Scn *scan_sections(Elf *elf, struct span *loaded)
{
	Elf_Scn *section = NULL, *table = NULL;
	GElf_Shdr header;

	*loaded = (struct span){ PC_MASK, 0 };
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !table))
			table = section;
		if ((header.sh_flags & SHF_ALLOC) &&
		    fits(header.sh_addr, header.sh_size, PC_MASK)) {
			loaded->start = min_u64(loaded->start, header.sh_addr);
			loaded->end = max_u64(loaded->end, header.sh_addr + header.sh_size);
		}
	}
	return table;
}

/* A kernel in assembly, as Tensile's are, may give no size.  It then runs up to the next. */
static bool to_function(Elf *elf, size_t size, const GElf_Sym *symbol, struct function *function)
{
	GElf_Shdr text;
	u64 inside, length;

	if (GELF_ST_TYPE(symbol->st_info) != STT_FUNC ||
	    !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &text) ||
	    (~text.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) ||
	    !fits(text.sh_offset, text.sh_size, size) || !fits(text.sh_addr, text.sh_size, PC_MASK))
		return false;
	inside = symbol->st_value - text.sh_addr;
	if (inside >= text.sh_size)
		return false;
	length = min_u64(symbol->st_size ?: PC_MASK, text.sh_size - inside);
	*function = (struct function){
		.span = { symbol->st_value, symbol->st_value + length },
		.offset = text.sh_offset + inside,
		.name = symbol->st_name,
	};
	return true;
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	if (a->span.start != b->span.start)
		return a->span.start < b->span.start ? -1 : 1;
	return (a->name > b->name) - (a->name < b->name);
}

/* Of several names for one address, the last is left with the code. */
static void put_in_order(struct function *functions, size_t count)
{
	qsort(functions, count, sizeof(*functions), compare_functions);
	for (size_t i = 1; i < count; i++)
		functions[i - 1].span.end = min_u64(functions[i - 1].span.end,
						    functions[i].span.start);
}

static const char *read_functions(struct code_object *object, Elf *elf, size_t size)
{
	Elf_Scn *table = scan_sections(elf, &object->span);
	Elf_Data *symbols, *names;
	GElf_Shdr header;
	GElf_Sym symbol;
	size_t count;

	if (!gelf_getshdr(table, &header))
		return "it has no symbols";
	if (header.sh_size / sizeof(symbol) > MAX_SYMBOLS)
		return "it has over a million symbols";
	symbols = elf_getdata(table, NULL);
	names = elf_rawdata(elf_getscn(elf, header.sh_link), NULL);
	if (!symbols || !names || !names->d_buf || names->d_size > MAX_NAMES_BYTES)
		return damaged;

	object->names_size = names->d_size;
	object->names = memcpy(alloc_or_die(calloc(names->d_size + 1, 1)), names->d_buf,
			       names->d_size);
	count = symbols->d_size / sizeof(symbol);
	object->functions = alloc_or_die(calloc(count + 1, sizeof(*object->functions)));
	for (size_t i = 0; i < count && gelf_getsym(symbols, i, &symbol); i++)
		if (symbol.st_name < object->names_size && object->names[symbol.st_name] &&
		    to_function(elf, size, &symbol, &object->functions[object->nr_functions]))
			object->nr_functions++;
	put_in_order(object->functions, object->nr_functions);
	return NULL;
}

/* Returns NULL, or why @object is left empty.  @object keeps no pointer into @image. */
const char *code_object_parse(struct code_object *object, char *image, size_t size)
{
	Elf64_Ehdr header = {};
	const char *why;
	Elf *elf;

	*object = (struct code_object){};
	memcpy(&header, image, min_u64(size, sizeof(header)));
	why = code_object_check(&header, size);
	if (why)
		return why;
	elf_version(EV_CURRENT);
	elf = elf_memory(image, size);
	why = elf ? read_functions(object, elf, size) : damaged;
	elf_end(elf);
	object->elf_flags = header.e_flags;
	if (why)
		code_object_free(object);
	return why;
}

/* Returns the function at @address, or NULL, and shrinks @same to where that answer holds. */
const struct function *code_object_find(const struct code_object *object, u64 address,
					struct span *same)
{
	const struct function *functions = object->functions;
	size_t low = 0, high = object->nr_functions;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (span_narrow(same, address, functions[middle].span))
			return &functions[middle];
		if (address < functions[middle].span.start)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}

void code_object_free(struct code_object *object)
{
	free(object->functions);
	free(object->names);
	*object = (struct code_object){};
}
