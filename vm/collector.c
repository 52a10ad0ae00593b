/*
 * A collector that only marks: objects never move, and heap.c finds the gaps between them when it needs room.
 *
 * Compiled code keeps no record of where its references are. So the roots are taken *conservatively*: any
 * word of the stack, the order or the batch that points at or into a used part of the heap keeps that object.
 * The host's handles are roots too, and it lists them on request. From the roots on, marking is exact, by
 * each class's layout.
 *
 * Marks go into a new map (map.h), while the old one tells which granules hold objects and where a walk to
 * the object around a pointer may start. To *shade* an object is to set its start in the new map and push it
 * on the mark stack. To *scan* it is to mark its granules used and shade all that it refers to. If the stack
 * is full, the object is shaded but not pushed, and a later pass finds it in the map as a start that is not
 * used.
 *
 * Only the end of a collection replaces the old map, so one that the host abandons at a question loses
 * nothing.
 */
#include "vm/collector.h"

#include "vm/answers.h"
#include "vm/batch.h"
#include "vm/object.h"
#include "vm/orders.h"
#ifdef VM_RUNS_LOOPS
#include "vm/cpu/loop_state.h"
#endif

enum { NO_OVERFLOW = UINT32_MAX };

static struct {
    vm_space space;
    vm_address stack_top;
    vm_granule lowest_dropped; /* of the objects that the mark stack had no room for */
    vm_granule live;
} marking;

static bool in_heap(vm_granule granule)
{
    return granule >= marking.space.start && granule < marking.space.frontier;
}

static void shade(vm_ref object)
{
    vm_granule granule = vm_granule_of(object);
    if (!in_heap(granule) || !vm_map_set_start(marking.space.next_map, granule))
        return;
    if (marking.stack_top == vm_granule_bytes(marking.space.start)) {
        marking.lowest_dropped = vm_minimum(marking.lowest_dropped, granule);
        return;
    }
    vm_store_pair(marking.stack_top, granule);
    marking.stack_top += 8;
}

static void visit_words(vm_address from, uint32_t count, void (*visit)(vm_ref word))
{
    for (; count; count--, from += 4) {
        uint32_t word = vm_load_word(from);
        if (word)
            visit(word);
    }
}

static vm_granule granules_with_hash(vm_header header, uint32_t shape)
{
    return vm_object_granules(header, shape) + vm_header_has_hash(header);
}

static void shade_fields(vm_address address, uint32_t class)
{
    for (; class; class = vm_ask_inline(class, VM_ASK_PARENT)) {
        uint32_t fields = vm_ask_inline(class, VM_ASK_REFERENCES);
        visit_words(address + (vm_address)(fields >> 16) * 4, (uint16_t)fields, shade);
    }
}

static void scan(vm_granule object)
{
    vm_address address = vm_granule_bytes(object);
    vm_header header = vm_load_pair(address);
    uint32_t class = vm_header_class(header);
    uint32_t shape = vm_ask_inline(class, VM_ASK_SHAPE);
    vm_granule size = granules_with_hash(header, shape);
    vm_map_set_used(marking.space.next_map, object, object + size);
    marking.live += size;
    if (!(shape & VM_SHAPE_ARRAY))
        shade_fields(address, class);
    else if (shape & VM_SHAPE_OF_REFERENCES)
        visit_words(address + VM_ELEMENTS_OFFSET, vm_header_length(header), shade);
}

static void drain(void)
{
    while (marking.stack_top != marking.space.mark_stack) {
        marking.stack_top -= 8;
        scan((vm_granule)vm_load_pair(marking.stack_top));
    }
}

/* A pass that drops an object has filled the stack, which is a fixed share of memory: so passes are few. */
static void scan_dropped(void)
{
    const vm_space *space = &marking.space;
    while (marking.lowest_dropped != NO_OVERFLOW) {
        vm_granule object = marking.lowest_dropped;
        marking.lowest_dropped = NO_OVERFLOW;
        while ((object = vm_map_find(space->next_map, VM_MAP_UNSCANNED, object, space->frontier)) <
               space->frontier) {
            scan(object);
            drain();
        }
    }
}

/*
 * The object around a used granule, or 0 between objects. Leaves starts behind, so that no walk is made
 * twice.
 */
static vm_granule object_around(vm_granule granule)
{
    for (vm_granule object = vm_map_start_below(marking.space.map, granule);;) {
        vm_header header = vm_load_pair(vm_granule_bytes(object));
        uint32_t class = vm_header_class(header);
        vm_granule next = object + (class ? granules_with_hash(header, vm_ask(class, VM_ASK_SHAPE)) : 1);
        if (next > granule)
            return class ? object : 0;
        if ((next ^ object) >= VM_CELL_GRANULES)
            vm_map_set_start(marking.space.map, next);
        object = next;
    }
}

static void consider(vm_ref candidate)
{
    vm_granule granule = vm_granule_of(candidate);
    if (!in_heap(granule) || !vm_map_is_used(marking.space.map, granule) ||
        vm_map_is_used(marking.space.next_map, granule))
        return;
    shade(vm_ref_of(object_around(granule)));
    drain();
}

static void consider_stack_word(uintptr_t word)
{
    consider((vm_ref)word);
#ifdef VM_DIRECT_MEMORY
    /* Native code packs references in pairs, and turns them into offsets and pointers. */
    uintptr_t offset = word - (uintptr_t)vm_memory;
    consider(vm_high(word));
    if (!vm_high(word >> VM_REF_SHIFT))
        consider((vm_ref)(word >> VM_REF_SHIFT));
    if (!vm_high(offset >> VM_REF_SHIFT))
        consider((vm_ref)(offset >> VM_REF_SHIFT));
#endif
}

/* Stacks hold unwritten words and a test's sanitizer puts gaps between variables. */
__attribute__((no_sanitize("address"))) static void consider_stack(const uintptr_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        consider_stack_word(words[i]);
}

/* Gives whether the host wants to see the marks. */
static bool consider_host_roots(bool last_try)
{
#ifdef VM_RUNS_LOOPS
    if (vm_is_worker) {
        vm_state_walk_references(consider);
        consider(vm_self()->thrown);
        vm_walk_stack(consider_stack);
        return false;
    }
#endif
    uint32_t answer;
    for (uint32_t taken = 0;
         (answer = (uint32_t)vm_request_words(VM_REPLY_ROOTS, taken, last_try, 0)) & ~VM_WANTS_MARKS;
         taken += answer)
        visit_words(VM_EXCHANGE_AREA, answer, consider);
    vm_walk_sole_instances(consider);
    return answer;
}

/* Exactly, since the text of a message looks like an address and would keep part of a full heap for ever. */
static void scan_spare_errors(void)
{
    for (vm_address slot = VM_SPARE_AREA; slot < VM_SPARE_AREA + VM_SPARE_BYTES; slot += VM_SPARE_SLOT_BYTES)
        shade_fields(slot, vm_header_class(vm_load_pair(slot)));
    drain();
}

static void consider_running_call(void)
{
    const vm_order *order = &vm_control.order;
    if (order->command != VM_ORDER_CALL && order->command != VM_ORDER_BATCH)
        return;
    for (uint32_t i = 0; i < VM_MAX_ARGUMENT_WORDS; i++)
        consider(order->words[i]);
    if (order->command == VM_ORDER_BATCH)
        visit_words(VM_BATCH_AREA, vm_batch_used_bytes() / 4, consider);
    consider(vm_self()->thrown);
    vm_walk_stack(consider_stack);
    if (vm_own_frames)
        vm_own_frames->walk_references(consider);
}

vm_granule vm_collect(vm_space *space, bool last_try)
{
    marking.space = *space;
    marking.stack_top = space->mark_stack;
    marking.lowest_dropped = NO_OVERFLOW;
    marking.live = 0;
    vm_map_clear(space->next_map, space->start, space->frontier);
    bool wants_marks = consider_host_roots(last_try);
    scan_spare_errors();
    consider_running_call();
    scan_dropped();
    if (wants_marks)
        vm_request_words(VM_REPLY_MARKED, (uint32_t)space->next_map, 0, 0);
    space->map = marking.space.next_map;
    space->next_map = marking.space.map;
    return marking.live;
}
