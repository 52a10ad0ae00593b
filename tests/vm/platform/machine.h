/* A platform for tests: a DPU's addresses and DMA rules, with threads for tasklets. */
#ifndef SITU_TESTS_VM_MACHINE_H
#define SITU_TESTS_VM_MACHINE_H

#include <stdint.h>

#include "vm/runtime.h"

#define VM_REF_SHIFT VM_DPU_REF_SHIFT
#define VM_CACHE_LINES VM_DPU_CACHE_LINES
#define VM_TASKLETS 4

typedef uint32_t vm_address;

vm_tasklet *vm_self(void);
void vm_read(void *to, vm_address from, uint32_t size_bytes);
void vm_write(vm_address to, const void *from, uint32_t size_bytes);

enum { PLATFORM_STACK_WORDS = 64 };

typedef struct {
    uint8_t *memory;
    uint32_t memory_bytes;
    uint64_t dma_count;
    uint32_t share_count;
    uintptr_t stack[PLATFORM_STACK_WORDS]; /* all that the collector sees of a stack */
    uint32_t frame_count;                  /* of a backtrace, whose words count from 1 */
    void (*serve)(void);                   /* the host, which writes an order with VM_RESUME */
} test_platform;

extern test_platform platform;

/* A device whose memory holds rubbish. */
void platform_reset(uint32_t memory_bytes, void (*serve)(void));

/* Runs the order in vm_control. */
void platform_launch(void);

#endif
