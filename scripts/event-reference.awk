# SPDX-License-Identifier: GPL-2.0
# Write a table of the blocks, and a section for each that has described events.  The input is
# the output of "event-reference.sh --blocks", and then that of --list.  The variables first
# and second name the two select columns.

BEGIN {
	SELECT_WIDTH = 7
	NOTE["APU"] = "Phoenix and Strix as " second
	NOTE["NOT_NAVI31"] = "not on Navi31 or Navi32"
	NOTE["NOT_NAVI44"] = "not on Navi44"
}

function rule(character, count,    text)
{
	while (count-- > 0)
		text = text character
	return text
}

# A lone dash in a table cell would start a bullet list.
function cell(select)
{
	return select == "ABSENT" ? "\\-" : select
}

function notes(flags,    flag, text)
{
	for (flag in NOTE)
		if (flags ~ flag)
			text = text " [" NOTE[flag] "]"
	return text
}

function print_table(block,    format, border, i, field)
{
	format = "%-" name_width[block] "s %-" SELECT_WIDTH "s %-" SELECT_WIDTH "s %s\n"
	border = rule("=", name_width[block]) " " rule("=", SELECT_WIDTH) " " \
		 rule("=", SELECT_WIDTH) " " rule("=", length("Meaning"))
	print "\n" border
	printf format, "Event", first, second, "Meaning"
	print border
	for (i = 1; i <= ndescribed[block]; i++) {
		split(described[block, i], field, "\t")
		printf format, field[2], cell(field[3]), cell(field[4]), field[7] notes(field[5])
	}
	print border
}

function print_blocks(    format, border, b, block)
{
	format = "%-13s %-6s %-6s %-9s %s\n"
	border = "============= ====== ====== ========= ======"
	print "\nThe counts below are those of the *" first "* map.\n\n" border
	printf format, "Block", "Number", "Events", "Described", "Covers"
	print border
	for (b = 1; b <= nblocks; b++) {
		block = blocks[b]
		if (nevents[block])
			printf format, block (ndescribed[block] ? "_" : ""), number[block],
			       nevents[block], nknown[block], covers[block]
	}
	print border
}

NR == FNR {
	blocks[++nblocks] = $1
	number[$1] = $2
	covers[$1] = $5
	next
}

$3 != "ABSENT" {
	nevents[$1]++
	nknown[$1] += $7 != ""
}

$7 != "" {
	described[$1, ++ndescribed[$1]] = $0
	if (length($2) > name_width[$1])
		name_width[$1] = length($2)
}

END {
	print_blocks()
	for (b = 1; b <= nblocks; b++) {
		block = blocks[b]
		if (!ndescribed[block])
			continue
		heading = block " (block " number[block] "): " covers[block]
		print "\n.. _" block ":\n\n" heading "\n" rule("=", length(heading))
		print_table(block)
	}
}
