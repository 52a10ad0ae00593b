/* What `situ doctor --via` learns about a server. */
#ifndef SITU_DEVICE_NODE_PROGRAM_FINDINGS_H
#define SITU_DEVICE_NODE_PROGRAM_FINDINGS_H

#include <stdbool.h>

/* The text has the subject on its first line, and then details, or what to install. */
typedef void findings_reporter(bool is_usable, const char *text);

/* MPI is looked for only if the list of hosts names another machine. It may be empty. */
void findings_gather(const char *host_list, findings_reporter *report);

#endif
