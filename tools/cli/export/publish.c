// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "publish.h"

#define MAX_CONNECTIONS		64
/* Connections that were dropped still count until libmicrohttpd has noticed. */
#define CONNECTION_LIMIT	(4U * MAX_CONNECTIONS)
#define TIMEOUT_SECONDS		10U
#define MAX_PORT		65535
#define CONTENT_TYPE		"text/plain; version=0.0.4; charset=utf-8"

struct server {
	struct MHD_Daemon *daemon;
	const struct page *page;
	char url[TEXT_MAX];
	struct MHD_Connection *connection[MAX_CONNECTIONS];	/* the oldest first */
	int connections;
};

/* Cut [http://][HOST][:PORT][/metrics], or a lone PORT, into its parts.  One left out is NULL. */
static void split_address(char *text, const char **host, const char **port)
{
	char *colon, *path;

	if (starts_with(text, "http://"))
		text += strlen("http://");
	path = strchrnul(text, '/');
	if (!strcmp(path, "/") || !strcmp(path, "/metrics"))
		*path = '\0';
	if (*path)
		die_usage("--listen takes [HOST:]PORT; the page is always plain HTTP, at /metrics");

	colon = ends_with(text, "]") ? NULL : strrchr(text, ':');
	if (!colon && !strpbrk(text, ".[") && !isalpha((unsigned char)*text)) {
		*host = NULL;
		*port = text;
		return;
	}
	if (colon)
		*colon = '\0';
	*port = colon ? colon + 1 : NULL;
	if (*text == '[' && ends_with(text, "]"))
		*strrchr(text++, ']') = '\0';
	*host = *text ? text : NULL;
}

/*
 * The host is a number, localhost or *; no name server is ever asked.  To Prometheus's own
 * exporters ":PORT" is every address, but this one opens to the network only when told to.
 */
static struct addrinfo *parse_address(const char *address)
{
	const struct addrinfo hints = {
		.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
		.ai_socktype = SOCK_STREAM,
	};
	const char *host, *port;
	struct addrinfo *found;
	char text[TEXT_MAX];

	format_to(text, sizeof(text), "%s", address);
	split_address(text, &host, &port);
	port = port ?: DEFAULT_PORT;
	parse_number("the port of --listen [HOST:]PORT", port, 0, MAX_PORT);

	if (!host || !strcasecmp(host, "localhost"))
		host = DEFAULT_HOST;
	if (getaddrinfo(strcmp(host, "*") ? host : "0.0.0.0", port, &hints, &found))
		die_usage("--listen: '%.60s' is not an IP address; try 0.0.0.0:%s or [::1]:%s",
			  host, DEFAULT_PORT, DEFAULT_PORT);
	return found;
}

/* Refuse a bad address, or explain an unclear one, before anything is started. */
void server_check_address(const char *address)
{
	freeaddrinfo(parse_address(address));
	if (starts_with(address, ":") && strrchr(address, ':') == address)
		complain("--listen: only this machine can connect; 0.0.0.0%s lets anyone",
			 address);
}

static int listen_at(const char *address, char *url)
{
	struct addrinfo *ai = parse_address(address);
	int fd = socket(ai->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
	char host[NI_MAXHOST], port[NI_MAXSERV];

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
	    bind(fd, ai->ai_addr, ai->ai_addrlen) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, ai->ai_addr, &ai->ai_addrlen) ||
	    getnameinfo(ai->ai_addr, ai->ai_addrlen, host, sizeof(host), port, sizeof(port),
			NI_NUMERICHOST | NI_NUMERICSERV))
		die("cannot listen on %.60s: %m; choose another with --listen", address);

	format_to(url, TEXT_MAX, ai->ai_family == AF_INET6 ? "http://[%s]:%s/metrics" :
		  "http://%s:%s/metrics", host, port);
	freeaddrinfo(ai);
	return fd;
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *url,
			      const char *method, const char *version, const char *upload,
			      size_t *upload_size, void **state)
{
	const struct server *server = context;
	struct MHD_Response *response;
	unsigned int status;
	enum MHD_Result result;
	size_t size;
	char *body;
	FILE *out = alloc_or_die(open_memstream(&body, &size));

	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		status = MHD_HTTP_METHOD_NOT_ALLOWED;
	else
		status = strcmp(url, "/metrics") ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK;

	if (status == MHD_HTTP_OK)
		server->page->print(out, server->page->context);
	else
		fputs("GET /metrics\n", out);
	if (fclose(out))
		die("out of memory");

	response = alloc_or_die(MHD_create_response_from_buffer(size, body, MHD_RESPMEM_MUST_FREE));
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, CONTENT_TYPE);
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static void forget(struct server *server, const struct MHD_Connection *connection)
{
	int kept = 0;

	for (int i = 0; i < server->connections; i++)
		if (server->connection[i] != connection)
			server->connection[kept++] = server->connection[i];
	server->connections = kept;
}

/*
 * A client that trickles bytes never times out, and enough of them would keep a scrape from
 * being accepted.  So the oldest connection makes room for a new one.
 */
static void track(void *context, struct MHD_Connection *connection, void **state,
		  enum MHD_ConnectionNotificationCode what)
{
	struct server *server = context;
	struct MHD_Connection *oldest = *server->connection;

	if (what == MHD_CONNECTION_NOTIFY_CLOSED)
		return forget(server, connection);

	if (server->connections == MAX_CONNECTIONS) {
		shutdown(MHD_get_connection_info(oldest,
						 MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
			 SHUT_RDWR);
		forget(server, oldest);
	}
	server->connection[server->connections++] = connection;
}

/* The server has no thread: call server_run() when server_fd() is readable, or a call is due. */
struct server *server_start(const char *address, const struct page *page)
{
	struct server *server = alloc_or_die(calloc(1, sizeof(*server)));

	server->page = page;
	server->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, server,
					  MHD_OPTION_LISTEN_SOCKET, listen_at(address, server->url),
					  MHD_OPTION_NOTIFY_CONNECTION, track, server,
					  MHD_OPTION_CONNECTION_LIMIT, CONNECTION_LIMIT,
					  MHD_OPTION_CONNECTION_TIMEOUT, TIMEOUT_SECONDS,
					  MHD_OPTION_END);
	if (!server->daemon)
		die("cannot start the HTTP server");
	return server;
}

const char *server_url(const struct server *server)
{
	return server->url;
}

int server_fd(const struct server *server)
{
	return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

/* Returns the latest time for the next call. */
u64 server_run(struct server *server)
{
	unsigned long long ms;

	MHD_run(server->daemon);
	/* At its limit the daemon stops listening, and starts again only in a later run. */
	if (MHD_get_timeout(server->daemon, &ms) != MHD_YES)
		ms = NEVER;
	return now_ns() + min_u64(ms, 1000) * NSEC_PER_MSEC;
}

void server_stop(struct server *server)
{
	MHD_stop_daemon(server->daemon);
	free(server);
}

/* A reader sees the old page or the new one, never a part.  On failure, errno says why. */
bool textfile_write(const char *path, const struct page *page)
{
	char temporary[PATH_MAX + 8];
	struct stat st;
	int fd, error;
	FILE *out;
	bool ok;

	/* Never replace a device or a link. */
	if (!lstat(path, &st) && !S_ISREG(st.st_mode)) {
		errno = S_ISDIR(st.st_mode) ? EISDIR : EEXIST;
		return false;
	}

	/* node_exporter reads only names that end in .prom. */
	format_to(temporary, sizeof(temporary), "%s.XXXXXX", path);
	fd = mkstemp(temporary);
	if (fd < 0)
		return false;
	out = alloc_or_die(fdopen(fd, "w"));
	page->print(out, page->context);
	ok = !fflush(out) && !ferror(out) && !fchmod(fd, 0644) && !rename(temporary, path);

	error = errno;
	fclose(out);
	if (!ok)
		unlink(temporary);
	errno = error;
	return ok;
}
