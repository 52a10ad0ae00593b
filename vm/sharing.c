#include "vm/sharing.h"

#include "vm/platform.h"

#if VM_TASKLETS > 1

volatile bool vm_sharing_stopped;

static void (*shared_work)(uint32_t tasklet);

void vm_work(uint32_t tasklet)
{
    shared_work(tasklet);
}

void vm_run_alone(void)
{
    vm_sharing_stopped = true;
    vm_retire();
}

void vm_run_shared(void (*work)(uint32_t tasklet), uint32_t count, uint32_t kept_bytes)
{
    vm_sharing_stopped = false;
    shared_work = work;
    vm_share(count, kept_bytes);
}

#else

void vm_run_alone(void)
{
    __builtin_trap();
}

#endif
