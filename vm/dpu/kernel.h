/* The inside of the DPU platform: what its C files and its assembly files call in each other. */
#ifndef SITU_VM_DPU_KERNEL_H
#define SITU_VM_DPU_KERNEL_H

#include <stddef.h>

#include "vm/dpu/layout.h"
#include "vm/dpu/machine.h"
#include "vm/platform.h"

/* The `platform` member of a vm_tasklet. */
typedef struct {
    uint32_t handler;     /* the innermost: its segment << 16 | its address */
    uint32_t stack_limit; /* a register holds a copy */
    uint32_t segment;     /* how many segments are above the one in use, << 16 */
    uint32_t stack_top;
    uint32_t retry;   /* the stack check that failed */
    uint32_t waiting; /* the overlay that a paused tasklet needs, or 0 */
} vm_dpu_tasklet;

#define VM_ASSERT_OFFSET(member, offset) \
    _Static_assert(offsetof(vm_tasklet, platform) + offsetof(vm_dpu_tasklet, member) == (offset), #member)
VM_ASSERT_OFFSET(handler, VM_HANDLER_OFFSET);
VM_ASSERT_OFFSET(stack_limit, VM_STACK_LIMIT_OFFSET);
VM_ASSERT_OFFSET(segment, VM_SEGMENT_OFFSET);
VM_ASSERT_OFFSET(stack_top, VM_STACK_TOP_OFFSET);
VM_ASSERT_OFFSET(retry, VM_RETRY_OFFSET);
VM_ASSERT_OFFSET(waiting, VM_WAITING_OFFSET);
_Static_assert(offsetof(vm_control_block, order.command) == VM_COMMAND_OFFSET, "command");
_Static_assert(VM_RESUME == 1 << 15, "vm_launch tests this bit");

static inline vm_dpu_tasklet *vm_platform_of(vm_tasklet *tasklet)
{
    return (vm_dpu_tasklet *)tasklet->platform;
}

static inline void vm_take_limit(void)
{
    __asm__ volatile("dpu.lw limit, tp, %0" ::"i"(VM_STACK_LIMIT_OFFSET) : "memory");
}

/* The registers of code that has run out of stack, as SAVE_CONTEXT of context.h lays them out. */
typedef struct {
    uint32_t arguments_and_temporaries[10];
    uint32_t target;
    uint32_t t2;
    uint32_t s0;
    uint32_t return_address;
    uint32_t stack_pointer;
} vm_saved_registers;

extern vm_dpu_settings vm_settings;

/* The linker places it. */
extern uint32_t vm_overlay_table[];

/* kernel.S, where vm_suspend pauses any tasklet and vm_stop ends any */
extern const char vm_miss_sled[];
extern uint32_t vm_paused_stacks[VM_DPU_TASKLETS]; /* 0 makes a tasklet start afresh */
extern vm_tasklet *vm_tasklets[VM_DPU_TASKLETS];
extern uint32_t vm_someone_paused;
extern vm_tasklet *vm_lock_holder;

/* Boots the tasklets whose bits are set, and returns when each has stopped or paused. */
void vm_run_tasklets(uint32_t set);
void vm_fetch_code(uint32_t address);

/* vm_suspend for an overlay, if tasklet 0 may load others meanwhile. */
void vm_pause(void);

/* pager.c */
uint32_t vm_find_code(uint32_t address);

__attribute__((always_inline)) static inline void vm_read_overlay(vm_overlay *out, uint32_t overlay)
{
    vm_read(out, VM_OVERLAY_DIRECTORY + overlay * sizeof *out, sizeof *out);
}

/* tasklets.c */
extern vm_tasklet vm_lone_tasklet;
_Noreturn void vm_boot(void);

/* Loads what paused tasklets lack and lets them go on, until all have finished. */
void vm_serve_tasklets(uint32_t count);

/* stack.c and frames.S */
extern uint32_t vm_first_segment_in_wram;
void vm_enter_segment(uint32_t segment);
void vm_grow_stack(vm_saved_registers *context);
void vm_leave_segment(void);
void vm_walk_frames_from(void (*visit)(uintptr_t), uint32_t limit, uint32_t place, uint32_t return_address);
void vm_walk_stack_from(void (*visit)(const uintptr_t *, uint32_t), uint32_t place);

#endif
