/*
 * What src/dpu/link, the assembly code and the C of this folder agree on.
 *
 * Most code lies in MRAM, in *overlays*: short blocks of instructions that pager.c can load anywhere in IRAM.
 * A *code address* is `overlay << 10 | instruction`, and holds wherever the overlay is. Adding the overlay's
 * entry of vm_overlay_table gives the place in IRAM, or, while the overlay is out, a place in vm_miss_sled,
 * whose every instruction calls the pager. So a jump to code that is loaded needs no test.
 */
#ifndef SITU_VM_DPU_LAYOUT_H
#define SITU_VM_DPU_LAYOUT_H

#define VM_OVERLAY_SHIFT 10
#define VM_OVERLAY_INSTRUCTIONS 256

/* Offsets in a vm_tasklet of the members of vm_dpu_tasklet. */
#define VM_HANDLER_OFFSET 280
#define VM_STACK_LIMIT_OFFSET 284
#define VM_SEGMENT_OFFSET 288
#define VM_STACK_TOP_OFFSET 292
#define VM_RETRY_OFFSET 296
#define VM_WAITING_OFFSET 300

#define VM_COMMAND_OFFSET 64 /* in vm_control */
#define VM_CONTEXT_BYTES 64
#define VM_SPARE_STACK_BYTES 384

#ifndef __ASSEMBLER__

#include <stdint.h>

#include "vm/dpu/hardware.h"
#include "vm/protocol.h"

/* Functions in this section stay in IRAM. */
#define VM_RESIDENT_SECTION ".text.resident"

/* The runtime keeps within the smaller chip, so that the same code runs on both. */
enum {
    VM_IRAM_INSTRUCTIONS = DPU_V1B_INSTRUCTIONS,
    VM_WRAM_BYTES = DPU_V1B_WRAM_BYTES,
    VM_DPU_TASKLETS = DPU_V1B_TASKLETS,
};

enum { VM_MAX_OVERLAYS = 3072, VM_OVERLAY_FUNCTIONS = 6 };

/*
 * The stack in WRAM is a ring of segments. Below each one's limit is room for the last checked frame and
 * one unchecked frame, if both are small, and for the kernel.
 */
enum {
    VM_STACK_SEGMENTS = 4,
    VM_SMALL_FRAME_BYTES = 96,
    VM_RED_ZONE_BYTES = 512,
    VM_SEGMENT_LINK_BYTES = 16,
};

/*
 * A function that calls keeps its return address in the top word of its frame. If it has this flag in its
 * frame's size, that word is instead in a small frame of its own, which each call makes below.
 */
enum { VM_SAVES_LATE = 1, VM_LATE_FRAME_BYTES = 16 };

/*
 * In MRAM an overlay is its instructions as if it were at IRAM's start, then the index, in one byte, of each
 * that has a jump target in its low 16 bits.
 */
typedef struct {
    _Alignas(8) uint32_t address;
    uint16_t instruction_count;
    uint16_t jump_count;
    struct {
        uint16_t end; /* the instruction after its last */
        uint16_t frame_bytes;
    } functions[VM_OVERLAY_FUNCTIONS];
} vm_overlay;

enum {
    VM_STAGING_AREA = VM_CODE_AREA, /* the relocated overlay, on its way to IRAM */
    VM_OVERLAY_DIRECTORY = VM_STAGING_AREA + VM_OVERLAY_INSTRUCTIONS * DPU_INSTRUCTION_BYTES,
    VM_OVERLAY_AREA = VM_OVERLAY_DIRECTORY + VM_MAX_OVERLAYS * sizeof(vm_overlay),
};

/* The word of VM_REPLY_PAGE: which part of IRAM the host is to fill from the staging area. */
#define VM_PAGE_REQUEST(start, count) ((uint32_t)(count) << 16 | (start))

/* The host fills in vm_settings before it loads the runtime. */
typedef struct {
    uint32_t lock; /* first, for the assembly code */
    uint32_t host_loads_overlays;
    uint32_t resident_instructions;
    uint32_t first_unit_overlay;
    uint32_t stack_end;
    uint32_t segment_bytes;
} vm_dpu_settings;

#endif
#endif
