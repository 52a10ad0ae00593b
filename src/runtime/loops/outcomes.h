/* Brings the outcomes of a round's shares (vm/cpu/loop_protocol.h) to the host. */
#ifndef SITU_RUNTIME_LOOPS_OUTCOMES_H
#define SITU_RUNTIME_LOOPS_OUTCOMES_H

#include "runtime/loops/round.h"

/* Whether the share's worker stands at a checkpoint, with an outcome. */
bool outcomes_has(const host_thread *self, const loop_share *share);

/* As `read_ahead` of request_handlers. */
situ_status outcomes_read_ahead(const host_thread *self, remote *const *workers, size_t count);

/* Gives the share its changes. */
situ_status outcomes_read(const host_thread *self, loop_round *round, loop_share *share);

/* Fails if a file became shorter while the workers used it. */
situ_status outcomes_check_files(const host_thread *self, const loop_round *round);

/* These enclose the reading of a host call's arguments, which may have come with the launch. */
void outcomes_offer_newest(const host_thread *self, heap_reader *reader);
void outcomes_note_newest_used(const host_thread *self, const heap_reader *reader);

#endif
