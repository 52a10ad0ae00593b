/* Writes what a recorder has collected. docs/report.md describes both files. */
#ifndef SITU_REPORT_REPORT_H
#define SITU_REPORT_REPORT_H

#include "report/recorder.h"

typedef struct {
    const char *page_path;  /* NULL for none */
    const char *trace_path; /* NULL for none */
    const char *program;
    const char *device_kind;
    bool interpreted;
} report_request;

/* The run's time ends now. If one file fails, the other is still written. */
situ_status report_write(recorder *run, const report_request *request, situ_error *error);

#endif
