/*
 * The steps of one call, during all of which the thread owns the device:
 *
 *     1. The arguments become words, and a heap image of the objects among them (arguments.h).
 *     2. The host's changes in shared state are sent (sharing/sharing.h).
 *     3. The image is placed on the heap, and the words that refer into it get their final values.
 *     4. An exchange runs the order VM_ORDER_CALL, and serves the device's requests (core/exchange.h).
 *     5. The device's changes in shared state and in lent arrays come back, even if the method threw.
 *     6. The result, or the exception, is unpacked.
 *
 * The image's pins hold throughout, so a collection in step 2, 3 or 4 frees neither an argument that was on
 * the device already nor a lent array that has yet to be read.
 */
#include "runtime/calls/call.h"

#include <string.h>

#include "runtime/core/exchange.h"
#include "runtime/core/pins.h"
#include "runtime/core/reporting.h"
#include "runtime/marshal/copy_back.h"
#include "runtime/sharing/sharing.h"

situ_status call_read_result(unpacker *unpacking, const call_target *target, const uint32_t *words,
                             call_result *out)
{
    *out = (call_result){.kind = target->result};
    if (target->result != JAVA_REFERENCE) {
        memcpy(&out->bits, words, java_kind_words(out->kind) * sizeof *words);
        out->bits = bridge_bits(out->kind, out->bits);
        return SITU_OK;
    }
    if (target->is_constructor)
        return unpack(unpacking, *words, UNPACK_PROXY, &out->object);
    return unpack(unpacking, *words, target->gives_new_array ? UNPACK_NEW_ARRAY : UNPACK_VALUES,
                  &out->object);
}

situ_status call_box_result(const host_thread *self, const call_result *result, jobject *out)
{
    *out = result->object;
    if (result->kind == JAVA_REFERENCE)
        return SITU_OK;
    return bridge_box_bits(self->env, &self->session->java, result->kind, result->bits, out, self->error);
}

situ_status call_rethrow(unpacker *unpacking)
{
    const host_thread *self = unpacking->source.self;
    jthrowable exception;
    SITU_TRY(
        unpack(unpacking, unpacking->source.device->control.reply.words[0], UNPACK_EXCEPTION, &exception));
    return bridge_throw(self->env, exception, self->error);
}

static situ_status finish(unpacker *unpacking, const heap_image *image, const call_target *target,
                          call_result *out)
{
    const vm_reply *reply = &image->device->control.reply;
    SITU_TRY(copy_back_arrays(unpacking, image));
    if (reply->kind == VM_REPLY_THREW)
        return call_rethrow(unpacking);
    return call_read_result(unpacking, target, reply->words, out);
}

static void record(const host_thread *self, const call_target *target, uint32_t device)
{
    recorded_calls calls = {target->method, device, 1, false, target->is_constructor};
    if (recorder_calls(self->session->recorder, &calls))
        reporting_note_caller(self, target->method);
}

static situ_status launch(const host_thread *self, heap_image *image, call_words *call)
{
    remote *device = image->device;
    SITU_TRY(sharing_add_entry(self, device, call->target->method));
    SITU_TRY(sharing_begin(self, image));
    SITU_TRY(heap_image_place(self, image));
    for (size_t i = 0; i < call->count; i++)
        call->words[i] = heap_image_resolve(image, (heap_image_ref){call->words[i], call->is_inside[i]});
    exchange_order(device, VM_ORDER_CALL, call->target->question, call->words, call->count);
    counter_add(&self->session->counters, COUNTER_CALLS, 1);
    if (self->session->recorder)
        record(self, call->target, device->number);
    return exchange_run(self, &device, 1);
}

static situ_status run(const host_thread *self, const call_request *request, heap_image *image,
                       call_result *out)
{
    remote *device = image->device;
    call_words call;
    SITU_TRY(arguments_pack(self, request, image, &call));
    SITU_TRY(sharing_end(self, device, launch(self, image, &call)));
    unpacker unpacking = unpacker_make(self, device, HEAP_READER_SMALL_BLOCK_BYTES);
    situ_status status = finish(&unpacking, image, call.target, out);
    unpacker_release(&unpacking);
    return status;
}

situ_status call_make(const host_thread *self, const call_request *request, call_result *out)
{
    heap_image image = {0};
    SITU_TRY(remote_numbered(self, request->device, &image.device));
    SITU_TRY(exchange_begin(self, &image.device, 1));
    situ_status status = pins_add_list(self, image.device, &image.pins);
    if (status == SITU_OK)
        status = run(self, request, &image, out);
    pins_remove_list(image.device, &image.pins);
    remote_release(self, &image.device, 1);
    heap_image_release(self, &image);
    return status;
}
