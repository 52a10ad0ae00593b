/* A launch is a call from the host that switches to the device's stack. A stop or a request switches back. */
#include "vm/platform.h"

#include <stddef.h>

#include "vm/cpu/context.h"
#include "vm/cpu/loop.h"
#include "vm/cpu/machine.h"

typedef struct handler_record {
    vm_context context;
    struct handler_record *outer;
} handler_record;

_Static_assert(sizeof(handler_record) == VM_CPU_HANDLER_WORDS * sizeof(uintptr_t), "compiled code sizes it");

/* What a function with a frame pointer pushes first. */
typedef struct frame_record {
    const struct frame_record *caller;
    uintptr_t return_address;
} frame_record;

vm_control_block vm_control;
vm_tasklet vm_cpu_tasklet;

static vm_context host;
static const vm_context *suspended;
static handler_record *innermost_handler;

static _Noreturn void run_order(void)
{
    innermost_handler = NULL;
    vm_main();
    vm_stop();
}

void vm_cpu_launch(void)
{
    if (vm_context_save(&host))
        return;
    if ((vm_control.order.command & VM_RESUME) && suspended)
        vm_context_restore(suspended);
    vm_context_start(vm_memory, run_order);
}

static _Noreturn void fail_iteration(void)
{
    vm_native_stop(VM_LOOP_FAILED, 0, 0);
}

void vm_cpu_give_up(void)
{
    if (!vm_context_save(&host))
        vm_context_start(vm_memory, fail_iteration);
}

void vm_stop(void)
{
    suspended = NULL;
    vm_context_restore(&host);
}

void vm_suspend(void)
{
    vm_context waiting;
    if (vm_context_save(&waiting)) {
        suspended = NULL;
        if (vm_is_worker)
            vm_loop_resume();
        return;
    }
    if (vm_is_worker)
        vm_loop_suspend();
    suspended = &waiting;
    vm_context_restore(&host);
}

int vm_handler_link(void *handler)
{
    handler_record *entered = handler;
    entered->outer = innermost_handler;
    innermost_handler = entered;
    return 0;
}

void vm_handler_leave(void *handler)
{
    const handler_record *left = handler;
    innermost_handler = left->outer;
}

void vm_unwind(void)
{
    if (innermost_handler)
        vm_context_restore(&innermost_handler->context);
}

void vm_walk_frames(void (*visit)(uintptr_t return_address), uint32_t limit)
{
    for (const frame_record *frame = __builtin_frame_address(0); frame && limit > 0; limit--) {
        visit(frame->return_address);
        frame = frame->caller;
    }
}

void vm_walk_stack(void (*visit)(const uintptr_t *words, uint32_t count))
{
    /* Whatever this function's prologue pushed lies above the context. */
    vm_context callers = {0};
    (void)vm_context_save(&callers);
    visit(callers.registers, ((uintptr_t)vm_memory - (uintptr_t)&callers) / sizeof(uintptr_t));
}
