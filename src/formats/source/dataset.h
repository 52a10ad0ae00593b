/*
 * A dataset is an open file, or a folder, that holds variables. Each format fills in the table of operations;
 * formats/kinds opens the right one. Errors give the cause and not the path.
 *
 * One thread at a time lists, describes and selects. Any number may then read at once.
 */
#ifndef SITU_FORMATS_SOURCE_DATASET_H
#define SITU_FORMATS_SOURCE_DATASET_H

#include "base/vector.h"
#include "formats/source/variable.h"

typedef struct dataset dataset;
typedef VECTOR(const char *) name_list;
typedef VECTOR(uint8_t) byte_buffer;

/* By which a file is known again, and known to be unchanged. */
typedef struct {
    uint64_t device, inode, size_bytes;
    int64_t written_nanos;
} file_stamp;

/* All zeros if there is no such file. A relative path starts at the folder, which may be AT_FDCWD. */
file_stamp file_stamp_at(int folder, const char *path);

/* One thread's room for the stages of decoding, kept from chunk to chunk. A zeroed one is ready. */
typedef struct {
    byte_buffer stages[3];
} chunk_workspace;

typedef struct {
    /* Appends all variables' names, also of those that would be refused. The texts lie in `memory`. */
    situ_status (*list)(dataset *self, arena *memory, name_list *out, situ_error *error);

    /*
     * SITU_NOT_FOUND if there is no such variable. One that cannot be read is described with its refusal.
     * Otherwise it becomes the *selected* one, which the calls below read. The name may start with a slash.
     */
    situ_status (*select)(dataset *self, const char *name, arena *memory, variable *out, situ_error *error);

    /*
     * Of a variable with chunks: `place` counts chunks along each dimension. `to` gets a whole chunk in
     * row-major order, with anything past the variable's edges. An absent chunk gives the fill value.
     */
    situ_status (*read_chunk)(dataset *self, const uint64_t *place, chunk_workspace *room, uint8_t *to,
                              situ_error *error);

    /* Of a plain variable: elements in row-major order, which lie within it. */
    situ_status (*read_run)(dataset *self, uint64_t first, size_t count, chunk_workspace *room, uint8_t *to,
                            situ_error *error);

    void (*close)(dataset *self);

    /* Only a folder has this. It changes with the files that describe the selected variable. */
    file_stamp (*stamp)(dataset *self);
} dataset_operations;

/* A format extends it. It holds a few descriptors at most. */
struct dataset {
    const dataset_operations *operations;
    const char *format;    /* for people: "NetCDF-4", "Zarr 3" */
    const char *only_name; /* if the path is that of one variable, its name, which may be ""; else NULL */
};

/* A regular file or a folder, open for reading. A format that opens it takes over the descriptor. */
typedef struct {
    const char *path;
    int descriptor;
    bool is_folder;
    uint64_t size_bytes;
    const uint8_t *start; /* its first DATASET_START_BYTES, or all of a shorter file */
    size_t start_bytes;
} dataset_file;

enum { DATASET_START_BYTES = 128 };

/* Each format has one of each. After a failure the descriptor is still the caller's. */
typedef bool dataset_recogniser(const dataset_file *file);
typedef situ_status dataset_opener(const dataset_file *file, dataset **out, situ_error *error);

/* Reads all of the bytes, or says that the file is cut short. */
situ_status dataset_read_exactly(int descriptor, uint64_t offset, void *to, size_t size_bytes,
                                 situ_error *error);

void chunk_workspace_release(chunk_workspace *room);

#endif
