/* SPDX-License-Identifier: GPL-2.0 */
/* What top shows, and how. */
#ifndef VIEW_H
#define VIEW_H

#include "report.h"

#define HISTORY		256
#define NR_GRAPHS	4
#define NR_SIZES	5

/* One GPU.  NAN stands for a value that is missing. */
struct panel {
	const struct gpu *gpu;
	const char *state;
	const char *note;		/* why it is not being counted; or NULL */
	double lost_seconds;
	bool shared;			/* other programs use the counters too */

	struct graph {
		double value[HISTORY];	/* the newest first */
		char reason[TEXT_MAX];
		char error[WORD_MAX];	/* of the newest, if it is an estimate */
	} graph[NR_GRAPHS];
	int history;			/* how many values each graph has */

	struct mix {
		double share[NR_SIZES];	/* below zero for a size that the chip lacks */
		char reason[TEXT_MAX];
		char error[WORD_MAX];
	} reads, writes;

	struct value imbalance;
	double channel[MAX_INSTANCES];	/* requests over the mean; below zero if harvested */
	int channels;
};

struct view {
	struct panel panel[MAX_GPUS];
	int count, selected;
	bool paused;
};

/* panel.c */
extern const char *const panel_names[];
extern const int request_sizes[NR_SIZES];

void panel_add(struct panel *panel, const struct span *span);
void panel_skip(struct panel *panel);

/* view.c */
void view_open(void);
void view_draw(const struct view *view);
bool view_take_keys(struct view *view);
void view_close(void);

#endif
