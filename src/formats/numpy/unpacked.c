/*
 * A compressed stream can only be read from its start, and its checksum comes at its end. So the first reader
 * unpacks all of it while the others wait, and none sees a byte before all have been checked.
 */
#include "formats/numpy/unpacked.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "formats/source/dataset.h"
#include "formats/source/scratch.h"

struct unpacked_member {
    npz_archive *archive;
    npz_member member;
    pthread_mutex_t lock;
    bool is_ready;
    situ_error damage; /* kept, so that a corrupt member is unpacked only once */
    uint8_t *bytes;    /* or else they are in the scratch file */
    int descriptor;
};

static situ_status put(void *context, uint64_t offset, const void *bytes, size_t size_bytes,
                       situ_error *error)
{
    unpacked_member *self = context;
    if (!self->bytes)
        return scratch_write(self->descriptor, offset, bytes, size_bytes, error);
    memcpy(self->bytes + offset, bytes, size_bytes);
    return SITU_OK;
}

static situ_status make_room(unpacked_member *self, situ_error *error)
{
    uint64_t size_bytes = self->member.size_bytes;
    if (size_bytes <= UNPACKED_MOST_MEMORY_BYTES) {
        self->bytes = malloc(size_bytes);
        return self->bytes ? SITU_OK : situ_fail_memory(error);
    }
    SITU_TRY(scratch_open(&self->descriptor, error));
    uint64_t room_bytes = scratch_room_bytes(self->descriptor);
    if (size_bytes <= room_bytes)
        return SITU_OK;
    return situ_fail(error, SITU_LIMIT,
                     "the member unpacks to %" PRIu64 " bytes, and a scratch file may have %" PRIu64
                     "; set TMPDIR to a folder on a disk with twice that much room",
                     size_bytes, room_bytes);
}

static void release_room(unpacked_member *self)
{
    free(self->bytes);
    if (self->descriptor >= 0)
        close(self->descriptor);
    self->bytes = NULL;
    self->descriptor = -1;
}

static situ_status unpack(unpacked_member *self, situ_error *error)
{
    if (self->damage.status != SITU_OK) {
        *error = self->damage;
        return error->status;
    }
    situ_status status = make_room(self, error);
    if (status == SITU_OK)
        status = npz_unpack(self->archive, &self->member, put, self, error);
    self->is_ready = status == SITU_OK;
    if (status == SITU_INVALID)
        self->damage = *error;
    if (status != SITU_OK)
        release_room(self);
    return status;
}

static situ_status read_unpacked(void *context, uint64_t offset, void *to, size_t size_bytes,
                                 situ_error *error)
{
    unpacked_member *self = context;
    pthread_mutex_lock(&self->lock);
    situ_status status = self->is_ready ? SITU_OK : unpack(self, error);
    pthread_mutex_unlock(&self->lock);
    SITU_TRY(status);
    if (!self->bytes)
        return dataset_read_exactly(self->descriptor, offset, to, size_bytes, error);
    memcpy(to, self->bytes + offset, size_bytes);
    return SITU_OK;
}

unpacked_member *unpacked_create(npz_archive *archive, const npz_member *member, byte_reader *out)
{
    unpacked_member *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (unpacked_member){archive, *member, PTHREAD_MUTEX_INITIALIZER, .descriptor = -1};
    *out = (byte_reader){read_unpacked, self, member->size_bytes};
    return self;
}

void unpacked_destroy(unpacked_member *self)
{
    if (!self)
        return;
    release_room(self);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
