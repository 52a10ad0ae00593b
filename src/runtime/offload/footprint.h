/* What the host's cache would fetch of a resident array, if a nest ran on the host. */
#ifndef SITU_RUNTIME_OFFLOAD_FOOTPRINT_H
#define SITU_RUNTIME_OFFLOAD_FOOTPRINT_H

#include "runtime/offload/array_operand.h"

/* Whether the host is given a loop's entries, so that the cache of a far array may find their pattern. */
typedef struct {
    bool is_under_way;
    int failures;
    double waited;     /* entries since the last one */
    double credit;     /* the messages that it may still take beyond one for each entry */
    uint64_t messages; /* of the cache, at the last entry */
} host_trial;

/* What a loop read of an array when it was last entered. It starts as zeros. */
typedef struct {
    uint64_t cache_version;
    double first_byte;
    double streak;      /* the entries in a row that read much the same as the one before */
    double saved_share; /* of the bytes, which the cache has or which later entries will reuse */
    host_trial trial;
} array_visit;

/* With nothing in the cache. */
double footprint_bytes(const nest_facts *facts, const array_operand *array, size_t number);

/* True if each run of the access reads another cache line. */
bool footprint_is_strided(const nest_facts *facts, const array_operand *array, const nest_node *access);

/* Updates the visit for a new entry, which comes so many after the last that it heard of. */
void footprint_visit(array_visit *visit, const nest_facts *facts, const array_operand *array, size_t number,
                     const cache_options *caching, double entries);

#endif
