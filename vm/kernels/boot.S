/* The start of a tasklet of the group, which needs nothing that tasklet 0 would have to prepare for it. */
#include "vm/dpu/context.h"

#define GROUP_FIRST_AREA 4
#define GROUP_AREA_BYTES 8

    .section .text.resident

/* Tasklet 0 comes here only if the host abandoned a kernel. */
FUNCTION(vm_tasklet_group_boot)
    dpu.add a1, id, -1, pl, 1f
    sw zero, vm_tasklet_group(zero)
    dpu.call zero, zero, vm_launch
1:  dpu.lw sp, zero, vm_tasklet_group+GROUP_FIRST_AREA
    lw a2, vm_tasklet_group+GROUP_AREA_BYTES(zero)
    dpu.mul_ul_ul a3, a1, a2
    dpu.add sp, sp, a3
    dpu.mul_ul_uh a3, a1, a2
    dpu.lsl_add sp, sp, a3, 8
    dpu.add tp, sp, -VM_HANDLER_OFFSET
    dpu.sw id4, vm_tasklets, tp
    dpu.sw tp, VM_STACK_LIMIT_OFFSET, 0
    dpu.sw tp, VM_WAITING_OFFSET, 0
    dpu.or limit, zero, 0
    dpu.or a0, sp, 0
    tail vm_tasklet_group_member
