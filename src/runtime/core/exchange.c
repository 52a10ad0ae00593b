/*
 * A running device cannot call the host. When it needs something, it writes a reply that is a request, and
 * stops; the host writes an order that answers it, and launches the device again. So an exchange is a loop of
 * rounds. Each round writes the orders, launches all devices that are still going, reads their replies, and
 * hands each request to the handler for its kind. The first call of a method may go like this:
 *
 *     round   order                  reply
 *     1       CALL search(5)         QUESTION: where is the code of search?
 *     2       ANSWER: its address    QUESTION: how large is a Node?
 *     3       ANSWER: 24 bytes       DONE: the result
 *
 * Devices that ask the same question are served together, so that one compilation and one parallel transfer
 * do for all. A handler may itself run an exchange on a device that waits, to reserve heap or take a
 * backtrace. `waiting_requests` counts that depth, and an order given at any depth above 0 resumes the
 * device.
 *
 * A device leaves the loop with a reply of DONE or THREW, or with a failure if its request could not be
 * served. The others go on. The session's lock is given up only for the launch and the transfers around it.
 */
#include "runtime/core/exchange.h"

#include <string.h>

#include "base/clock.h"
#include "device/batch.h"

enum {
    SHORT_REPLY_BYTES = offsetof(vm_reply, words) + EXCHANGE_SHORT_REPLY_WORDS * sizeof(uint32_t),
    REPLY_ADDRESS = VM_CONTROL_ADDRESS + offsetof(vm_control_block, reply),
    ORDER_ADDRESS = VM_CONTROL_ADDRESS + offsetof(vm_control_block, order),
    DPU_FIRST_COLLECTION_BYTES = 16 << 20,
    CPU_FIRST_COLLECTION_BYTES = 32 << 20,
    LOCAL_REFERENCES = 32,
    WANTED_PER_STARTED = 3,
};

/* The devices that have not finished, with room to name them to the device set. */
typedef struct {
    remote **devices;
    device_transfer *transfers;
    uint32_t *numbers;
    size_t count;
} running_devices;

void exchange_order(remote *device, vm_command command, uint16_t question, const uint32_t *words,
                    size_t count)
{
    vm_order *order = &device->control.order;
    order->command = (uint16_t)(command | (device->waiting_requests ? VM_RESUME : 0));
    order->question = question;
    for (size_t i = 0; i < count; i++)
        order->words[i] = words[i];
    device->order_bytes = offsetof(vm_order, words) + count * sizeof *words;
}

void exchange_answer(remote *device, uint64_t value)
{
    exchange_order(device, VM_ORDER_ANSWER, 0, (uint32_t[]){(uint32_t)value, (uint32_t)(value >> 32)}, 2);
}

static situ_status send_orders(const host_thread *self, const running_devices *running)
{
    device_set *set = self->session->devices;
    size_t order_bytes = 0;
    for (size_t i = 0; i < running->count; i++) {
        remote *device = running->devices[i];
        running->numbers[i] = device->number;
        running->transfers[i] = (device_transfer){device->number, &device->control.order};
        if (device->order_bytes > order_bytes)
            order_bytes = device->order_bytes;
    }
    return device_write(set, DEVICE_CONTROL, ORDER_ADDRESS, order_bytes, running->transfers, running->count,
                        self->error);
}

static situ_status launch_and_read(const host_thread *self, const running_devices *running)
{
    device_set *set = self->session->devices;
    SITU_TRY(device_launch(set, running->numbers, running->count, self->error));
    for (size_t i = 0; i < running->count; i++)
        running->transfers[i].buffer = &running->devices[i]->control.reply;
    SITU_TRY(device_read(set, DEVICE_CONTROL, REPLY_ADDRESS, SHORT_REPLY_BYTES, running->transfers,
                         running->count, self->error));
    const request_handlers *handlers = self->session->handlers;
    return handlers->read_ahead ? handlers->read_ahead(self, running->devices, running->count) : SITU_OK;
}

static situ_status launch(const host_thread *self, const running_devices *running)
{
    SITU_TRY(send_orders(self, running));
    uint64_t started = clock_nanos();
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = device_batch_finish(&batch, launch_and_read(self, running), self->error);
    self->session->launch_nanos += clock_nanos() - started;
    return status;
}

situ_status exchange_read_whole_reply(const host_thread *self, const remote *device, vm_reply *out)
{
    device_transfer transfer = {device->number, out};
    return device_read(self->session->devices, DEVICE_CONTROL, REPLY_ADDRESS, sizeof *out, &transfer, 1,
                       self->error);
}

void exchange_fail(const host_thread *self, remote *device, jthrowable failure)
{
    device->failure = (*self->env)->NewGlobalRef(self->env, failure);
    device->order_bytes = 0;
}

static situ_status refuse_unknown(const host_thread *self, remote *const *devices, size_t count)
{
    (void)count;
    return situ_fail(self->error, SITU_DEVICE_FAULT, "device %u gave a reply of the unknown kind %u",
                     devices[0]->number, devices[0]->control.reply.kind);
}

static const request_handler *handler_of(const host_thread *self, uint32_t kind)
{
    static const request_handler unknown = {refuse_unknown, true};
    const request_handler *known = self->session->handlers->by_kind;
    return kind < VM_REPLY_KIND_COUNT && known[kind].serve ? &known[kind] : &unknown;
}

static void serve_group(const host_thread *self, remote *const *devices, size_t count)
{
    JNIEnv *env = self->env;
    const request_handler *handler = handler_of(self, devices[0]->control.reply.kind);
    for (size_t i = 0; i < count; i++)
        devices[i]->waiting_requests++;
    bool has_frame = (*env)->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK;
    if (!has_frame || handler->serve(self, devices, count) != SITU_OK)
        self->session->handlers->handle_failure(self, devices, count, handler->is_in_java_code);
    if (has_frame)
        (*env)->PopLocalFrame(env, NULL);
    for (size_t i = 0; i < count; i++)
        devices[i]->waiting_requests--;
}

static uint64_t request_key(const remote *device)
{
    const vm_reply *reply = &device->control.reply;
    return (uint64_t)reply->kind << 32 |
           (reply->kind == VM_REPLY_QUESTION ? reply->words[0] : device->number);
}

static int compare_requests(const void *first, const void *second)
{
    const remote *a = *(remote *const *)first, *b = *(remote *const *)second;
    if (request_key(a) != request_key(b))
        return request_key(a) < request_key(b) ? -1 : 1;
    return (int)a->number - (int)b->number;
}

static bool has_request(const remote *device)
{
    return device->control.reply.kind != VM_REPLY_DONE && device->control.reply.kind != VM_REPLY_THREW;
}

static bool has_order(const remote *device)
{
    return device->order_bytes != 0;
}

static void keep_running(running_devices *running, bool (*goes_on)(const remote *))
{
    size_t kept = 0;
    for (size_t i = 0; i < running->count; i++)
        if (goes_on(running->devices[i]))
            running->devices[kept++] = running->devices[i];
    running->count = kept;
}

static void serve_requests(const host_thread *self, const running_devices *running)
{
    qsort((void *)running->devices, running->count, sizeof(remote *), compare_requests);
    for (size_t first = 0, end = 0; first < running->count; first = end) {
        while (end < running->count &&
               request_key(running->devices[end]) == request_key(running->devices[first]))
            end++;
        serve_group(self, running->devices + first, end - first);
    }
}

static situ_status run_rounds(const host_thread *self, running_devices *running)
{
    while (running->count > 0) {
        session_unlock(self->session);
        situ_status status = launch(self, running);
        session_lock(self->session);
        SITU_TRY(status);
        keep_running(running, has_request);
        serve_requests(self, running);
        keep_running(running, has_order);
    }
    return SITU_OK;
}

situ_status exchange_run_each(const host_thread *self, remote *const *devices, size_t count)
{
    if (count == 0)
        return SITU_OK;
    device_transfer *room = malloc(count * (sizeof(device_transfer) + sizeof(remote *) + sizeof(uint32_t)));
    if (!room)
        return situ_fail_memory(self->error);
    running_devices running = {.transfers = room, .devices = (remote **)(room + count), .count = count};
    running.numbers = (uint32_t *)(running.devices + count);
    memcpy((void *)running.devices, (const void *)devices, count * sizeof(remote *));
    situ_status status = run_rounds(self, &running);
    free(room);
    for (size_t i = 0; status != SITU_OK && i < count; i++)
        host_thread_drop(self, exchange_take_failure(self, devices[i]));
    return status;
}

jthrowable exchange_take_failure(const host_thread *self, remote *device)
{
    if (!device->failure)
        return NULL;
    JNIEnv *env = self->env;
    jthrowable failure = (*env)->NewLocalRef(env, device->failure);
    (*env)->DeleteGlobalRef(env, device->failure);
    device->failure = NULL;
    return failure;
}

situ_status exchange_run(const host_thread *self, remote *const *devices, size_t count)
{
    SITU_TRY(exchange_run_each(self, devices, count));
    jthrowable first = NULL;
    bool finished = true;
    for (size_t i = 0; i < count; i++) {
        jthrowable failure = exchange_take_failure(self, devices[i]);
        finished &= has_order(devices[i]);
        if (first)
            host_thread_drop(self, failure);
        else
            first = failure;
    }
    return finished ? SITU_OK : bridge_throw(self->env, first, self->error);
}

static situ_status order_start(const host_thread *self, remote *const *devices, size_t count)
{
    const situ_session *session = self->session;
    bool is_cpu = session->facts.architecture == DEVICE_ARCHITECTURE_CPU;
    uint64_t memory_bytes = session->facts.memory_bytes;
    uint32_t words[] = {(uint32_t)memory_bytes,
                        (uint32_t)(memory_bytes >> 32),
                        is_cpu ? CPU_FIRST_COLLECTION_BYTES : DPU_FIRST_COLLECTION_BYTES,
                        0,
                        session->options.collect_always ? VM_OPTION_COLLECT_ALWAYS : 0,
                        0};
    size_t word_count = sizeof words / sizeof *words;
    for (size_t i = 0; i < count; i++) {
        words[word_count - 1] = remote_hash_salt(devices[i]);
        exchange_order(devices[i], VM_ORDER_START, 0, words, word_count);
    }
    return exchange_run(self, devices, count);
}

static situ_status start(const host_thread *self, remote *const *devices, size_t count)
{
    situ_session *session = self->session;
    uint32_t *numbers = remote_numbers(devices, count);
    if (!numbers)
        return situ_fail_memory(self->error);
    device_batch loading;
    device_batch_begin(&loading);
    situ_status status = session->code->operations->start(session->code, numbers, count, self->error);
    device_batch_close(&loading);
    free(numbers);
    if (status == SITU_OK)
        status = order_start(self, devices, count);
    SITU_TRY(device_batch_finish(&loading, SITU_OK, self->error)); /* It would be the cause of the other's. */
    SITU_TRY(status);
    for (size_t i = 0; i < count; i++)
        devices[i]->started = true;
    session->started_count += count;
    return SITU_OK;
}

typedef VECTOR(remote *) remote_list;

/*
 * A rank of DPUs starts in the time of one. So a program that keeps asking for another gets some idle ones of
 * its rank started too, in proportion to those that it has: it never pays for many more than it uses.
 */
static situ_status add_idle_of_rank(const host_thread *self, remote_list *fresh)
{
    const situ_session *session = self->session;
    uint32_t rank_size = session->facts.rank_size;
    size_t wanted = session->started_count * WANTED_PER_STARTED;
    uint32_t first = fresh->items[0]->number;
    for (uint32_t i = 1; i < rank_size && fresh->count < wanted; i++) {
        uint32_t number = first - first % rank_size + (first + i) % rank_size;
        remote *device;
        if (number >= session->facts.count)
            continue;
        SITU_TRY(remote_numbered(self, number, &device));
        if (!device->started && !device->owner && !vector_push(fresh, device))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}

static situ_status start_with_idle(const host_thread *self, remote_list *fresh)
{
    size_t owned = fresh->count;
    SITU_TRY(add_idle_of_rank(self, fresh));
    SITU_TRY(remote_acquire(self, fresh->items + owned, fresh->count - owned));
    situ_status status = start(self, fresh->items, fresh->count);
    remote_release(self, fresh->items + owned, fresh->count - owned);
    return status;
}

situ_status exchange_start(const host_thread *self, remote *const *devices, size_t count)
{
    remote_list fresh = {0};
    situ_status status = SITU_OK;
    for (size_t i = 0; i < count; i++)
        if (!devices[i]->started && !vector_push(&fresh, devices[i]))
            status = situ_fail_memory(self->error);
    if (status == SITU_OK && fresh.count > 0)
        status = start_with_idle(self, &fresh);
    vector_release(&fresh);
    return status;
}

situ_status exchange_begin(const host_thread *self, remote *const *devices, size_t count)
{
    SITU_TRY(remote_acquire(self, devices, count));
    situ_status status = exchange_start(self, devices, count);
    if (status != SITU_OK)
        remote_release(self, devices, count);
    return status;
}
