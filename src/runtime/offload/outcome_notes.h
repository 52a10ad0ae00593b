/* Puts the outcome of an entry into words, for `situ explain`, the report and the summary. */
#ifndef SITU_RUNTIME_OFFLOAD_OUTCOME_NOTES_H
#define SITU_RUNTIME_OFFLOAD_OUTCOME_NOTES_H

#include "runtime/offload/attempt.h"
#include "runtime/offload/loop_words.h"

/* Before an attempt uses the devices. What crosses from then until its notes are taken is the loop's. */
void outcome_notes_begin(attempt *self);

/* The remedy is as in `obstacle`. A reason that is there already, or one too many, is dropped. */
__attribute__((format(printf, 3, 4))) void outcome_notes_add_obstacle(attempt *self, const char *remedy,
                                                                      const char *format, ...);

/* Takes the session's lock. */
void outcome_notes_take(const attempt *self);

/* All the reasons of a note in one text, and all its remedies in another. */
void outcome_notes_join(const loop_note *note, words *reasons, words *remedies);

/* The loop has gone after all, so what kept it back concerned only an iteration. */
void outcome_notes_drop_refusal(offered_loop *loop);

#endif
