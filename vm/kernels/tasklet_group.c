/*
 * Starts the tasklets of a loop nest's kernel, which are its *group*, and gives them locks.
 *
 * vm/dpu/tasklets.c starts tasklets too, but for any Java: tasklet 0 prepares a vm_tasklet and a checked
 * stack for each, one by one. A kernel neither allocates nor throws, and the host has laid out its WRAM with
 * room for every frame (support.h). So here tasklet 0 only boots the others, and each finds its own area from
 * its number (boot.S). That keeps the start short, which counts because a nest may be launched very often.
 */
#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"

_Static_assert(offsetof(vm_tasklet, platform) == VM_HANDLER_OFFSET, "boot.S finds tp from an area");
_Static_assert(sizeof(vm_dpu_tasklet) <= VM_AREA_HEAD_BYTES, "the head of an area");
_Static_assert(VM_GROUP_TASKLETS <= VM_TASKLETS, "tasklet 0 is not of the group");

enum { MOST_PREFETCHED_OVERLAYS = 8 };

vm_tasklet_group_settings vm_tasklet_group;

/* boot.S goes on here. */
_Noreturn void vm_tasklet_group_member(uint8_t *area, uint32_t number);

void vm_tasklet_group_member(uint8_t *area, uint32_t number)
{
    vm_tasklet_group.work(area, number);
    __asm__ volatile("dpu.sw id4, vm_paused_stacks, %0" ::"r"(0) : "memory");
    vm_stop();
}

/* The holder may be waiting for an overlay, which comes only when everyone else waits too. */
uint32_t vm_granule_lock(uint32_t address)
{
    uint32_t lock = vm_settings.lock + 1 + address / 8 % VM_GRANULE_LOCKS;
    for (;;) {
        __asm__ goto("dpu.acquire %0, 0, nz, %l1" ::"r"(lock) : "memory" : taken);
        return lock;
    taken:
        if (*(volatile uint32_t *)&vm_someone_paused)
            vm_pause();
    }
}

void vm_granule_unlock(uint32_t lock)
{
    __asm__ volatile("dpu.release %0, 0, nz, 1f; 1:" ::"r"(lock) : "memory");
}

__attribute__((always_inline)) static inline bool is_loaded(uint32_t code)
{
    return vm_overlay_table[code >> VM_OVERLAY_SHIFT] + code >= vm_settings.resident_instructions;
}

/* A tasklet that lacks code waits until the others have finished, so even what seldom runs is loaded now. */
__attribute__((noinline)) static void prefetch(uint32_t first_code, uint32_t last_code)
{
    uint32_t first = first_code >> VM_OVERLAY_SHIFT;
    for (uint32_t overlay = first;
         overlay <= last_code >> VM_OVERLAY_SHIFT && overlay < first + MOST_PREFETCHED_OVERLAYS; overlay++)
        vm_fetch_code(overlay << VM_OVERLAY_SHIFT);
    vm_fetch_code((uintptr_t)vm_tile_read);
    vm_fetch_code((uintptr_t)vm_tile_update);
    vm_fetch_code((uintptr_t)vm_tile_fill_up);
    vm_fetch_code((uintptr_t)vm_tile_fill_down);
    vm_fetch_code((uintptr_t)vm_tile_close);
    vm_fetch_code((uintptr_t)vm_tile_write_ragged);
    vm_fetch_code((uintptr_t)vm_granule_lock);
    vm_fetch_code((uintptr_t)vm_granule_unlock);
    vm_fetch_code((uintptr_t)vm_tasklet_group_member);
}

/* After a launch that the host abandoned. */
__attribute__((noinline)) static void forget_paused(void)
{
    for (uint32_t id = 1; id < VM_DPU_TASKLETS; id++)
        vm_paused_stacks[id] = 0;
    vm_someone_paused = 0;
}

void vm_tasklet_group_prepare(uint8_t *first_area, uint32_t area_bytes, uint32_t count, uint32_t first_code,
                              uint32_t last_code)
{
    vm_tasklet_group.first_area = first_area;
    vm_tasklet_group.area_bytes = area_bytes;
    vm_tasklet_group.count = count;
    if (vm_someone_paused)
        forget_paused();
    if (!is_loaded(first_code) || !is_loaded((uintptr_t)vm_tile_write_ragged))
        prefetch(first_code, last_code);
}

void vm_tasklet_group_run(vm_tasklet_group_work *work)
{
    uint32_t unstarted = vm_tasklet_group.count;
    uint32_t running = vm_tasklet_group.count;
    vm_tasklet_group.work = work;
    __asm__ volatile("1: dpu.boot %0, 0, nz, 1b; dpu.add %0, %0, -1, nz, 1b;"
                     "2: dpu.stop true, 3f; 3: dpu.add %1, %1, -1, nz, 2b"
                     : "+&r"(unstarted), "+&r"(running)::"memory");
    if (vm_someone_paused)
        vm_serve_tasklets(vm_tasklet_group.count);
    vm_tasklet_group.work = NULL;
}
