/*
 * Whole small arrays in WRAM. One that all tasklets read is copied in once. One that they add to, such as a
 * histogram, has copies that start as zeros: one for each tasklet, or one for all if room is short. At the
 * end the tasklets add the copies to the array in MRAM, and take its pieces in turn, so that they need no
 * lock.
 */
#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"
#include "vm/memory.h"

enum { PIECE_BYTES = 32 };

/* The copy has room to spare, and the device may have only some rows, so it may take in what lies beside. */
void vm_copy_read(uint8_t *copy, uint32_t size_bytes, uint32_t word)
{
    vm_read(copy, word, 8);
    uint32_t origin = *(const uint32_t *)copy & ~7U;
    uint32_t end = vm_minimum(origin + size_bytes, DPU_MRAM_BYTES);
    for (uint32_t at = origin, piece; at < end; at += piece) {
        piece = vm_minimum(end - at, VM_MOST_DMA_BYTES);
        vm_read(copy + (at - origin), at, piece);
    }
}

void vm_copy_clear(uint64_t *copy, uint32_t size_bytes, uint32_t part, uint32_t count)
{
    const uint64_t *end = copy + size_bytes / sizeof *copy;
    for (copy += part; copy < end; copy += count)
        __asm__ volatile("dpu.sd %0, 0, 0" ::"r"(copy) : "memory");
}

/* Whole granules around the rows of all tasklets. */
static vm_summed_rows find_all_rows(uint32_t rows_offset)
{
    vm_summed_rows all = {.low = UINT32_MAX};
    const uint8_t *place = vm_tasklet_group.first_area + rows_offset;
    for (uint32_t left = vm_tasklet_group.count; left; left--, place += vm_tasklet_group.area_bytes) {
        const vm_summed_rows *own = (const vm_summed_rows *)place;
        if (own->low < own->high)
            all =
                (vm_summed_rows){vm_minimum(all.low, own->low), vm_maximum(all.high, own->high), own->origin};
    }
    return (vm_summed_rows){all.low & ~7U, (all.high + 7) & ~7U, all.origin & ~7U};
}

#define DEFINE_ADD(name, type)                                                                         \
    static void name(uint8_t *totals, uint32_t size_bytes, const uint8_t *copies, uint32_t copy_count) \
    {                                                                                                  \
        uint32_t area_bytes = vm_tasklet_group.area_bytes;                                             \
        for (uint32_t at = 0; at < size_bytes; at += sizeof(type)) {                                   \
            type total = *(type *)(totals + at);                                                       \
            const uint8_t *copy = copies + at;                                                         \
            for (uint32_t left = copy_count; left; left--, copy += area_bytes)                         \
                total += *(const type *)copy;                                                          \
            *(type *)(totals + at) = total;                                                            \
        }                                                                                              \
    }

DEFINE_ADD(add_bytes, uint8_t)
DEFINE_ADD(add_shorts, uint16_t)
DEFINE_ADD(add_ints, uint32_t)
DEFINE_ADD(add_longs, uint64_t)
DEFINE_ADD(add_floats, float)
DEFINE_ADD(add_doubles, double)

void vm_copy_add(const uint8_t *copies, uint32_t copy_count, vm_sum_kind kind, uint32_t rows_offset,
                 uint32_t number)
{
    static void (*const adders[])(uint8_t *, uint32_t, const uint8_t *, uint32_t) = {
        add_bytes, add_shorts, add_ints, add_longs, add_floats, add_doubles};
    _Alignas(8) uint8_t totals[PIECE_BYTES];
    vm_summed_rows rows = find_all_rows(rows_offset);
    if (!rows.high)
        return;
    for (uint32_t at = rows.low + number * PIECE_BYTES; at < rows.high;
         at += vm_tasklet_group.count * PIECE_BYTES) {
        uint32_t piece = vm_minimum(rows.high - at, PIECE_BYTES);
        vm_read(totals, at, piece);
        adders[kind](totals, piece, copies + (at - rows.origin), copy_count);
        vm_write(at, totals, piece);
    }
}
