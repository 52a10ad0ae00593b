/*
 * Classes and questions are numbered as they are met. So if the same program is served the same keys in the
 * same order, each key means what it meant before. The program may have changed, so a key is kept with a hash
 * of the names that it stood for, and is dropped unless they are the same. This only saves round trips:
 * whatever fails here is left for the workers to ask.
 */
#include "runtime/loops/recollection.h"

#include <string.h>
#include <xxhash.h>

#include "bytecode/classfile/world.h"
#include "runtime/loops/constants.h"
#include "runtime/loops/lessons.h"

static uint64_t add_text(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, text ? strlen(text) : 0, hash);
}

/* The name of a lambda's class differs from run to run. */
static uint64_t add_class(uint64_t hash, const java_class *class)
{
    return add_text(hash, class && !class->is_hidden ? class->name : NULL);
}

static uint64_t add_method(uint64_t hash, const java_method *method)
{
    return method ? add_text(add_text(add_class(hash, method->owner), method->name), method->descriptor)
                  : hash;
}

/* False if the key stands for nothing yet. */
static bool describe(const host_thread *self, uint32_t key, asked_question *out)
{
    const java_class *about = java_class_numbered(self->session->world, key >> 16);
    const java_question *question = java_question_numbered(self->session->world, (uint16_t)key);
    bool is_fixed = (uint16_t)key < VM_FIRST_FREE_QUESTION;
    if ((!about && (key >> 16 || is_fixed)) || (!question && !is_fixed))
        return false;
    uint64_t hash = add_class(question ? question->kind : 0, about);
    if (question)
        hash = add_text(add_method(add_class(hash, question->class), question->method), question->text);
    if (question && question->field)
        hash = add_text(add_class(hash, question->field->owner), question->field->name);
    *out = (asked_question){key, (uint32_t)hash};
    return true;
}

typedef struct {
    char purpose[sizeof "questions asked"];
    uint64_t method, code, number, entry;
} loop_name;

static loop_name name_of(const general_loop *loop)
{
    const java_method *code = loop->outlined;
    return (loop_name){"questions asked", add_method(0, loop->method), code->code_bytes, loop->number,
                       loop->entry};
}

static bool was_asked(const general_loop *loop, uint32_t key)
{
    VECTOR_EACH (known, &loop->asked)
        if (known->key == key)
            return true;
    return false;
}

void recollection_note(const host_thread *self, general_loop *loop, uint32_t key)
{
    asked_question asked;
    if (pool_of(self)->recollections && loop->asked.count < VM_LOOP_MOST_LESSONS && !was_asked(loop, key) &&
        describe(self, key, &asked))
        loop->has_unsaved_questions |= vector_push(&loop->asked, asked);
}

static situ_status prepare(const host_thread *self, general_loop *loop, loop_image *image, uint32_t key)
{
    if (!constants_are_asked(self, key))
        return lessons_prepare(self, loop, key);
    SITU_TRY(constants_remember(self, loop, key));
    return constants_add(self, image, key, &(vm_ref){0});
}

void recollection_replay(const host_thread *self, general_loop *loop, loop_image *image)
{
    loop_name name = name_of(loop);
    void *stored;
    size_t stored_bytes;
    loop->asked.count = 0;
    if (!code_cache_get(pool_of(self)->recollections, &name, sizeof name, &stored, &stored_bytes))
        return;
    const asked_question *earlier = stored;
    for (size_t i = 0; i < stored_bytes / sizeof *earlier; i++) {
        asked_question now;
        size_t constant_count = loop->keys.count;
        if (!describe(self, earlier[i].key, &now) || now.hash != earlier[i].hash)
            continue;
        if (prepare(self, loop, image, now.key) == SITU_OK) {
            recollection_note(self, loop, now.key);
        } else {
            (*self->env)->ExceptionClear(self->env);
            loop->keys.count = constant_count;
        }
    }
    loop->has_unsaved_questions = loop->asked.count != stored_bytes / sizeof *earlier;
    free(stored);
}

void recollection_save(const host_thread *self, general_loop *loop)
{
    if (!loop->has_unsaved_questions)
        return;
    loop_name name = name_of(loop);
    code_cache_put(pool_of(self)->recollections, &name, sizeof name, loop->asked.items,
                   loop->asked.count * sizeof *loop->asked.items);
    loop->has_unsaved_questions = false;
}
