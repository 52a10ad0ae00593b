/* Writes what a recorder has collected. docs/report.md describes both files. */
#ifndef SITU_REPORT_REPORT_H
#define SITU_REPORT_REPORT_H

#include "report/recorder.h"
#include "report/request.h"

/* The run's time ends now. If one file fails, the other is still written. */
situ_status report_write(recorder *source, const report_request *request, situ_error *error);

#endif
