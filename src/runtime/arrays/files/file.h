/*
 * The file behind an array, or one shard of it. Nodes open it themselves; for other devices the host does. It
 * is opened for writing only when a write is announced. Errors give the cause.
 *
 * One thread uses a file at a time, and needs neither the session's lock nor a device of its own.
 */
#ifndef SITU_RUNTIME_ARRAYS_FILES_FILE_H
#define SITU_RUNTIME_ARRAYS_FILES_FILE_H

#include "device/file.h"

typedef struct {
    char *path;
    uint32_t device; /* that has it as a shard, or DEVICE_FILE_SHARED */
    uint64_t size_bytes;
    uint64_t opened_at, measured_at; /* by file_clock; the second is when it last had that size */
    bool writable;
    bool is_changed;   /* this process may have written it, through this array or another */
    bool names_itself; /* in its errors, as a shard does once it is part of an array */
    device_file *handle;
    const device_set *set;
    size_t keeper_count;
    const uint8_t *start; /* a copy of its first bytes, while its header is read */
    size_t start_bytes;
} array_file;

/* Each call gives a higher number. */
uint64_t file_clock(void);

/* `path` is the program's name for it. The set outlives the file. */
situ_status file_open(device_set *set, const char *path, const device_file_request *request, array_file **out,
                      situ_error *error);

/* The same for one that the device has opened. It takes the handle, even if it fails. */
situ_status file_adopt(device_set *set, const char *path, const device_file_request *request,
                       device_file *handle, array_file **out, situ_error *error);

/* Each call of the first needs one more of the second. */
void file_keep(array_file *file);
void file_close(array_file *file);

situ_status file_make_writable(array_file *file, situ_error *error);
situ_status file_read(const array_file *file, uint64_t offset, void *to, size_t size_bytes,
                      situ_error *error);
situ_status file_write(const array_file *file, uint64_t offset, const void *from, size_t size_bytes,
                       situ_error *error);

/* One message. The ranges count from `base` and apply in order; their data lies end to end. */
situ_status file_read_ranges(const array_file *file, uint64_t base, const byte_range *ranges, size_t count,
                             void *to, situ_error *error);
situ_status file_write_ranges(const array_file *file, uint64_t base, const byte_range *ranges, size_t count,
                              const void *from, situ_error *error);

/* Waits until what was written, also through a mapping, is on the disk. See also device/file.h. */
situ_status file_sync(const array_file *file, situ_error *error);

/*
 * True if a cpu or node may map the file. A shard is only its own device's. A shared file is for the nodes
 * that are known to have the bytes of node 0's, and once it is changed, only for those that have the same
 * page cache.
 */
bool file_reaches(const array_file *file, uint32_t device);

/*
 * Where that device has mapped byte 0, as an address in DEVICE_MEMORY: modulo 2^64, and the same until the
 * file is closed. The mapping is writable if the file is, and agrees with file_read and file_write.
 */
situ_status file_address(array_file *file, uint32_t device, uint64_t *address, situ_error *error);

#endif
