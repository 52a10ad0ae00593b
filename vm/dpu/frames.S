/* Handlers, and the moves between segments of the stack. A place on the stack is `segment << 16 | address`. */
#include "vm/dpu/context.h"

#define HANDLER_STACK_POINTER 40
#define HANDLER_OUTER 44

/* Code that changes segments runs without checks. */
#define LIFT_LIMIT dpu.or limit, zero, 0; sw zero, VM_STACK_LIMIT_OFFSET(tp)

    .text

FUNCTION(vm_handler_enter)
    SAVE_KEPT(a0, 0)
    sw sp, HANDLER_STACK_POINTER(a0)
    lw t0, VM_HANDLER_OFFSET(tp)
    sw t0, HANDLER_OUTER(a0)
    lw t0, VM_SEGMENT_OFFSET(tp)
    or t0, t0, a0
    sw t0, VM_HANDLER_OFFSET(tp)
    li a0, 0
    ret

FUNCTION(vm_handler_leave)
    lw t0, HANDLER_OUTER(a0)
    sw t0, VM_HANDLER_OFFSET(tp)
    ret

FUNCTION(vm_unwind)
    lw a0, VM_HANDLER_OFFSET(tp)
    beqz a0, 2f
    lhu a1, VM_SEGMENT_OFFSET+2(tp)
    srli a0, a0, 16
    beq a0, a1, 1f
    LIFT_LIMIT
    dpu.or sp, zero, spare_stack+VM_SPARE_STACK_BYTES
    call vm_enter_segment
    dpu.lw limit, tp, VM_STACK_LIMIT_OFFSET
1:  lhu a1, VM_HANDLER_OFFSET(tp)
    LOAD_KEPT(a1, 0)
    dpu.lw sp, a1, HANDLER_STACK_POINTER
    li a0, 1
2:  ret

FUNCTION(vm_switch_stack)
    SAVE_CONTEXT
    LIFT_LIMIT
    mv a0, sp
    call vm_grow_stack
    LOAD_CONTEXT
    dpu.lw sp, sp, CONTEXT_STACK_POINTER
    dpu.call zero, zero, vm_go

/* The first function of a segment returns here, with sp at the link to the segment above. */
FUNCTION(vm_leave_segment)
    dpu.sd sp, 8, d0
    lhu a0, VM_SEGMENT_OFFSET+2(tp)
    addi a0, a0, -1
    call vm_enter_segment
    dpu.lw limit, tp, VM_STACK_LIMIT_OFFSET
    dpu.ld d0, sp, 8
    lw ra, 4(sp)
    dpu.lw sp, sp, 0
    ret

FUNCTION(vm_walk_frames)
    lw a2, VM_SEGMENT_OFFSET(tp)
    or a2, a2, sp
    mv a3, ra
    tail vm_walk_frames_from

FUNCTION(vm_walk_stack)
    addi sp, sp, -48
    sw ra, 44(sp)
    SAVE_KEPT(sp, 0)
    lw a1, VM_SEGMENT_OFFSET(tp)
    or a1, a1, sp
    call vm_walk_stack_from
    lw ra, 44(sp)
    addi sp, sp, 48
    ret

/* The segment that a handler needs may replace the one in use. */
    .bss
    .p2align 4
spare_stack:
    .zero VM_SPARE_STACK_BYTES
