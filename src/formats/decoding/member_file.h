/*
 * One of the files of a decoded array. Only the few that were read last stay open, in the whole process, so
 * an array may have any number. Any thread may call these. Errors give the cause and not the path.
 */
#ifndef SITU_FORMATS_DECODING_MEMBER_FILE_H
#define SITU_FORMATS_DECODING_MEMBER_FILE_H

#include <sys/queue.h>

#include "formats/decoding/conversion.h"
#include "formats/source/dataset.h"

typedef struct member_file {
    const char *path, *variable; /* they outlive it */
    file_stamp stamp;
    conversion values;
    size_t rank;
    uint64_t *dimensions;
    const uint64_t *chunk; /* NULL if the variable is plain */
    size_t chunk_bytes;
    bool is_one_stream; /* the format unpacks it whole and calls it plain; here it is one chunk */
    uint64_t length, chunk_count;
    uint64_t first_element, first_chunk; /* in the whole array, which sets them */

    dataset *source;
    unsigned users;
    bool is_opening;
    TAILQ_ENTRY(member_file) among_idle;
} member_file;

/* It starts zeroed but for its path and variable, and is closed even after a failure. */
situ_status member_file_open(member_file *self, const decoding_request *request, arena *memory, variable *out,
                             situ_error *error);
void member_file_close(member_file *self);

/* As those of a dataset. They fail if the file has changed since it was opened. */
situ_status member_file_read_chunk(member_file *self, const uint64_t *place, chunk_workspace *room,
                                   uint8_t *to, situ_error *error);
situ_status member_file_read_run(member_file *self, uint64_t first, size_t count, uint8_t *to,
                                 situ_error *error);

#endif
