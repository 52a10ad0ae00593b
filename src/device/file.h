/*
 * A file where the devices can use it: on the nodes, and for other devices on the host.
 *
 * One thread uses a file at a time, but it need not own a device. Errors give the cause, not the path. What
 * crosses to or from a cpu or node is counted. A file is closed before its set.
 */
#ifndef SITU_DEVICE_FILE_H
#define SITU_DEVICE_FILE_H

#include "device/device.h"
#include "formats/decoding/request.h"

#define DEVICE_FILE_SHARED UINT32_MAX

typedef struct {
    const char *path;
    uint32_t device; /* the one that has the file, or DEVICE_FILE_SHARED */
    bool creates;    /* a writable file of zeros, where none is; otherwise it is opened for reading */
    uint64_t size_bytes;
    const char *target; /* of an unfinished file, the one that it is to replace; else NULL */
    bool has_copies;    /* other nodes have a file of this shard's name too */
    /*
     * A new file with no target to take its permissions from takes the model's. Where that is out of sight,
     * it gets no more than this mode, unless that is 0.
     */
    const char *model;
    uint32_t model_mode;
    /* If it is not NULL, the file is a read-only one of nothing but the decoded elements of a variable. */
    const decoding_request *decoding;
    /*
     * With `decoding`, for nodes: a file that starts as NumPy's do is opened as it is. Other devices need no
     * round trip to look first, so they open any file as it is. The result's description tells which it was.
     */
    bool may_be_plain;
} device_file_request;

/* Ranges that apply in order, at `base` plus their addresses. Their data lies end to end. */
typedef struct {
    bool writes;
    uint64_t base;
    const byte_range *ranges;
    size_t count;
    void *data;
} range_transfer;

/* Equal for all names of one file. `machine` is the number of the first node that shares its kernel. */
typedef struct {
    uint64_t machine, device, inode;
} file_identity;

static inline bool file_identity_equals(file_identity one, file_identity other)
{
    return one.machine == other.machine && one.device == other.device && one.inode == other.inode;
}

/* When its bytes, and when anything about it, last changed. */
typedef struct {
    int64_t written_nanos, changed_nanos;
} file_times;

typedef struct device_file device_file;

typedef struct {
    situ_status (*make_writable)(device_file *file, situ_error *error);
    situ_status (*move)(device_file *file, const range_transfer *transfer, situ_error *error);
    /* SITU_NOT_FOUND tells that the file has no name left, and that another has the one it was opened by. */
    situ_status (*sync)(device_file *file, situ_error *error);
    /* True if the device's mapping would show each write at once. */
    bool (*is_coherent)(const device_file *file, uint32_t device);
    /* True if the device's file is known to have the same bytes, until one is written. It may read both. */
    bool (*has_same_bytes)(device_file *file, uint32_t device);
    situ_status (*map)(device_file *file, uint32_t device, uint64_t *address, situ_error *error);
    void (*close)(device_file *file);
    /* Only of a decoded file: what it has cost on all devices since the last time. */
    situ_status (*take_counts)(device_file *file, decoding_counts *out, situ_error *error);
} device_file_operations;

struct device_file {
    const device_file_operations *operations;
    uint64_t size_bytes; /* when it was opened; no access goes past it, and none makes the file grow */
    file_identity identity;
    file_times times;
    uint8_t *description; /* of a decoded file, its packed variable (formats/source/variable.h); else NULL */
    size_t description_bytes;
};

/* SITU_UNSUPPORTED for a folder, unless it is to be decoded. */
situ_status device_file_open(device_set *set, const device_file_request *request, device_file **out,
                             situ_error *error);

/* One of several files that are opened together. It has a file, or else an error. */
typedef struct {
    device_file_request request;
    device_file *file;
    situ_error error;
} device_file_attempt;

enum { DEVICE_FILES_AT_ONCE = 64 };

/* In no certain order. Shards with no copies take one round trip together. */
void device_files_open(device_set *set, device_file_attempt *attempts, size_t count);

#endif
