/*
 * An engine gives devices the code that they ask for: compiled, or bytecode for the interpreter. It decides
 * what the code is; a loader (loader.h) puts machine code on devices. Not thread-safe.
 */
#ifndef SITU_RUNTIME_ENGINE_ENGINE_H
#define SITU_RUNTIME_ENGINE_ENGINE_H

#include "base/vector.h"
#include "bytecode/classfile/question.h"
#include "compiler/methods/examples.h"
#include "runtime/engine/loader.h"

typedef struct engine engine;

typedef VECTOR(java_frame) java_frames;

typedef struct {
    /*
     * Answers QUESTION_FUNCTION, _ENTRY and _DISPATCH, one answer for each device, after putting the
     * code there. `about` is the class in the key, or NULL. A compiling engine takes NULL for
     * the answers, and may then be in a batch (device/batch.h).
     */
    situ_status (*answer)(engine *self, const java_question *question, java_class *about,
                          const uint32_t *devices, size_t count, uint64_t *answers, situ_error *error);
    /* Appends the Java frames that one word of a backtrace stands for, innermost first: none, one or more. */
    situ_status (*frames)(engine *self, uint32_t device, uint64_t word, java_frames *frames,
                          situ_error *error);
    /* Hears that the host has put an instance of the class on a device. */
    situ_status (*instantiated)(engine *self, java_class *class, situ_error *error);
} engine_operations;

struct engine {
    const engine_operations *operations;
};

/* An engine lasts as long as the process, and so must its world, its devices and its loader. */
situ_status engine_create_compiled(java_world *world, device_set *devices, loader *code, engine **out,
                                   situ_error *error);
/* Has a compiling engine make the code for a QUESTION_ENTRY now, with the help of examples. */
situ_status engine_compile_entry(engine *base, const java_question *question, example_source *examples,
                                 situ_error *error);

situ_status engine_create_interpreted(java_world *world, device_set *devices, loader *code, engine **out,
                                      situ_error *error);

#endif
