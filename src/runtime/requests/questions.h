/* Answers what devices ask of classes, constants and code (vm/protocol.h, bytecode/classfile/question.h). */
#ifndef SITU_RUNTIME_REQUESTS_QUESTIONS_H
#define SITU_RUNTIME_REQUESTS_QUESTIONS_H

#include "runtime/core/remote.h"

/* Prepares the answer of each device, all of which ask the same. */
situ_status questions_serve(const host_thread *self, remote *const *devices, size_t count, uint32_t key);

/* One of the runtime's fixed questions whose answer is a number. */
situ_status questions_about_class(const host_thread *self, uint16_t question, java_class *class,
                                  uint64_t *answer);

#endif
