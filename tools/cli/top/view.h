/* SPDX-License-Identifier: GPL-2.0 */
/* What top shows, and how. */
#ifndef VIEW_H
#define VIEW_H

#include "clients/usage.h"
#include "gpus.h"
#include "readings.h"

#define HISTORY		256
#define NR_GRAPHS	4
#define NR_SIZES	5

/* One GPU.  NAN stands for a value that is missing. */
struct panel {
	const struct gl2_gpu *gpu;
	const char *state;
	const char *note;		/* why the GPU is not being counted; or NULL */
	double lost_seconds;
	bool shared;			/* other programs use the counters too */
	double peak;			/* in GB/s; 0 if unknown */
	char sensors[TEXT_MAX];
	struct usages processes;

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

	/* Each channel's requests over the mean; below zero for one that is fused off. */
	double channel[GL2_POSITION_LIMIT];
	int channels;
	char channels_reason[TEXT_MAX];
	char channels_error[WORD_MAX];
};

/* panel.c */
extern const char *const panel_names[];
extern const int request_sizes[NR_SIZES];

void panel_set_heading(struct panel *panel, const struct gl2_gpu *gpu, const char *state,
		       const char *note, u64 lost_ns);
void panel_add(struct panel *panel, const struct gl2_interval *interval);
void panel_set_sensors(struct panel *panel, const struct readings *readings, double peak);
void panel_skip(struct panel *panel);

/* view.c */
void view_open(void);
void view_draw(const struct panel *panels, int count, bool paused);
bool view_take_keys(int count, bool *paused);
void view_close(void);

#endif
