#include "runtime/requests/handlers.h"

#include "runtime/core/pins.h"
#include "runtime/requests/host_call.h"
#include "runtime/requests/questions.h"
#include "runtime/requests/raise.h"
#include "runtime/requests/roots.h"
#include "runtime/sharing/sharing.h"
#include "runtime/sharing/sweep.h"

/* The device's next order is prepared, and its first word may be the only reference to a new object. */
static situ_status resume(const host_thread *self, remote *device)
{
    if (!sharing_is_needed(device))
        return SITU_OK;
    vm_order order = device->control.order;
    size_t order_bytes = device->order_bytes, pin;
    SITU_TRY(pins_add(self, device, order.words[0], &pin));
    situ_status status = sharing_resume(self, device);
    pins_remove(device, pin);
    device->control.order = order;
    device->order_bytes = order_bytes;
    return status;
}

/* The collector's own questions have nothing to do with the call, and cannot be given room on the heap. */
static situ_status serve_question(const host_thread *self, remote *const *devices, size_t count)
{
    uint32_t key = devices[0]->control.reply.words[0];
    SITU_TRY(questions_serve(self, devices, count, key));
    for (size_t i = 0; (uint16_t)key >= VM_FIRST_FREE_QUESTION && i < count; i++)
        SITU_TRY(resume(self, devices[i]));
    return SITU_OK;
}

static situ_status serve_raise(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    const uint32_t *words = devices[0]->control.reply.words;
    return raise_serve(self, devices[0], words[0], words[1], words[2]);
}

static situ_status serve_host_call(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    vm_reply reply;
    SITU_TRY(exchange_read_whole_reply(self, devices[0], &reply));
    SITU_TRY(host_call_serve(self, devices[0], reply.words[0], &reply.words[1]));
    return resume(self, devices[0]);
}

static situ_status serve_roots(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    const uint32_t *words = devices[0]->control.reply.words;
    return roots_serve(self, devices[0], words[0], words[1]);
}

static situ_status serve_marked(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    exchange_answer(devices[0], 0);
    return sweep_unmarked(self, devices[0], devices[0]->control.reply.words[0]);
}

static situ_status serve_page(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    loader *code = self->session->code;
    exchange_answer(devices[0], 0);
    return code->operations->page(code, devices[0]->number, devices[0]->control.reply.words[0], self->error);
}

/*
 * An exception of the host goes on in the code that asked, as it would on HotSpot. Situ's own failure ends
 * the call, so that no handler can hide it. Neither is possible in the middle of a collection.
 */
static void handle_failure(const host_thread *self, remote *const *devices, size_t count, bool in_java_code)
{
    JNIEnv *env = self->env;
    jthrowable exception = (*env)->ExceptionCheck(env) ? bridge_take_failure(env, self->error) : NULL;
    situ_error cause = *self->error;
    for (size_t i = 0; i < count; i++) {
        remote *device = devices[i];
        bool traceable = in_java_code && device->waiting_requests == 1;
        if (exception && traceable && raise_exception(self, device, exception) == SITU_OK &&
            resume(self, device) == SITU_OK)
            continue;
        (*env)->ExceptionClear(env);
        jthrowable failure = exception ? exception : raise_describe(self, traceable ? device : NULL, &cause);
        exchange_fail(self, device, failure);
    }
}

const request_handlers all_request_handlers = {
    .by_kind = {[VM_REPLY_QUESTION] = {serve_question, .is_in_java_code = true},
                [VM_REPLY_RAISE] = {serve_raise, .is_in_java_code = true},
                [VM_REPLY_HOST_CALL] = {serve_host_call, .is_in_java_code = true},
                [VM_REPLY_ROOTS] = {serve_roots, .is_in_java_code = false},
                [VM_REPLY_MARKED] = {serve_marked, .is_in_java_code = false},
                [VM_REPLY_PAGE] = {serve_page, .is_in_java_code = false}},
    .handle_failure = handle_failure,
};
