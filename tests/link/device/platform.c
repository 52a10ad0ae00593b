/* Uses of vm/platform.h, which only a DPU can run. */
#include "vm/platform.h"
#include "tests/link/device/driver.h"
#include "vm/dpu/machine.h"

#define NOINLINE __attribute__((noinline))
#define HANDLER(name) _Alignas(8) uintptr_t name[VM_DPU_HANDLER_WORDS]

enum { MARK = 0x5eed0000, MAX_MARKS = 10240, DMA_PLACE = 0x1000 };

static uint32_t visits;
static volatile uint32_t total;

/* Each frame holds a mark, and checks that of its caller before and after the call. */
NOINLINE static uint32_t descend(uint32_t depth, const volatile uint32_t *outer, void (*at_bottom)(void))
{
    volatile uint32_t mark = MARK;
    uint32_t sum = *outer == MARK;
    if (depth)
        sum += descend(depth - 1, &mark, at_bottom);
    else if (at_bottom)
        at_bottom();
    return sum + (*outer == MARK);
}

static uint32_t descend_by(uint32_t depth, void (*at_bottom)(void))
{
    static const uint32_t mark = MARK;
    return descend(depth - 1, &mark, at_bottom) / 2;
}

uint64_t recurse(uint32_t depth)
{
    return descend_by(depth, 0);
}

static void ask(void)
{
    vm_control.reply.kind = VM_REPLY_QUESTION;
    vm_suspend();
}

uint64_t recurse_and_suspend(uint32_t depth)
{
    return descend_by(depth, ask);
}

/* Each level catches what the next one throws, then throws again. */
NOINLINE static void catch_at_levels(uint32_t levels, uint32_t spacing);
static uint32_t levels_left;
static uint32_t level_spacing;

static void next_level(void)
{
    catch_at_levels(levels_left - 1, level_spacing);
}

NOINLINE static void catch_at_levels(uint32_t levels, uint32_t spacing)
{
    HANDLER(handler);
    levels_left = levels;
    level_spacing = spacing;
    if (levels && !vm_handler_enter(handler))
        descend_by(spacing, next_level);
    if (levels)
        vm_handler_leave(handler);
    total += levels;
    vm_unwind();
}

uint64_t unwind(uint32_t levels, uint32_t spacing)
{
    total = 0;
    catch_at_levels(levels, spacing);
    return total;
}

uint64_t overflow(void)
{
    HANDLER(handler);
    driver_overflows = 0;
    if (!vm_handler_enter(handler))
        descend_by(UINT32_MAX, 0);
    vm_handler_leave(handler);
    return driver_overflows;
}

static void count_frame(uintptr_t return_address)
{
    visits += return_address != 0;
}

_Noreturn NOINLINE static void walk_and_throw(void)
{
    vm_walk_frames(count_frame, total);
    vm_unwind();
    __builtin_trap();
}

/* Its only call does not return, so LLVM saves nothing. */
static void walk_frames(void)
{
    walk_and_throw();
}

uint64_t count_frames(uint32_t depth, uint32_t limit)
{
    visits = 0;
    total = limit;
    HANDLER(handler);
    if (!vm_handler_enter(handler))
        descend_by(depth, walk_frames);
    vm_handler_leave(handler);
    return visits;
}

/* Unused parts of frames may hold old copies, so each mark counts once. */
static void count_piece(const uintptr_t *words, uint32_t count)
{
    static uint8_t seen[MAX_MARKS / 8];
    while (count--) {
        uint32_t mark = words[count] - MARK;
        if (mark < MAX_MARKS && mark && !(seen[mark / 8] >> mark % 8 & 1)) {
            seen[mark / 8] |= 1 << mark % 8;
            visits++;
        }
    }
}

NOINLINE static uint32_t hold_marks(uint32_t depth)
{
    volatile uint32_t mark = MARK + depth;
    if (depth > 1)
        hold_marks(depth - 1);
    else
        vm_walk_stack(count_piece);
    return mark;
}

uint64_t count_marks(uint32_t depth)
{
    visits = 0;
    hold_marks(depth);
    return visits;
}

static uint64_t (*shared_function)(uint32_t);
static uint32_t shared_argument;

/* The call may page while the lock is held. */
static void add_under_lock(void)
{
    uint32_t outside = (uint32_t)shared_function(shared_argument);
    vm_lock();
    uint32_t before = total;
    total = before + (uint32_t)shared_function(shared_argument) + outside + vm_self()->shared;
    vm_unlock();
}

uint64_t share(uint64_t (*function)(uint32_t), uint32_t argument)
{
    total = driver_retreats = 0;
    shared_function = function;
    shared_argument = argument;
    driver_work = add_under_lock;
    vm_share(VM_TASKLETS, 0);
    return (uint64_t)driver_retreats << 32 | total;
}

uint64_t copy_through_mram(uint32_t words)
{
    uint64_t *buffer = (uint64_t *)vm_self()->buffers;
    for (uint32_t i = 0; i < words; i++)
        buffer[i] = i + 1;
    vm_write(DMA_PLACE, buffer, words * sizeof *buffer);
    vm_read(buffer, DMA_PLACE + (words - 1) * sizeof *buffer, sizeof *buffer);
    return buffer[0];
}
