/* Puts new files in the place of old ones, so that no reader and no crash finds a mixture of the two. */
#ifndef SITU_RUNTIME_ARRAYS_FILES_REPLACEMENT_H
#define SITU_RUNTIME_ARRAYS_FILES_REPLACEMENT_H

#include "device/folder.h"

/* Both paths are absolute, and in one folder. */
typedef struct {
    uint32_t device;
    file_identity folder;
    uint32_t old_mode; /* 0 if there was no old file */
    char *unfinished, *target;
} replacement;

/* Names the new file, beside the one that the path leads to. It is released even if this fails. */
situ_status replacement_plan(device_set *set, uint32_t device, const char *path, replacement *out,
                             situ_error *error);
void replacement_release(replacement *self);

/*
 * Fails if an old shard from that number up could not be removed. Gives one more than their highest number.
 */
situ_status replacement_check_surplus(device_set *set, const char *pattern, size_t shard_count,
                                      uint64_t *surplus_end, situ_error *error);

/* The files of one array, which are on the disk already. */
typedef struct {
    device_set *set;
    const replacement *files;
    size_t count;
    const char *pattern; /* or NULL */
    size_t shard_count;
    uint64_t surplus_end; /* when the array was created */
} replacement_batch;

/*
 * One thread of a process at a time calls this. If a file cannot be renamed, the old files are put back, and
 * the new ones keep their unfinished names. SITU_NOT_FOUND tells that one of the new ones is gone.
 */
situ_status replacement_make(const replacement_batch *batch, situ_error *error);

#endif
