/*
 * What the kernel of a loop nest (src/compiler/kernels) calls on a DPU. It has all of WRAM from vm_stack_end
 * up:
 *
 *     | arrays that all use | a stack, then an area, for each tasklet | the stack of tasklet 0 |
 *
 * Tasklet 0 starts the others, which are its group, and loads the code that they lack.
 */
#ifndef SITU_VM_KERNELS_SUPPORT_H
#define SITU_VM_KERNELS_SUPPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "vm/runtime.h"

enum {
    VM_GROUP_TASKLETS = 15,
    VM_AREA_HEAD_BYTES = 32, /* a vm_dpu_tasklet, which is all that it has of a vm_tasklet */
    VM_AREA_ALIGNMENT = 16,
    VM_GROUP_CALLS_BYTES = 352,  /* of stack, for the kernel's callees: arithmetic, tiles, the pager */
    VM_GROUP_LEADER_BYTES = 512, /* of stack, for tasklet 0 */
    VM_GRANULE_LOCKS = 32,
};

/* tasklet_group.c. Tasklets are numbered from 0. */
typedef void vm_tasklet_group_work(uint8_t *area, uint32_t number);

typedef struct {
    vm_tasklet_group_work *work; /* NULL unless the group runs */
    uint8_t *first_area;
    uint32_t area_bytes, count;
} vm_tasklet_group_settings;

extern vm_tasklet_group_settings vm_tasklet_group;

/* The kernel's code lies between the two code addresses. */
void vm_tasklet_group_prepare(uint8_t *first_area, uint32_t area_bytes, uint32_t count, uint32_t first_code,
                              uint32_t last_code);

/* Returns when all have done the work. */
void vm_tasklet_group_run(vm_tasklet_group_work *work);

/* For a change to the 8 bytes at that address, in MRAM or WRAM. The first gives what the second takes. */
uint32_t vm_granule_lock(uint32_t address);
void vm_granule_unlock(uint32_t lock);

/* copies.c. In a copy of an array, element 0 is at the low three bits of its address. */

/* `word` is the place in the batch area of the array's address. */
void vm_copy_read(uint8_t *copy, uint32_t size_bytes, uint32_t word);

/* Zeroes one of `count` parts. */
void vm_copy_clear(uint64_t *copy, uint32_t size_bytes, uint32_t part, uint32_t count);

typedef enum {
    VM_SUM_BYTES,
    VM_SUM_SHORTS,
    VM_SUM_INTS,
    VM_SUM_LONGS,
    VM_SUM_FLOATS,
    VM_SUM_DOUBLES
} vm_sum_kind;

/* Where the rows of a tasklet's iterations lie. Both are 0 if there are none. */
typedef struct {
    uint32_t low, high;
    uint32_t origin; /* the address of element 0 */
} vm_summed_rows;

/*
 * Adds that tasklet's share of the copies, which are an area apart, to the array. Each area has a
 * vm_summed_rows at `rows_offset`.
 */
void vm_copy_add(const uint8_t *copies, uint32_t copy_count, vm_sum_kind kind, uint32_t rows_offset,
                 uint32_t number);

/* tile.c. A tasklet's tile of its rows of an array, through the buffer that follows this. */
typedef struct {
    uint32_t start;     /* the address that the buffer holds: a multiple of 8, or at first 0 */
    uint32_t low, high; /* of the rows */
    uint32_t size_bytes;
} vm_tile;

/* Each makes the buffer hold those bytes and as many more as it can, and gives the new start. */
uint32_t vm_tile_read(vm_tile *tile, uint32_t address, uint32_t size_bytes);
uint32_t vm_tile_update(vm_tile *tile, uint32_t address, uint32_t size_bytes);

/* For a tasklet that reads none of the rows, and writes them from one end with no gap. */
uint32_t vm_tile_fill_up(vm_tile *tile, uint32_t address, uint32_t size_bytes);
uint32_t vm_tile_fill_down(vm_tile *tile, uint32_t address, uint32_t size_bytes);

/* Writes the buffer back. */
void vm_tile_close(const vm_tile *tile);

/* The part of that which deals with granules that are partly a neighbour's. */
void vm_tile_write_ragged(const vm_tile *tile, uint32_t from, uint32_t to);

#endif
