/* The file behind an array. It is opened for writing only when a write is announced. Errors give the cause.
 */
#ifndef SITU_ARRAYS_FILE_H
#define SITU_ARRAYS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    char *path;
    int descriptor;
    uint64_t size_bytes;
    bool writable;
} array_file;

situ_status file_open(const char *path, array_file **out, situ_error *error);

/* Replaces any file of that name by one of zeros, whose disk space is taken now, so that no write lacks it.
 */
situ_status file_create(const char *path, uint64_t size_bytes, array_file **out, situ_error *error);
void file_close(array_file *file);

situ_status file_make_writable(array_file *file, situ_error *error);
situ_status file_read(const array_file *file, uint64_t offset, void *to, size_t size_bytes,
                      situ_error *error);
situ_status file_write(const array_file *file, uint64_t offset, const void *from, size_t size_bytes,
                       situ_error *error);

/* Waits until what was written is on the disk. */
situ_status file_sync(const array_file *file, situ_error *error);

#endif
