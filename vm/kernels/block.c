#include "vm/kernels/block.h"

#include "vm/dpu/kernel.h"
#include "vm/sharing.h"

enum {
    TASKLET_BYTES = sizeof(vm_tasklet) + VM_RED_ZONE_BYTES + 320,
    LONE_STACK_BYTES = VM_RED_ZONE_BYTES + 256,
};

static vm_kernel *running;

static uint8_t *workspace(void)
{
    return (uint8_t *)vm_settings.stack_end;
}

static uint32_t workspace_bytes(void)
{
    return (VM_WRAM_BYTES - LONE_STACK_BYTES - VM_KERNEL_TASKLETS * TASKLET_BYTES - vm_settings.stack_end) &
           ~15U;
}

void vm_report_workspace(void)
{
    vm_control.report.words[0] = workspace_bytes();
}

static void transfer(uint32_t from, uint32_t to, bool out)
{
    for (uint32_t piece; from < to; from += piece) {
        piece = vm_minimum(to - from, VM_VIEW_MOST_BYTES);
        if (out)
            vm_write(VM_BATCH_AREA + from, workspace() + from, piece);
        else
            vm_read(workspace() + from, VM_BATCH_AREA + from, piece);
    }
}

static void back_up(const vm_placement *array, uint8_t *buffer, uint32_t buffer_bytes)
{
    int32_t end = array->high < array->own_bytes ? array->high : array->own_bytes;
    for (int32_t offset = array->low < 0 ? 0 : array->low; offset < end; offset += (int32_t)buffer_bytes) {
        uint32_t piece = vm_minimum((uint32_t)(end - offset), buffer_bytes);
        vm_read(buffer, array->own + (uint32_t)offset, piece);
        vm_write(array->backup + (uint32_t)offset, buffer, piece);
    }
}

static void work(uint32_t tasklet)
{
    const vm_block *block = (const vm_block *)workspace();
    running(workspace(), workspace() + block->areas + tasklet * block->area_bytes, tasklet);
}

static bool run(uint32_t kernel, uint32_t tasklet_count)
{
    running = (vm_kernel *)kernel;
    vm_run_shared(work, tasklet_count, workspace_bytes());
    return !vm_sharing_stopped;
}

void vm_run_block(void)
{
    const vm_block *block = (const vm_block *)workspace();
    vm_read(workspace(), VM_BATCH_AREA, sizeof *block);
    transfer(sizeof *block, block->input_bytes, false);
    const vm_placement *arrays = (const vm_placement *)(block + 1);
    for (uint32_t i = 0; i < block->placement_count; i++)
        if (arrays[i].backup)
            back_up(&arrays[i], workspace() + block->areas,
                    vm_minimum(workspace_bytes() - block->areas, VM_VIEW_MOST_BYTES));
    bool done =
        run(block->work, block->tasklet_count) && (!block->merge || run(block->merge, block->tasklet_count));
    transfer(block->output, block->areas, true);
    vm_control.report.words[0] = !done;
}
