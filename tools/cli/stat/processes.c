// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "json.h"
#include "report.h"

/* Shares of the command's work that the filter may miss: unremarked, and with an error bar. */
#define NEGLIGIBLE	0.001
#define TOLERABLE	0.1
#define MORE_WIDTH	((int)sizeof(" and 99 more") - 1)

static bool has_role(const struct processes *p, const struct usage *usage, enum role role)
{
	bool is_subject = p->filter.pid ? usage->pid == p->filter.pid : usage->ours;

	if (role == ROLE_OTHER)
		return !is_subject && usage_is_active(usage);
	if (role == ROLE_UNCOUNTED)
		return is_subject && p->filter.own && usage->uncounted_ns;
	return is_subject && (p->filter.pid || (p->filter.own && usage->followed));
}

static int count_role(const struct processes *p, enum role role)
{
	int count = 0;

	for_each_usage(usage, &p->usages)
		count += has_role(p, usage, role);
	return count;
}

/* The share of the command's work that was done while the filter was elsewhere. */
static double uncounted_share(const struct processes *p, const struct usage **most)
{
	u64 all = 0, uncounted = 0;

	*most = NULL;
	for_each_usage(usage, &p->usages) {
		all += usage->ours ? usage->work_ns : 0;
		if (!has_role(p, usage, ROLE_UNCOUNTED))
			continue;
		uncounted += usage->uncounted_ns;
		if (!*most || usage->uncounted_ns > (*most)->uncounted_ns)
			*most = usage;
	}
	return uncounted ? 1.0 * uncounted / all : 0;
}

double processes_uncounted_share(const struct processes *p)
{
	const struct usage *most;

	return uncounted_share(p, &most);
}

/* A filter takes one process at a time, so it may have missed some of a command's work. */
void processes_allow_for_uncounted(struct report *report)
{
	const struct usage *most;
	double share = uncounted_share(&report->processes, &most);

	for (struct result *r = report->result; r < report->result + report->count; r++) {
		struct gl2_value *value = &r->value;

		if (!r->quantity->filtered || share <= NEGLIGIBLE)
			continue;
		if (share > TOLERABLE) {
			*value = (struct gl2_value){ .missing = GL2_MISSING_NO_TURN };
			/* In CSV, a name at the start could be a spreadsheet's formula. */
			format_to(r->reason, TEXT_MAX, "%d (%s) went uncounted; use --pid",
				  most->pid, most->name);
		} else if (!value->missing) {
			value->estimate = true;
			value->error += fabsl(value->number) * share / (1 - share);
			value->counted *= 1 - share;
		}
	}
}

/* Did a process whose work was asked for have the GPU open? */
bool processes_have_subject(const struct processes *p)
{
	return count_role(p, ROLE_COUNTED) || count_role(p, ROLE_UNCOUNTED);
}

/* A zero for the wrong process must not pass for a measurement. */
void processes_warn_unseen(const struct processes *p)
{
	const char *why = usages_why_incomplete(&p->usages);

	if (!is_filtering(&p->filter) || !p->usages.ns)
		return;
	if (p->usages.hidden == HIDDEN_NO_PROC && p->filter.own)
		complain("no child of the command was counted: %s", why);
	else if (p->filter.own)
		complain("the command was not seen to open a GPU; for a server, use --pid");
	else if (p->usages.hidden != HIDDEN_NO_PROC)
		complain("process %d was not seen to open a GPU; --pid does not count children",
			 p->filter.pid);
}

/* As many names as leave @text within @room columns, but at least one. */
static void append_names(char text[TEXT_MAX], const struct processes *p, int room, enum role role)
{
	int left = count_role(p, role), shown = 0;
	char name[TEXT_MAX];

	for_each_usage(usage, &p->usages) {
		if (!has_role(p, usage, role))
			continue;
		format_to(name, sizeof(name), "%s%s (%d)", shown ? ", " : "", usage->name,
			  usage->pid);
		if (shown &&
		    (int)(strlen(text) + strlen(name)) > (left > 1 ? room - MORE_WIDTH : room))
			return append_to(text, TEXT_MAX, " and %d more", left);
		append_to(text, TEXT_MAX, "%s", name);
		shown++;
		left--;
	}
}

/* Whose work the filtered values are. */
void processes_format_counted(char text[TEXT_MAX], const struct processes *p, int room)
{
	*text = '\0';
	append_names(text, p, room, ROLE_COUNTED);
	if (!*text && p->filter.pid)
		format_to(text, TEXT_MAX, "process %d", p->filter.pid);
	else if (!*text)
		format_to(text, TEXT_MAX, "the command");
}

/* @text is left empty if there is known to be none. */
void processes_format_others(char text[TEXT_MAX], const struct processes *p, int room)
{
	static const char more[] = ", ...";
	const char *why = usages_why_incomplete(&p->usages);

	*text = '\0';
	append_names(text, p, room - (why ? strlen(more) : 0), ROLE_OTHER);
	if (why && *text)
		append_to(text, TEXT_MAX, more);
	else if (why)
		format_to(text, TEXT_MAX, "? (%s)", why);
}

/* For a form of report that has no place for them. */
void processes_warn_others(const struct report *report)
{
	char names[TEXT_MAX];

	if (!count_role(&report->processes, ROLE_OTHER))
		return;
	processes_format_others(names, &report->processes, TEXT_MAX - 1);
	complain("other processes used %s: %s", gl2_gpu_pci_address(report->gpu), names);
}

/* "PID NAME;PID NAME", to be freed.  No spreadsheet takes a digit for the start of a formula. */
char *processes_field(const struct processes *p, enum role role)
{
	size_t size;
	char *field;
	FILE *out = alloc_or_die(open_memstream(&field, &size));

	for_each_usage(usage, &p->usages) {
		if (!has_role(p, usage, role))
			continue;
		fprintf(out, "%s%d ", ftell(out) ? ";" : "", usage->pid);
		for (const char *c = usage->name; *c; c++)
			fputc(*c == ';' ? '?' : *c, out);
	}
	fclose(out);
	return alloc_or_die(field);
}

static void add_list(struct json_object *to, const char *key, const struct processes *p,
		     enum role role)
{
	struct json_object *list = json_add_array(to, key), *o;

	for_each_usage(usage, &p->usages) {
		if (!has_role(p, usage, role))
			continue;
		o = json_add_object(list, NULL);
		json_add_integer(o, "pid", usage->pid);
		json_add_string(o, "name", usage->name);
		json_add_count(o, "shader_ns", usage->shader_ns);
		json_add_count(o, "other_engines_ns", usage->other_ns);
		json_add_count(o, "kfd_queues", usage->queues);
		json_add_count(o, "vram_bytes", usage->vram);
		if (role == ROLE_UNCOUNTED)
			json_add_count(o, "uncounted_ns", usage->uncounted_ns);
	}
}

void processes_add_json(struct json_object *to, const struct processes *p)
{
	struct json_object *filter;

	if (is_filtering(&p->filter)) {
		filter = json_add_object(to, "filter");
		if (p->filter.pid)
			json_add_integer(filter, "pid", p->filter.pid);
		add_list(filter, "processes", p, ROLE_COUNTED);
		if (p->filter.own)
			add_list(filter, "uncounted", p, ROLE_UNCOUNTED);
	}
	if (count_role(p, ROLE_OTHER))
		add_list(to, "other_processes", p, ROLE_OTHER);
	if (p->usages.hidden)
		json_add_string(to, "processes_hidden", usages_why_incomplete(&p->usages));
}
