/* What compiled Java and the interpreter call. src/compiler relies on these names and layouts. */
#ifndef SITU_VM_RUNTIME_H
#define SITU_VM_RUNTIME_H

#include <stdint.h>

#include "vm/protocol.h"

/* A class, a question or a reference; on a cpu also a pointer to code. */
typedef uintptr_t vm_answer;

/*
 * The answer to an entry question. It makes `count` calls, taking each one's arguments and storing its result
 * (no word for void) one after another, and keeps the tasklet's calls_left current.
 */
typedef void vm_entry(const uint32_t *arguments, uint32_t *results, uint32_t count);

enum { VM_BUFFER_BYTES = 256, VM_MOST_DMA_BYTES = 2048 };

/*
 * A DPU's loops reach arrays through windows: parts of them in WRAM (compiler/methods/dpu/windows.h). These
 * are the ones that the runtime keeps coherent. Windows on the same part share one line of `bytes`.
 */
enum { VM_WINDOW_BYTES = 384, VM_MAX_WINDOWS = 6, VM_WINDOW_WRITES = 8 };
typedef struct {
    uint32_t start;         /* in MRAM */
    uint16_t line;          /* in WRAM */
    uint16_t written_bytes; /* to write back */
} vm_array_window;
typedef struct {
    _Alignas(8) uint8_t bytes[VM_WINDOW_BYTES];
    vm_array_window all[VM_MAX_WINDOWS];
    uint32_t open; /* a bit for each */
} vm_windows;

/* On a DPU the thread pointer register holds its address. */
typedef struct {
    _Alignas(8) uint8_t buffers[VM_BUFFER_BYTES]; /* DMA buffers, which any call may overwrite */
    vm_ref top;                                   /* zeroed heap from here ... */
    vm_ref limit;                                 /* ... up to here belongs to this tasklet */
    vm_ref thrown;                                /* set before a handler is entered */
    uint32_t calls_left;                          /* of the running entry, the running call included */
    uint32_t entry;                               /* its question */
    uint32_t shared;                              /* not 0 while other tasklets run calls too */
    /*
     * The chain of handlers, the limit of the stack. Of one size everywhere, so that the host knows each
     * offset.
     */
    uintptr_t platform[48 / sizeof(uintptr_t)];
    vm_windows windows;
} vm_tasklet;

/*
 * The answers used last. A key's only place is (class * VM_CACHE_STRIDE + question) % the number of lines.
 * No line changes while tasklets share the device.
 */
typedef struct {
    uint32_t key;
    vm_answer value;
} vm_cache_line;

enum { VM_CACHE_STRIDE = 37, VM_DPU_CACHE_LINES = 512, VM_CPU_CACHE_LINES = 16384 };
extern vm_cache_line vm_cache[];

/* Looks in the cache, then in the device's table, then asks the host. */
vm_answer vm_lookup(uint32_t key);

/* When `size` (in the units of a reference) does not fit below the limit. The caller writes the header. */
vm_ref vm_allocate_slowly(uint32_t size);
vm_ref vm_new_array(uint32_t class, int32_t length, uint32_t element_shift);
vm_ref vm_new_arrays(uint32_t class, uint32_t dimensions, const int32_t *lengths);

/* Raises ArrayStoreException unless the value, which is not null, fits the array. */
void vm_check_store(uint32_t array_class, vm_ref value);

/* Runs a method on the host. At most VM_REPLY_WORDS - 1 words. */
uint64_t vm_call_host(uint32_t question, const uint32_t *arguments, uint32_t word_count);

/*
 * Moves a window to the part of the array that starts at that offset among its elements, and gives its line.
 * `how` is its number, perhaps with VM_WINDOW_WRITES, and above them in the high half the log2 of an
 * element's bytes. All open windows have one size, a power of two.
 */
uint32_t vm_move_window(vm_ref array, uint32_t offset, uint32_t size_bytes, uint32_t how);
/* Writes back and closes all. So does each vm_raise. */
void vm_close_windows(void);

_Noreturn void vm_throw(vm_ref throwable);
_Noreturn void vm_raise_null_pointer(void);
_Noreturn void vm_raise_index(int32_t index, int32_t length);
_Noreturn void vm_raise_division(void);
_Noreturn void vm_raise_cast(uint32_t class, uint32_t wanted);
_Noreturn void vm_raise_stack_overflow(void);

/* While tasklets share the device: gives up the running call, which is later made again, alone. */
_Noreturn void vm_run_alone(void);

/* While tasklets share the device: returns if the running call made the object, else runs the call alone. */
void vm_check_write(vm_ref object);

#endif
