/*
 * A device starts with no tables of classes or methods. When its code needs a fact, it asks with a key, a
 * question's number and perhaps a class, and keeps the 64-bit answer, so it seldom asks twice. The low
 * numbers are the runtime's fixed questions about a class, such as the size of its instances. The others are
 * numbered by the engine as it translates methods, and stand for a java_question: "the code of Tree.search
 * for this class", or "the literal "abc"".
 *
 * An answer is a number, the same for all devices that ask; or an object, which is first placed on each
 * device; or the address of code, which the engine first loads there. Code that could not be resolved asks a
 * question too, whose answer is to end the call with that error.
 */
#include "runtime/requests/questions.h"

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/exchange.h"
#include "runtime/core/heap.h"
#include "runtime/marshal/layout.h"
#include "runtime/marshal/pack.h"
#include "runtime/requests/statics.h"

/* Most constants fit in this, so the devices that ask for one can reserve together. */
enum { USUAL_CONSTANT_BYTES = 256 };

static uint64_t shape_of(const java_class *class)
{
    if (!class->component)
        return class->instance_bytes;
    java_kind kind = class->component->kind;
    return VM_SHAPE_ARRAY | (kind == JAVA_REFERENCE ? VM_SHAPE_OF_REFERENCES : 0) | java_kind_shift(kind);
}

static uint64_t parent_of(const java_class *class)
{
    const java_class *parent = class->super;
    while (parent && parent->reference_count == 0)
        parent = parent->super;
    return parent ? parent->number : 0;
}

static situ_status number_test(const host_thread *self, java_class *ancestor, uint64_t *answer)
{
    uint16_t number;
    SITU_TRY(java_question_number(self->session->world,
                                  &(java_question){.kind = QUESTION_SUBTYPE, .class = ancestor}, &number,
                                  self->error));
    *answer = number;
    return SITU_OK;
}

situ_status questions_about_class(const host_thread *self, uint16_t question, java_class *class,
                                  uint64_t *answer)
{
    java_class *component = class->component, *array;
    switch (question) {
    case VM_ASK_SHAPE:
        *answer = shape_of(class);
        return SITU_OK;
    case VM_ASK_REFERENCES:
        *answer = class->references_offset / sizeof(vm_ref) << 16 | class->reference_count;
        return SITU_OK;
    case VM_ASK_PARENT:
        *answer = parent_of(class);
        return SITU_OK;
    case VM_ASK_COMPONENT:
        *answer = component && component->kind == JAVA_REFERENCE ? component->number : 0;
        return SITU_OK;
    case VM_ASK_ARRAY_OF:
        SITU_TRY(java_array_of(class, &array, self->error));
        *answer = array->number;
        return SITU_OK;
    case VM_ASK_STORE_TEST:
        return number_test(self, component ? component : class, answer);
    default:
        return number_test(self, class, answer);
    }
}

static situ_status answer_all(remote *const *devices, size_t count, uint64_t answer)
{
    for (size_t i = 0; i < count; i++)
        exchange_answer(devices[i], answer);
    return SITU_OK;
}

static situ_status place_literal(const host_thread *self, remote *device, const char *text, vm_ref *out)
{
    JNIEnv *env = self->env;
    jstring string = (*env)->NewStringUTF(env, text);
    SITU_TRY(host_thread_check(self));
    jstring interned = (*env)->CallObjectMethod(env, string, self->session->java.intern);
    SITU_TRY(host_thread_check(self));
    situ_status status = pack_constant(self, device, interned, out);
    host_thread_drop(self, string);
    host_thread_drop(self, interned);
    return status;
}

/* With no question, the mirror of the class. */
static situ_status place_object(const host_thread *self, remote *device, const java_question *question,
                                const java_class *about, vm_ref *out)
{
    if (!question)
        return pack_constant(self, device, jvm_class_handle(about), out);
    if (question->kind == QUESTION_STRING)
        return place_literal(self, device, question->text, out);
    if (question->kind == QUESTION_STATIC_VALUE)
        return statics_final_value(self, device, question->field, out);
    return statics_cell(self, device, question->field, out);
}

static situ_status answer_with_objects(const host_thread *self, remote *const *devices, size_t count,
                                       const java_question *question, const java_class *about)
{
    for (size_t i = 0; i < count; i++)
        devices[i]->wanted_bytes = USUAL_CONSTANT_BYTES;
    if (count > 1)
        SITU_TRY(heap_prepare(self, devices, count));
    for (size_t i = 0; i < count; i++) {
        vm_ref object;
        SITU_TRY(place_object(self, devices[i], question, about, &object));
        exchange_answer(devices[i], object);
    }
    return SITU_OK;
}

static situ_status answer_with_code(const host_thread *self, remote *const *devices, size_t count,
                                    const java_question *question, java_class *about)
{
    engine *code = self->session->engine;
    uint32_t *numbers = remote_numbers(devices, count);
    uint64_t *answers = malloc(count * sizeof *answers);
    situ_status status = numbers && answers ? code->operations->answer(code, question, about, numbers, count,
                                                                       answers, self->error)
                                            : situ_fail_memory(self->error);
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        exchange_answer(devices[i], answers[i]);
    free(numbers);
    free(answers);
    return status;
}

static situ_status answer_numbered(const host_thread *self, remote *const *devices, size_t count,
                                   const java_question *question, java_class *about)
{
    switch (question->kind) {
    case QUESTION_SUBTYPE:
        return answer_all(devices, count, about && java_is_subtype(about, question->class));
    case QUESTION_INITIALIZE:
        SITU_TRY(statics_initialize(self, devices, count, question->class));
        return answer_all(devices, count, 1);
    case QUESTION_STRING:
    case QUESTION_STATIC_VALUE:
    case QUESTION_STATIC_READ:
    case QUESTION_STATIC_WRITE:
        return answer_with_objects(self, devices, count, question, about);
    case QUESTION_FAILURE:
        return situ_fail(self->error, question->detail ? (situ_status)question->detail : SITU_UNSUPPORTED,
                         "%s", question->text);
    default:
        return answer_with_code(self, devices, count, question, about);
    }
}

situ_status questions_serve(const host_thread *self, remote *const *devices, size_t count, uint32_t key)
{
    uint16_t number = (uint16_t)key;
    java_class *about = NULL;
    if (key >> 16 || number < VM_FIRST_FREE_QUESTION)
        SITU_TRY(layout_class_numbered(self, key >> 16, &about));
    if (number == VM_ASK_MIRROR)
        return answer_with_objects(self, devices, count, NULL, about);
    if (number < VM_FIRST_FREE_QUESTION) {
        uint64_t answer;
        SITU_TRY(questions_about_class(self, number, about, &answer));
        return answer_all(devices, count, answer);
    }
    const java_question *question = java_question_numbered(self->session->world, number);
    if (!question)
        return situ_fail(self->error, SITU_DEVICE_FAULT, "a device asked the unknown question %u", number);
    return answer_numbered(self, devices, count, question, about);
}
