/*
 * The device presents the decoded elements as a file (device/files/decoded_file.h), so this is a file store.
 * But the device bounds that file's memory by itself, and decodes ahead of a loop. So a loop is one launch.
 */
#include "runtime/arrays/stores/decoded_store.h"

#include <math.h>

#include "runtime/arrays/stores/file_store.h"

situ_status decoded_store_create(const array_shape *shape, file_set *files, array_store **out,
                                 situ_error *error)
{
    SITU_TRY(file_store_create(shape, files, out, error));
    (*out)->most_pinned_bytes = INFINITY;
    return SITU_OK;
}
