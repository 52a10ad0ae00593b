/* As the run ends: who moved the bytes, for the report; and that, or who waited, in one line for the summary.
 */
#ifndef SITU_RUNTIME_OFFLOAD_VERDICT_H
#define SITU_RUNTIME_OFFLOAD_VERDICT_H

#include "runtime/core/session.h"

typedef struct {
    char text[4 * SITU_MESSAGE_BYTES]; /* empty if little crossed, or if no line of the program is to blame */
} verdict;

/* Takes the session's lock, or says nothing if another thread keeps it. */
verdict verdict_reach(situ_session *session);

#endif
