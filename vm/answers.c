/*
 * A device has no class files and no method tables. When it needs a fact, such as a class's size or a
 * method's code, it looks for the key in three places: vm_cache, which on a DPU is in WRAM; a hash table in
 * device memory; and last the host, which costs a launch. Every answer goes into the table, so the host is
 * asked once, unless it has moved the code that it names.
 *
 * The table's records are only ever added, one after another, and each bucket holds the address of its
 * newest.
 *
 *     record:  key (32) | the bucket's next record, or 0 (32) | value (64)
 *
 * Tasklets that share the device read both without a lock. That is safe because none of them fills a line of
 * the cache, and one that would have to ask the host gives up its call instead (sharing.c).
 */
#include "vm/answers.h"

#include "vm/heap.h"
#include "vm/orders.h"
#ifdef VM_RUNS_LOOPS
#include "vm/cpu/loop.h"
#endif

enum { RECORD_BYTES = 16, VALUE_OFFSET = 8, BUCKETS = VM_BUCKET_BYTES / 8 };

vm_cache_line vm_cache[VM_CACHE_LINES];

/* A DPU's code address comes with this above it. The host raises it when it gives the code new places. */
uint32_t vm_code_generation;

static uint32_t records_end;

void vm_answers_start(void)
{
    vm_zero(VM_BUCKET_AREA, VM_BUCKET_BYTES);
    records_end = VM_ANSWER_AREA;
}

static uint32_t hash_of(uint32_t key)
{
    return vm_key_hash(key >> 16, (uint16_t)key);
}

static vm_address bucket_of(uint32_t key)
{
    return VM_BUCKET_AREA + hash_of(key) % BUCKETS * 8;
}

/* 0 if there is none. */
static uint32_t find_record(uint32_t key)
{
    uint32_t record = (uint32_t)vm_load_pair(bucket_of(key));
    for (uint64_t head; record && (uint32_t)(head = vm_load_pair(record)) != key;)
        record = vm_high(head);
    return record;
}

static bool is_full(void)
{
    return records_end == VM_ANSWER_AREA + VM_ANSWER_BYTES;
}

static void add_record(uint32_t key, uint64_t value)
{
    vm_address bucket = bucket_of(key);
    vm_store_pair(records_end, vm_pair(key, (uint32_t)vm_load_pair(bucket)));
    vm_store_pair(records_end + VALUE_OFFSET, value);
    vm_store_pair(bucket, records_end);
    records_end += RECORD_BYTES;
}

static bool is_current(uint64_t value)
{
#ifdef VM_RUNS_LOOPS
    if (value == VM_FORGOTTEN)
        return false;
#endif
    bool has_generation = sizeof(vm_answer) < sizeof value && vm_high(value);
    return !has_generation || vm_high(value) >= vm_code_generation;
}

static vm_ref new_empty_instance(uint32_t class)
{
#ifdef VM_RUNS_LOOPS
    if (vm_is_worker) /* Its heap does not last. */
        return (vm_ref)vm_request_words(VM_REPLY_QUESTION, VM_KEY(class, VM_ASK_SOLE_INSTANCE), 0, 0);
#endif
    vm_be_alone();
    vm_ref object = vm_heap_allocate(1);
    vm_store_pair(vm_address_of(object), class);
    return object;
}

static vm_answer find_or_ask(uint32_t key)
{
    uint32_t record = find_record(key);
    uint64_t value = record ? vm_load_pair(record + VALUE_OFFSET) : 0;
    if (record && is_current(value))
        return (vm_answer)value;
    /* A collection, which asks questions of its own, may come before the answer. */
    value = (uint16_t)key == VM_ASK_SOLE_INSTANCE ? new_empty_instance(key >> 16)
                                                  : vm_request_words(VM_REPLY_QUESTION, key, 0, 0);
    if (record) {
        vm_store_pair(record + VALUE_OFFSET, value);
        return (vm_answer)value;
    }
    if (is_full())
        vm_raise(VM_RAISE_OUT_OF_MEMORY, 0, 0);
    add_record(key, value);
    return (vm_answer)value;
}

__attribute__((noinline)) static vm_answer fill_line(uint32_t key, vm_cache_line *line)
{
    vm_answer value = find_or_ask(key);
    if (!vm_self()->shared) {
        line->key = key;
        line->value = value;
    }
    return value;
}

vm_answer vm_lookup(uint32_t key)
{
    vm_cache_line *line = &vm_cache[hash_of(key) % VM_CACHE_LINES];
    return line->key == key ? line->value : fill_line(key, line);
}

#ifdef VM_RUNS_LOOPS
void vm_set_answer(uint32_t key, uint64_t value)
{
    uint32_t record = find_record(key);
    if (record)
        vm_store_pair(record + VALUE_OFFSET, value);
    else if (value != VM_FORGOTTEN && !is_full())
        add_record(key, value);
    vm_cache[hash_of(key) % VM_CACHE_LINES].key = 0;
}
#endif

void vm_walk_sole_instances(void (*visit)(vm_ref object))
{
    for (uint32_t record = VM_ANSWER_AREA; record < records_end; record += RECORD_BYTES) {
        if ((uint16_t)vm_load_pair(record) == VM_ASK_SOLE_INSTANCE)
            visit((vm_ref)vm_load_pair(record + VALUE_OFFSET));
    }
}
