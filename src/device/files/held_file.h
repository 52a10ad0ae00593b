/*
 * Keeps hold of a file, whatever becomes of its name, even when a program has more files open than the
 * process has descriptors. A use may get no descriptor, and must then go through the mapping.
 */
#ifndef SITU_DEVICE_FILES_HELD_FILE_H
#define SITU_DEVICE_FILES_HELD_FILE_H

#include "device/file.h"
#include "device/files/mappings.h"

/* Its owner fills it in, with an open descriptor. One thread at a time maps it or makes it writable. */
typedef struct {
    file_mapping mapping;    /* it has the descriptor, if one is kept, even while nothing is mapped */
    file_mappings *mappings; /* NULL if no device will use the mapping */
    file_identity identity;
    const char *names[2]; /* the second, if any, is the one that it will be given */
} held_file;

/* Takes over the descriptor. A file is released even if this fails. */
situ_status held_file_take(held_file *self, situ_error *error);
void held_file_release(held_file *self);

/* These two enclose each use. The first gives a descriptor, or -1 if only the mapping is left. */
situ_status held_file_begin_use(const held_file *self, int *descriptor, situ_error *error);
void held_file_end_use(const held_file *self, int descriptor);

situ_status held_file_make_writable(held_file *self, situ_error *error);
situ_status held_file_map(held_file *self, situ_error *error);

/* Fails if the file, to which that descriptor leads, has become shorter. */
situ_status held_file_check_size(const held_file *self, int descriptor, situ_error *error);

/* Whether that file has no name left, while another has its last one. */
bool held_file_is_replaced(const held_file *self, int descriptor);

#endif
