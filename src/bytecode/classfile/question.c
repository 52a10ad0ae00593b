#include "bytecode/classfile/question.h"

#include "bytecode/classfile/details.h"
#include "bytecode/classfile/world.h"
#include "vm/protocol.h"

typedef struct {
    java_question question;
    uint16_t number;
} numbered_question;

_Static_assert(sizeof(java_question) == 8 + (4 * sizeof(void *)),
               "a question is a key, so it has no padding");

situ_status java_question_number(java_world *world, const java_question *question, uint16_t *out,
                                 situ_error *error)
{
    java_question key = *question;
    if (question->text)
        key.text = java_intern(world, question->text);
    if (question->text && !key.text)
        return situ_fail_memory(error);
    numbered_question *known = table_get(&world->question_numbers, &key, sizeof key);
    if (!known) {
        size_t number = VM_FIRST_FREE_QUESTION + world->questions.count;
        if (number > UINT16_MAX)
            return situ_fail(error, SITU_LIMIT,
                             "device code can refer to at most %d methods, strings and statics",
                             UINT16_MAX - VM_FIRST_FREE_QUESTION);
        known = ARENA_NEW(&world->memory, numbered_question, 1);
        if (!known || !vector_reserve(&world->questions, world->questions.count + 1) ||
            !table_put(&world->question_numbers, &key, sizeof key, known))
            return situ_fail_memory(error);
        *known = (numbered_question){key, (uint16_t)number};
        world->questions.items[world->questions.count++] = &known->question;
    }
    *out = known->number;
    return SITU_OK;
}

const java_question *java_question_numbered(const java_world *world, uint32_t number)
{
    uint32_t index = number - VM_FIRST_FREE_QUESTION;
    return index < world->questions.count ? world->questions.items[index] : NULL;
}
