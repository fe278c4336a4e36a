# SPDX-License-Identifier: GPL-2.0
# Turn the output of "event-reference.sh --list" into a section for each block.
# The variables first and second name the two select columns.

BEGIN {
	WIDTH = 100
	SELECT_WIDTH = 7
	nblocks = split("GL2C GRBM SQ SQG GL2A GL1C TCP TA", blocks, " ")
	title["GL2C"] = "the L2 cache"
	title["GRBM"] = "busy signals of the graphics engine"
	title["SQ"] = "the shader cores"
	title["SQG"] = "wave launches"
	title["GL2A"] = "the L2 arbiters"
	title["GL1C"] = "the level between L0 and L2"
	title["TCP"] = "the L0 vector cache"
	title["TA"] = "texture addressing"
}

function rule(character, count,    text)
{
	while (count-- > 0)
		text = text character
	return text
}

function number(select)
{
	return select == "ABSENT" ? "-" : select
}

# A lone dash in a table cell would start a bullet list.
function cell(select)
{
	return select == "ABSENT" ? "\\-" : select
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
		printf format, field[2], cell(field[3]), cell(field[4]), field[7]
	}
	print border
}

function print_others(block,    line, i)
{
	print "\nOther events (" first "/" second ")::\n"
	for (i = 1; i <= nothers[block]; i++) {
		if (line != "" && length(line "  " others[block, i]) > WIDTH) {
			print line
			line = ""
		}
		line = line "  " others[block, i]
	}
	print line
}

$7 != "" {
	described[$1, ++ndescribed[$1]] = $0
	if (length($2) > name_width[$1])
		name_width[$1] = length($2)
	next
}

{
	others[$1, ++nothers[$1]] = $2 " " number($3) "/" number($4)
}

END {
	for (b = 1; b <= nblocks; b++) {
		heading = blocks[b] " (block " b - 1 "): " title[blocks[b]]
		print "\n" heading "\n" rule("=", length(heading))
		if (ndescribed[blocks[b]])
			print_table(blocks[b])
		if (nothers[blocks[b]])
			print_others(blocks[b])
	}
}
