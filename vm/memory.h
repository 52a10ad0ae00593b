/* Device memory in units other than a DMA's, and the layout of the runtime's private area. */
#ifndef SITU_VM_MEMORY_H
#define SITU_VM_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

#include "machine.h"

enum {
    VM_BUCKET_AREA = VM_PRIVATE_AREA, /* the table of answers */
    VM_BUCKET_BYTES = 0x4000,
    VM_ANSWER_AREA = VM_BUCKET_AREA + VM_BUCKET_BYTES,
    VM_ANSWER_BYTES = 0x100000,
    VM_FRAME_AREA = VM_ANSWER_AREA + VM_ANSWER_BYTES, /* the interpreter's stack */
    VM_FRAME_BYTES = 0x200000,
    VM_HEAP_AREA = VM_FRAME_AREA + VM_FRAME_BYTES, /* the collector's tables, then objects */
};

/* An address or a size in units of 8 bytes. */
typedef uint32_t vm_granule;

enum { VM_GRANULE_SHIFT = 3, VM_GRANULE_TO_REF_SHIFT = VM_GRANULE_SHIFT - VM_REF_SHIFT };

static inline vm_address vm_address_of(vm_ref object)
{
    return (vm_address)object << VM_REF_SHIFT;
}

static inline vm_address vm_granule_bytes(vm_granule granule)
{
    return (vm_address)granule << VM_GRANULE_SHIFT;
}

static inline vm_granule vm_granule_of(vm_ref object)
{
    return object >> VM_GRANULE_TO_REF_SHIFT;
}

static inline vm_ref vm_ref_of(vm_granule granule)
{
    return granule << VM_GRANULE_TO_REF_SHIFT;
}

static inline uint64_t vm_pair(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

static inline uint32_t vm_high(uint64_t pair)
{
    return (uint32_t)(pair >> 32);
}

static inline uint32_t vm_minimum(uint32_t first, uint32_t second)
{
    return first < second ? first : second;
}

static inline uint32_t vm_maximum(uint32_t first, uint32_t second)
{
    return first > second ? first : second;
}

/* The address is a multiple of 8. */
static inline uint64_t vm_load_pair(vm_address from)
{
    _Alignas(8) uint64_t pair;
    vm_read(&pair, from, sizeof pair);
    return pair;
}

static inline void vm_store_pair(vm_address to, uint64_t pair)
{
    _Alignas(8) uint64_t aligned = pair;
    vm_write(to, &aligned, sizeof aligned);
}

/* The address is a multiple of 4. */
static inline uint32_t vm_load_word(vm_address from)
{
    uint64_t pair = vm_load_pair(from & ~(vm_address)7);
    return from & 4 ? vm_high(pair) : (uint32_t)pair;
}

/* 1 to 8 bytes at any address, zero-extended. These and the next three overwrite the tasklet's buffers. */
uint64_t vm_load_bytes(vm_address from, uint32_t count);
void vm_store_bytes(vm_address to, uint32_t count, uint64_t bits);

/* The address and the size are multiples of 8. */
void vm_zero(vm_address to, vm_address size_bytes);
void vm_fill(vm_address to, vm_address size_bytes, uint64_t pair);

/* As memmove. */
void vm_move(vm_address to, vm_address from, vm_address size_bytes);

#endif
