/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands.  Each gets its own name as argv[0], and returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

int stat_main(int argc, char **argv);
int profile_main(int argc, char **argv);
int compare_main(int argc, char **argv);
int list_main(int argc, char **argv);
int top_main(int argc, char **argv);
int export_main(int argc, char **argv);
int doctor_main(int argc, char **argv);

#endif
