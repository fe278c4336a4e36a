# SPDX-License-Identifier: GPL-2.0
# Write a section for each block.  The input is the output of "event-reference.sh --blocks",
# and then that of --list.  The variables first and second name the two select columns.

BEGIN {
	WIDTH = 100
	SELECT_WIDTH = 7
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
	print "\nOther events (" first "/" second ")" \
	      (has_obscure[block] ? ", which perf knows by name only with ``all_events=1``" : "") \
	      "::\n"
	for (i = 1; i <= nothers[block]; i++) {
		if (line != "" && length(line "  " others[block, i]) > WIDTH) {
			print line
			line = ""
		}
		line = line "  " others[block, i]
	}
	print line
}

NR == FNR {
	blocks[++nblocks] = $1
	title[$1] = $1 " (block " $2 "): " $5
	next
}

$7 != "" {
	described[$1, ++ndescribed[$1]] = $0
	if (length($2) > name_width[$1])
		name_width[$1] = length($2)
	next
}

{
	others[$1, ++nothers[$1]] = $2 " " number($3) "/" number($4)
	if ($8 == "obscure")
		has_obscure[$1] = 1
}

END {
	for (b = 1; b <= nblocks; b++) {
		if (!ndescribed[blocks[b]] && !nothers[blocks[b]])
			continue
		heading = title[blocks[b]]
		print "\n" heading "\n" rule("=", length(heading))
		if (ndescribed[blocks[b]])
			print_table(blocks[b])
		if (nothers[blocks[b]])
			print_others(blocks[b])
	}
}
