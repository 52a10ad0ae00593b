#include "objects/call.h"

#include <string.h>

#include "objects/exchange.h"
#include "objects/loans.h"
#include "objects/reporting.h"
#include "objects/roots.h"
#include "objects/snapshots.h"
#include "objects/statics.h"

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
    SITU_TRY(unpack(unpacking, *words, UNPACK_VALUES, &out->object));
    return unpack_is_new_array(unpacking, *words) ? snapshots_study_result(unpacking->source.self, target)
                                                  : SITU_OK;
}

situ_status call_box_result(const actor *self, const call_result *result, jobject *out)
{
    *out = result->object;
    if (result->kind == JAVA_REFERENCE)
        return SITU_OK;
    return bridge_box_bits(self->env, &self->session->java, result->kind, result->bits, out, self->error);
}

situ_status call_rethrow(unpacker *unpacking)
{
    const actor *self = unpacking->source.self;
    jthrowable exception;
    SITU_TRY(
        unpack(unpacking, unpacking->source.device->control.report.words[0], UNPACK_EXCEPTION, &exception));
    return bridge_throw(self->env, exception, self->error);
}

static situ_status finish(unpacker *unpacking, const parcel *cargo, const call_target *target,
                          call_result *out)
{
    const vm_report *report = &cargo->device->control.report;
    SITU_TRY(loans_return(unpacking, cargo));
    if (report->kind == VM_REPORT_THREW)
        return call_rethrow(unpacking);
    return call_read_result(unpacking, target, report->words, out);
}

static situ_status run(const actor *self, const call_request *request, parcel *cargo, call_result *out)
{
    remote *device = cargo->device;
    call_words call;
    SITU_TRY(arguments_pack(self, request, cargo, &call));
    SITU_TRY(statics_refresh(self, device));
    SITU_TRY(parcel_place(self, cargo));
    for (size_t i = 0; i < call.count; i++)
        call.words[i] = parcel_resolve(cargo, (parcel_ref){call.words[i], call.is_inside[i]});
    exchange_order(device, VM_ORDER_CALL, call.target->question, call.words, call.count);
    counter_add(&self->session->counters, COUNTER_CALLS, 1);
    if (self->session->recorder)
        reporting_single_call(self, call.target, device->number);
    SITU_TRY(exchange_run(self, &device, 1));
    unpacker unpacking = unpacker_make(self, device, READER_SMALL_BLOCK_BYTES);
    situ_status status = finish(&unpacking, cargo, call.target, out);
    unpacker_release(&unpacking);
    return status;
}

situ_status call_make(const actor *self, const call_request *request, call_result *out)
{
    parcel cargo = {0};
    SITU_TRY(remote_numbered(self, request->device, &cargo.device));
    SITU_TRY(exchange_begin(self, &cargo.device, 1));
    situ_status status = roots_pin(self, cargo.device, &cargo.pins);
    if (status == SITU_OK)
        status = run(self, request, &cargo, out);
    roots_unpin(cargo.device, &cargo.pins);
    remote_release(self, &cargo.device, 1);
    parcel_release(self, &cargo);
    return status;
}
