#include "device/node/frame.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

enum { READ_BYTES = 256 << 10, TASK_TEXTS = 4 };

static situ_status fail_garbled(situ_error *error)
{
    return situ_fail(error, SITU_DEVICE_FAULT, "what came through ssh is garbled");
}

void frame_encode_header(const node_frame *frame, uint8_t to[FRAME_HEADER_BYTES])
{
    uint64_t header = frame->payload_bytes | (uint64_t)frame->node << 32 | (uint64_t)frame->channel << 48 |
                      (uint64_t)frame->kind << 56;
    header = htole64(header);
    memcpy(to, &header, sizeof header);
}

static situ_status decode_header(const uint8_t bytes[FRAME_HEADER_BYTES], node_frame *out, situ_error *error)
{
    uint64_t header;
    memcpy(&header, bytes, sizeof header);
    header = le64toh(header);
    uint32_t size_bytes = (uint32_t)header, node = (uint16_t)(header >> 32);
    uint8_t channel = (uint8_t)(header >> 48), kind = (uint8_t)(header >> 56);
    if (size_bytes > FRAME_PAYLOAD_BYTES || node >= NODE_LIMIT || channel >= NODE_CHANNELS ||
        kind >= FRAME_KIND_COUNT)
        return fail_garbled(error);
    *out = (node_frame){kind, node, channel, NULL, size_bytes};
    return SITU_OK;
}

situ_status frame_encode_task(frame_kind kind, const frame_task *task, node_frame *out, situ_error *error)
{
    char *payload;
    int length = asprintf(&payload, "%" PRIu32 "%c%" PRIu32 "%c%s%c%s", task->silence_seconds, '\0',
                          task->node_count, '\0', task->folder, '\0', task->subject);
    if (length < 0)
        return situ_fail_memory(error);
    *out = (node_frame){.kind = kind, .payload = payload, .payload_bytes = (size_t)length + 1};
    return SITU_OK;
}

situ_status frame_decode_task(const node_frame *frame, frame_task *out, situ_error *error)
{
    const char *texts[TASK_TEXTS], *next = frame->payload, *end = next + frame->payload_bytes;
    for (size_t i = 0; i < TASK_TEXTS; i++) {
        const char *zero = memchr(next, '\0', end - next);
        if (!zero)
            return fail_garbled(error);
        texts[i] = next;
        next = zero + 1;
    }
    uint64_t seconds, count;
    if (next != end || !number_parse(texts[0], &seconds) || !number_parse(texts[1], &count) || seconds == 0 ||
        seconds > FRAME_LONGEST_SILENCE_SECONDS || count > NODE_LIMIT)
        return fail_garbled(error);
    *out = (frame_task){(uint32_t)seconds, (uint32_t)count, texts[2], texts[3]};
    return SITU_OK;
}

/* Reads until so many bytes lie ahead. */
static situ_status fill(frame_reader *self, size_t size_bytes, situ_error *error)
{
    size_t left_bytes = self->buffer.count - self->taken_bytes;
    if (self->buffer.items && left_bytes >= size_bytes)
        return SITU_OK;
    if (!vector_reserve(&self->buffer, size_bytes + READ_BYTES))
        return situ_fail_memory(error);
    if (self->buffer.items && self->taken_bytes)
        memmove(self->buffer.items, self->buffer.items + self->taken_bytes, left_bytes);
    self->buffer.count = left_bytes;
    self->taken_bytes = 0;
    for (size_t got; self->buffer.count < size_bytes; self->buffer.count += got)
        SITU_TRY(
            self->source(self->context, self->buffer.items + self->buffer.count, READ_BYTES, &got, error));
    return SITU_OK;
}

situ_status frame_reader_find(frame_reader *self, const char *marker, situ_error *error)
{
    size_t length = strlen(marker);
    for (size_t skipped = 0; skipped < FRAME_PREAMBLE_BYTES; skipped++, self->taken_bytes++) {
        SITU_TRY(fill(self, length, error));
        if (memcmp(self->buffer.items + self->taken_bytes, marker, length) == 0) {
            self->taken_bytes += length;
            return SITU_OK;
        }
    }
    return situ_fail(error, SITU_LIMIT, "the login printed more than %d MB before Situ could start",
                     FRAME_PREAMBLE_BYTES >> 20);
}

situ_status frame_reader_take(frame_reader *self, size_t size_bytes, const uint8_t **out, situ_error *error)
{
    SITU_TRY(fill(self, size_bytes, error));
    *out = self->buffer.items + self->taken_bytes;
    self->taken_bytes += size_bytes;
    return SITU_OK;
}

situ_status frame_reader_next(frame_reader *self, node_frame *out, situ_error *error)
{
    node_frame frame;
    do {
        const uint8_t *bytes;
        SITU_TRY(frame_reader_take(self, FRAME_HEADER_BYTES, &bytes, error));
        SITU_TRY(decode_header(bytes, &frame, error));
        SITU_TRY(frame_reader_take(self, frame.payload_bytes, &bytes, error));
        frame.payload = bytes;
    } while (frame.kind == FRAME_ALIVE);
    *out = frame;
    return SITU_OK;
}

void frame_reader_release(frame_reader *self)
{
    vector_release(&self->buffer);
}
