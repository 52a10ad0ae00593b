/*
 * javac writes each loop as one run of code that ends with a jump back to its start, so a loop is known by
 * those two offsets, and loops nest as their runs do. Not all of the run repeats: the code of a `break` or a
 * `return` lies inside it but only leaves. The members are what is left, found backward from the start.
 */
#include "bytecode/analysis/loops.h"

bool loops_find(const java_method *method, arena *memory, bytecode_loop **out, size_t *count)
{
    uint32_t *ends = ARENA_NEW(memory, uint32_t, method->code_bytes + 1);
    if (!ends)
        return false;
    *count = 0;
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        for (uint32_t i = 0; i < java_successor_count(&instruction); i++) {
            uint32_t target = java_successor(method, &instruction, i);
            if (target <= offset) {
                *count += !ends[target];
                ends[target] = instruction.next;
            }
        }
        offset = instruction.next;
    }
    bytecode_loop *loop = *out = ARENA_NEW(memory, bytecode_loop, *count + 1);
    for (uint32_t offset = 0; loop && offset < method->code_bytes; offset++) {
        if (ends[offset])
            *loop++ = (bytecode_loop){offset, ends[offset]};
    }
    return loop != NULL;
}

static bool leads_to_member(const java_method *method, bytecode_loop loop, const bool *members,
                            uint32_t offset)
{
    java_instruction instruction = java_decode(method, offset);
    for (uint32_t i = 0; i < java_successor_count(&instruction); i++) {
        uint32_t target = java_successor(method, &instruction, i);
        if (target >= loop.start && target < loop.end && members[target - loop.start])
            return true;
    }
    return false;
}

const bool *loops_members(const java_method *method, bytecode_loop loop, arena *memory)
{
    bool *members = ARENA_NEW(memory, bool, loop.end - loop.start);
    uint32_t *offsets = ARENA_NEW(memory, uint32_t, loop.end - loop.start);
    if (!members || !offsets)
        return NULL;
    size_t count = 0;
    for (uint32_t offset = loop.start; offset < loop.end; offset = java_decode(method, offset).next)
        offsets[count++] = offset;
    members[0] = true;
    /* Each level of inner loops takes one more round. */
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = count; i-- > 0;) {
            bool *member = &members[offsets[i] - loop.start];
            if (!*member && leads_to_member(method, loop, members, offsets[i]))
                *member = grew = true;
        }
    }
    return members;
}
