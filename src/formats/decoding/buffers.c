#include "formats/decoding/buffers.h"

#include <pthread.h>

#include "formats/decoding/pages.h"

/* Smaller ones are malloc's. */
enum { LEAST_MAPPED_BYTES = 128 << 10 };
enum { MOST_KEPT = 16, LEAST_ROOM_BYTES = 8 << 20, MOST_KEPT_WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    uint8_t *bytes;
    size_t size_bytes;
} kept_buffer;

static struct {
    pthread_mutex_t lock;
    VECTOR(kept_buffer) buffers;
    chunk_workspace workspaces[MOST_KEPT];
    size_t workspace_count, buffer_bytes, room_bytes, workspace_bytes;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static kept_buffer take_kept(size_t index)
{
    kept_buffer taken = kept.buffers.items[index];
    kept.buffers.items[index] = kept.buffers.items[--kept.buffers.count];
    kept.buffer_bytes -= taken.size_bytes;
    return taken;
}

static void free_down_to(size_t most_bytes)
{
    while (kept.buffer_bytes > most_bytes) {
        kept_buffer buffer = take_kept(0);
        pages_free(buffer.bytes, buffer.size_bytes);
    }
}

uint8_t *buffers_take(size_t size_bytes)
{
    if (size_bytes < LEAST_MAPPED_BYTES)
        return malloc(size_bytes);
    pthread_mutex_lock(&kept.lock);
    size_t count = kept.buffers.count;
    while (count && kept.buffers.items[count - 1].size_bytes != size_bytes)
        count--;
    uint8_t *found = count ? take_kept(count - 1).bytes : NULL;
    pthread_mutex_unlock(&kept.lock);
    return found ? found : pages_allocate(size_bytes);
}

void buffers_give(uint8_t *buffer, size_t size_bytes)
{
    if (!buffer || size_bytes < LEAST_MAPPED_BYTES) {
        free(buffer);
        return;
    }
    pthread_mutex_lock(&kept.lock);
    if (vector_push(&kept.buffers, (kept_buffer){buffer, size_bytes}))
        kept.buffer_bytes += size_bytes;
    else
        pages_free(buffer, size_bytes);
    free_down_to(kept.room_bytes + LEAST_ROOM_BYTES);
    pthread_mutex_unlock(&kept.lock);
}

void buffers_set_room(uint64_t size_bytes)
{
    pthread_mutex_lock(&kept.lock);
    kept.room_bytes = size_bytes;
    free_down_to(size_bytes + LEAST_ROOM_BYTES);
    pthread_mutex_unlock(&kept.lock);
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
    free_down_to(0);
    vector_release(&kept.buffers);
    while (kept.workspace_count)
        chunk_workspace_release(&kept.workspaces[--kept.workspace_count]);
    kept.workspace_bytes = 0;
    pthread_mutex_unlock(&kept.lock);
}
