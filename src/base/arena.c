/*
 * An arena is a list of zeroed blocks, and an allocation takes the next bytes of the current one. A large
 * allocation gets a block of its own, so a block is only given up when less than a quarter of it is left.
 */
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 * 1024, ALIGNMENT = alignof(max_align_t) };

struct arena_block {
    arena_block *next;
    alignas(max_align_t) char bytes[];
};

static char *add_block(arena *memory, size_t size_bytes)
{
    arena_block *block = calloc(1, sizeof *block + size_bytes);
    if (!block)
        return NULL;
    block->next = memory->blocks;
    memory->blocks = block;
    return block->bytes;
}

void *arena_allocate(arena *memory, size_t count, size_t element_bytes)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(count, element_bytes, &size_bytes) || size_bytes > SIZE_MAX / 2)
        return NULL;
    size_bytes = size_bytes ? (size_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size_bytes > BLOCK_BYTES / 4)
        return add_block(memory, size_bytes);
    if (size_bytes > memory->free_bytes) {
        char *fresh = add_block(memory, BLOCK_BYTES);
        if (!fresh)
            return NULL;
        memory->free = fresh;
        memory->free_bytes = BLOCK_BYTES;
    }
    void *result = memory->free;
    memory->free += size_bytes;
    memory->free_bytes -= size_bytes;
    return result;
}

void *arena_copy(arena *memory, const void *bytes, size_t size_bytes)
{
    void *copy = arena_allocate(memory, size_bytes + 1, 1);
    if (copy && size_bytes)
        memcpy(copy, bytes, size_bytes);
    return copy;
}

char *arena_format(arena *memory, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    char *copy = arena_copy(memory, text, (size_t)length);
    free(text);
    return copy;
}

void arena_release(arena *memory)
{
    while (memory->blocks) {
        arena_block *next = memory->blocks->next;
        free(memory->blocks);
        memory->blocks = next;
    }
    *memory = (arena){0};
}
