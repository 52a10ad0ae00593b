/*
 * The memory that decoding a chunk takes. A few of each kind are kept for the next chunk, since fresh pages
 * cost as much as a fast codec. Any thread may call these.
 */
#ifndef SITU_FORMATS_DECODING_BUFFERS_H
#define SITU_FORMATS_DECODING_BUFFERS_H

#include "formats/source/dataset.h"

/* NULL if memory runs out. */
uint8_t *buffers_take(size_t size_bytes);
void buffers_give(uint8_t *buffer, size_t size_bytes);

/* Up to that much may be kept beyond the few, until the next call. */
void buffers_set_room(uint64_t size_bytes);

chunk_workspace buffers_take_workspace(void);
void buffers_give_workspace(chunk_workspace *room);

/* Frees those that are kept. */
void buffers_release(void);

#endif
