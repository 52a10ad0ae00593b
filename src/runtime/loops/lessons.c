/*
 * Each question costs a round trip, and most can be foreseen. A checkpoint asks for the shape and the
 * references of each class that has instances, and the compiler knows those classes. And what one worker has
 * asked, the others will.
 *
 * A *fact* is the same for all workers and loops. Code has another address on each worker, and is given only
 * to far ones that run its loop. Both lists only grow, so a count tells what a worker has had of each.
 */
#include "runtime/loops/lessons.h"

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/loops/constants.h"
#include "runtime/requests/questions.h"

static situ_status find_class_fact(const host_thread *self, uint32_t key, uint64_t *out)
{
    java_class *class;
    layout *shape;
    SITU_TRY(layout_class_numbered(self, key >> 16, &class));
    SITU_TRY(questions_about_class(self, (uint16_t)key, class, out));
    if ((uint16_t)key != VM_ASK_SHAPE)
        return SITU_OK;
    SITU_TRY(layout_of_class(self, class, &shape));
    *out |= image_stays_on_host(shape) ? VM_SHAPE_CANNOT_LEAVE : 0;
    return SITU_OK;
}

static situ_status add(const host_thread *self, lesson_list *list, uint32_t key, uint64_t value)
{
    return vector_push(list, (vm_loop_lesson){key, {(uint32_t)value, (uint32_t)(value >> 32)}})
               ? SITU_OK
               : situ_fail_memory(self->error);
}

static bool has_fact(const worker_pool *pool, uint32_t key)
{
    return table_get(&pool->fact_by_key, &key, sizeof key) != NULL;
}

static situ_status add_fact(const host_thread *self, uint32_t key, uint64_t value)
{
    worker_pool *pool = pool_of(self);
    if (has_fact(pool, key))
        return SITU_OK;
    SITU_TRY(add(self, &pool->facts, key, value));
    uint64_t *kept = arena_copy(&self->session->memory, &value, sizeof value);
    return kept && table_put(&pool->fact_by_key, &key, sizeof key, kept) ? SITU_OK
                                                                         : situ_fail_memory(self->error);
}

static situ_status foresee(const host_thread *self, const java_class *class, uint16_t question)
{
    uint32_t key = VM_KEY(class->number, question);
    uint64_t value;
    if (has_fact(pool_of(self), key))
        return SITU_OK;
    SITU_TRY(find_class_fact(self, key, &value));
    return add_fact(self, key, value);
}

static situ_status foresee_class(const host_thread *self, const java_class *class)
{
    SITU_TRY(foresee(self, class, VM_ASK_SHAPE));
    if (class->component)
        return class->component->kind == JAVA_REFERENCE ? foresee(self, class, VM_ASK_COMPONENT) : SITU_OK;
    for (const java_class *owner = class; owner; owner = owner->super) {
        if (owner != class && !owner->reference_count)
            continue;
        SITU_TRY(foresee(self, owner, VM_ASK_REFERENCES));
        SITU_TRY(foresee(self, owner, VM_ASK_PARENT));
    }
    return SITU_OK;
}

/* Constants of these two are added as they are asked for. */
static situ_status foresee_classes(const host_thread *self)
{
    const java_class *class;
    for (uint32_t number = 1; (class = java_class_numbered(self->session->world, number)); number++)
        if (class->component || class->has_device_instances ||
            java_is_platform_class(class, "java/lang/Class") ||
            java_is_platform_class(class, "java/lang/String"))
            SITU_TRY(foresee_class(self, class));
    return SITU_OK;
}

static const java_question *code_question(const host_thread *self, uint32_t key)
{
    const java_question *question = java_question_numbered(self->session->world, (uint16_t)key);
    bool is_for_code = question && (question->kind == QUESTION_DISPATCH ||
                                    question->kind == QUESTION_FUNCTION || question->kind == QUESTION_ENTRY);
    return is_for_code ? question : NULL;
}

static situ_status place_code(const host_thread *self, uint32_t key, const uint32_t *workers, size_t count,
                              uint64_t *addresses)
{
    engine *code = self->session->engine;
    java_class *about = key >> 16 ? java_class_numbered(self->session->world, key >> 16) : NULL;
    return code->operations->answer(code, code_question(self, key), about, workers, count, addresses,
                                    self->error);
}

static situ_status prepare_code(const host_thread *self, general_loop *loop, uint32_t key)
{
    if (!self->session->facts
             .is_remote) /* Linking code that a worker may never run costs more than asking. */
        return SITU_OK;
    VECTOR_EACH (known, &loop->code_keys)
        if (*known == key)
            return SITU_OK;
    SITU_TRY(place_code(self, key, NULL, 0, NULL));
    return vector_push(&loop->code_keys, key) ? SITU_OK : situ_fail_memory(self->error);
}

situ_status lessons_prepare(const host_thread *self, general_loop *loop, uint32_t key)
{
    const java_question *question = java_question_numbered(self->session->world, (uint16_t)key);
    java_class *about = NULL;
    bool is_fixed = (uint16_t)key < VM_FIRST_FREE_QUESTION;
    if (key >> 16 || is_fixed)
        SITU_TRY(layout_class_numbered(self, key >> 16, &about));
    if (is_fixed)
        return foresee(self, about, (uint16_t)key);
    if (code_question(self, key))
        return prepare_code(self, loop, key);
    if (question && question->kind == QUESTION_SUBTYPE)
        return add_fact(self, key, about && java_is_subtype(about, question->class));
    if (!question || question->kind != QUESTION_INITIALIZE)
        return questions_serve(self, NULL, 0, key); /* which says why it has no answer */
    SITU_TRY(constants_initialize(self, loop, question->class));
    return add_fact(self, key, 1);
}

situ_status lessons_answer(const host_thread *self, general_loop *loop, remote *const *workers, size_t count,
                           uint32_t key)
{
    SITU_TRY(lessons_prepare(self, loop, key));
    const uint64_t *fact = table_get(&pool_of(self)->fact_by_key, &key, sizeof key);
    if (!fact)
        return questions_serve(self, workers, count, key);
    for (size_t i = 0; i < count; i++)
        exchange_answer(workers[i], *fact);
    return SITU_OK;
}

situ_status lessons_install(const host_thread *self, general_loop *loop, const uint32_t *workers,
                            size_t count)
{
    situ_session *session = self->session;
    if (!loop->told_code_counts &&
        !(loop->told_code_counts = ARENA_NEW(&session->memory, size_t, session->facts.count)))
        return situ_fail_memory(self->error);
    size_t first = loop->code_keys.count;
    for (size_t i = 0; i < count; i++)
        first = loop->told_code_counts[workers[i]] < first ? loop->told_code_counts[workers[i]] : first;
    for (size_t i = first; i < loop->code_keys.count; i++)
        SITU_TRY(place_code(self, loop->code_keys.items[i], workers, count, NULL));
    SITU_TRY(place_code(self, loop->entry, workers, count, NULL));
    return foresee_classes(self);
}

static situ_status add_code(const host_thread *self, lesson_list *list, uint32_t key, uint32_t worker)
{
    uint64_t address;
    SITU_TRY(place_code(self, key, &worker, 1, &address));
    return add(self, list, key, address);
}

situ_status lessons_take(const host_thread *self, general_loop *loop, uint32_t worker, lesson_list *out)
{
    worker_pool *pool = pool_of(self);
    size_t *code_count = &loop->told_code_counts[worker],
           *fact_count = &pool->workers[worker].told_fact_count;
    SITU_TRY(add_code(self, out, loop->entry, worker));
    for (; *code_count < loop->code_keys.count && out->count < VM_LOOP_MOST_LESSONS; ++*code_count)
        SITU_TRY(add_code(self, out, loop->code_keys.items[*code_count], worker));
    for (; *fact_count < pool->facts.count && out->count < VM_LOOP_MOST_LESSONS; ++*fact_count)
        if (!vector_push(out, pool->facts.items[*fact_count]))
            return situ_fail_memory(self->error);
    return SITU_OK;
}
