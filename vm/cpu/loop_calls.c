/*
 * The JDK asks the same of a class again and again, as for each EnumMap. So the host marks an answer that
 * holds for the rest of the run, and the worker keeps it in a table with one place for each call.
 *
 * Any other call is a round trip, so it also brings what would otherwise need its own: the arrays to close,
 * and the objects that its arguments lead to.
 */
#include "vm/cpu/loop_calls.h"

#include "vm/cpu/loop_state.h"
#include "vm/orders.h"

enum { KEPT_WORDS = 4, PLACE_BITS = 10 };

typedef struct {
    uint32_t words[KEPT_WORDS]; /* the question, which is never 0, and the arguments */
    uint64_t result;
} kept_call;

static kept_call kept[1 << PLACE_BITS];

static struct {
    uint32_t opened_views, closed_views; /* a bit for each */
    uint64_t count;                      /* of the calls since the last checkpoint */
    bool is_after_checkpoint;
} calls;

void vm_calls_forget(void)
{
    __builtin_memset(kept, 0, sizeof kept);
    calls.opened_views = calls.closed_views = 0;
    calls.count = 0;
}

uint64_t vm_calls_note_checkpoint(void)
{
    uint64_t count = calls.count;
    calls.count = calls.opened_views = 0;
    calls.is_after_checkpoint = true;
    return count;
}

uint16_t vm_calls_take_closed(void)
{
    uint32_t closed = calls.closed_views;
    calls.closed_views = 0;
    return (uint16_t)closed;
}

int32_t vm_native_closeLater(int32_t view)
{
    uint32_t number = (uint32_t)view / sizeof(vm_array_view);
    uint32_t bit = number < VM_LOOP_CLOSABLE_VIEWS ? calls.opened_views & 1U << number : 0;
    calls.opened_views &= ~bit;
    calls.closed_views |= bit;
    return bit != 0;
}

static void copy_newest(void)
{
    vm_loop_newest *newest = (vm_loop_newest *)(vm_memory + vm_region_address(VM_REGION_OUTCOME));
    newest->end = vm_address_of(vm_self()->top);
    if (newest->end >= sizeof newest->bytes)
        __builtin_memcpy(newest->bytes, vm_memory + newest->end - sizeof newest->bytes, sizeof newest->bytes);
}

static uint64_t ask_host(void)
{
    vm_control.reply.words[0] |= (calls.is_after_checkpoint ? VM_LOOP_AFTER_CHECKPOINT : 0) |
                                 (uint32_t)vm_calls_take_closed() << VM_LOOP_FIRST_CLOSED_BIT;
    calls.is_after_checkpoint = false;
    calls.count++;
    copy_newest();
    uint64_t result = vm_request(VM_REPLY_HOST_CALL);
    if (vm_control.order.question >= VM_LOOP_OPENED_ANSWER)
        calls.opened_views |= 1U << (vm_control.order.question - VM_LOOP_OPENED_ANSWER);
    return result;
}

uint64_t vm_calls_make(uint32_t word_count)
{
    if (word_count > KEPT_WORDS)
        return ask_host();
    kept_call call = {0};
    uint32_t hash = 0;
    for (uint32_t i = 0; i < word_count; i++)
        hash = (hash + (call.words[i] = vm_control.reply.words[i])) * 0x9e3779b9U;
    kept_call *place = &kept[hash >> (32 - PLACE_BITS)];
    if (__builtin_memcmp(place->words, call.words, sizeof call.words) == 0)
        return place->result;
    call.result = ask_host();
    if (vm_control.order.question == VM_LOOP_LASTING_ANSWER)
        *place = call;
    return call.result;
}
