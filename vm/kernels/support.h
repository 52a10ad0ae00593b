/*
 * What the kernel of a loop nest (src/kernels) calls on a DPU. It has a workspace in WRAM:
 *
 *     | the words of each stretch | arrays that all read | an area for each tasklet: its views and its sums |
 *
 * A place is an offset in the workspace or in an area. Places and their sizes are multiples of 8.
 */
#ifndef SITU_VM_KERNELS_SUPPORT_H
#define SITU_VM_KERNELS_SUPPORT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    VM_KERNEL_TASKLETS = 14, /* a few more than the 11 that fill the pipeline, since some wait for a DMA */
    VM_KERNEL_FRAME_BYTES =
        128, /* of the kernel's own function. What it needs beyond, it leaves of the workspace. */
    VM_MOST_DMA_BYTES = 2048,
};

/* For VM_ORDER_RUN: reports the most bytes that a workspace can have. */
void vm_report_workspace(void);

typedef void vm_kernel(uint64_t *words, uint8_t *area, uint8_t *workspace);

/* Reads the words from the batch area. `count_word` is the number of the word that is 0 in an idle stretch.
 */
void vm_kernel_begin(uint32_t tasklets, uint32_t word_count, uint32_t count_word, uint32_t areas,
                     uint32_t area_bytes);

/*
 * An array is named by the number of its first word and its rank. In a copy in WRAM, element 0 is at the
 * place plus the low three bits of its address.
 */
void vm_kernel_keep(uint32_t word, uint32_t rank, uint32_t element_shift, uint32_t place);

/* Runs the kernel for each stretch that is not idle, with a zeroed first `zeroed_bytes` of its area. */
void vm_kernel_run(vm_kernel *kernel, uint32_t zeroed_bytes);

/* Adds the tasklets' copies to the array, whose elements are integers. */
void vm_kernel_sum(uint32_t word, uint32_t rank, uint32_t element_shift, uint32_t place);

/* Writes the words back. */
void vm_kernel_end(void);

/* An array's words are its address, a size and a stride for each dimension, its first row and its end row. */
static inline int32_t vm_array_row(const uint64_t *words, uint32_t rank, bool end)
{
    return (int32_t)words[1 + 2 * rank + end];
}

static inline uint32_t vm_row_address(const uint64_t *words, uint32_t element_shift, int32_t row)
{
    return (uint32_t)words[0] + ((uint32_t)row * (uint32_t)words[2] << element_shift);
}

/* A tasklet's view of its rows of an array, through the buffer that follows this. */
typedef struct {
    uint32_t start;     /* the address that the buffer holds, a multiple of 8 */
    uint32_t low, high; /* of the rows */
    uint16_t size_bytes;
    uint16_t use;
} vm_view;

typedef enum {
    VM_VIEW_READS,
    VM_VIEW_UPDATES,
    VM_VIEW_OVERWRITES, /* the tasklet reads none of the rows, and writes upwards from their start with no gap
                         */
} vm_view_use;

/* The start is then 0, which is no array's. */
void vm_view_open(vm_view *view, const uint64_t *words, uint32_t rank, uint32_t element_shift,
                  uint32_t size_bytes, vm_view_use use);

/* Writes the buffer back, and makes it hold those bytes and as many more as it can. Gives the new start. */
uint32_t vm_view_move(vm_view *view, uint32_t address, uint32_t size_bytes);
void vm_view_close(const vm_view *view);

#endif
