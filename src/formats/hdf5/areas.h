/* Memory that a process shares with its children, and the runs of chunks that lie there. Any thread may call.
 */
#ifndef SITU_FORMATS_HDF5_AREAS_H
#define SITU_FORMATS_HDF5_AREAS_H

#include "formats/hdf5/protocol.h"

typedef struct {
    hdf5_area place;
    const uint8_t *bytes;
    int shared_memory;     /* the descriptor of all areas */
    uint64_t first, count; /* its run of chunks */
    hdf5_piece pieces[HDF5_MOST_PIECES];
} shared_area;

/* One for the caller alone. */
situ_status areas_take(shared_area **out, situ_error *error);

/*
 * One whose run has this chunk. A *selection* is a number, other than 0, for one variable of one dataset. If
 * `is_new`, the caller has it alone, and must fetch the run, which is no longer than `most`, and publish it.
 */
situ_status areas_find(uint64_t selection, uint64_t chunk, uint64_t most, shared_area **out, bool *is_new,
                       situ_error *error);

/* The run may have come out shorter, or empty after a failure. */
void areas_publish(shared_area *area, const hdf5_piece *pieces, uint64_t count);

/* Of an area that the caller has alone. Its content is lost. */
situ_status areas_grow(shared_area *self, uint64_t size_bytes, situ_error *error);

void areas_give_back(shared_area *area);

/* Drops the runs of a selection that nobody reads any more. */
void areas_forget(uint64_t selection);

#endif
