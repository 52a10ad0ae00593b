/* Runs a method on the host for a device, such as System.out's println. */
#ifndef SITU_RUNTIME_REQUESTS_HOST_CALL_H
#define SITU_RUNTIME_REQUESTS_HOST_CALL_H

#include "runtime/core/remote.h"

situ_status host_call_serve(const host_thread *self, remote *device, uint32_t question,
                            const uint32_t *words);

/* Only the call itself. A receiver is the first argument. */
situ_status host_call_invoke(const host_thread *self, const java_method *method, const jvalue *arguments,
                             jvalue *result);

/* For Host.fieldOffset, which is no method of the JVM. */
situ_status host_call_answer_field_offset(const host_thread *self, remote *device, jclass type, jstring name);

#endif
