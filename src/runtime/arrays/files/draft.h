/*
 * A draft is the files of a created array, while they lie under unfinished names beside those that they will
 * replace. In this process they have replaced them already: an open finds the newest draft of its path, by
 * any spelling. Of two drafts of one path the later wins, whichever is finished first.
 *
 * Any thread may call these. A draft may outlive its array, but not its set.
 */
#ifndef SITU_RUNTIME_ARRAYS_FILES_DRAFT_H
#define SITU_RUNTIME_ARRAYS_FILES_DRAFT_H

#include "runtime/arrays/files/extents.h"

typedef struct draft draft;

/* The name is the array's, for errors. No open finds the files until they are published. */
situ_status draft_begin(device_set *set, const char *name, const char *path, draft **out, situ_error *error);
situ_status draft_add(draft *self, uint32_t device, const char *path, uint64_t size_bytes, array_file **out,
                      situ_error *error);
situ_status draft_publish(draft *self, situ_error *error);

/*
 * One of these ends the caller's use of a draft. All but the last need its files on the disk. A whole draft
 * that cannot be renamed keeps its files, and one that is left waits for the end of the process. One that is
 * abandoned is finished only if that harms no old file; otherwise it keeps its files, and prints their name.
 */
situ_status draft_finish(draft *self, situ_error *error);
situ_status draft_abandon(draft *self, situ_error *error);
void draft_leave(draft *self);
void draft_discard(draft *self);

/* Opens the request's file, or the draft that stands for it. */
situ_status drafts_open(device_set *set, device_file_request request, array_file **out, situ_error *error);

/* The same for several, together unless there are drafts. Each gets a file in `out`, or else its error. */
void drafts_open_together(device_set *set, device_file_attempt *attempts, array_file **out, size_t count);

/* The number of shards of the draft that stands for the whole pattern; 0 if none does. */
situ_status drafts_count_shards(device_set *set, const char *pattern, size_t *count, situ_error *error);

/* Whether a draft has taken the file's path, or given it up, since the file was opened. */
bool drafts_have_replaced(device_set *set, const array_file *file);

/* Writes to those bytes were lost, so no draft that has them may replace anything. */
void drafts_spoil(const extent_list *lost);

/* Finishes the draft that was left for a file of the host, if there is one. */
situ_status drafts_finish_at(const char *path, situ_error *error);

/* Finishes those that were left, and prints each failure. False if there was one. */
bool drafts_finish_left(void);

/* Prints where the unfinished files are. */
void drafts_report(void);

#endif
