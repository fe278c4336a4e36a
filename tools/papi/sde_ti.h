/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Functions that PAPI calls in libsde.  Its own src/sde_lib/sde_lib_ti.h is not installed. */
#ifndef SDE_TI_H
#define SDE_TI_H

#include <stdint.h>

#pragma GCC visibility push(default)
int sde_ti_get_num_reg_events(void);
int sde_ti_name_to_code(const char *name, uint32_t *code);
int sde_ti_reset_counter(uint32_t code);
int sde_ti_shutdown(void);
#pragma GCC visibility pop

#endif
