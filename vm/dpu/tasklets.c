/*
 * Starts the tasklets that share the calls of a batch. Tasklet 0 either runs alone, or boots the others and
 * sleeps until each has finished or paused. One pauses when it lacks an overlay; tasklet 0 then loads what
 * they lack and boots them again, and they go on where they were.
 *
 * These tasklets run any Java, so each gets a whole vm_tasklet and a checked stack, cut from what is left of
 * tasklet 0's, which prepares them one by one. The kernel of a loop nest needs neither, and its short
 * launches would feel that cost, so it has a starter of its own, in vm/kernels/tasklet_group.c. Both use
 * vm_serve_tasklets for those that pause.
 */
#include "vm/dpu/kernel.h"

_Static_assert(VM_TASKLETS < VM_DPU_TASKLETS, "tasklet 0 does not share the work");

vm_dpu_settings vm_settings;
vm_tasklet vm_lone_tasklet = {.platform[offsetof(vm_dpu_tasklet, stack_top) / sizeof(uintptr_t)] =
                                  VM_WRAM_BYTES};
vm_tasklet *vm_tasklets[VM_DPU_TASKLETS] = {&vm_lone_tasklet};
uint32_t vm_paused_stacks[VM_DPU_TASKLETS];
uint32_t vm_someone_paused;
vm_tasklet *vm_lock_holder;

void vm_boot(void)
{
    vm_dpu_tasklet *self = vm_platform_of(vm_self());
    self->handler = vm_self()->windows.open = 0;
    if (vm_self() == &vm_lone_tasklet) {
        if (vm_lock_holder)
            vm_unlock();
        vm_first_segment_in_wram = self->segment = 0;
        self->stack_limit = VM_WRAM_BYTES + VM_RED_ZONE_BYTES - vm_settings.segment_bytes;
        vm_take_limit();
        vm_main();
        vm_stop();
    }
    self->stack_limit = (uintptr_t)(vm_self() + 1) + VM_RED_ZONE_BYTES;
    vm_take_limit();
    uint32_t id;
    __asm__("dpu.or %0, id, 0" : "=r"(id));
    vm_work(id - 1);
    vm_retire();
}

void vm_retire(void)
{
    if (vm_lock_holder == vm_self())
        vm_unlock();
    __asm__ volatile("dpu.sw id4, vm_paused_stacks, %0" ::"r"(0) : "memory");
    vm_stop();
}

/* What is left of the stack is cut into a vm_tasklet and a stack for each. */
static void prepare_tasklets(uint32_t count, uint32_t kept_bytes)
{
    uintptr_t start = vm_settings.stack_end + kept_bytes;
    uintptr_t end = (uintptr_t)&start - VM_RED_ZONE_BYTES;
    uint32_t share_bytes = (end - start) / count & ~15U;
    for (uint32_t i = 1; i <= count; i++, start += share_bytes) {
        vm_tasklet *tasklet = (vm_tasklet *)start;
        tasklet->top = tasklet->limit = tasklet->thrown = 0;
        tasklet->shared = 1;
        vm_platform_of(tasklet)->segment = 0;
        vm_platform_of(tasklet)->waiting = 0;
        vm_platform_of(tasklet)->stack_top = start + share_bytes;
        vm_tasklets[i] = tasklet;
        vm_paused_stacks[i] = 0;
    }
}

/* Gives the set of tasklets that have paused. */
static uint32_t serve_tasklets(uint32_t count)
{
    uint32_t paused = 0;
    for (uint32_t i = 1; i <= count; i++) {
        vm_dpu_tasklet *tasklet = vm_platform_of(vm_tasklets[i]);
        if (vm_paused_stacks[i])
            paused |= 1U << i;
        if (tasklet->waiting)
            vm_fetch_code(tasklet->waiting << VM_OVERLAY_SHIFT);
        tasklet->waiting = 0;
    }
    return paused;
}

void vm_serve_tasklets(uint32_t count)
{
    while (vm_someone_paused) {
        uint32_t paused = serve_tasklets(count);
        vm_someone_paused = 0;
        if (paused)
            vm_run_tasklets(paused);
    }
}

void vm_share(uint32_t count, uint32_t kept_bytes)
{
    prepare_tasklets(count, kept_bytes);
    vm_someone_paused = 0;
    vm_run_tasklets(((1U << count) - 1) << 1);
    if (vm_someone_paused)
        vm_serve_tasklets(count);
}
