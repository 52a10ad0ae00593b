/* The tasklet group of a loop nest's kernel, with no kernel. */
#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"

enum { AREA_BYTES = 512, ADDITIONS = 20 };

static volatile uint32_t total;

uint64_t run_rounds(uint64_t rounds, uint64_t adds);

static void do_nothing(uint8_t *area, uint32_t number)
{
    (void)area;
    (void)number;
}

static void add_number(uint8_t *area, uint32_t number)
{
    (void)area;
    for (int i = 0; i < ADDITIONS; i++) {
        uint32_t lock = vm_granule_lock((uintptr_t)&total);
        total += number;
        vm_granule_unlock(lock);
    }
}

uint64_t run_rounds(uint64_t rounds, uint64_t adds)
{
    total = 0;
    vm_tasklet_group_prepare((uint8_t *)vm_settings.stack_end + AREA_BYTES, AREA_BYTES, VM_GROUP_TASKLETS,
                             (uintptr_t)do_nothing, (uintptr_t)do_nothing);
    for (uint32_t round = 0; round < (uint32_t)rounds; round++)
        vm_tasklet_group_run(adds ? add_number : do_nothing);
    return total;
}
