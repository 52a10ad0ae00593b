/*
 * Memory that is freed all at once. A zeroed arena is empty and ready. Functions give NULL when memory ends.
 */
#ifndef SITU_BASE_ARENA_H
#define SITU_BASE_ARENA_H

#include <stddef.h>

typedef struct arena_block arena_block;

typedef struct {
    arena_block *blocks;
    char *free;
    size_t free_bytes;
} arena;

/* Zeroed, and aligned for any type. */
void *arena_allocate(arena *memory, size_t count, size_t element_bytes);
#define ARENA_NEW(memory, type, count) ((type *)arena_allocate((memory), (count), sizeof(type)))

/* The copy is followed by a zero byte, so that text becomes a C string. */
void *arena_copy(arena *memory, const void *bytes, size_t size_bytes);
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_release(arena *memory);

#endif
