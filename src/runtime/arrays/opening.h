/* Opens or creates the files that a path names: one, or with "{node}" in the path, a file for each shard. */
#ifndef SITU_RUNTIME_ARRAYS_OPENING_H
#define SITU_RUNTIME_ARRAYS_OPENING_H

#include "runtime/arrays/files/draft.h"
#include "runtime/arrays/files/file_set.h"
#include "runtime/arrays/formats/source.h"
#include "runtime/core/session.h"

/*
 * Gives the files, and the shape of all their elements. With a draft, it creates them there as .npy files of
 * zeros. The set starts empty, and the caller closes it even if this fails.
 */
situ_status opening_get_files(const host_thread *self, const array_source *source, draft *unfinished,
                              array_shape *shape, file_set *files);

#endif
