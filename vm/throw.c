/*
 * Throwing does not return, so callers test nothing. A `try` pushes a handler on a chain (vm/platform.h), and
 * a throw goes straight to the innermost. If there is none, the call ends and the host gets the Throwable. To
 * *raise* is to have the host build one of the JVM's own exceptions, with HotSpot's message, and order it
 * thrown.
 */
#include "vm/batch.h"
#include "vm/orders.h"

void vm_throw(vm_ref throwable)
{
    vm_self()->thrown = throwable;
    vm_unwind();
    vm_be_alone();
    vm_control.reply.words[0] = throwable;
    if (vm_control.order.command == VM_ORDER_BATCH)
        vm_end_batch_early(&vm_control.reply.words[1], &vm_control.reply.words[2]);
    vm_finish(VM_REPLY_THREW);
    vm_stop();
}

/* The host throws, or abandons the call. */
void vm_raise(vm_raise_kind kind, uint32_t first, uint32_t second)
{
#ifdef VM_HAS_WINDOWS
    vm_close_windows();
#endif
    for (;;)
        vm_request_words(VM_REPLY_RAISE, kind, first, second);
}

void vm_raise_null_pointer(void)
{
    vm_raise(VM_RAISE_NULL_POINTER, 0, 0);
}

void vm_raise_index(int32_t index, int32_t length)
{
    vm_raise(VM_RAISE_INDEX, (uint32_t)index, (uint32_t)length);
}

void vm_raise_division(void)
{
    vm_raise(VM_RAISE_DIVISION, 0, 0);
}

void vm_raise_cast(uint32_t class, uint32_t wanted)
{
    vm_raise(VM_RAISE_CAST, class, wanted);
}

void vm_raise_stack_overflow(void)
{
    vm_raise(VM_RAISE_STACK_OVERFLOW, 0, 0);
}
