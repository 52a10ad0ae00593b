/*
 * Each call of a variable handle has a descriptor of its own, for which HotSpot makes an adapter. So does
 * this. `NEXT.compareAndSet(node, null, other)` becomes a call of
 *
 *     static boolean compareAndSet(VarHandle handle, Node a, Void b, Node c) {
 *         return bitsOf(access(handle, COMPARE_AND_SET, a, false, 0, b, c), 'Z') != 0;
 *     }
 *
 * with the methods of situ.device.VariableHandles. Primitives travel in boxes, except where all are ints or
 * all are longs.
 */
#include "bytecode/classfile/handle_calls.h"

#include <stdio.h>

#include "base/text.h"
#include "bytecode/classfile/builder.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"

#define HANDLE "java/lang/invoke/VarHandle"
#define HANDLES "situ/device/VariableHandles"
#define OBJECT "Ljava/lang/Object;"

enum { MAX_VALUES = 2, DESCRIPTOR_BYTES = 64 };

/* VariableHandles has the same numbers. */
typedef enum { GET, SET, COMPARE_AND_SET, COMPARE_AND_EXCHANGE, GET_AND_SET, ADD, OR, AND, XOR } operation;

typedef struct {
    const char *prefix; /* the rest of the name is an ordering of memory */
    operation number;
    size_t value_count;
} access_mode;

static const access_mode *mode_named(const char *name)
{
    static const access_mode modes[] = {
        {"getAndSet", GET_AND_SET, 1},
        {"getAndAdd", ADD, 1},
        {"getAndBitwiseOr", OR, 1},
        {"getAndBitwiseAnd", AND, 1},
        {"getAndBitwiseXor", XOR, 1},
        {"get", GET, 0},
        {"set", SET, 1},
        {"compareAndSet", COMPARE_AND_SET, 2},
        {"weakCompareAndSet", COMPARE_AND_SET, 2},
        {"compareAndExchange", COMPARE_AND_EXCHANGE, 2},
    };
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (text_starts_with(name, modes[i].prefix))
            return &modes[i];
    return NULL;
}

bool java_is_handle_call(const pool_entry *call)
{
    return java_is_platform_class(call->class, HANDLE) && strcmp(call->text, "getClass") != 0 &&
           mode_named(call->text);
}

static void box(builder *out, java_kind kind)
{
    static const char *const boxes[] = {"java/lang/Boolean", "java/lang/Byte",    "java/lang/Character",
                                        "java/lang/Short",   "java/lang/Integer", "java/lang/Long",
                                        "java/lang/Float",   "java/lang/Double"};
    static const char kinds[] = "ZBCSIJFD";
    const char *found = strchr(kinds, (int)kind);
    if (!found)
        return;
    char descriptor[DESCRIPTOR_BYTES];
    (void)snprintf(descriptor, sizeof descriptor, "(%c)L%s;", kind, boxes[found - kinds]);
    builder_call_platform(out, boxes[found - kinds], "valueOf", descriptor);
}

static void convert_bits(builder *out, java_kind kind)
{
    if (java_kind_words(kind) == 1)
        builder_emit(out, BC_L2I);
    if (kind == JAVA_FLOAT)
        builder_call_platform(out, "java/lang/Float", "intBitsToFloat", "(I)F");
    if (kind == JAVA_DOUBLE)
        builder_call_platform(out, "java/lang/Double", "longBitsToDouble", "(J)D");
}

static void cast_result(builder *out)
{
    const char *type = java_descriptor_result(out->method.descriptor);
    java_world *world = out->origin->world;
    const char *name = *type == '[' ? type : arena_copy(&world->memory, type + 1, strlen(type) - 2);
    java_class *class = NULL;
    if (strcmp(type, OBJECT) == 0 ||
        !builder_note(out, name ? java_load_class(world, out->origin, name, &class, out->error)
                                : situ_fail_memory(out->error)))
        return;
    builder_class(out, BC_LDC_W, class);
    builder_emit(out, BC_SWAP);
    builder_call_platform(out, "java/lang/Class", "cast", "(" OBJECT ")" OBJECT);
}

static void access_with_boxes(builder *out, const char *values, unsigned slot)
{
    for (size_t i = 0; i < MAX_VALUES; i++) {
        if (!*values) {
            builder_emit(out, BC_ACONST_NULL);
            continue;
        }
        builder_load(out, (java_kind)*values, slot);
        box(out, (java_kind)*values);
        slot += java_kind_words((java_kind)*values++);
    }
    builder_call_platform(out, HANDLES, "access", "(L" HANDLE ";I" OBJECT "ZI" OBJECT OBJECT ")" OBJECT);
    java_kind result = out->method.result;
    if (result == JAVA_VOID) {
        builder_emit(out, BC_POP);
    } else if (result == JAVA_REFERENCE) {
        cast_result(out);
    } else {
        builder_int(out, (int32_t)result);
        builder_call_platform(out, HANDLES, "bitsOf", "(" OBJECT "C)J");
        convert_bits(out, result);
    }
}

static void access_with_bits(builder *out, const char *values, unsigned slot, java_kind kind)
{
    for (size_t i = 0; i < MAX_VALUES; i++) {
        if (i >= strlen(values)) {
            builder_emit(out, BC_LCONST_0);
            continue;
        }
        builder_load(out, kind, slot);
        if (kind == JAVA_INT)
            builder_emit(out, BC_I2L);
        slot += java_kind_words(kind);
    }
    builder_int(out, (int32_t)kind);
    builder_call_platform(out, HANDLES, "accessBits", "(L" HANDLE ";I" OBJECT "ZIJJC)J");
    if (out->method.result == JAVA_VOID)
        builder_emit(out, BC_POP2);
    else
        convert_bits(out, out->method.result);
}

/* JAVA_INT or JAVA_LONG if the values and the result are all that; else JAVA_VOID. */
static java_kind common_kind(const access_mode *mode, const char *values, java_kind result)
{
    java_kind kind = *values ? (java_kind)*values : result;
    bool values_agree = mode->value_count < MAX_VALUES || values[0] == values[1];
    bool result_agrees = result == kind || mode->number == SET || mode->number == COMPARE_AND_SET;
    return values_agree && result_agrees && (kind == JAVA_INT || kind == JAVA_LONG) ? kind : JAVA_VOID;
}

static situ_status write_adapter(builder *out, const access_mode *mode)
{
    const char *arguments = out->method.parameters + 1;
    size_t count = strlen(arguments);
    bool has_index = count == mode->value_count + 2 && strchr("BCSI", arguments[1]);
    if (*arguments != JAVA_REFERENCE || count != mode->value_count + 1 + has_index)
        return situ_fail(out->error, SITU_UNSUPPORTED, JDK_HANDLE_REFUSAL);
    builder_load(out, JAVA_REFERENCE, 0);
    builder_int(out, (int32_t)mode->number);
    builder_load(out, JAVA_REFERENCE, 1);
    builder_int(out, has_index);
    if (has_index)
        builder_load(out, JAVA_INT, 2);
    else
        builder_int(out, 0);
    const char *values = arguments + 1 + has_index;
    java_kind kind = common_kind(mode, values, out->method.result);
    if (kind == JAVA_VOID)
        access_with_boxes(out, values, 2U + has_index);
    else
        access_with_bits(out, values, 2U + has_index, kind);
    builder_return(out);
    return SITU_OK;
}

situ_status java_desugar_handle_call(java_class *from, const pool_entry *call, java_method **out,
                                     situ_error *error)
{
    const char *descriptor = arena_format(&from->world->memory, "(L" HANDLE ";%s", call->descriptor + 1);
    if (!descriptor)
        return situ_fail_memory(error);
    builder adapter;
    builder_start(&adapter, from, call->text, descriptor, error);
    if (adapter.status == SITU_OK)
        builder_note(&adapter, write_adapter(&adapter, mode_named(call->text)));
    return builder_finish(&adapter, out);
}
