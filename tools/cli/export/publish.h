/* SPDX-License-Identifier: GPL-2.0 */
/* The two ways to hand a page to Prometheus: HTTP, and a file for node_exporter. */
#ifndef PUBLISH_H
#define PUBLISH_H

#include "util.h"

#define DEFAULT_HOST	"127.0.0.1"
#define DEFAULT_PORT	"9742"

struct page {
	void (*print)(FILE *out, void *context);
	void *context;
};

struct server;

void server_check_address(const char *address);
struct server *server_start(const char *address, const struct page *page);
const char *server_url(const struct server *server);
int server_fd(const struct server *server);
u64 server_run(struct server *server);
void server_stop(struct server *server);

bool textfile_write(const char *path, const struct page *page);

#endif
