/* Compresses the long messages of a late link, which is taken to be a slow one too. */
#ifndef SITU_DEVICE_NODE_PACKING_H
#define SITU_DEVICE_NODE_PACKING_H

#include <stdbool.h>
#include <stddef.h>

/* In place. Gives the new size, or the old one if the message is short or does not shrink. */
size_t node_pack(void *message, size_t size_bytes);

bool node_is_packed(const void *message, size_t size_bytes);

/* In place, and does nothing to a message that is not packed. False if it is garbled or does not fit. */
bool node_unpack(void *message, size_t *size_bytes, size_t capacity_bytes);

#endif
