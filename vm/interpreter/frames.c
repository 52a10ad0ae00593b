/*
 * Below the frame cache, the frame area is always current; the part that the cache covers is stale until it
 * is flushed. A call that does not fit flushes the cache and starts it afresh at the arguments. A return to a
 * frame below it reads back only that frame. A frame's link (code.h) holds the distance to its caller's and
 * no pointer, so frames need no fixing when they move. The search for a handler and backtraces flush first,
 * and then walk the frame area alone.
 */
#include "vm/interpreter/frames.h"

#include "vm/object.h"
#include "vm/orders.h"

_Alignas(8) uint32_t vm_frame_cache[VM_FRAME_CACHE_WORDS];
vm_registers vm_java;

static uint32_t cache_address;

static uint32_t address_of(const uint32_t *word)
{
    return cache_address + (uint32_t)(word - vm_frame_cache) * 4;
}

static uint32_t *word_at(uint32_t address)
{
    return vm_frame_cache + (address - cache_address) / 4;
}

__attribute__((noinline)) static void transfer_cache(uint32_t end, bool out)
{
    end = (end + 7) & ~7U;
    for (uint32_t address = cache_address; address < end; address += VM_MOST_DMA_BYTES) {
        uint32_t bytes = vm_minimum(end - address, VM_MOST_DMA_BYTES);
        if (out)
            vm_write(address, word_at(address), bytes);
        else
            vm_read(word_at(address), address, bytes);
    }
}

/* Afterwards the frame area holds the whole stack. */
static void flush(void)
{
    transfer_cache(address_of(vm_java.top), true);
}

static void place_cache(uint32_t start, uint32_t end)
{
    cache_address = start & ~7U;
    transfer_cache(end, false);
    vm_java.top = word_at(end);
}

__attribute__((noinline)) static uint32_t link_word(uint32_t link, uint32_t index)
{
    return vm_load_word(link + index * 4);
}

static void resume_frame(uint32_t link, uint32_t end)
{
    place_cache(link - vm_method_at(link_word(link, VM_LINK_METHOD)).local_words * 4U, end);
    vm_java.link = word_at(link);
}

uint32_t vm_frames_move_up(uint32_t argument_words)
{
    uint32_t end = address_of(vm_java.top);
    if (end + sizeof vm_frame_cache > VM_FRAME_AREA + VM_FRAME_BYTES)
        vm_raise_stack_overflow();
    flush();
    uint32_t old_address = cache_address;
    place_cache(end - argument_words * 4, end);
    return (cache_address - old_address) / 4;
}

void vm_frames_move_down(uint32_t words_below, const uint32_t *top)
{
    resume_frame(cache_address - words_below * 4, address_of(top));
}

/* A frame in the frame area; past the first, `link` is 0. */
typedef struct {
    uint32_t link, at;
} frame_cursor;

static frame_cursor innermost_frame(void)
{
    flush();
    return (frame_cursor){vm_java.link ? address_of(vm_java.link) : 0, vm_java.at};
}

static frame_cursor caller_of(frame_cursor frame)
{
    uint32_t distance = link_word(frame.link, VM_LINK_DISTANCE);
    return (frame_cursor){distance ? frame.link - distance * 4 : 0, link_word(frame.link, VM_LINK_CALL)};
}

/* 0 if the frame has none for the class. */
static uint32_t find_handler(frame_cursor frame, uint32_t class)
{
    uint32_t method = link_word(frame.link, VM_LINK_METHOD);
    uint32_t end = vm_first_instruction(method, vm_method_at(method));
    for (uint32_t address = method + sizeof(vm_method); address < end; address += sizeof(vm_handler)) {
        _Alignas(8) vm_handler handler;
        vm_read(&handler, address, sizeof handler);
        if (frame.at >= handler.start && frame.at < handler.end &&
            (!handler.question || vm_ask(class, handler.question)))
            return handler.target;
    }
    return 0;
}

bool vm_frames_catch(vm_ref throwable)
{
    uint32_t class = vm_header_class(vm_header_of(throwable));
    for (frame_cursor frame = innermost_frame(); frame.link; frame = caller_of(frame)) {
        uint32_t target = find_handler(frame, class);
        if (target) {
            resume_frame(frame.link, frame.link + VM_LINK_WORDS * 4);
            *vm_java.top++ = throwable;
            vm_java.at = target;
            return true;
        }
    }
    return false;
}

static void walk_frames(void (*visit)(uintptr_t word), uint32_t limit)
{
    for (frame_cursor frame = innermost_frame(); frame.link && limit; frame = caller_of(frame), limit--)
        visit(frame.at);
}

static void walk_references(void (*visit)(vm_ref candidate))
{
    for (uint32_t address = VM_FRAME_AREA; address < cache_address; address += 4)
        visit(vm_load_word(address));
    for (const uint32_t *word = vm_frame_cache; word < vm_java.top; word++)
        visit(*word);
}

void vm_frames_start(void)
{
    static const vm_frame_walker walker = {walk_frames, walk_references};
    vm_own_frames = &walker;
    cache_address = VM_FRAME_AREA;
    vm_java = (vm_registers){.top = vm_frame_cache};
}
