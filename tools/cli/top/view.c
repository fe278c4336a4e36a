// SPDX-License-Identifier: GPL-2.0
/* Drawing top's screen.  Shapes carry all the meaning, so colour is never needed. */
#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "view.h"

#define MIN_COLUMNS	40
#define PANEL_ROWS	12
#define VALUE_COLUMN	13
#define ERROR_COLUMN	26
#define GRAPH_COLUMN	33
#define SCALE_WIDTH	11
/* A full block would run into the graph above. */
#define BAR_LEVELS	7
#define HEAT_LEVELS	5
#define CHANNELS_PER_MARK 4
#define MIB		0x1p20

enum ink { INK_PLAIN, INK_BLUE, INK_CYAN, INK_GREEN, INK_YELLOW, INK_RED, NR_INKS };

static const struct glyphs {
	const char *bar[BAR_LEVELS], *heat[HEAT_LEVELS];
} ascii = {
	{ "_", ".", "-", "=", "+", "*", "#" }, { ".", "-", "=", "*", "#" },
}, unicode = {
	{ "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587" },
	{ "\u00b7", "\u2591", "\u2592", "\u2593", "\u2588" },
}, *glyphs;

/* A channel is at level N if it has less than this many times the mean. */
static const double heat_limits[HEAT_LEVELS - 1] = { 0.25, 0.75, 1.5, 3 };

static const struct {
	const char *label, *unit;
	double top;		/* 0 to follow the values */
	enum ink ink;
} graphs[NR_GRAPHS] = {
	{ "Read", "GB/s", 0, INK_CYAN },
	{ "Write", "GB/s", 0, INK_YELLOW },
	{ "L2 hit rate", "%", 100, INK_GREEN },
	{ "GPU busy", "%", 100, INK_BLUE },
};

static bool coloured;
/* Whose panel is shown, if there is no room for every GPU's. */
static int selected;
/* The processes have the whole screen, and not only what the panels leave. */
static bool only_processes;

static attr_t ink(enum ink which)
{
	return coloured ? COLOR_PAIR(which) : A_NORMAL;
}

/* ASCII text, cut at the edge.  The last row is the footer's.  Returns the next column. */
static int __printf(4, 5) put(int y, int x, attr_t attributes, const char *fmt, ...)
{
	char text[TEXT_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	attrset(attributes);
	if (y < LINES - 1 && x < COLS)
		mvaddnstr(y, x, text, COLS - x);
	return x + strlen(text);
}

static void put_glyph(int y, int x, enum ink which, const char *glyph)
{
	attrset(ink(which));
	if (y < LINES - 1 && x < COLS)
		mvaddstr(y, x, glyph);
}

/* @mark goes before the number. */
static int put_value(int y, int x, const char *mark, double value, const char *unit)
{
	char number[32];

	format_to(number, sizeof(number), "%s%.*f", mark, value && value < 1 ? 3 : 1, value);
	if (isnan(value))
		x = put(y, x, A_NORMAL, "%7s", "-");
	else
		x = put(y, x, A_BOLD, "%7s", number);
	return put(y, x, A_NORMAL, " %s", unit);
}

static double newest(const struct panel *panel, int graph)
{
	return panel->history ? panel->graph[graph].value[0] : NAN;
}

static void draw_graph(int y, const struct panel *panel, int n)
{
	const struct graph *graph = &panel->graph[n];
	int right = COLS - SCALE_WIDTH;
	int shown = right > GRAPH_COLUMN ? min_u64(right - GRAPH_COLUMN, panel->history) : 0;
	double top = graphs[n].top;

	put(y, 1, A_NORMAL, "%s", graphs[n].label);
	put_value(y, VALUE_COLUMN, "", newest(panel, n), graphs[n].unit);
	if (*graph->reason) {
		put(y, ERROR_COLUMN + 1, ink(INK_YELLOW), "%s", graph->reason);
		return;
	}
	put(y, ERROR_COLUMN, A_DIM, "%s", graph->error);

	for (int i = 0; !graphs[n].top && i < shown; i++)
		top = fmax(top, graph->value[i]);
	for (int i = 0; i < shown; i++) {
		double height = top ? fmin(fmax(graph->value[i], 0) / top, 1) : 0;

		if (!isnan(graph->value[i]))
			put_glyph(y, right - 1 - i, graphs[n].ink,
				  glyphs->bar[lround(height * (BAR_LEVELS - 1))]);
	}
	if (top && shown)
		put(y, right + 1, A_DIM, "0-%.*f", top < 10 ? 2 : 0, top);
}

static void draw_mix(int y, const char *label, const struct mix *mix)
{
	int x = VALUE_COLUMN + 2;

	put(y, 1, A_NORMAL, "%s", label);
	put(y, x, A_NORMAL, "%s", mix->reason);
	for (int i = 0; i < NR_SIZES && !*mix->reason; i++) {
		if (mix->share[i] < 0)
			continue;
		x = put(y, x, A_DIM, "%dB", request_sizes[i]);
		x = put(y, x, A_BOLD, " %5.1f%%   ", mix->share[i]);
	}
	if (!*mix->reason)
		put(y, x, A_DIM, "%s", mix->error);
}

static void draw_channels(int y, const struct panel *panel)
{
	int width = VALUE_COLUMN + 2 + 2 * panel->channels <= COLS ? 2 : 1, busiest = 0, x;

	put(y, 1, A_NORMAL, "L2 channels");
	put(y, VALUE_COLUMN + 2, A_NORMAL, "%s", panel->channels_reason);
	if (!panel->channels)
		return;

	for (int i = 0; i < panel->channels; i++) {
		int level = 0;

		x = VALUE_COLUMN + 2 + i * width;
		while (level < HEAT_LEVELS - 1 && panel->channel[i] >= heat_limits[level])
			level++;
		for (int n = 0; n < width && panel->channel[i] >= 0; n++)
			put_glyph(y, x + n, INK_BLUE + level, glyphs->heat[level]);
		if (!(i % CHANNELS_PER_MARK))
			put(y + 1, x, A_DIM, "%d", i);
		if (panel->channel[i] > panel->channel[busiest])
			busiest = i;
	}

	x = put(y + 2, VALUE_COLUMN + 2, A_NORMAL, "busiest: %d at %.2fx the mean", busiest,
		panel->channel[busiest]);
	x = put(y + 2, x + 1, A_DIM, "%s", panel->channels_error) + 1;
	for (int level = 0; level < HEAT_LEVELS; level++) {
		put_glyph(y + 2, x, INK_BLUE + level, glyphs->heat[level]);
		if (level < HEAT_LEVELS - 1)
			x = put(y + 2, x + 1, A_DIM, " %g ", heat_limits[level]);
	}
}

/* At the right of the heading, if the text up to @x leaves room. */
static void draw_peak(int y, int x, const struct panel *panel)
{
	double share = 100 * (newest(panel, 0) + newest(panel, 1)) / panel->peak;
	char text[TEXT_MAX] = "";

	if (!panel->peak)
		return;
	if (!isnan(share))
		format_to(text, sizeof(text), "%.0f%% of ", share);
	append_to(text, sizeof(text), "peak %.0f GB/s ", panel->peak);
	if (x + (int)strlen(text) < COLS)
		put(y, COLS - strlen(text), A_REVERSE, "%s", text);
}

static void draw_panel(int y, const struct panel *panel)
{
	const struct gl2_gpu *gpu = panel->gpu;
	int x;

	put(y, 0, A_REVERSE, "%*s", COLS, "");
	x = put(y, 0, A_REVERSE, " GPU %d  %s  %s  %s", gl2_gpu_number(gpu), gl2_gpu_chip(gpu),
		gl2_gpu_pci_address(gpu),
		panel->state);
	if (panel->shared)
		x = put(y, x, A_REVERSE, "  shared");
	if (panel->lost_seconds >= 0.05)
		x = put(y, x, A_REVERSE, "  %.1f s lost", panel->lost_seconds);
	draw_peak(y, x, panel);

	for (int n = 0; n < NR_GRAPHS; n++)
		draw_graph(y + 1 + n, panel, n);
	y += 1 + NR_GRAPHS;

	if (!panel->note) {
		draw_mix(y, "Read sizes", &panel->reads);
		draw_mix(y + 1, "Write sizes", &panel->writes);
		draw_channels(y + 2, panel);
		put(y + 5, 1, A_NORMAL, "%s", panel->sensors);
		return;
	}
	for (const char *text = panel->note; *text && y++ < LINES;) {
		int length = wrap_length(text, COLS - 2);

		put(y, 1, ink(INK_YELLOW), "%.*s", length, text);
		text += length + strspn(text + length, " ");
	}
}

/* A line has no room for error bars. */
static int put_brief(int y, int x, const struct panel *panel, int graph, const char *unit)
{
	return put_value(y, x, *panel->graph[graph].error ? "~" : "", newest(panel, graph), unit);
}

static void draw_line(int y, const struct panel *panel, bool marked)
{
	int x = put(y, 0, marked ? A_BOLD : A_NORMAL, "%c%2d %s %-12s", marked ? '>' : ' ',
		    gl2_gpu_number(panel->gpu), gl2_gpu_pci_address(panel->gpu), panel->state);

	x = put_brief(y, x, panel, 0, "read");
	x = put_brief(y, x, panel, 1, "write GB/s");
	put_brief(y, x, panel, 2, "% hits");
}

/* This and draw_list() return the first row that they leave free. */
static int draw_panels(const struct panel *panels, int count)
{
	for (int i = 0; i < count; i++)
		draw_panel(i * PANEL_ROWS, &panels[i]);
	return count * PANEL_ROWS;
}

/* A line for as many GPUs as fit, and the panel of the selected one. */
static int draw_list(const struct panel *panels, int count)
{
	int room = LINES - 1 - PANEL_ROWS, rows = room > 0 ? min_u64(room, count) : 0;
	int first = selected < rows ? 0 : selected - rows + 1;

	for (int y = 0; y < rows; y++)
		draw_line(y, &panels[first + y], first + y == selected);
	draw_panel(rows + !!rows, &panels[selected]);
	return rows + !!rows + PANEL_ROWS;
}

/* Nothing measures the work on ROCm's queues. */
static void format_share(char text[WORD_MAX], double percent, const struct usage *usage)
{
	if (usage->queues && !percent)
		format_to(text, WORD_MAX, "unknown");
	else
		format_to(text, WORD_MAX, "%s%.1f%%", usage->queues ? ">=" : "", percent);
}

static void draw_process(int y, const struct panel *panel, const struct usage *usage)
{
	double percent = 100.0 / panel->processes.ns;
	char shaders[WORD_MAX], others[WORD_MAX];
	int x;

	format_share(shaders, percent * usage->shader_ns, usage);
	format_share(others, percent * usage->other_ns, usage);
	x = put(y, 0, usage_is_active(usage) ? A_NORMAL : A_DIM,
		"%4d %8d  %-15s %11s %11s %7.0f MiB", gl2_gpu_number(panel->gpu), usage->pid,
		usage->name, shaders, others, usage->vram / MIB);
	if (usage->queues)
		put(y, x, A_NORMAL, " %12d", usage->queues);
}

/* Each GPU's busiest process comes before any GPU's second. */
static void draw_processes(int y, const struct panel *panels, int count)
{
	const char *why = usages_why_incomplete(&panels->processes);
	int end = LINES - 1 - !!why, left = 0;

	if (y + 1 >= end)
		return;
	put(y, 0, A_REVERSE, "%*s", COLS, "");
	put(y++, 0, A_REVERSE, "%4s %8s  %-15s %11s %11s %11s %12s", "GPU", "PID", "Process",
	    "Gfx+compute", "Copy+video", "VRAM", "ROCm queues");
	for (int i = 0; i < count; i++)
		left += panels[i].processes.count;
	if (left > end - y)
		end--;

	for (int rank = 0; left && y < end; rank++) {
		for (const struct panel *p = panels; p < panels + count && y < end; p++) {
			if (rank >= p->processes.count)
				continue;
			draw_process(y++, p, &p->processes.of[rank]);
			left--;
		}
	}
	if (left)
		put(y++, 1, A_DIM, "and %d more", left);
	if (why)
		put(y, 1, A_DIM, "There may be others: %s", why);
}

void view_draw(const struct panel *panels, int count, bool paused)
{
	bool all_fit = count == 1 || count * PANEL_ROWS <= LINES;
	char footer[TEXT_MAX];

	erase();
	if (COLS < MIN_COLUMNS)
		put(0, 0, A_NORMAL, "Too narrow");
	else if (only_processes)
		draw_processes(0, panels, count);
	else
		draw_processes(all_fit ? draw_panels(panels, count) : draw_list(panels, count),
			       panels, count);

	format_to(footer, sizeof(footer), " q quit  p %s  l %s%s", paused ? "resume" : "pause",
		  only_processes ? "GPUs" : "processes",
		  all_fit || only_processes ? "" : "  up/down choose a GPU");
	attrset(A_DIM);
	mvaddnstr(LINES - 1, 0, footer, COLS - 1);
	refresh();
}

/* Returns true if the user wants to leave.  Resizing comes as a key too. */
bool view_take_keys(int count, bool *paused)
{
	int key;

	while ((key = getch()) != ERR) {
		if (key == 'q' || key == 'Q')
			return true;
		if (key == 'p' || key == ' ')
			*paused = !*paused;
		if (key == 'l')
			only_processes = !only_processes;
		if (key == KEY_DOWN || key == 'j' || key == '\t')
			selected = (selected + 1) % count;
		if (key == KEY_UP || key == 'k')
			selected = (selected + count - 1) % count;
	}
	return false;
}

void view_close(void)
{
	if (!isendwin())
		endwin();
}

/* The terminal is put back however the program exits. */
void view_open(void)
{
	static const short colours[NR_INKS] = {
		-1, COLOR_BLUE, COLOR_CYAN, COLOR_GREEN, COLOR_YELLOW, COLOR_RED
	};
	const char *no_colour = getenv("NO_COLOR");

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		die("top needs a terminal; for a script, use 'amdgpu-gl2 stat -I 1000 --json'");
	setlocale(LC_CTYPE, "");
	glyphs = strcmp(nl_langinfo(CODESET), "UTF-8") ? &ascii : &unicode;
	if (!newterm(NULL, stdout, stdin))
		die("the terminal type '%.40s' is unknown; try TERM=xterm", getenv("TERM") ?: "");
	before_dying = view_close;

	cbreak();
	noecho();
	nodelay(stdscr, TRUE);
	keypad(stdscr, TRUE);
	set_escdelay(25);
	curs_set(0);

	coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
		   use_default_colors() == OK;
	for (int i = 1; coloured && i < NR_INKS; i++)
		init_pair(i, colours[i], -1);
}
