/*
 * Java may recurse far deeper than WRAM allows. So the stack of the lone tasklet, which is tasklet 0 running
 * by itself, is made of *segments*, numbered from 0 at the top. They take turns in a few slots of WRAM, and
 * otherwise lie in MRAM. A segment always returns to the same slot, so the addresses in it stay good. The one
 * in use and the one above it are always in WRAM, so that a function can reach the locals of its near
 * callers.
 *
 * A function whose stack check fails is started again at the top of the next segment, with vm_leave_segment
 * for its return address. A link there keeps the true one and the old stack pointer. When MRAM has no room
 * for more segments, StackOverflowError is raised instead. Other tasklets have one small stack, and give up
 * their call at its end.
 *
 * A *place* on the stack is `segment << 16 | address`. There are no frame pointers: a backtrace finds the
 * size of each frame in the directory of overlays, by the return address.
 */
#include "vm/dpu/kernel.h"

enum {
    SEGMENT_SHIFT = 16,
    ADDRESS_MASK = 0xffff,
    PIECE_WORDS = 16,
    RESERVED_SEGMENTS = 3, /* for the runtime, which cannot be interrupted by an error */
};

/* The top of each segment but the first. */
typedef struct {
    _Alignas(8) uint32_t stack_pointer;
    uint32_t return_address;
} segment_link;

uint32_t vm_first_segment_in_wram;

static uint32_t bottom_of(uint32_t segment)
{
    return vm_settings.stack_end + (~segment % VM_STACK_SEGMENTS) * vm_settings.segment_bytes;
}

static uint32_t top_of(uint32_t segment)
{
    return bottom_of(segment) + vm_settings.segment_bytes;
}

static vm_address home_of(uint32_t segment)
{
    return VM_STACK_AREA + segment * vm_settings.segment_bytes;
}

static void move_segment(uint32_t segment, _Bool to_mram)
{
    vm_address home = home_of(segment);
    for (uint32_t at = bottom_of(segment), top = top_of(segment); at < top;
         at += VM_MOST_DMA_BYTES, home += VM_MOST_DMA_BYTES) {
        uint32_t size_bytes = top - at < VM_MOST_DMA_BYTES ? top - at : VM_MOST_DMA_BYTES;
        if (to_mram)
            vm_write(home, (void *)at, size_bytes);
        else
            vm_read((void *)at, home, size_bytes);
    }
}

/* The new limit is stored last, and the caller takes it into its register. */
void vm_enter_segment(uint32_t segment)
{
    for (; vm_first_segment_in_wram + VM_STACK_SEGMENTS <= segment; vm_first_segment_in_wram++)
        move_segment(vm_first_segment_in_wram, 1);
    uint32_t above = segment ? segment - 1 : 0;
    for (uint32_t missing = above; missing < vm_first_segment_in_wram && missing <= segment; missing++)
        move_segment(missing, 0);
    if (above < vm_first_segment_in_wram)
        vm_first_segment_in_wram = above;
    vm_platform_of(vm_self())->segment = segment << SEGMENT_SHIFT;
    vm_platform_of(vm_self())->stack_limit = bottom_of(segment) + VM_RED_ZONE_BYTES;
}

static _Bool overflows(uint32_t segment, uint32_t code_address)
{
    _Bool in_runtime = code_address >> VM_OVERLAY_SHIFT < vm_settings.first_unit_overlay;
    return home_of(segment + 1 + (in_runtime ? 0 : RESERVED_SEGMENTS)) + vm_settings.segment_bytes >
           VM_STACK_AREA + VM_STACK_BYTES;
}

/* Makes the function whose check failed try again in a new segment, or puts another in its place. */
void vm_grow_stack(vm_saved_registers *context)
{
    vm_dpu_tasklet *self = vm_platform_of(vm_self());
    context->stack_pointer = (uintptr_t)context + VM_CONTEXT_BYTES;
    if (vm_self() != &vm_lone_tasklet) {
        context->target = (uintptr_t)vm_run_alone;
        return;
    }
    uint32_t segment = (self->segment >> SEGMENT_SHIFT) + 1;
    segment_link link = {context->stack_pointer, context->return_address};
    context->target = overflows(segment, self->retry) ? (uintptr_t)vm_raise_stack_overflow : self->retry;
    context->return_address = (uintptr_t)vm_leave_segment;
    context->stack_pointer = top_of(segment) - VM_SEGMENT_LINK_BYTES;
    vm_enter_segment(segment);
    *(segment_link *)context->stack_pointer = link;
}

/* Always a copy, since the walker's own calls may push the segment out. */
static void read_stack(uint32_t *words, uint32_t place, uint32_t count)
{
    uint32_t segment = place >> SEGMENT_SHIFT;
    uint32_t address = place & ADDRESS_MASK;
    vm_address home = home_of(segment) + address - bottom_of(segment);
    if (segment < vm_first_segment_in_wram)
        vm_read(words, home, count * sizeof *words);
    else
        for (uint32_t i = 0; i < count; i++)
            words[i] = ((const uint32_t *)address)[i];
}

/* Follows the link of the place's segment. */
static uint32_t place_above(uint32_t place, uint32_t *return_address)
{
    uint32_t segment = place >> SEGMENT_SHIFT;
    segment_link link;
    read_stack(&link.stack_pointer, segment << SEGMENT_SHIFT | (top_of(segment) - VM_SEGMENT_LINK_BYTES), 2);
    *return_address = link.return_address;
    return (segment - 1) << SEGMENT_SHIFT | link.stack_pointer;
}

static uint32_t frame_bytes_at(uint32_t return_address)
{
    vm_overlay overlay;
    vm_read_overlay(&overlay, return_address >> VM_OVERLAY_SHIFT);
    uint32_t function = 0;
    while (overlay.functions[function].end < return_address % (1U << VM_OVERLAY_SHIFT))
        function++;
    return overlay.functions[function].frame_bytes;
}

/* The outermost function's return address is 0. */
void vm_walk_frames_from(void (*visit)(uintptr_t), uint32_t limit, uint32_t place, uint32_t return_address)
{
    while (return_address && limit) {
        if (return_address == (uintptr_t)vm_leave_segment) {
            place = place_above(place, &return_address);
            continue;
        }
        visit(return_address);
        limit--;
        uint32_t frame_bytes = frame_bytes_at(return_address);
        _Alignas(8) uint32_t top[2];
        place += frame_bytes & VM_SAVES_LATE ? VM_LATE_FRAME_BYTES : frame_bytes;
        read_stack(top, place - sizeof top, 2);
        if (frame_bytes & VM_SAVES_LATE)
            place += frame_bytes - VM_SAVES_LATE;
        return_address = top[1];
    }
}

void vm_walk_stack_from(void (*visit)(const uintptr_t *, uint32_t), uint32_t place)
{
    for (;;) {
        uint32_t segment = place >> SEGMENT_SHIFT;
        for (uint32_t at = place, end = segment << SEGMENT_SHIFT | top_of(segment); at < end;) {
            _Alignas(8) uint32_t piece[PIECE_WORDS];
            uint32_t count = end - at < sizeof piece ? (end - at) / sizeof *piece : PIECE_WORDS;
            read_stack(piece, at, count);
            visit((const uintptr_t *)piece, count);
            at += count * sizeof *piece;
        }
        if (!segment)
            return;
        uint32_t return_address;
        place = place_above(place, &return_address);
    }
}
