// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>

#include "handles.h"

int make_plan(struct handles *s, unsigned int flags, const char *const *names)
{
	int err = gl2_gpu_scan(&s->gpu, 1);

	if (err == 1)
		err = gl2_plan_new(s->gpu, &(struct gl2_plan_options){ flags }, &s->plan);
	for (; *names && err >= 0; names++)
		err = gl2_plan_add(s->plan, *names);
	return err < 0 ? err : 0;
}

int open_and_start(struct handles *s)
{
	return gl2_session_open(s->plan, &s->session) ?: gl2_snapshot_new(s->plan, &s->last) ?:
	       gl2_snapshot_new(s->plan, &s->next) ?: gl2_interval_new(s->plan, &s->interval) ?:
	       gl2_session_start(s->session);
}

int start(struct handles *s, unsigned int flags, const char *const *names)
{
	return make_plan(s, flags, names) ?: open_and_start(s);
}

void finish(struct handles *s)
{
	gl2_regions_close(s->regions);
	gl2_interval_free(s->interval);
	gl2_snapshot_free(s->next);
	gl2_snapshot_free(s->last);
	gl2_session_close(s->session);
	gl2_plan_free(s->plan);
	gl2_gpu_close(s->gpu);
	*s = (struct handles){};
}

int end_interval(struct handles *s)
{
	struct gl2_snapshot *now = s->next;
	int err = gl2_session_read(s->session, now) ?: gl2_interval_set(s->interval, s->last, now);

	s->next = s->last;
	s->last = now;
	return err;
}

int count_for(struct handles *s, __u64 ns)
{
	int err = 0;

	for (; ns && !err; ns -= MSEC) {
		fake_pass_time(MSEC);
		if (sys_now_ns() >= gl2_session_deadline(s->session))
			err = gl2_session_rotate(s->session);
	}
	return err ?: end_interval(s);
}

struct gl2_value value_of(const struct handles *s, int index)
{
	struct gl2_value value;

	gl2_interval_value(s->interval, index, &value);
	return value;
}

long long exact(const struct handles *s, int index)
{
	struct gl2_value value = value_of(s, index);

	return value.missing || value.estimate ? -1 : value.number;
}
