/* SPDX-License-Identifier: GPL-2.0 */
/* The legal transitions of each of the module's states, and which of them the tests have seen. */
#ifndef FAKE_TRANSITIONS_H
#define FAKE_TRANSITIONS_H

enum machine { LEASE, CLAIM, HEALTH, WINDOW, EVENT, SAVED, RESELECT, MASK, NR_MACHINES };

/* Follow the enum at @state, until its memory is about to be freed. */
void follow_state(enum machine machine, const void *state);
void forget_state(const void *state);
void forget_states(void);

/* Call between any two changes of one state.  A transition that is not legal ends the test. */
void look_at_states(void);

/* Has this test seen the transition? */
bool saw(enum machine machine, unsigned int from, unsigned int to);
/* Print the legal transitions that no test of this program has seen, and return how many. */
unsigned int transitions_missed(enum machine machine);

#endif
