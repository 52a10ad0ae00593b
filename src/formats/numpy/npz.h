/* A .npz file, which is a ZIP archive of .npy files. One thread uses an archive at a time. */
#ifndef SITU_FORMATS_NUMPY_NPZ_H
#define SITU_FORMATS_NUMPY_NPZ_H

#include "formats/numpy/npy.h"

typedef struct npz_archive npz_archive;

typedef struct {
    uint64_t number;
    bool is_compressed;
    const char *method;  /* of compression; "" if there is none */
    uint64_t size_bytes; /* of the .npy file */
    uint64_t offset;     /* in the archive, if it is not compressed; npz_read_header sets it */
} npz_member;

/* From a file's first bytes. */
bool npz_is_archive(const uint8_t *prefix, size_t size_bytes);

/* Reads the directory. The reader's context outlives the archive. */
situ_status npz_open(const byte_reader *from, npz_archive **out, situ_error *error);
void npz_close(npz_archive *self);

/* Fails for a ZIP archive of something else, and says of what. */
situ_status npz_check_kind(npz_archive *self, situ_error *error);

/*
 * The name under which a member is found, as the first `length` bytes of the result. Of two members of one
 * name the last counts, and the other gives NULL.
 */
uint64_t npz_member_count(const npz_archive *self);
const char *npz_member_name(const npz_archive *self, uint64_t number, size_t *length);

/*
 * The name may lack its ".npy"; NULL stands for the only member. If it is that of a member, a slash and more,
 * `field` is the rest; otherwise NULL.
 */
situ_status npz_find(const npz_archive *self, const char *name, uint64_t *number, const char **field,
                     situ_error *error);

/* Fails for a member that is encrypted, or compressed by a method that is not read. */
situ_status npz_describe(npz_archive *self, uint64_t number, npz_member *out, situ_error *error);

/* The caller releases the header, also after a failure. */
situ_status npz_read_header(npz_archive *self, npz_member *member, npy_header *out, situ_error *error);

/* Gives all of a member's bytes to `put`, in order and in small parts. Their checksum is checked last. */
typedef situ_status npz_receiver(void *context, uint64_t offset, const void *bytes, size_t size_bytes,
                                 situ_error *error);
situ_status npz_unpack(npz_archive *self, const npz_member *member, npz_receiver *put, void *context,
                       situ_error *error);

#endif
