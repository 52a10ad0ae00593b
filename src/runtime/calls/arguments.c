/*
 * A device takes arguments as 32-bit words: the receiver first, two words for a long or a double, and one for
 * anything else. A word for an object that was copied counts from the start of the heap image until that is
 * placed, and `is_inside` marks it. For `tree.put(5L, "five")`:
 *
 *     words:      the tree's reference | 5 | 0 | the string's place in the image
 *     is_inside:  no                     no  no  yes
 *
 * A request with a handle and bits is the quick form, which needs no calls into Java. In the other form one
 * packer takes all the arguments, so an array that is passed twice is copied once. If some are arrays, the
 * method's bytecode is studied first. Arrays that it does not keep are lent (copy_back.h), and the others
 * shared.
 */
#include "runtime/calls/arguments.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "runtime/marshal/lent_arrays.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/proxies.h"

static void add_word(call_words *call, heap_image_ref word)
{
    call->is_inside[call->count] = word.is_inside;
    call->words[call->count++] = word.value;
}

static void add_bits(call_words *call, java_kind kind, uint64_t bits)
{
    add_word(call, (heap_image_ref){.value = (uint32_t)bits});
    if (java_kind_words(kind) == 2)
        add_word(call, (heap_image_ref){.value = (uint32_t)(bits >> 32)});
}

static situ_status pack_bits(const host_thread *self, const call_request *request, heap_image *image,
                             call_words *call)
{
    SITU_TRY(member_target(self, request->member, handle_class(request->handle), &call->target));
    const java_method *method = call->target->method;
    add_bits(call, JAVA_REFERENCE, request->handle);
    for (size_t i = 0; method->parameters[0] && method->parameters[i + 1]; i++) {
        if (i == MAX_PRIMITIVE_ARGUMENTS || method->parameters[i + 1] == JAVA_REFERENCE)
            break;
        add_bits(call, method->parameters[i + 1], request->bits[i]);
    }
    if (call->count != call->target->argument_words)
        return situ_fail(self->error, SITU_INVALID, "%s takes more than primitives", method->name);
    return heap_image_pin(self, image, (vm_ref)request->handle);
}

static situ_status add_object(packer *packing, jobject object, pack_mode mode, call_words *call)
{
    heap_image_ref copy;
    SITU_TRY(pack(packing, object, mode, &copy));
    add_word(call, copy);
    return SITU_OK;
}

static situ_status add_argument(packer *packing, java_kind kind, jobject argument, pack_mode mode,
                                call_words *call)
{
    const host_thread *self = packing->self;
    if (kind == JAVA_REFERENCE)
        return add_object(packing, argument, mode, call);
    uint64_t bits;
    SITU_TRY(bridge_unbox(self->env, &self->session->java, kind, argument, &bits, self->error));
    add_bits(call, kind, bits);
    return SITU_OK;
}

static situ_status class_of_receiver(const host_thread *self, const java_method *method, jobject receiver,
                                     uint16_t *out)
{
    if (!receiver)
        return bridge_throw_null_receiver(self->env, method, self->error);
    uint64_t handle;
    layout *shape = NULL;
    SITU_TRY(proxies_handle(self, receiver, &handle));
    if (!handle)
        SITU_TRY(layout_of_object(self, receiver, &shape));
    *out = shape ? shape->class->number : handle_class(handle);
    return SITU_OK;
}

static situ_status pack_objects(packer *packing, const call_request *request, const java_method *method,
                                bool lends, call_words *call)
{
    const host_thread *self = packing->self;
    JNIEnv *env = self->env;
    call->count = 0;
    if (member_takes_receiver(method))
        SITU_TRY(add_object(packing, request->receiver, PACK_VALUES, call));
    size_t wanted = strlen(method->parameters) - !(method->access & JAVA_STATIC);
    jsize count = request->arguments ? (*env)->GetArrayLength(env, request->arguments) : 0;
    if ((size_t)count != wanted)
        return situ_fail(self->error, SITU_INVALID, "it takes %zu arguments, not %d", wanted, count);
    const char *type = method->descriptor + 1;
    for (jsize i = 0; i < count; i++, type = java_descriptor_skip(type)) {
        jobject argument = (*env)->GetObjectArrayElement(env, request->arguments, i);
        pack_mode mode = !lends || *type != '[' ? PACK_VALUES : type[1] == '[' ? PACK_LENT_ROWS : PACK_LENT;
        size_t lent_count = packing->image->arrays.count;
        SITU_TRY(add_argument(packing, java_descriptor_kind(type), argument, mode, call));
        call->shares_arrays |= *type == '[' && argument && packing->image->arrays.count == lent_count;
        host_thread_drop(self, argument);
    }
    return SITU_OK;
}

static situ_status pack_all(const host_thread *self, const call_request *request, heap_image *image,
                            const java_method *method, call_words *call)
{
    uint16_t receiver_class = 0;
    if (member_takes_receiver(method))
        SITU_TRY(class_of_receiver(self, method, request->receiver, &receiver_class));
    SITU_TRY(member_target(self, request->member, receiver_class, &call->target));
    array_use use = call->target->arrays;
    heap_image_mark before = heap_image_mark_of(image);
    bool only_reads = !use.escapes && (!use.may_be_written || request->only_reads);
    if (only_reads)
        SITU_TRY(lent_arrays_index(self, image));
    packer packing = {.self = self, .image = image, .only_reads_lent = only_reads};
    situ_status status = pack_objects(&packing, request, method, !use.escapes, call);
    if (status == SITU_OK && packing.met_lent_array) {
        packer_release(&packing);
        heap_image_roll_back(self, image, before);
        packing = (packer){.self = self, .image = image};
        status = pack_objects(&packing, request, method, false, call);
    }
    packer_release(&packing);
    call->writes_arrays = image->arrays.count > before.arrays && use.may_be_written && !request->only_reads;
    for (size_t i = before.arrays; i < image->arrays.count; i++)
        image->arrays.items[i].is_only_read = !call->writes_arrays;
    return status;
}

situ_status arguments_pack(const host_thread *self, const call_request *request, heap_image *image,
                           call_words *out)
{
    out->count = 0;
    out->writes_arrays = out->shares_arrays = false;
    if (request->handle)
        return pack_bits(self, request, image, out);
    const java_method *method;
    SITU_TRY(member_method(self, request->member, &method));
    situ_status status = pack_all(self, request, image, method, out);
    if (status != SITU_OK)
        situ_error_prefix(self->error, "calling %s.%s", class_name_of(method->owner).text, method->name);
    return status;
}

static situ_status first_handle(const host_thread *self, jobjectArray arguments, uint64_t *handle)
{
    JNIEnv *env = self->env;
    *handle = 0;
    for (jsize i = 0; !*handle && i < (*env)->GetArrayLength(env, arguments); i++) {
        jobject argument = (*env)->GetObjectArrayElement(env, arguments, i);
        if (argument)
            SITU_TRY(proxies_handle(self, argument, handle));
        host_thread_drop(self, argument);
    }
    return SITU_OK;
}

situ_status arguments_device(const host_thread *self, jobjectArray arguments, jint *out)
{
    uint64_t handle;
    *out = -1;
    SITU_TRY(first_handle(self, arguments, &handle));
    if (!handle)
        return SITU_OK;
    heap_image image = {0};
    SITU_TRY(remote_numbered(self, handle_device(handle), &image.device));
    packer packing = {.self = self, .image = &image, .is_trial = true};
    heap_image_ref copy;
    situ_status status = pack(&packing, arguments, PACK_VALUES, &copy);
    packer_release(&packing);
    heap_image_release(self, &image);
    if (status == SITU_OK)
        *out = handle_device(handle);
    return status == SITU_INVALID ? SITU_OK : status;
}
