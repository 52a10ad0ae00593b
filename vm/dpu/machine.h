/* The inline part of vm/platform.h for a DPU. */
#ifndef SITU_VM_DPU_MACHINE_H
#define SITU_VM_DPU_MACHINE_H

#include <stdint.h>

#include "vm/dpu/layout.h"
#include "vm/runtime.h"

enum { VM_REF_SHIFT = VM_DPU_REF_SHIFT, VM_CACHE_LINES = VM_DPU_CACHE_LINES };

/* One more tasklet waits for these and loads their overlays. */
#define VM_TASKLETS 15

#define VM_HAS_WINDOWS

typedef uint32_t vm_address;

/*
 * Keeps a small function in IRAM, where a call and its return take one instruction each. It may call only
 * its like, and its address cannot be taken.
 */
#define VM_RESIDENT __attribute__((section(VM_RESIDENT_SECTION)))

static inline vm_tasklet *vm_self(void)
{
    return __builtin_thread_pointer();
}

/* A DMA adds the top byte of its WRAM operand to its length, which counts 8-byte words after the first. */
static inline uintptr_t vm_dma_operand(uintptr_t address, uint32_t size_bytes)
{
    return address + ((size_bytes - 8) << 21);
}

#define VM_DMA(mnemonic, near, far, size_bytes)                                                          \
    do {                                                                                                 \
        if (__builtin_constant_p(size_bytes))                                                            \
            __asm__ volatile(mnemonic " %0, %1, %2" ::"r"(near), "r"(far), "i"((size_bytes) / 8 - 1)     \
                             : "memory");                                                                \
        else                                                                                             \
            __asm__ volatile(mnemonic " %0, %1, 0" ::"r"(vm_dma_operand((uintptr_t)(near), size_bytes)), \
                             "r"(far)                                                                    \
                             : "memory");                                                                \
    } while (0)

__attribute__((always_inline)) static inline void vm_read(void *to, vm_address from, uint32_t size_bytes)
{
    VM_DMA("dpu.ldma", to, from, size_bytes);
#ifdef __clang_analyzer__ /* which does not see what the DMA writes */
    extern void vm_overwrite(void *bytes);
    vm_overwrite(to);
#endif
}

__attribute__((always_inline)) static inline void vm_write(vm_address to, const void *from,
                                                           uint32_t size_bytes)
{
    VM_DMA("dpu.sdma", from, to, size_bytes);
}

#endif
