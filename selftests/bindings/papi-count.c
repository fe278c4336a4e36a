// SPDX-License-Identifier: GPL-2.0
/*
 * A program that knows only PAPI.  It counts each list of events around its shell command,
 * and prints the values on a line.
 *
 *	papi-count EVENT[,EVENT...] COMMAND [EVENTS COMMAND]...
 */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_EVENTS	40

static void check(int result, const char *what)
{
	if (result < 0) {
		fprintf(stderr, "%s: %s\n", what, PAPI_strerror(result));
		exit(1);
	}
}

int main(int argc, char **argv)
{
	check(PAPI_library_init(PAPI_VER_CURRENT), "PAPI_library_init");
	for (int i = 1; i + 1 < argc; i += 2) {
		long long values[MAX_EVENTS];
		int set = PAPI_NULL, count = 0;

		check(PAPI_create_eventset(&set), "PAPI_create_eventset");
		for (; argv[i]; count++) {
			const char *name = strsep(&argv[i], ",");

			check(PAPI_add_named_event(set, name), name);
		}
		check(PAPI_start(set), "PAPI_start");
		if (system(argv[i + 1]))
			return 1;
		check(PAPI_stop(set, values), "PAPI_stop");
		for (int n = 0; n < count; n++)
			printf("%lld%c", values[n], n + 1 < count ? ' ' : '\n');
		check(PAPI_cleanup_eventset(set), "PAPI_cleanup_eventset");
		check(PAPI_destroy_eventset(&set), "PAPI_destroy_eventset");
	}
	return 0;
}
