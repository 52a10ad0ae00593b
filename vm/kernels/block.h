/*
 * What the host and a DPU agree on to run a loop nest (src/kernels).
 *
 * The host writes a block to the batch area. The DPU copies it to the start of its workspace in WRAM, runs
 * the kernel on its tasklets, and copies the block's last part back.
 *
 *     workspace:  vm_block | placements | values | small arrays | tasks | totals | an area for each tasklet
 *                                                               ^ output         ^ areas
 */
#ifndef SITU_VM_KERNELS_BLOCK_H
#define SITU_VM_KERNELS_BLOCK_H

#include <stdint.h>

/* A few more than the 11 that fill the pipeline, since some wait for a DMA. */
enum { VM_KERNEL_TASKLETS = 14 };

/* Offsets and sizes are bytes in the workspace, and multiples of 8. */
typedef struct {
    uint32_t work;  /* a vm_kernel */
    uint32_t merge; /* 0, or a vm_kernel that runs when all tasklets have done the first */
    uint32_t tasklet_count;
    uint32_t input_bytes;
    uint32_t output, areas;
    uint32_t area_bytes;
    uint32_t placement_count;
} vm_block;

typedef void vm_kernel(uint8_t *workspace, uint8_t *area, uint32_t tasklet);

/*
 * Where a DPU has the part of an array that it uses. An offset counts bytes from the start of the DPU's own
 * slice of the array. What lies before or after that, the host has copied from other DPUs. All are multiples
 * of 8.
 */
typedef struct {
    int32_t low, high; /* the offsets that are there */
    int32_t own_bytes;
    uint32_t before, own, after; /* for each, the address of offset 0 */
    uint32_t backup;             /* the same for a copy of the own part that is made first, or 0 */
    uint32_t first_byte;         /* of the own slice in the whole array, modulo 2^32 */
} vm_placement;

/* A tasklet's view of an array. The buffer follows. */
typedef struct {
    int32_t start;                 /* the offset that the buffer holds, a multiple of 8 */
    int32_t write_low, write_high; /* the offsets that only this tasklet may write; any number */
    uint16_t placement;            /* its place in the workspace */
    uint16_t size_bytes;           /* of the buffer, plus VM_VIEW_OVERWRITES */
} vm_view;

enum {
    VM_VIEW_EMPTY = INT32_MIN, /* a start */
    VM_VIEW_OVERWRITES = 1,    /* the tasklet writes all its offsets, upwards, and reads none */
    VM_VIEW_MOST_BYTES = 2048,
};

/* Writes the buffer back, and makes it hold those bytes, and as many more as it can. Gives the new start. */
int32_t vm_view_move(vm_view *view, int32_t offset, int32_t size_bytes);
void vm_view_flush(const vm_view *view);

/* For VM_ORDER_RUN. The first reports the bytes of the workspace; the second 1 if a tasklet gave up, else 0.
 */
void vm_report_workspace(void);
void vm_run_block(void);

#endif
