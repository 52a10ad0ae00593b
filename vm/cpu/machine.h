/*
 * A cpu device: native code in the host's process, with memory and a stack of its own.
 *
 *     | reserve | stack | device memory ...
 *                       ^ vm_memory
 */
#ifndef SITU_VM_CPU_MACHINE_H
#define SITU_VM_CPU_MACHINE_H

#include <stdint.h>

#include "vm/cpu/layout.h"
#include "vm/runtime.h"

#define VM_REF_SHIFT VM_CPU_REF_SHIFT
#define VM_CACHE_LINES VM_CPU_CACHE_LINES
#define VM_TASKLETS 1
#define VM_DIRECT_MEMORY
#define VM_RUNS_LOOPS

typedef uint64_t vm_address;

/* The host maps it, and gives each device's code its own. */
extern _Alignas(VM_OBJECT_ALIGNMENT) uint8_t vm_memory[];
extern vm_tasklet vm_cpu_tasklet;

/* The host calls this, on any of its threads, for each launch. */
void vm_cpu_launch(void);

/* Follows a worker's launch that was abandoned at an element that could not be read, and ends it with a
 * reply. */
void vm_cpu_give_up(void);

static inline vm_tasklet *vm_self(void)
{
    return &vm_cpu_tasklet;
}

static inline void vm_read(void *to, vm_address from, uint32_t size_bytes)
{
    __builtin_memcpy(to, vm_memory + from, size_bytes);
}

static inline void vm_write(vm_address to, const void *from, uint32_t size_bytes)
{
    __builtin_memcpy(vm_memory + to, from, size_bytes);
}

#endif
