/* What a run leaves behind: the file of counters, and a few lines on standard error. */
#ifndef SITU_OBJECTS_SUMMARY_H
#define SITU_OBJECTS_SUMMARY_H

#include "objects/session.h"

/* Needs no lock. */
situ_status summary_write(const situ_session *session, situ_error *error);

#endif
