/*
 * Frames gather in one buffer while a thread writes the other, so all that are waiting go in one write. That
 * matters where a connection uses Nagle's algorithm, as one to a jump host may: of two short writes, the
 * second would wait a round trip for the first to be acknowledged.
 */
#include "device/node/frame_writer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum { GATHER_NANOS = 1000000, GATHER_BYTES = 32 << 10, WAITING_BYTES = 2 << 20, SIGNS_PER_SILENCE = 8 };

typedef VECTOR(uint8_t) byte_buffer;

struct frame_writer {
    int descriptor;
    uint64_t pause_nanos; /* between signs of life */
    pthread_t thread;
    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t has_work, has_room;
    byte_buffer waiting;
    uint64_t due_nanos; /* when the thread writes next, be it only a sign of life */
    bool is_writing, is_broken, is_closing;
};

static bool append(byte_buffer *buffer, const node_frame *frame)
{
    if (!vector_reserve(buffer, buffer->count + FRAME_HEADER_BYTES + frame->payload_bytes))
        return false;
    frame_encode_header(frame, buffer->items + buffer->count);
    if (frame->payload_bytes)
        memcpy(buffer->items + buffer->count + FRAME_HEADER_BYTES, frame->payload, frame->payload_bytes);
    buffer->count += FRAME_HEADER_BYTES + frame->payload_bytes;
    return true;
}

static bool write_all(int descriptor, const byte_buffer *buffer)
{
    for (size_t done = 0; done < buffer->count;) {
        ssize_t put = write(descriptor, buffer->items + done, buffer->count - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

/* The lock is released meanwhile. The spare buffer is empty before and after. */
static void write_waiting(frame_writer *self, byte_buffer *spare)
{
    byte_buffer full = self->waiting;
    self->waiting = *spare;
    self->due_nanos = clock_nanos() + self->pause_nanos;
    self->is_writing = true;
    pthread_cond_broadcast(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    bool is_written = (full.count || append(&full, &(node_frame){.kind = FRAME_ALIVE})) &&
                      write_all(self->descriptor, &full);
    full.count = 0;
    *spare = full;
    pthread_mutex_lock(&self->lock);
    self->is_writing = false;
    self->is_broken |= !is_written;
    pthread_cond_broadcast(&self->has_room);
}

/* With SIGPIPE blocked, a broken stream is only an error. */
static void *write_frames(void *argument)
{
    frame_writer *self = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    byte_buffer spare = {0};
    pthread_mutex_lock(&self->lock);
    while (!self->is_broken && !self->is_closing) {
        struct timespec due = timespec_from_nanos(self->due_nanos);
        if (clock_nanos() < self->due_nanos)
            pthread_cond_clockwait(&self->has_work, &self->lock, CLOCK_MONOTONIC, &due);
        else
            write_waiting(self, &spare);
    }
    pthread_mutex_unlock(&self->lock);
    vector_release(&spare);
    return NULL;
}

situ_status frame_writer_open(int descriptor, uint32_t silence_seconds, frame_writer **out, situ_error *error)
{
    frame_writer *self = malloc(sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    uint64_t pause_nanos = (uint64_t)silence_seconds * NANOS_PER_SECOND / SIGNS_PER_SILENCE;
    *self = (frame_writer){.descriptor = descriptor,
                           .pause_nanos = pause_nanos,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .has_work = PTHREAD_COND_INITIALIZER,
                           .has_room = PTHREAD_COND_INITIALIZER,
                           .due_nanos = clock_nanos() + pause_nanos};
    int failure = pthread_create(&self->thread, NULL, write_frames, self);
    if (failure) {
        free(self);
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure));
    }
    *out = self;
    return SITU_OK;
}

static void write_by(frame_writer *self, uint64_t due_nanos)
{
    if (self->waiting.count && due_nanos < self->due_nanos) {
        self->due_nanos = due_nanos;
        pthread_cond_signal(&self->has_work);
    }
}

bool frame_writer_put(frame_writer *self, const node_frame *frame)
{
    pthread_mutex_lock(&self->lock);
    while (!self->is_broken && self->waiting.count > WAITING_BYTES)
        pthread_cond_wait(&self->has_room, &self->lock);
    bool is_put = !self->is_broken && append(&self->waiting, frame);
    write_by(self, self->waiting.count < GATHER_BYTES ? clock_nanos() + GATHER_NANOS : 0);
    pthread_mutex_unlock(&self->lock);
    return is_put;
}

void frame_writer_hurry(frame_writer *self)
{
    pthread_mutex_lock(&self->lock);
    write_by(self, 0);
    pthread_mutex_unlock(&self->lock);
}

void frame_writer_drain(frame_writer *self)
{
    pthread_mutex_lock(&self->lock);
    write_by(self, 0);
    while (!self->is_broken && (self->waiting.count || self->is_writing))
        pthread_cond_wait(&self->has_room, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

void frame_writer_close(frame_writer *self)
{
    if (!self)
        return;
    frame_writer_drain(self);
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    vector_release(&self->waiting);
    free(self);
}
