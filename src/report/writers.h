/* The two formats. Each gives false if memory runs out or the stream fails. */
#ifndef SITU_REPORT_WRITERS_H
#define SITU_REPORT_WRITERS_H

#include <stdio.h>

#include "report/recording.h"
#include "report/request.h"

typedef bool report_writer(const recording *run, const report_request *request, FILE *stream);

report_writer report_write_page;
report_writer report_write_trace;

#endif
