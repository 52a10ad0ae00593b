/* Answers what devices ask of classes, constants and code (vm/protocol.h, classfile/question.h). */
#ifndef SITU_OBJECTS_QUESTIONS_H
#define SITU_OBJECTS_QUESTIONS_H

#include "objects/remote.h"

/* Prepares the answer of each device, all of which ask the same. */
situ_status questions_serve(const actor *self, remote *const *devices, size_t count, uint32_t key);

#endif
