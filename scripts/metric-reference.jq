# SPDX-License-Identifier: GPL-2.0
# Turn "amdgpu-gl2 list --json" into the entries of metrics.rst.  The input has an
# object for each metric on each generation; the functions take those of one metric.

def literal: "``\(.)``";

def chips: map(.chip) | join(" and ");

def notes($generations):
	[
		.[0].unit,
		(.[0].amd_names | select(length > 0) | "AMD's " + (map(literal) | join(" or "))),
		(select(length < $generations) | "\(chips) only"),
		(map(select(.inferred)) | select(length > 0) | "inferred on \(chips)")
	] | join("; ");

def formulas:
	if (map(.formula) | unique | length) == 1 then
		.[0].formula | literal
	else
		.[] | "\(.chip): \(.formula | literal)"
	end;

def entry($generations):
	"",
	"\(.[0].name | literal) (\(notes($generations)))",
	"    | \(.[0].description).",
	"    | \(formulas)";

# The names in the table's order.  One that only a later generation has goes after the
# name that it follows there.
def names:
	reduce .[].name as $name ({ names: [], next: 0 };
		(.names | index($name)) as $known |
		if $known then
			.next = $known + 1
		else
			.names = .names[:.next] + [$name] + .names[.next:] | .next += 1
		end
	) | .names[];

def heading($rule): "", ., $rule * length;

# The headings that come before a metric, given the metric before it.
def headings($before):
	(select(.group != $before.group) |
		if .group then "The group \(.group)" else "Metrics in no group" end | heading("=")),
	(select(.section != $before.section) | .section | heading("-"));

map(select(.type == "metric")) |
(map(.chip) | unique | length) as $generations |
[names as $name | map(select(.name == $name))] as $metrics |
range($metrics | length) as $i |
$metrics[$i] |
(.[0] | headings(if $i > 0 then $metrics[$i - 1][0] else {} end)), entry($generations)
