/*
 * The names of files, where the devices' files lie: on a node, and for other devices on the host. Any thread
 * may ask, and need not own a device. Errors give the cause, not the path.
 */
#ifndef SITU_DEVICE_FOLDER_H
#define SITU_DEVICE_FOLDER_H

#include <limits.h>

#include "device/file.h"

typedef enum {
    FOLDER_LOCATE,            /* gives a file_place; the file need not exist */
    FOLDER_FIND_SHARDS,       /* takes a pattern, and gives shard_runs */
    FOLDER_CHECK_REPLACEABLE, /* fails unless there is no such file, or one that the user may write */
    FOLDER_RENAME,            /* in one step, over any file of the new name */
    FOLDER_REMOVE,
    FOLDER_SYNC, /* waits until the names in the file's folder are on the disk */
    FOLDER_LOCK, /* of the name, one at a time; SITU_LIMIT if another process has it or is asking for it */
    FOLDER_UNLOCK,
    FOLDER_ACTION_COUNT,
} folder_action;

typedef struct {
    folder_action action;
    uint32_t device; /* or DEVICE_FILE_SHARED */
    const char *path;
    const char *new_path;
    uint64_t least_number; /* of the shards to find */
} folder_request;

/* Where a path leads. Each result starts with its folder. */
typedef struct {
    file_identity folder;
    uint64_t size_bytes, mode; /* of the file; 0 if there is none */
    char path[PATH_MAX];       /* absolute, and with no symbolic link in it */
} file_place;

enum { MOST_SHARD_RUNS = 500 };

/* Shards whose numbers follow one another. */
typedef struct {
    uint32_t first, end;
} shard_run;

/* The lowest runs. An empty one ends them; if none is empty, there may be more. */
typedef struct {
    file_identity folder; /* the one that was searched */
    shard_run runs[MOST_SHARD_RUNS];
} shard_runs;

typedef union {
    file_identity folder;
    file_place place;
    shard_runs shards;
} folder_result;

static inline size_t folder_result_bytes(folder_action action)
{
    return action == FOLDER_LOCATE        ? sizeof(file_place)
           : action == FOLDER_FIND_SHARDS ? sizeof(shard_runs)
                                          : 0;
}

/* The result may be NULL if the action gives none. A search for shards may be part of a batch (batch.h). */
situ_status device_use_folder(device_set *set, const folder_request *request, folder_result *out,
                              situ_error *error);

/* The same for an action that takes nothing but a path. */
static inline situ_status folder_act(device_set *set, folder_action action, uint32_t device, const char *path,
                                     folder_result *out, situ_error *error)
{
    return device_use_folder(set, &(folder_request){.action = action, .device = device, .path = path}, out,
                             error);
}

/* The devices from 0 up that may each see other files under the same names. */
uint32_t device_folder_view_count(const device_set *set);

#endif
