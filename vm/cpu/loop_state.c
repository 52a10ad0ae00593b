/*
 * The state and the survivors lie outside the heap, and the collector takes them for roots. Between two
 * iterations nothing else is alive. So a checkpoint copies all new objects that the state reaches, breadth
 * first, into a new set of survivors, keeps a copy of both regions, and empties the heap. The survivors'
 * order depends only on the objects, not on when checkpoints were taken.
 *
 * Copying spoils the working regions and may stop at a question, so the saved survivors have two regions, and
 * the old checkpoint stays whole until the new one is.
 */
#include "vm/cpu/loop_state.h"

#include "vm/answers.h"
#include "vm/heap.h"
#include "vm/object.h"
#include "vm/orders.h"

enum { FORWARDED = 4 << 8 * VM_FLAGS_OFFSET, LEAST_BUDGET_BYTES = 4 << 20, COMPARED_BYTES = 512 };

typedef void slot_visitor(vm_ref *slot);

static struct {
    uint64_t size_bytes, survivor_bytes;
    uint32_t turn;
    uint8_t *copies;
    uint64_t copied_bytes;
    void (*visit)(vm_ref object);
} state;

static uint8_t *region(vm_region number)
{
    return vm_memory + vm_region_address(number);
}

static uint64_t *base(void)
{
    return (uint64_t *)((uintptr_t)vm_memory + VM_TASK->base);
}

static void empty_heap(void)
{
    uint64_t budget_bytes = LEAST_BUDGET_BYTES + state.size_bytes + state.survivor_bytes;
    vm_self()->top = vm_self()->limit = vm_self()->thrown = 0;
    vm_heap_start(VM_TASK->heap_bytes >> VM_GRANULE_SHIFT, budget_bytes >> VM_GRANULE_SHIFT, false);
    /* The next objects get the same addresses, but should not get the same hashes. */
    vm_hash_salt = vm_hash_salt * 0x01000193U + 0x9e3779b9U;
}

void vm_state_catch_up(void)
{
    uint64_t known = state.size_bytes;
    state.size_bytes = *base();
    const uint8_t *added = (const uint8_t *)base() + known;
    __builtin_memcpy(region(VM_REGION_STATE) + known, added, state.size_bytes - known);
    __builtin_memcpy(region(VM_REGION_SAVED_STATE) + known, added, state.size_bytes - known);
}

void vm_state_start(void)
{
    state.size_bytes = sizeof(uint64_t);
    state.survivor_bytes = 0;
    vm_state_catch_up();
    empty_heap();
}

/* Gives the object's bytes. */
static inline uint64_t visit_slots(uint8_t *object, slot_visitor *visit)
{
    vm_header header = *(const vm_header *)object;
    uint32_t class = vm_header_class(header), shape = vm_ask_inline(class, VM_ASK_SHAPE);
    if (shape & VM_SHAPE_ARRAY) {
        for (uint32_t i = 0; shape & VM_SHAPE_OF_REFERENCES && i < vm_header_length(header); i++)
            visit((vm_ref *)(object + VM_ELEMENTS_OFFSET) + i);
        class = 0;
    }
    for (; class; class = vm_ask_inline(class, VM_ASK_PARENT)) {
        uint32_t fields = vm_ask_inline(class, VM_ASK_REFERENCES);
        for (uint32_t i = 0; i < (uint16_t)fields; i++)
            visit((vm_ref *)object + (fields >> 16) + i);
    }
    return vm_granule_bytes(vm_object_granules(header, shape) + vm_header_has_hash(header));
}

/* The end may move meanwhile. */
static inline void visit_objects(uint8_t *start, uint64_t offset, const uint64_t *end, slot_visitor *visit)
{
    while (offset < *end)
        offset += visit_slots(start + offset, visit);
}

static void visit_root(vm_ref *slot)
{
    if (*slot)
        state.visit(*slot);
}

void vm_state_walk_references(void (*visit)(vm_ref object))
{
    state.visit = visit;
    visit_objects(region(VM_REGION_STATE), sizeof(uint64_t), &state.size_bytes, visit_root);
    visit_objects(region(VM_REGION_SURVIVORS), 0, &state.survivor_bytes, visit_root);
}

/* An object that was asked for its hash takes it along. */
static vm_ref copy_survivor(vm_ref object, vm_header header)
{
    uint32_t shape = vm_ask_inline(vm_header_class(header), VM_ASK_SHAPE);
    bool needs_hash = (uint32_t)header & VM_FLAG_WAS_HASHED << 8 * VM_FLAGS_OFFSET;
    uint64_t size_bytes = vm_granule_bytes(vm_object_granules(header, shape) + vm_header_has_hash(header));
    if (!(shape & VM_SHAPE_ARRAY) && shape & VM_SHAPE_CANNOT_LEAVE)
        vm_raise(VM_RAISE_CANNOT_LEAVE, vm_header_class(header), 0);
    if (state.copied_bytes + size_bytes + sizeof(uint64_t) > VM_TASK->region_bytes)
        vm_raise(VM_RAISE_OUT_OF_MEMORY, 0, 0);
    uint8_t *copy = state.copies + state.copied_bytes;
    __builtin_memcpy(copy, vm_memory + vm_address_of(object), size_bytes);
    if (needs_hash) {
        copy[VM_FLAGS_OFFSET] = VM_FLAG_HASH_FOLLOWS;
        *(uint64_t *)(copy + size_bytes) = (uint32_t)vm_hash_of_granule(vm_granule_of(object), vm_hash_salt);
        size_bytes += sizeof(uint64_t);
    }
    vm_ref moved = (vm_ref)((vm_region_address(VM_REGION_SURVIVORS) + state.copied_bytes) >> VM_REF_SHIFT);
    state.copied_bytes += size_bytes;
    vm_store_pair(vm_address_of(object), vm_pair(FORWARDED, moved));
    return moved;
}

static void forward(vm_ref *slot)
{
    if (!*slot || vm_address_of(*slot) - vm_region_address(VM_REGION_STATE) < VM_TASK->region_bytes)
        return;
    vm_header header = vm_header_of(*slot);
    *slot = (uint32_t)header & FORWARDED ? vm_high(header) : copy_survivor(*slot, header);
}

void vm_state_save(void)
{
    state.copies = region(VM_REGION_SAVED_SURVIVORS + !state.turn);
    state.copied_bytes = 0;
    visit_objects(region(VM_REGION_STATE), sizeof(uint64_t), &state.size_bytes, forward);
    visit_objects(state.copies, 0, &state.copied_bytes, forward);
    state.turn = !state.turn;
    state.survivor_bytes = state.copied_bytes;
    __builtin_memcpy(region(VM_REGION_SAVED_STATE), region(VM_REGION_STATE), state.size_bytes);
    __builtin_memcpy(region(VM_REGION_SURVIVORS), state.copies, state.survivor_bytes);
    empty_heap();
}

void vm_state_restore(void)
{
    __builtin_memcpy(region(VM_REGION_STATE), region(VM_REGION_SAVED_STATE), state.size_bytes);
    __builtin_memcpy(region(VM_REGION_SURVIVORS), region(VM_REGION_SAVED_SURVIVORS + state.turn),
                     state.survivor_bytes);
    empty_heap();
}

static uint32_t next_difference(const uint64_t *now, const uint64_t *before, uint32_t at, uint32_t end)
{
    enum { STEP = COMPARED_BYTES / sizeof *now };
    while (at < end && now[at] == before[at]) {
        bool skips =
            at % STEP == 0 && end - at >= STEP && !__builtin_memcmp(now + at, before + at, COMPARED_BYTES);
        at += skips ? STEP : 1;
    }
    return at;
}

void vm_state_report(vm_loop_outcome *outcome, bool updates_base)
{
    const uint64_t *now = (const uint64_t *)region(VM_REGION_SAVED_STATE);
    uint64_t *before = base(), *out = (uint64_t *)(outcome + 1);
    uint32_t end = (uint32_t)(state.size_bytes / sizeof *now);
    for (uint32_t at = 1; (at = next_difference(now, before, at, end)) < end;) {
        uint32_t first = at;
        while (at < end && (now[at] != before[at] || (at + 1 < end && now[at + 1] != before[at + 1])))
            at++;
        *(vm_loop_change *)out++ = (vm_loop_change){first, at - first};
        __builtin_memcpy(out, now + first, (at - first) * sizeof *now);
        if (updates_base)
            __builtin_memcpy(before + first, out, (at - first) * sizeof *now);
        out += at - first;
    }
    outcome->change_bytes = (uint64_t)((uint8_t *)out - (uint8_t *)(outcome + 1));
    outcome->survivor_bytes = state.survivor_bytes;
    __builtin_memcpy(out, region(VM_REGION_SAVED_SURVIVORS + state.turn), state.survivor_bytes);
}

uint64_t vm_state_survivor_bytes(void)
{
    return state.survivor_bytes;
}

uint64_t vm_state_bytes(void)
{
    return state.size_bytes + state.survivor_bytes;
}
