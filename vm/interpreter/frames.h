/*
 * The Java stack. It lies in the frame area of device memory, but for its top, which is in the *frame cache*:
 * an array that a DPU has in WRAM. That holds at least the whole running frame, and moves only when a call or
 * a return leaves it.
 */
#ifndef SITU_VM_INTERPRETER_FRAMES_H
#define SITU_VM_INTERPRETER_FRAMES_H

#include "vm/interpreter/code.h"
#include "vm/memory.h"

/* The words of a link. The first frame's distance is 0. */
enum { VM_LINK_CALL, VM_LINK_DISTANCE, VM_LINK_METHOD };

enum { VM_FRAME_CACHE_WORDS = VM_MAX_FRAME_WORDS + 6 };

typedef struct {
    uint32_t at; /* the running instruction */
    uint32_t *link;
    uint32_t *top; /* above the last operand */
} vm_registers;

extern uint32_t vm_frame_cache[VM_FRAME_CACHE_WORDS];

/* Current whenever the interpreter calls what may stop, collect or throw. */
extern vm_registers vm_java;

static inline vm_method vm_method_at(uint32_t address)
{
    _Alignas(8) vm_method method;
    vm_read(&method, address, sizeof method);
    return method;
}

static inline uint32_t vm_first_instruction(uint32_t address, vm_method method)
{
    return address + sizeof method + method.handler_bytes;
}

/* Empties the stack, and has backtraces and collections use it. */
void vm_frames_start(void);

/*
 * Moves the frame cache up to the top `argument_words`, and gives how many words that was. The caller of the
 * frame that they begin is then out of the frame cache. Raises StackOverflowError.
 */
uint32_t vm_frames_move_up(uint32_t argument_words);

/* Brings back the frame whose link is that many words below the frame cache, up to what is now at `top`. */
void vm_frames_move_down(uint32_t words_below, const uint32_t *top);

/* Goes to the innermost handler of the exception. False if there is none. */
bool vm_frames_catch(vm_ref throwable);

#endif
