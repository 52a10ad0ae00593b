/* What stays in IRAM: the start of every launch, the way into the pager, and the stopping of tasklets. */
#include "vm/dpu/context.h"

    .section .text.resident

/* Instruction 0. Tasklet 0 goes on where it paused if the order says so, any other if it has paused. */
FUNCTION(vm_launch)
    dpu.lw sp, id4, vm_paused_stacks
    dpu.sub zero, id, 0, nz, 1f
    lhu a0, vm_control+VM_COMMAND_OFFSET(zero)
    dpu.lsl zero, a0, 16, pl, 2f
1:  beqz sp, 2f
    LOAD_KEPT(sp, -40)
    dpu.lw limit, tp, VM_STACK_LIMIT_OFFSET
    ret
2:  lw a0, vm_tasklet_group(zero)
    beqz a0, 3f
    dpu.call zero, zero, vm_tasklet_group_boot
3:  dpu.lw tp, id4, vm_tasklets
    dpu.lw sp, tp, VM_STACK_TOP_OFFSET
    sw zero, VM_STACK_LIMIT_OFFSET(tp)
    dpu.or limit, zero, 0
    li ra, 0
    tail vm_boot

FUNCTION(vm_suspend)
    SAVE_KEPT(sp, -40)
    dpu.sw id4, vm_paused_stacks, sp
    dpu.call zero, zero, vm_stop

/* Tasklet 0 is woken once by each of the others. A wake-up is not remembered, so they insist. */
FUNCTION(vm_stop)
    dpu.sub zero, id, 0, z, 2f
1:  dpu.resume zero, 0, nz, 1b
2:  dpu.stop true, 2b

FUNCTION(vm_run_tasklets)
    li a1, 0
    li a2, 0
1:  dpu.and zero, a0, 1, z, 3f
2:  dpu.boot a1, 0, nz, 2b
    addi a2, a2, 1
3:  addi a1, a1, 1
    dpu.lsr a0, a0, 1, nz, 1b
4:  dpu.stop true, 5f
5:  dpu.add a2, a2, -1, nz, 4b
    ret

/* A failed stack check comes here with its own address in `scratch`. */
FUNCTION(vm_stack_full)
    dpu.sw tp, VM_RETRY_OFFSET, scratch
    tail vm_switch_stack

/* `scratch` holds the table's entry, which is the sled's place less the overlay's address. */
FUNCTION(vm_miss_sled)
    .rept VM_OVERLAY_INSTRUCTIONS
    dpu.call limit, zero, 1f
    .endr
1:  dpu.sub scratch, limit, scratch
    dpu.add scratch, scratch, -1
    dpu.call zero, zero, vm_go

/* Jumps to the code address in `scratch`, keeping every other register. */
FUNCTION(vm_go)
    SAVE_CONTEXT
    dpu.or a0, scratch, 0
    call vm_find_code
    sw a0, CONTEXT_TARGET(sp)
    LOAD_CONTEXT
    dpu.add sp, sp, VM_CONTEXT_BYTES
    dpu.lw limit, tp, VM_STACK_LIMIT_OFFSET
    dpu.call zero, scratch, 0

/* CODEGEN_PRODUCT_ROUTINE: t2 = t0 * t1. It changes only a6 and a7 besides, and returns through `scratch`. */
    .globl __dpu_product
    .set __dpu_product, vm_multiply

#define ADD_PRODUCT(bytes, first, second, shift) dpu.mul_##bytes a7, first, second; dpu.lsl_add t2, t2, a7, shift
#define ADD_HIGH_HALF(first, second) \
    dpu.lsr a6, first, 16, z, 1f; \
    ADD_PRODUCT(ul_ul, a6, second, 16); ADD_PRODUCT(ul_uh, a6, second, 24); ADD_PRODUCT(uh_ul, a6, second, 24); \
1:

FUNCTION(vm_multiply)
    dpu.mul_ul_ul t2, t0, t1
    ADD_PRODUCT(ul_uh, t0, t1, 8)
    ADD_PRODUCT(uh_ul, t0, t1, 8)
    ADD_PRODUCT(uh_uh, t0, t1, 16)
    ADD_HIGH_HALF(t0, t1)
    ADD_HIGH_HALF(t1, t0)
    dpu.call zero, scratch, 0

    .text

FUNCTION(vm_lock)
    lw t0, vm_settings(zero)
1:  dpu.acquire t0, 0, nz, 2f
    sw tp, vm_lock_holder(zero)
    ret
2:  lw t1, vm_someone_paused(zero)
    beqz t1, 1b
    dpu.call zero, zero, vm_pause_for_lock

FUNCTION(vm_unlock)
    lw t0, vm_settings(zero)
    sw zero, vm_lock_holder(zero)
    dpu.release t0, 0, nz, 1f
1:  ret

/*
 * Resident code returns to a place in IRAM. While these two run, the caller's overlay may go, so they are entered
 * as overlays and return through the table.
 */
FUNCTION(vm_fetch_code)
    dpu.call zero, zero, vm_find_code_and_return

FUNCTION(vm_pause)
    dpu.call zero, zero, vm_suspend_and_return

    .section .text.resident

#define CALL_AND_RETURN(function) \
    addi sp, sp, -16; \
    sw ra, 12(sp); \
    call function; \
    dpu.lw scratch, sp, 12; \
    addi sp, sp, 16; \
    dpu.call zero, zero, vm_go

FUNCTION(vm_find_code_and_return)
    CALL_AND_RETURN(vm_find_code)

FUNCTION(vm_suspend_and_return)
    CALL_AND_RETURN(vm_suspend)

/* The holder of the lock may be waiting for an overlay, which comes only when everyone else waits too. */
FUNCTION(vm_pause_for_lock)
    addi sp, sp, -16
    sw ra, 12(sp)
    call vm_suspend
    lw ra, 12(sp)
    addi sp, sp, 16
    tail vm_lock
