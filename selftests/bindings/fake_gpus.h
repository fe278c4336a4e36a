/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FAKE_GPUS_H
#define FAKE_GPUS_H

#include "fake_sys.h"

/* Take the groups off the counters until they are enabled again.  None may have been closed. */
void fake_evict_groups(void);

/* For Python, which does not know struct fake. */
int fake_nr_fds(void);
void fake_lose_blocks(__u64 blocks);
void fake_fail_next_open(int err);

#endif
