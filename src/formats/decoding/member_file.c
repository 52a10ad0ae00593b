#include "formats/decoding/member_file.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>

#include "formats/decoding/buffers.h"
#include "formats/kinds/kinds.h"

enum { MOST_IDLE_FILES = 16, MOST_STREAM_CHUNK_BYTES = 128 << 20 };

/* The open files that nobody is using, with the one that has waited longest first. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t opened;
    TAILQ_HEAD(, member_file) files;
    size_t count;
} idle = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, TAILQ_HEAD_INITIALIZER(idle.files), 0};

static file_stamp stamp_of(const member_file *self, dataset *source)
{
    return source && source->operations->stamp ? source->operations->stamp(source)
                                               : file_stamp_at(AT_FDCWD, self->path);
}

static situ_status fail_changed(situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "the file has changed since the array was opened");
}

static void close_dataset(dataset *source)
{
    if (source)
        source->operations->close(source);
}

static situ_status open_dataset(const member_file *self, arena *memory, variable *chosen, dataset **out,
                                situ_error *error)
{
    SITU_TRY(dataset_open(self->path, out, error));
    situ_status status = dataset_choose(*out, self->variable, memory, chosen, error);
    if (status != SITU_OK) {
        close_dataset(*out);
        *out = NULL;
    }
    return status;
}

static situ_status take_layout(member_file *self, const variable *chosen, situ_error *error)
{
    size_t rank = self->rank = chosen->shape.rank;
    if (!(self->dimensions = calloc(2 * rank + 1, sizeof *self->dimensions)))
        return situ_fail_memory(error);
    memcpy(self->dimensions, chosen->shape.dimensions, rank * sizeof *self->dimensions);
    self->length = chosen->shape.length;
    self->is_one_stream = chosen->is_plain && *chosen->codecs && self->length &&
                          chosen->shape.size_bytes <= MOST_STREAM_CHUNK_BYTES;
    if (self->is_one_stream) {
        self->chunk = self->dimensions;
        self->chunk_count = 1;
        self->chunk_bytes = chosen->shape.size_bytes;
    }
    if (chosen->is_plain)
        return SITU_OK;
    self->chunk = memcpy(self->dimensions + rank, chosen->chunk, rank * sizeof *self->chunk);
    self->chunk_count = 1;
    for (size_t i = 0; i < rank; i++)
        self->chunk_count *= (self->dimensions[i] + self->chunk[i] - 1) / self->chunk[i];
    return variable_chunk_bytes(chosen, &self->chunk_bytes, error);
}

static dataset *take_idle(member_file *self)
{
    dataset *source = self->source;
    TAILQ_REMOVE(&idle.files, self, among_idle);
    idle.count--;
    return source;
}

/* An unpacked stream is in the chunk cache by now, so its dataset need not keep a copy. */
static void end_use(member_file *self)
{
    dataset *surplus = NULL;
    pthread_mutex_lock(&idle.lock);
    if (--self->users == 0) {
        TAILQ_INSERT_TAIL(&idle.files, self, among_idle);
        idle.count++;
    }
    member_file *closed = self->is_one_stream && !self->users ? self
                          : idle.count > MOST_IDLE_FILES      ? TAILQ_FIRST(&idle.files)
                                                              : NULL;
    if (closed) {
        surplus = take_idle(closed);
        closed->source = NULL;
    }
    pthread_mutex_unlock(&idle.lock);
    close_dataset(surplus);
}

situ_status member_file_open(member_file *self, const decoding_request *request, arena *memory, variable *out,
                             situ_error *error)
{
    self->stamp = stamp_of(self, NULL);
    SITU_TRY(open_dataset(self, memory, out, &self->source, error));
    if (self->source->operations->stamp)
        self->stamp = stamp_of(self, self->source);
    self->users = 1;
    end_use(self);
    SITU_TRY(conversion_make(out, request, &self->values, error));
    return take_layout(self, out, error);
}

void member_file_close(member_file *self)
{
    pthread_mutex_lock(&idle.lock);
    dataset *source = self->source ? take_idle(self) : NULL;
    pthread_mutex_unlock(&idle.lock);
    close_dataset(source);
    free(self->dimensions);
}

static bool is_unchanged(const member_file *self, dataset *source, const variable *chosen)
{
    file_stamp stamp = stamp_of(self, source);
    element_form form = chosen->shape.form, old = self->values.stored;
    size_t size_bytes = self->rank * sizeof *self->dimensions;
    return memcmp(&stamp, &self->stamp, sizeof stamp) == 0 && chosen->shape.rank == self->rank &&
           form.size_bytes == old.size_bytes && form.big_endian == old.big_endian &&
           (form.kind == FORM_FLOATING) == (old.kind == FORM_FLOATING) &&
           memcmp(chosen->shape.dimensions, self->dimensions, size_bytes) == 0 &&
           (self->chunk && !self->is_one_stream
                ? !chosen->is_plain && memcmp(chosen->chunk, self->chunk, size_bytes) == 0
                : chosen->is_plain);
}

static situ_status open_again(const member_file *self, dataset **out, situ_error *error)
{
    arena memory = {0};
    variable chosen;
    situ_status status = open_dataset(self, &memory, &chosen, out, error);
    if (status == SITU_OK && !is_unchanged(self, *out, &chosen)) {
        close_dataset(*out);
        *out = NULL;
        status = fail_changed(error);
    }
    arena_release(&memory);
    return status;
}

static situ_status begin_use(member_file *self, situ_error *error)
{
    situ_status status = SITU_OK;
    pthread_mutex_lock(&idle.lock);
    while (self->is_opening)
        pthread_cond_wait(&idle.opened, &idle.lock);
    if (!self->source) {
        dataset *source = NULL;
        self->is_opening = true;
        pthread_mutex_unlock(&idle.lock);
        status = open_again(self, &source, error);
        pthread_mutex_lock(&idle.lock);
        self->source = source;
        self->is_opening = false;
        pthread_cond_broadcast(&idle.opened);
    } else if (!self->users) {
        take_idle(self);
    }
    self->users += status == SITU_OK;
    pthread_mutex_unlock(&idle.lock);
    return status;
}

/* A file that was moved or replaced is still read through its descriptor. One that is rewritten is not. */
static situ_status end_read(member_file *self, situ_status status, situ_error *error)
{
    file_stamp now = stamp_of(self, self->source);
    bool is_same_file = self->source->operations->stamp ||
                        (now.device == self->stamp.device && now.inode == self->stamp.inode);
    end_use(self);
    return is_same_file && memcmp(&now, &self->stamp, sizeof now) != 0 ? fail_changed(error) : status;
}

situ_status member_file_read_chunk(member_file *self, const uint64_t *place, chunk_workspace *room,
                                   uint8_t *to, situ_error *error)
{
    SITU_TRY(begin_use(self, error));
    const dataset_operations *operations = self->source->operations;
    return end_read(self,
                    self->is_one_stream ? operations->read_run(self->source, 0, self->length, room, to, error)
                                        : operations->read_chunk(self->source, place, room, to, error),
                    error);
}

situ_status member_file_read_run(member_file *self, uint64_t first, size_t count, uint8_t *to,
                                 situ_error *error)
{
    SITU_TRY(begin_use(self, error));
    chunk_workspace room = buffers_take_workspace();
    situ_status status = self->source->operations->read_run(self->source, first, count, &room, to, error);
    buffers_give_workspace(&room);
    return end_read(self, status, error);
}
