#include "tests/link/device/driver.h"

#include "vm/platform.h"

void (*driver_work)(void);
uint32_t driver_retreats;
uint32_t driver_overflows;

void vm_main(void)
{
    const uint32_t *words = vm_control.order.words;
    uint64_t (*function)(uint32_t, uint32_t, uint32_t, uint32_t) = (__typeof__(function))(uintptr_t)words[0];
    uint64_t result = function(words[1], words[2], words[3], words[4]);
    vm_control.reply.kind = VM_REPLY_DONE;
    vm_control.reply.words[0] = (uint32_t)result;
    vm_control.reply.words[1] = (uint32_t)(result >> 32);
}

void vm_work(uint32_t tasklet)
{
    (void)tasklet;
    driver_work();
}

void vm_run_alone(void)
{
    vm_lock();
    driver_retreats++;
    vm_retire();
}

void vm_raise_stack_overflow(void)
{
    driver_overflows++;
    vm_unwind();
    __builtin_trap();
}
