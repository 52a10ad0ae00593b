#include "host.h"

#include <string.h>

enum { ROOTS_AT_ONCE = 100, FIRST_TEST_QUESTION = 50 };

test_host host;

static void (*called)(void);

static bool is_subtype(uint32_t class, uint32_t ancestor)
{
    return class == ancestor || ancestor == VM_CLASS_OBJECT ||
           (class == CLASS_LABELLED && ancestor == CLASS_NODE) ||
           (class == CLASS_NODE_ARRAY && ancestor == VM_CLASS_OBJECT_ARRAY);
}

static uint64_t answer(uint32_t class, uint32_t question)
{
    enum { REFERENCES = VM_SHAPE_ARRAY | VM_SHAPE_OF_REFERENCES | 2 };
    static const uint32_t facts[CLASS_COUNT][VM_FIRST_FREE_QUESTION] = {
        [VM_CLASS_OBJECT] = {[VM_ASK_SHAPE] = 8},
        [VM_CLASS_OBJECT_ARRAY] = {[VM_ASK_SHAPE] = REFERENCES, [VM_ASK_COMPONENT] = CLASS_BYTE_ARRAY},
        [VM_CLASS_LONG_ARRAY] = {[VM_ASK_SHAPE] = VM_SHAPE_ARRAY | 3},
        [CLASS_BYTE_ARRAY] = {[VM_ASK_SHAPE] = VM_SHAPE_ARRAY},
        [CLASS_NODE] = {[VM_ASK_SHAPE] = NODE_BYTES, [VM_ASK_REFERENCES] = LEFT / 4 << 16 | 2},
        [CLASS_LABELLED] = {[VM_ASK_SHAPE] = LABELLED_BYTES,
                            [VM_ASK_REFERENCES] = LABEL / 4 << 16 | 1,
                            [VM_ASK_PARENT] = CLASS_NODE},
        [CLASS_NODE_ARRAY] =
            {[VM_ASK_SHAPE] = REFERENCES, [VM_ASK_STORE_TEST] = FIRST_TEST_QUESTION + CLASS_NODE},
    };
    if (question >= FIRST_NUMBER_QUESTION)
        return VM_KEY(class, question) + 1;
    if (question >= ENTRY_QUESTION)
        return (uintptr_t)host.entries[question - ENTRY_QUESTION];
    if (question >= FIRST_TEST_QUESTION)
        return is_subtype(class, question - FIRST_TEST_QUESTION);
    return question == VM_ASK_TEST ? FIRST_TEST_QUESTION + class : facts[class][question];
}

static uint32_t give_roots(uint32_t taken, bool last_try)
{
    uint32_t count = vm_minimum(HOST_ROOTS - taken, ROOTS_AT_ONCE);
    host.collections += !taken;
    host.last_tries += !taken && last_try;
    memcpy(platform.memory + VM_EXCHANGE_AREA, host.roots + taken, count * sizeof(vm_ref));
    return count;
}

static void serve(void)
{
    const vm_reply *reply = &vm_control.reply;
    uint64_t value;
    if (host.intercept && host.intercept())
        return;
    if (reply->kind == VM_REPLY_RAISE) {
        host.raised = *reply;
        host_write_order(VM_RESUME | VM_ORDER_THROW, RAISED, 0);
        return;
    }
    if (reply->kind == VM_REPLY_ROOTS) {
        value = give_roots(reply->words[0], reply->words[1]);
    } else {
        assert_int_equal(reply->kind, VM_REPLY_QUESTION);
        host.questions++;
        value = answer(reply->words[0] >> 16, (uint16_t)reply->words[0]);
    }
    host_write_order(VM_RESUME | VM_ORDER_ANSWER, (uint32_t)value, vm_high(value));
}

void host_write_order(uint32_t command, uint32_t first, uint32_t second)
{
    vm_control.order.command = (uint16_t)command;
    vm_control.order.question = command == VM_ORDER_CALL ? ENTRY_QUESTION : 0;
    vm_control.order.words[0] = first;
    vm_control.order.words[1] = second;
    vm_control.order.words[2] = 0;
}

vm_reply_kind host_order(uint32_t command, uint32_t first, uint32_t second)
{
    host_write_order(command, first, second);
    platform_launch();
    return vm_control.reply.kind;
}

static void call_method(const uint32_t *arguments, uint32_t *results, uint32_t count)
{
    (void)arguments, (void)results, (void)count;
    called();
}

void host_start(uint32_t memory_bytes, uint32_t first_budget_bytes, uint32_t options)
{
    platform_reset(memory_bytes, serve);
    host = (test_host){.entries = {call_method}};
    vm_control.order = (vm_order){VM_ORDER_START, .words = {memory_bytes, 0, first_budget_bytes, 0, options}};
    platform_launch();
    assert_int_equal(vm_control.reply.kind, VM_REPLY_DONE);
}

vm_reply_kind host_call(void (*method)(void))
{
    called = method;
    vm_reply_kind kind = host_order(VM_ORDER_CALL, 0, 0);
    memset(platform.stack, 0, sizeof platform.stack);
    return kind;
}

uint32_t host_live_bytes(void)
{
    assert_int_equal(host_order(VM_ORDER_COLLECT, 0, 0), VM_REPLY_DONE);
    return vm_control.reply.words[0];
}

uint32_t *word_at(vm_ref object, uint32_t offset)
{
    return (uint32_t *)(platform.memory + object + offset);
}

vm_ref new_object(uint32_t class, uint32_t size_bytes)
{
    vm_tasklet *self = vm_self();
    vm_ref object = self->top;
    if (size_bytes <= self->limit - object)
        self->top += size_bytes;
    else
        object = vm_allocate_slowly(size_bytes);
    for (uint32_t offset = 0; offset < size_bytes; offset += 4)
        assert_int_equal(*word_at(object, offset), 0);
    *word_at(object, 0) = class;
    return object;
}

vm_ref new_node(uint32_t key, vm_ref left)
{
    vm_ref node = new_object(CLASS_NODE, NODE_BYTES);
    *word_at(node, KEY) = key;
    *word_at(node, LEFT) = left;
    return node;
}
