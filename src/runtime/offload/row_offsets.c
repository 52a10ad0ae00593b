/*
 * In `for (int k = starts[i]; k < starts[i + 1]; k++) sum += values[k]`, nothing but the elements of `starts`
 * tells which rows of `values` an iteration touches. If those are in ascending order, iterations m to n touch
 * just the rows from starts[m] up to starts[n + 1]. So an array of ints that bounds an inner loop, and that
 * the nest does not write, is read to the host, and is given to the analysis if it is in order.
 */
#include "runtime/offload/row_offsets.h"

/* The host keeps two copies of them. */
enum { MOST_OFFSETS = 1 << 26 };

static bool is_load_of(const nest_frame *frame, const nest_node *node, uint32_t array)
{
    return node->operation == NEST_LOAD && frame->bindings[node->index].identity == array;
}

/* True if an inner loop starts a variable at one of the array's elements, or compares one with it. */
static bool bounds_loop(const nest_frame *frame, const nest_loop *loop, uint32_t array)
{
    const nest_node *test = loop->test->operation == NEST_CHOOSE ? loop->test->operands[0] : loop->test;
    VECTOR_EACH (variable, &loop->carried) {
        if (test->operation != NEST_LESS ||
            (test->operands[0] != *variable && test->operands[1] != *variable))
            continue;
        const nest_node *first = (*variable)->operands[0];
        const nest_node *bound = test->operands[test->operands[0] == *variable];
        if (is_load_of(frame, first, array) ||
            (first->operation == NEST_LOAD && is_load_of(frame, bound, array)))
            return true;
    }
    return false;
}

static bool holds_offsets(const nest_frame *frame, uint32_t array)
{
    const nest *source = frame->source;
    const nest_array *named = &source->arrays.items[array];
    bool has_device_copy = frame->arrays[array].resident && !named->is_resident;
    if (named->element != JAVA_INT || named->rank != 1 || has_device_copy ||
        frame->bindings[array].dimensions[0] > MOST_OFFSETS)
        return false;
    VECTOR_EACH (node, &source->nodes) {
        if ((*node)->operation == NEST_STORE && frame->bindings[(*node)->index].identity == array)
            return false;
    }
    VECTOR_EACH (loop, &source->loops) {
        if (bounds_loop(frame, *loop, array))
            return true;
    }
    return false;
}

static situ_status read_offsets(nest_frame *frame, uint32_t array)
{
    JNIEnv *env = frame->user->env;
    jsize count = (jsize)frame->bindings[array].dimensions[0];
    int32_t *values = ARENA_NEW(&frame->memory, int32_t, (size_t)count + 1);
    if (!values)
        return situ_fail_memory(frame->user->error);
    jintArray copy = (*env)->CallStaticObjectMethod(env, frame->java->host_arrays, frame->java->ints,
                                                    frame->arrays[array].object);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionClear(env); /* The nest can do without. */
        return SITU_OK;
    }
    (*env)->GetIntArrayRegion(env, copy, 0, count, values);
    host_thread_drop(frame->user, copy);
    for (jsize i = 1; i < count; i++) {
        if (values[i] < values[i - 1])
            return SITU_OK;
    }
    frame->bindings[array].ascending = values;
    return SITU_OK;
}

situ_status row_offsets_bind(nest_frame *frame)
{
    size_t count = frame->source->arrays.count;
    bool is_spread = false;
    for (size_t i = 0; i < count; i++)
        is_spread |= operand_shard_count(&frame->arrays[i]) > 1;
    for (uint32_t i = 0; i < count && is_spread; i++) {
        if (frame->bindings[i].identity == i && holds_offsets(frame, i))
            SITU_TRY(read_offsets(frame, i));
    }
    return SITU_OK;
}
