#include "formats/decoding/buffers.h"

#include <pthread.h>

#include "formats/decoding/pages.h"

/* Smaller ones are malloc's. */
enum { LEAST_MAPPED_BYTES = 128 << 10 };
enum { MOST_KEPT = 16, MOST_KEPT_BYTES = 12 << 20, MOST_KEPT_WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    uint8_t *bytes;
    size_t size_bytes;
} kept_buffer;

static struct {
    pthread_mutex_t lock;
    kept_buffer buffers[MOST_KEPT];
    chunk_workspace workspaces[MOST_KEPT];
    size_t buffer_count, workspace_count, buffer_bytes, workspace_bytes;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static kept_buffer take_kept(size_t index)
{
    kept_buffer taken = kept.buffers[index];
    kept.buffers[index] = kept.buffers[--kept.buffer_count];
    kept.buffer_bytes -= taken.size_bytes;
    return taken;
}

/* If none fits, one goes, so that those of a size that is no longer used do not stay. */
uint8_t *buffers_take(size_t size_bytes)
{
    if (size_bytes < LEAST_MAPPED_BYTES)
        return malloc(size_bytes);
    pthread_mutex_lock(&kept.lock);
    size_t count = kept.buffer_count;
    while (count > 1 && kept.buffers[count - 1].size_bytes != size_bytes)
        count--;
    kept_buffer found = count ? take_kept(count - 1) : (kept_buffer){0};
    pthread_mutex_unlock(&kept.lock);
    if (found.size_bytes == size_bytes)
        return found.bytes;
    pages_free(found.bytes, found.size_bytes);
    return pages_allocate(size_bytes);
}

void buffers_give(uint8_t *buffer, size_t size_bytes)
{
    if (!buffer || size_bytes < LEAST_MAPPED_BYTES) {
        free(buffer);
        return;
    }
    pthread_mutex_lock(&kept.lock);
    bool is_kept = kept.buffer_count < MOST_KEPT && kept.buffer_bytes + size_bytes <= MOST_KEPT_BYTES;
    if (is_kept) {
        kept.buffers[kept.buffer_count++] = (kept_buffer){buffer, size_bytes};
        kept.buffer_bytes += size_bytes;
    }
    pthread_mutex_unlock(&kept.lock);
    if (!is_kept)
        pages_free(buffer, size_bytes);
}

static size_t workspace_bytes(const chunk_workspace *room)
{
    size_t total = 0;
    for (size_t i = 0; i < sizeof room->stages / sizeof *room->stages; i++)
        total += room->stages[i].capacity;
    return total;
}

chunk_workspace buffers_take_workspace(void)
{
    pthread_mutex_lock(&kept.lock);
    chunk_workspace room =
        kept.workspace_count ? kept.workspaces[--kept.workspace_count] : (chunk_workspace){0};
    kept.workspace_bytes -= workspace_bytes(&room);
    pthread_mutex_unlock(&kept.lock);
    return room;
}

void buffers_give_workspace(chunk_workspace *room)
{
    pthread_mutex_lock(&kept.lock);
    bool is_kept = kept.workspace_count < MOST_KEPT &&
                   kept.workspace_bytes + workspace_bytes(room) <= MOST_KEPT_WORKSPACE_BYTES;
    if (is_kept) {
        kept.workspaces[kept.workspace_count++] = *room;
        kept.workspace_bytes += workspace_bytes(room);
    }
    pthread_mutex_unlock(&kept.lock);
    if (!is_kept)
        chunk_workspace_release(room);
}

void buffers_release(void)
{
    pthread_mutex_lock(&kept.lock);
    while (kept.buffer_count) {
        kept_buffer buffer = take_kept(0);
        pages_free(buffer.bytes, buffer.size_bytes);
    }
    while (kept.workspace_count)
        chunk_workspace_release(&kept.workspaces[--kept.workspace_count]);
    kept.workspace_bytes = 0;
    pthread_mutex_unlock(&kept.lock);
}
