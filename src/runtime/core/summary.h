/* What a run leaves behind: the counters' file, the report, and a few lines on standard error. */
#ifndef SITU_RUNTIME_CORE_SUMMARY_H
#define SITU_RUNTIME_CORE_SUMMARY_H

#include "runtime/core/session.h"

/* Call it without the lock. The verdict, unless it is empty, is the summary's last line. */
situ_status summary_write(situ_session *session, const char *verdict, situ_error *error);

#endif
