/*
 * The JDK asks the same of a class again and again, as for each EnumMap. So the host marks an answer that
 * holds for the rest of the run, and the worker keeps it in a table with one place for each call.
 */
#include "vm/cpu/loop_calls.h"

#include "vm/cpu/loop_protocol.h"
#include "vm/orders.h"

enum { KEPT_WORDS = 4, PLACE_BITS = 10 };

typedef struct {
    uint32_t words[KEPT_WORDS]; /* the question, which is never 0, and the arguments */
    uint64_t result;
} kept_call;

static kept_call kept[1 << PLACE_BITS];

void vm_calls_forget(void)
{
    __builtin_memset(kept, 0, sizeof kept);
}

uint64_t vm_calls_make(uint32_t word_count)
{
    if (word_count > KEPT_WORDS)
        return vm_request(VM_REPLY_HOST_CALL);
    kept_call call = {0};
    uint32_t hash = 0;
    for (uint32_t i = 0; i < word_count; i++)
        hash = (hash + (call.words[i] = vm_control.reply.words[i])) * 0x9e3779b9U;
    kept_call *place = &kept[hash >> (32 - PLACE_BITS)];
    if (__builtin_memcmp(place->words, call.words, sizeof call.words) == 0)
        return place->result;
    call.result = vm_request(VM_REPLY_HOST_CALL);
    if (vm_control.order.question == VM_LOOP_LASTING_ANSWER)
        *place = call;
    return call.result;
}
