#include "device/node/program/uplink.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "device/node/frame_writer.h"

enum { MILLIS_PER_SECOND = 1000, TASK_SECONDS = 60 };

static frame_source read_input;

static struct {
    int input;
    uint32_t silence_seconds;
    frame_reader reader;
    frame_writer *writer;
    arena memory;
} uplink = {.silence_seconds = TASK_SECONDS, .reader.source = read_input};

static situ_status read_input(void *context, void *bytes, size_t most_bytes, size_t *size_bytes,
                              situ_error *error)
{
    (void)context;
    int ready;
    do
        ready = poll(&(struct pollfd){uplink.input, POLLIN, 0}, 1,
                     (int)uplink.silence_seconds * MILLIS_PER_SECOND);
    while (ready < 0 && errno == EINTR);
    if (ready == 0)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "the nodes were ended, since the host was silent for %d seconds (SITU_SSH_TIMEOUT)",
                         (int)uplink.silence_seconds);
    ssize_t got = read(uplink.input, bytes, most_bytes);
    if (got <= 0)
        return situ_fail(error, SITU_NOT_FOUND, "the host has gone");
    *size_bytes = got;
    return SITU_OK;
}

/* Whatever a library or a child prints must not get among the frames. */
static situ_status take_streams(int *output, situ_error *error)
{
    uplink.input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    *output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int null_device = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (uplink.input < 0 || *output < 0 || null_device < 0 || dup2(null_device, STDIN_FILENO) < 0 ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot take the standard streams: %s", strerror(errno));
    close(null_device);
    return SITU_OK;
}

situ_status uplink_open(frame_kind *kind, frame_task *task, situ_error *error)
{
    int output;
    SITU_TRY(take_streams(&output, error));
    node_frame frame;
    SITU_TRY(frame_reader_next(&uplink.reader, &frame, error));
    if (!(frame.payload = arena_copy(&uplink.memory, frame.payload, frame.payload_bytes)))
        return situ_fail(error, SITU_NO_MEMORY, "out of memory");
    SITU_TRY(frame_decode_task(&frame, task, error));
    *kind = frame.kind;
    uplink.silence_seconds = task->silence_seconds;
    return frame_writer_open(output, task->silence_seconds, &uplink.writer, error);
}

/* The stream may be full, so the cause goes to standard error, which ssh carries too, and only if it fits. */
node_frame uplink_receive(void)
{
    node_frame frame;
    situ_error error;
    situ_status status = frame_reader_next(&uplink.reader, &frame, &error);
    if (status == SITU_OK)
        return frame;
    if (status != SITU_NOT_FOUND && poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) > 0)
        dprintf(STDERR_FILENO, "situ-node: %s\n", error.message);
    _exit(EXIT_FAILURE);
}

void uplink_send_soon(const node_frame *frame)
{
    if (!frame_writer_put(uplink.writer, frame))
        _exit(EXIT_FAILURE);
}

void uplink_send(const node_frame *frame)
{
    uplink_send_soon(frame);
    frame_writer_hurry(uplink.writer);
}

void uplink_send_text(frame_kind kind, uint32_t node, const char *text)
{
    uplink_send(&(node_frame){.kind = kind, .node = node, .payload = text, .payload_bytes = strlen(text)});
}

void uplink_drain(void)
{
    frame_writer_drain(uplink.writer);
}

void uplink_fail(const char *cause)
{
    uplink_send_text(FRAME_FAILED, 0, cause);
    uplink_drain();
    _exit(EXIT_FAILURE);
}
