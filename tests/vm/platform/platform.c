#include "vm/platform.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

test_platform platform;
_Alignas(8) vm_control_block vm_control;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local vm_tasklet tasklet;
static _Thread_local jmp_buf end;
static _Thread_local bool holds_lock;

static void require(bool condition, const char *rule)
{
    if (!condition) {
        (void)fprintf(stderr, "the runtime broke a rule: %s\n", rule);
        abort();
    }
}

void platform_reset(uint32_t memory_bytes, void (*serve)(void))
{
    free(platform.memory);
    platform = (test_platform){malloc(memory_bytes), memory_bytes, .serve = serve};
    require(platform.memory, "the test has memory");
    memset(platform.memory, 0xa5, memory_bytes);
    memset(vm_cache, 0, VM_CACHE_LINES * sizeof *vm_cache);
    vm_control = (vm_control_block){0};
    tasklet = (vm_tasklet){0};
}

void platform_launch(void)
{
    if (!setjmp(end))
        vm_main();
}

vm_tasklet *vm_self(void)
{
    return &tasklet;
}

static uint8_t *check_dma(const void *near, vm_address far, uint32_t size_bytes)
{
    require(((uintptr_t)near | far | size_bytes) % 8 == 0, "a DMA is aligned");
    require(size_bytes >= 8 && size_bytes <= VM_MOST_DMA_BYTES, "a DMA is neither empty nor too long");
    require(far <= platform.memory_bytes - size_bytes, "a DMA stays in memory");
    if (!tasklet.shared)
        platform.dma_count++;
    return platform.memory + far;
}

void vm_read(void *to, vm_address from, uint32_t size_bytes)
{
    memcpy(to, check_dma(to, from, size_bytes), size_bytes);
}

void vm_write(vm_address to, const void *from, uint32_t size_bytes)
{
    memcpy(check_dma(from, to, size_bytes), from, size_bytes);
}

void vm_stop(void)
{
    longjmp(end, 1);
}

void vm_suspend(void)
{
    require(!tasklet.shared, "only a lone tasklet suspends");
    platform.serve();
    if (!(vm_control.order.command & VM_RESUME))
        vm_stop();
}

static void *run_tasklet(void *number)
{
    tasklet.shared = 1;
    if (!setjmp(end))
        vm_work(*(uint32_t *)number);
    return NULL;
}

void vm_share(uint32_t count, uint32_t kept_bytes)
{
    (void)kept_bytes;
    uint32_t numbers[VM_TASKLETS];
    pthread_t threads[VM_TASKLETS];
    platform.share_count++;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = i;
        require(pthread_create(&threads[i], NULL, run_tasklet, &numbers[i]) == 0, "the test has threads");
    }
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

void vm_retire(void)
{
    if (holds_lock)
        vm_unlock();
    vm_stop();
}

void vm_lock(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

void vm_unlock(void)
{
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

void vm_unwind(void)
{
}

void vm_walk_frames(void (*visit)(uintptr_t return_address), uint32_t limit)
{
    for (uint32_t frame = 1; frame <= platform.frame_count && frame <= limit; frame++)
        visit(frame);
}

void vm_walk_stack(void (*visit)(const uintptr_t *words, uint32_t count))
{
    visit(platform.stack, PLATFORM_STACK_WORDS);
}

/*
 * A DPU moves a word at once but has no atomics, so three things are read without the lock by design: the
 * flag that sharing has stopped, the end of the new objects, and their bits in the map. While tasklets run,
 * each only rises.
 */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "race_top:vm_run_alone\nrace_top:vm_check_write\nrace:vm_map_is_used\n";
}
