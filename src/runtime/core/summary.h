/* What a run leaves behind: the counters' file, the report, and a few lines on standard error. */
#ifndef SITU_RUNTIME_CORE_SUMMARY_H
#define SITU_RUNTIME_CORE_SUMMARY_H

#include "runtime/core/session.h"

/* Call it without the lock. */
situ_status summary_write(situ_session *session, situ_error *error);

#endif
