/*
 * The heap is handed out in *runs* of zeroed granules. A tasklet allocates from its run by moving a pointer,
 * mostly in compiled code, and comes here for the next. A large object, and each reservation of the host's,
 * is a run of its own.
 *
 *     | map | next map | mark stack | start ... objects and gaps ... frontier ... unused ... end | guard |
 *
 * There is no sweep. A cursor moves up through the map (map.h) to the next gap that is large enough, and the
 * gap is zeroed only then. A run that was handed out is objects, then zeros, so the collector can walk it
 * from its start.
 *
 * A collection comes when no gap is left, or when the budget is spent: twice what was live after the last
 * one, or the first budget if that is more. If it frees too little, a second follows, which the host is told
 * is the last try.
 */
#include "vm/heap.h"

#include "vm/collector.h"
#include "vm/orders.h"

enum {
    RUN_GRANULES = VM_TASKLETS > 1 ? 512 : 4096,
    LARGE_GRANULES = RUN_GRANULES / 8, /* such an object gets a run of its own */
    GUARD_GRANULES = VM_GUARD_BYTES / 8,
    BUDGET_PER_LIVE_GRANULE = 2,
};

static struct {
    vm_space space;
    vm_granule end;
    vm_granule cursors[2]; /* for small and for large objects, so that a large one wastes no small gaps */
    vm_granule budget;     /* what may yet be handed out before a collection */
    vm_granule first_budget;
    bool collect_always;
    vm_granule new_start, new_end; /* around all that was handed out while tasklets share the device */
} heap;

static vm_granule cell_ceiling(vm_granule granule)
{
    return vm_cell_start(granule + VM_CELL_GRANULES - 1);
}

static void begin_cycle(vm_granule live)
{
    heap.cursors[0] = heap.cursors[1] = heap.space.start;
    live = vm_minimum(live, UINT32_MAX / BUDGET_PER_LIVE_GRANULE);
    heap.budget = heap.collect_always ? 0 : vm_maximum(heap.first_budget, live * BUDGET_PER_LIVE_GRANULE);
}

void vm_heap_start(vm_granule memory_size, vm_granule first_budget, bool collect_always)
{
    vm_space *space = &heap.space;
    vm_granule map_size = memory_size / VM_CELL_GRANULES + 1;
    space->map = VM_HEAP_AREA;
    space->next_map = space->map + vm_granule_bytes(map_size);
    space->mark_stack = space->next_map + vm_granule_bytes(map_size);
    space->start = cell_ceiling(VM_HEAP_AREA / 8 + 2 * map_size + memory_size / VM_MARK_STACK_SHARE);
    space->frontier = space->start;
    heap.end = vm_maximum(space->start, vm_cell_start(memory_size - GUARD_GRANULES));
    for (vm_address slot = VM_SPARE_AREA; slot < VM_SPARE_AREA + VM_SPARE_BYTES; slot += VM_SPARE_SLOT_BYTES)
        vm_store_pair(slot, 0);
    heap.first_budget = first_budget;
    heap.collect_always = collect_always;
    begin_cycle(0);
}

vm_granule vm_heap_collect(bool last_try)
{
    vm_be_alone();
    vm_self()->top = vm_self()->limit = 0;
    vm_granule live = vm_collect(&heap.space, last_try);
    begin_cycle(live);
    return live;
}

/* Each step leaves the heap sound, because a tasklet may be made to retire between any two. */
static void claim(vm_granule start, vm_granule end)
{
    vm_space *space = &heap.space;
    if (end > space->frontier) {
        vm_map_clear(space->map, space->frontier, cell_ceiling(end));
        space->frontier = cell_ceiling(end);
    }
    vm_zero(vm_granule_bytes(start), vm_granule_bytes(end - start));
    vm_map_set_start(space->map, start);
    vm_map_set_run_used(space->map, start, end);
    heap.budget -= vm_minimum(heap.budget, end - start);
}

/* A run is its start and its end, as a pair; 0 is none. */
static uint64_t take_free_run(vm_granule least, vm_granule most)
{
    const vm_space *space = &heap.space;
    vm_granule *cursor = &heap.cursors[least >= LARGE_GRANULES || vm_self()->shared];
    for (vm_granule start = *cursor, end;; start = end) {
        start = vm_map_find(space->map, VM_MAP_FREE, start, space->frontier);
        if (least > heap.end - start)
            return 0;
        vm_granule wanted = start + vm_minimum(most, heap.end - start);
        end = vm_map_find(space->map, VM_MAP_USED, start, vm_minimum(wanted, space->frontier));
        if (end == space->frontier)
            end = wanted;
        if (end - start >= least) {
            claim(start, end);
            *cursor = end;
            return vm_pair(start, end);
        }
    }
}

static uint64_t take_run(vm_granule least, vm_granule most)
{
    if (least > heap.end - heap.space.start)
        return 0;
    for (uint32_t collections = 0;; collections++) {
        uint64_t run = collections || heap.budget ? take_free_run(least, most) : 0;
        if (run || collections == 2)
            return run;
        vm_heap_collect(collections == 1);
    }
}

void vm_heap_begin_sharing(void)
{
    heap.new_start = UINT32_MAX;
    heap.new_end = 0;
}

#if VM_TASKLETS > 1

/*
 * Between collections the next map is idle, so it tells the runs that were handed out while sharing. They
 * come in the order of their addresses. No tasklet can reach another's new objects.
 */
static uint64_t take_shared_run(vm_granule least, vm_granule most)
{
    vm_lock();
    uint64_t run = take_run(least, most);
    if (!run)
        vm_run_alone();
    vm_granule start = (uint32_t)run;
    vm_granule cleared = heap.new_end ? heap.new_end : vm_cell_start(start);
    vm_granule end = cell_ceiling(vm_high(run));
    vm_map_clear(heap.space.next_map, cleared, end);
    vm_map_set_used(heap.space.next_map, start, vm_high(run));
    heap.new_start = vm_minimum(heap.new_start, start);
    heap.new_end = end;
    vm_unlock();
    return run;
}

#else

static uint64_t take_shared_run(vm_granule least, vm_granule most)
{
    return take_run(least, most);
}

#endif

void vm_check_write(vm_ref object)
{
    vm_granule granule = vm_granule_of(object);
    if (granule < heap.new_start || granule >= heap.new_end || !vm_map_is_used(heap.space.next_map, granule))
        vm_be_alone();
}

vm_ref vm_heap_reserve(vm_granule size)
{
    return vm_ref_of((uint32_t)take_run(size, size));
}

__attribute__((noinline)) static vm_ref allocate_in_new_run(vm_granule size)
{
    vm_tasklet *self = vm_self();
    bool own_run = size >= LARGE_GRANULES || heap.collect_always;
    vm_granule most = own_run ? size : RUN_GRANULES;
    uint64_t run = self->shared ? take_shared_run(size, most) : take_run(size, most);
    if (!run)
        vm_raise(VM_RAISE_OUT_OF_MEMORY, 0, 0);
    if (!own_run) {
        self->top = vm_ref_of((uint32_t)run + size);
        self->limit = vm_ref_of(vm_high(run));
    }
    return vm_ref_of((uint32_t)run);
}

vm_ref vm_allocate_slowly(uint32_t size)
{
    return allocate_in_new_run(vm_granule_of(size));
}

vm_ref vm_heap_allocate(vm_granule size)
{
    vm_tasklet *self = vm_self();
    vm_ref object = self->top;
    if (size > vm_granule_of(self->limit - object))
        return allocate_in_new_run(size);
    self->top = object + vm_ref_of(size);
    return object;
}
