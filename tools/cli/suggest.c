// SPDX-License-Identifier: GPL-2.0
#include <amdgpu-gl2-private.h>
#include <fnmatch.h>
#include <string.h>

#include "cdna.h"
#include "suggest.h"

/* List the nearest names, if any is near. */
void suggest_names(const char *generation, const char *name, char text[TEXT_MAX])
{
	char near[GL2_TEXT_SIZE];

	gl2_nearest_names(generation, name, near);
	format_to(text, TEXT_MAX, "%s", near);
}

/* What other tools let a name carry, and what to do here. */
static const struct {
	const char *pattern, *advice;
} foreign_forms[] = {
	{ "*:device=*",
	  "rocprofv3's device numbers are not ours; use --gpu, or amdgpu_gl2_N/NAME/" },
	{ "*:+([ukhIGHpPSDWeb])",
	  "perf's modifiers do not apply, so leave out the colon and what follows" },
	{ "*\\[*\\]", "for one instance use perf's instances=; NAME_max and NAME_min work here" },
	{ "@(*[=+()]*|[0-9]*\\**)",
	  "to define a metric, give it a name and quotes: -m 'mine=hit+miss'" },
	{ "*[*?]*", "to count a pattern's matches, give \"$(amdgpu-gl2 list --names PATTERN)\"" },
	{ "duration_time", "the time is always reported, and in a formula it is 'seconds'" },
	{ "r[0-9]*([0-9a-f])", "a raw event is BLOCK:SELECT here, such as gl2c:0x92" },
};

void suggest_remedy(const char *generation, const char *name, char text[TEXT_MAX])
{
	char near[TEXT_MAX];

	for (int i = 0; i < ARRAY_SIZE(foreign_forms); i++)
		if (!fnmatch(foreign_forms[i].pattern, name, FNM_EXTMATCH))
			return format_to(text, TEXT_MAX, "%s", foreign_forms[i].advice);
	if (cdna_hint(name, text, TEXT_MAX))
		return;
	suggest_names(generation, name, near);
	format_to(text, TEXT_MAX, "%s%s", *near ? "the nearest are: " : "see 'amdgpu-gl2 list'",
		  near);
}
