#include "report/report.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "report/writers.h"

static situ_status write_file(const recording *run, const report_request *request, const char *path,
                              report_writer *writer, situ_error *error)
{
    if (!path)
        return SITU_OK;
    FILE *stream = fopen(path, "we");
    if (stream) {
        bool complete = writer(run, request, stream);
        bool failed = ferror(stream);
        if (fclose(stream) == 0 && !failed)
            return complete ? SITU_OK : situ_fail_memory(error);
    }
    return situ_fail(error, SITU_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
}

situ_status report_write(recorder *source, const report_request *request, situ_error *error)
{
    recording *run = recorder_lock(source);
    recording_advance(run, clock_nanos());
    situ_status trace = write_file(run, request, request->trace_path, report_write_trace, error);
    situ_status page = write_file(run, request, request->page_path, report_write_page, error);
    recorder_unlock(source);
    return page != SITU_OK ? page : trace;
}
