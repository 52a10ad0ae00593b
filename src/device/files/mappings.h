/* The files that a set of cpus has mapped. A file that is cut short gives an error, never a crash. */
#ifndef SITU_DEVICE_FILES_MAPPINGS_H
#define SITU_DEVICE_FILES_MAPPINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "device/paging/residency.h"

typedef struct file_mappings file_mappings;

/* It belongs to its file, which fills in the first five members. */
typedef struct file_mapping {
    const char *path;
    int descriptor;
    uint64_t size_bytes;
    bool writable;
    /* Within the last page a cut gives zeros and no signal, so the size is what tells. May be NULL. */
    situ_status (*check_size)(const struct file_mapping *mapping, situ_error *error);
    uint8_t *start; /* NULL until it is mapped */
    mapped_range range;
} file_mapping;

/* Any thread may call these. NULL if memory runs out. */
file_mappings *mappings_create(void);
void mappings_destroy(file_mappings *mappings);

/* To map again keeps the address, and takes up a change of `writable`. */
situ_status mappings_map(file_mappings *mappings, file_mapping *mapping, situ_error *error);
void mappings_unmap(file_mappings *mappings, file_mapping *mapping);

/* The same for addresses from paging.h, which are the mapping's `start`. */
situ_status mappings_add(file_mappings *mappings, file_mapping *mapping, situ_error *error);
void mappings_remove(file_mappings *mappings, file_mapping *mapping);

/* Copies between a buffer and a mapped file, whose size counts as rounded up to 8 bytes. */
situ_status mappings_copy(file_mappings *mappings, uintptr_t place, void *buffer, size_t size_bytes,
                          bool writes, situ_error *error);

/* Calls code that holds no lock. False if it was abandoned at a page that a file could not supply. */
bool mappings_guard(void (*code)(const void *context), const void *context);

/* Whether that happened to this thread at a chunk that could not be decoded. */
bool mappings_met_broken_chunk(void);

/* What became of code that ran on several threads. A zeroed one says that all of it ran to its end. */
typedef struct {
    _Atomic bool is_abandoned, has_broken_chunk;
    situ_error broken_chunk;
} guard_outcome;

/* By the thread whose code was abandoned. */
void mappings_note_abandoned(guard_outcome *outcome);

/* Follows guarded code that used the file which is mapped at that place. Fails if the file has shrunk. */
situ_status mappings_check(file_mappings *mappings, uintptr_t place, situ_error *error);

/* Follows those checks: fails if the code was abandoned, and bounds the resident pages. */
situ_status mappings_settle(file_mappings *mappings, const guard_outcome *outcome, situ_error *error);

#endif
