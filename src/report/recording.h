/* What a recorder holds. Its lock guards all of it. */
#ifndef SITU_REPORT_RECORDING_H
#define SITU_REPORT_RECORDING_H

#include <pthread.h>

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "report/recorder.h"

typedef struct {
    const char *place;
    bool offloaded;
    char reason[SITU_MESSAGE_BYTES];
    uint64_t runs;
    uint64_t bytes_on_host;
    uint64_t bytes_offloaded;
} nest_row;

struct recorder {
    pthread_mutex_t lock;
    arena memory;
    bool incomplete;
    table nest_of_place[2]; /* by `offloaded` */
    VECTOR(nest_row *) nests;
};

#endif
