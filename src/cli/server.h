/* What the commands ask of a server through ssh, without a JVM. */
#ifndef SITU_CLI_SERVER_H
#define SITU_CLI_SERVER_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* As listing_print, for a file on the server. */
situ_status server_list(const char *destination, const char *path, FILE *to, situ_error *error);

/* The details are lines, which it may overwrite. */
typedef void server_finding(const char *subject, bool is_usable, char *details);

/* Reports on the login, and on what nodes need there. The list of hosts may be NULL. False without a login.
 */
bool server_check(const char *destination, const char *host_list, server_finding *report);

#endif
