/*
 * A device has no code to build the exceptions that the JVM itself throws. At a division by zero, say, it
 * replies only the kind and two numbers. The host takes the device's backtrace, makes the exception with the
 * message that HotSpot would give, packs it with that backtrace onto the heap, and orders the device to throw
 * it. An exception of Java code that the host ran for the device travels in the same way.
 *
 * If the heap has no room, an OutOfMemoryError is thrown in its place. That goes to the spare area, a few
 * slots outside the heap that are used in turn.
 */
#include "runtime/requests/raise.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/analysis/null_message.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/exchange.h"
#include "runtime/core/pins.h"
#include "runtime/marshal/backtrace.h"
#include "runtime/marshal/pack.h"

/* The spare area holds the last few OutOfMemoryErrors, all laid out alike, each with a short backtrace. */
enum { SPARE_SLOTS = VM_SPARE_BYTES / VM_SPARE_SLOT_BYTES, SPARE_FRAMES = 96 };

static const char *const raised_classes[] = {
    [VM_RAISE_NULL_POINTER] = "java/lang/NullPointerException",
    [VM_RAISE_INDEX] = "java/lang/ArrayIndexOutOfBoundsException",
    [VM_RAISE_DIVISION] = "java/lang/ArithmeticException",
    [VM_RAISE_NEGATIVE_SIZE] = "java/lang/NegativeArraySizeException",
    [VM_RAISE_CAST] = "java/lang/ClassCastException",
    [VM_RAISE_ARRAY_STORE] = "java/lang/ArrayStoreException",
    [VM_RAISE_OUT_OF_MEMORY] = "java/lang/OutOfMemoryError",
    [VM_RAISE_STACK_OVERFLOW] = "java/lang/StackOverflowError",
};

/* The exception comes first in the heap image. */
static situ_status pack_exception(packer *packing, jthrowable exception, const backtrace *trace)
{
    const host_thread *self = packing->self;
    heap_image *image = packing->image;
    heap_image_ref copy;
    SITU_TRY(pack(packing, exception, PACK_PARTS, &copy));
    if (!copy.is_inside)
        return situ_fail(self->error, SITU_UNSUPPORTED, "the host threw the proxy of an exception");
    uint32_t count = packing->omits_suppressed && trace->count > SPARE_FRAMES ? SPARE_FRAMES : trace->count;
    size_t offset;
    SITU_TRY(heap_image_add(self, image, java_class_numbered(self->session->world, VM_CLASS_LONG_ARRAY),
                            count, &offset));
    memcpy(image->bytes.items + offset + VM_ELEMENTS_OFFSET, trace->words, count * sizeof *trace->words);
    return heap_image_link(self, image, layout_backtrace_offset(packing->objects.items[0].shape),
                           heap_image_inside(self, offset));
}

static situ_status throw_there(const host_thread *self, remote *device, jthrowable exception,
                               const backtrace *trace, bool in_spare_area)
{
    heap_image image = {.device = device};
    packer packing = {.self = self, .image = &image, .omits_frames = true, .omits_suppressed = in_spare_area};
    SITU_TRY(pins_add_list(self, device, &image.pins));
    situ_status status = pack_exception(&packing, exception, trace);
    if (status == SITU_OK && in_spare_area)
        status = heap_image_place_at(
            self, &image, VM_SPARE_AREA + device->spare_slot_turn++ % SPARE_SLOTS * VM_SPARE_SLOT_BYTES);
    else if (status == SITU_OK)
        status = heap_image_place(self, &image);
    exchange_order(device, VM_ORDER_THROW, 0, &image.base, 1);
    pins_remove_list(device, &image.pins);
    packer_release(&packing);
    heap_image_release(self, &image);
    return status;
}

static situ_status throw_out_of_memory(const host_thread *self, remote *device, const backtrace *trace)
{
    jstring message = (*self->env)->NewStringUTF(self->env, "Java heap space");
    jthrowable exception;
    SITU_TRY(host_thread_check(self));
    SITU_TRY(bridge_new_exception(self->env, raised_classes[VM_RAISE_OUT_OF_MEMORY], message, &exception,
                                  self->error));
    return throw_there(self, device, exception, trace, true);
}

static situ_status throw_if_it_fits(const host_thread *self, remote *device, jthrowable exception,
                                    const backtrace *trace)
{
    situ_status status = throw_there(self, device, exception, trace, false);
    if (status != SITU_JAVA_EXCEPTION)
        return status;
    (*self->env)->ExceptionClear(self->env);
    return throw_out_of_memory(self, device, trace);
}

situ_status raise_exception(const host_thread *self, remote *device, jthrowable exception)
{
    backtrace trace;
    SITU_TRY(backtrace_take(self, device, &trace));
    return throw_if_it_fits(self, device, exception, &trace);
}

static situ_status describe_null(const host_thread *self, const remote *device, const backtrace *trace,
                                 char *text, size_t size_bytes)
{
    java_frames frames = {0};
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && frames.count == 0 && i < trace->count; i++)
        status = backtrace_frames(self, device, &trace->words[i], 1, &frames);
    if (frames.count == 0 || frames.items[0].method->owner->is_hidden ||
        !java_null_message(frames.items[0].method, frames.items[0].offset, text, size_bytes))
        *text = '\0';
    vector_release(&frames);
    return status;
}

static situ_status describe_cast(const host_thread *self, uint32_t actual_number, uint32_t wanted_number,
                                 jstring *out)
{
    const bridge *java = &self->session->java;
    java_class *actual, *wanted;
    SITU_TRY(layout_class_numbered(self, actual_number, &actual));
    SITU_TRY(layout_class_numbered(self, wanted_number, &wanted));
    *out = (*self->env)
               ->CallStaticObjectMethod(self->env, java->device_results, java->cast_message,
                                        jvm_class_handle(actual), jvm_class_handle(wanted));
    return host_thread_check(self);
}

static situ_status new_message(const host_thread *self, const remote *device, const backtrace *trace,
                               vm_raise_kind kind, uint32_t first, uint32_t second, jstring *out)
{
    char text[SITU_MESSAGE_BYTES] = "";
    java_class *class;
    switch (kind) {
    case VM_RAISE_NULL_POINTER:
        SITU_TRY(describe_null(self, device, trace, text, sizeof text));
        break;
    case VM_RAISE_INDEX:
        snprintf(text, sizeof text, "Index %d out of bounds for length %d", (int32_t)first, (int32_t)second);
        break;
    case VM_RAISE_DIVISION:
        snprintf(text, sizeof text, "/ by zero");
        break;
    case VM_RAISE_NEGATIVE_SIZE:
        snprintf(text, sizeof text, "%d", (int32_t)first);
        break;
    case VM_RAISE_CAST:
        return describe_cast(self, first, second, out);
    case VM_RAISE_ARRAY_STORE:
        SITU_TRY(layout_class_numbered(self, first, &class));
        snprintf(text, sizeof text, "%s", class_name_of(class).text);
        break;
    case VM_RAISE_STACK_OVERFLOW:
        break;
    default:
        return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u raised the unknown exception %u",
                         device->number, kind);
    }
    *out = *text ? (*self->env)->NewStringUTF(self->env, text) : NULL;
    return host_thread_check(self);
}

situ_status raise_serve(const host_thread *self, remote *device, vm_raise_kind kind, uint32_t first,
                        uint32_t second)
{
    backtrace trace;
    SITU_TRY(backtrace_take(self, device, &trace));
    if (kind == VM_RAISE_OUT_OF_MEMORY)
        return throw_out_of_memory(self, device, &trace);
    jstring message;
    jthrowable exception;
    SITU_TRY(new_message(self, device, &trace, kind, first, second, &message));
    SITU_TRY(bridge_new_exception(self->env, raised_classes[kind], message, &exception, self->error));
    return throw_if_it_fits(self, device, exception, &trace);
}

static situ_status locate(const host_thread *self, remote *device, frame_name *place, jobject *elements)
{
    backtrace trace;
    SITU_TRY(backtrace_take(self, device, &trace));
    SITU_TRY(backtrace_place(self, device, &trace, place));
    return backtrace_elements(self, device, trace.words, trace.count, NULL, elements);
}

jthrowable raise_describe(const host_thread *self, remote *device, const situ_error *cause)
{
    JNIEnv *env = self->env;
    situ_error described = *cause;
    frame_name place;
    jobject elements = NULL;
    if (device && locate(self, device, &place, &elements) == SITU_OK && *place.text)
        situ_error_prefix(&described, "%s on device %u", place.text, device->number);
    (*env)->ExceptionClear(env);
    jthrowable failure = bridge_take_failure(env, &described);
    if (failure && elements)
        (*env)->CallVoidMethod(env, failure, self->session->java.set_trace, elements);
    (*env)->ExceptionClear(env);
    return failure;
}
