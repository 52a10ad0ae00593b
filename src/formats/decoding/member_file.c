#include "formats/decoding/member_file.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "formats/kinds/kinds.h"

enum { MOST_IDLE_FILES = 16 };

/* The open files that nobody is using, with the one that has waited longest first. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t opened;
    TAILQ_HEAD(, member_file) files;
    size_t count;
} idle = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, TAILQ_HEAD_INITIALIZER(idle.files), 0};

/* A folder's time changes with any name in it, as when a variable is added. */
static file_stamp stamp_of(const char *path)
{
    struct stat facts = {0};
    (void)stat(path, &facts);
    file_stamp stamp = {facts.st_dev, facts.st_ino, (uint64_t)facts.st_size,
                        (int64_t)timespec_to_nanos(facts.st_mtim)};
    return S_ISDIR(facts.st_mode) ? (file_stamp){stamp.device, stamp.inode, 0, 0} : stamp;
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
    if (chosen->is_plain)
        return SITU_OK;
    self->chunk = memcpy(self->dimensions + rank, chosen->chunk, rank * sizeof *self->chunk);
    self->chunk_count = 1;
    for (size_t i = 0; i < rank; i++)
        self->chunk_count *= (self->dimensions[i] + self->chunk[i] - 1) / self->chunk[i];
    return variable_chunk_bytes(chosen, &self->chunk_bytes, error);
}

situ_status member_file_open(member_file *self, const decoding_request *request, arena *memory, variable *out,
                             situ_error *error)
{
    self->stamp = stamp_of(self->path);
    SITU_TRY(open_dataset(self, memory, out, &self->source, error));
    self->users = 1;
    member_file_end_use(self);
    SITU_TRY(conversion_make(out, request, &self->values, error));
    return take_layout(self, out, error);
}

static dataset *take_idle(member_file *self)
{
    dataset *source = self->source;
    TAILQ_REMOVE(&idle.files, self, among_idle);
    idle.count--;
    return source;
}

void member_file_close(member_file *self)
{
    pthread_mutex_lock(&idle.lock);
    dataset *source = self->source ? take_idle(self) : NULL;
    pthread_mutex_unlock(&idle.lock);
    close_dataset(source);
    free(self->dimensions);
}

static bool is_unchanged(const member_file *self, const variable *chosen)
{
    file_stamp stamp = stamp_of(self->path);
    element_form form = chosen->shape.form, old = self->values.stored;
    size_t size_bytes = self->rank * sizeof *self->dimensions;
    return memcmp(&stamp, &self->stamp, sizeof stamp) == 0 && chosen->shape.rank == self->rank &&
           form.size_bytes == old.size_bytes && form.big_endian == old.big_endian &&
           (form.kind == FORM_FLOATING) == (old.kind == FORM_FLOATING) &&
           memcmp(chosen->shape.dimensions, self->dimensions, size_bytes) == 0 &&
           (self->chunk ? !chosen->is_plain && memcmp(chosen->chunk, self->chunk, size_bytes) == 0
                        : chosen->is_plain);
}

static situ_status open_again(const member_file *self, dataset **out, situ_error *error)
{
    arena memory = {0};
    variable chosen;
    situ_status status = open_dataset(self, &memory, &chosen, out, error);
    if (status == SITU_OK && !is_unchanged(self, &chosen)) {
        close_dataset(*out);
        *out = NULL;
        status = situ_fail(error, SITU_INVALID, "it has changed since the array was opened");
    }
    arena_release(&memory);
    return status;
}

situ_status member_file_begin_use(member_file *self, situ_error *error)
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

void member_file_end_use(member_file *self)
{
    dataset *surplus = NULL;
    pthread_mutex_lock(&idle.lock);
    if (--self->users == 0) {
        TAILQ_INSERT_TAIL(&idle.files, self, among_idle);
        idle.count++;
    }
    if (idle.count > MOST_IDLE_FILES) {
        member_file *oldest = TAILQ_FIRST(&idle.files);
        surplus = take_idle(oldest);
        oldest->source = NULL;
    }
    pthread_mutex_unlock(&idle.lock);
    close_dataset(surplus);
}
