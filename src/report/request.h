/* Which files to write, and what they say about the run. */
#ifndef SITU_REPORT_REQUEST_H
#define SITU_REPORT_REQUEST_H

#include <stdbool.h>

typedef struct {
    const char *page_path;  /* NULL for none */
    const char *trace_path; /* NULL for none */
    const char *program;
    const char *device_kind;
    bool interpreted;
} report_request;

#endif
