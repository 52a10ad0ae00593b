/*
 * A DPU reaches its memory only in whole, aligned granules of 8 bytes. Anything else is done in the tasklet's
 * buffer: the granules around the bytes are read, changed there, and written back. On a cpu, memory is a
 * plain array.
 */
#include "vm/memory.h"

#ifdef VM_DIRECT_MEMORY

/* The bytes may be the last of a mapped file, and other devices may be writing their neighbours. */
static void copy_exactly(void *to, const void *from, uint32_t count)
{
    if (count == 8)
        __builtin_memcpy(to, from, 8);
    else if (count == 4)
        __builtin_memcpy(to, from, 4);
    else if (count == 2)
        __builtin_memcpy(to, from, 2);
    else
        __builtin_memcpy(to, from, count);
}

uint64_t vm_load_bytes(vm_address from, uint32_t count)
{
    uint64_t bits = 0;
    copy_exactly(&bits, vm_memory + from, count);
    return bits;
}

void vm_store_bytes(vm_address to, uint32_t count, uint64_t bits)
{
    copy_exactly(vm_memory + to, &bits, count);
}

void vm_zero(vm_address to, vm_address size_bytes)
{
    __builtin_memset(vm_memory + to, 0, size_bytes);
}

void vm_fill(vm_address to, vm_address size_bytes, uint64_t pair)
{
    for (vm_address done = 0; done < size_bytes; done += sizeof pair)
        vm_store_pair(to + done, pair);
}

void vm_move(vm_address to, vm_address from, vm_address size_bytes)
{
    __builtin_memmove(vm_memory + to, vm_memory + from, size_bytes);
}

#else

enum { HALF_BYTES = VM_BUFFER_BYTES / 2, PIECE_BYTES = HALF_BYTES - 8 };

static uint32_t span_bytes(vm_address address, uint32_t count)
{
    return ((address & 7) + count + 7) & ~7U;
}

/* Reads the granules that hold the bytes, and gives the place of the first byte in the buffer. */
static uint8_t *read_span(uint8_t *buffer, vm_address address, uint32_t count)
{
    vm_read(buffer, address & ~7U, span_bytes(address, count));
    return buffer + (address & 7);
}

static void write_span(const uint8_t *buffer, vm_address address, uint32_t count)
{
    vm_write(address & ~7U, buffer, span_bytes(address, count));
}

uint64_t vm_load_bytes(vm_address from, uint32_t count)
{
    const uint8_t *bytes = read_span(vm_self()->buffers, from, count);
    uint64_t bits = 0;
    while (count)
        bits = bits << 8 | bytes[--count];
    return bits;
}

void vm_store_bytes(vm_address to, uint32_t count, uint64_t bits)
{
    uint8_t *buffer = vm_self()->buffers;
    uint8_t *bytes = read_span(buffer, to, count);
    for (uint32_t i = 0; i < count; i++, bits >>= 8)
        bytes[i] = (uint8_t)bits;
    write_span(buffer, to, count);
}

/* One tasklet takes 11 cycles for each instruction between two DMAs, so most go in unrolled rounds. */
__attribute__((noinline)) void vm_fill(vm_address to, vm_address size_bytes, uint64_t pair)
{
    enum { ROUND_BYTES = 8 * VM_BUFFER_BYTES };
    uint64_t *pairs = (uint64_t *)vm_self()->buffers;
    for (uint32_t i = 0; i < vm_minimum(size_bytes, VM_BUFFER_BYTES) / 8; i++)
        pairs[i] = pair;
    for (; size_bytes >= ROUND_BYTES; size_bytes -= ROUND_BYTES) {
#pragma clang loop unroll(full)
        for (uint32_t i = 0; i < ROUND_BYTES / VM_BUFFER_BYTES; i++, to += VM_BUFFER_BYTES)
            vm_write(to, pairs, VM_BUFFER_BYTES);
    }
    while (size_bytes) {
        uint32_t piece = vm_minimum(size_bytes, VM_BUFFER_BYTES);
        vm_write(to, pairs, piece);
        to += piece;
        size_bytes -= piece;
    }
}

void vm_zero(vm_address to, vm_address size_bytes)
{
    vm_fill(to, size_bytes, 0);
}

static void move_piece(vm_address to, vm_address from, uint32_t count)
{
    uint8_t *buffer = vm_self()->buffers;
    const uint8_t *source = read_span(buffer, from, count);
    uint32_t misalignment = to | from | count;
    if (misalignment & 7) {
        buffer += HALF_BYTES;
        uint8_t *target = read_span(buffer, to, count);
        if (misalignment & 3)
            for (uint32_t i = 0; i < count; i++)
                target[i] = source[i];
        else
            for (uint32_t i = 0; i < count; i += 4)
                *(uint32_t *)(target + i) = *(const uint32_t *)(source + i);
    }
    write_span(buffer, to, count);
}

/* All pieces but the first and the last are whole granules of the target. */
void vm_move(vm_address to, vm_address from, vm_address size_bytes)
{
    bool backwards = to - from < size_bytes;
    for (uint32_t done = 0, piece; done < size_bytes; done += piece) {
        uint32_t left = size_bytes - done;
        uint32_t ragged = (backwards ? to + left : -(to + done)) & 7;
        piece = vm_minimum(left, ragged && left > PIECE_BYTES ? ragged : PIECE_BYTES);
        uint32_t offset = backwards ? left - piece : done;
        move_piece(to + offset, from + offset, piece);
    }
}

#endif
