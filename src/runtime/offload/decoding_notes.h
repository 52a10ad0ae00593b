/* How often each loop has had chunks decoded, for `situ explain`. Without that, these do nothing. */
#ifndef SITU_RUNTIME_OFFLOAD_DECODING_NOTES_H
#define SITU_RUNTIME_OFFLOAD_DECODING_NOTES_H

#include "runtime/offload/attempt.h"
#include "runtime/offload/loop_words.h"

/* These stand around an attempt. The first gives what the second takes. */
offered_loop *decoding_notes_begin(const attempt *self);
void decoding_notes_end(const attempt *self, offered_loop *before);

void decoding_notes_finish(const situ_session *session);

/* Empty if the loop decoded nothing. The remedy is NULL if it needs none. */
words decoding_notes_describe(const offered_loop *loop, const char **remedy);

#endif
