/* The messages that have come for one channel, in their order. Its owner has the lock. A zeroed one is empty.
 */
#ifndef SITU_DEVICE_NODE_INBOX_H
#define SITU_DEVICE_NODE_INBOX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct inbox_message {
    struct inbox_message *next;
    size_t size_bytes;
    uint8_t bytes[];
} inbox_message;

typedef struct {
    inbox_message *first, *last;
} node_inbox;

/* Keeps a copy. False if there is no memory for it. */
static inline bool inbox_put(node_inbox *self, const void *bytes, size_t size_bytes)
{
    inbox_message *message = malloc(sizeof *message + size_bytes);
    if (!message)
        return false;
    *message = (inbox_message){.size_bytes = size_bytes};
    memcpy(message->bytes, bytes, size_bytes);
    *(self->first ? &self->last->next : &self->first) = message;
    self->last = message;
    return true;
}

/* The caller frees it. NULL if there is none. */
static inline inbox_message *inbox_take(node_inbox *self)
{
    inbox_message *message = self->first;
    if (message)
        self->first = message->next;
    return message;
}

#endif
