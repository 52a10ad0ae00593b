/*
 * While tasklets *share* the device, each may read any object, but write only those that it has made itself.
 * So all that it has done can be thrown away. Whatever else it would need, such as another write, the host, a
 * collection or more stack, goes through vm_run_alone, which ends that tasklet on the spot and tells the
 * others to take no more work. The caller of vm_run_shared then does the unfinished work again on one tasklet
 * (batch.c).
 */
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
