#include "runtime/loops/constants.h"

#include "bytecode/analysis/initializers.h"
#include "bytecode/classfile/statics.h"

static const java_question *question_of(const host_thread *self, uint32_t key)
{
    return java_question_numbered(self->session->world, (uint16_t)key);
}

bool constants_are_asked(const host_thread *self, uint32_t key)
{
    const java_question *question = question_of(self, key);
    if (!question)
        return (uint16_t)key == VM_ASK_MIRROR || (uint16_t)key == VM_ASK_SOLE_INSTANCE;
    return question->kind >= QUESTION_STRING && question->kind <= QUESTION_STATIC_WRITE;
}

static bool has_instance_field(const java_class *class)
{
    for (size_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].access & JAVA_STATIC))
            return true;
    return false;
}

/* The iteration that asks may yet be taken back. So it must neither fail nor have effects, as a bare enum and
 * the table that javac makes for a switch do not. */
static bool may_initialize_early(const java_class *class)
{
    bool is_bare =
        class->access & JAVA_SYNTHETIC || (jdk_form_of(class) == CROSS_ENUM && !has_instance_field(class));
    return class->is_platform || (is_bare && !initializers_reach_others(class));
}

/* The loop's own class may be running its initialiser. */
situ_status constants_initialize(const host_thread *self, const general_loop *loop, java_class *class)
{
    if (class == loop->outlined->owner || !java_needs_initialization(class))
        return SITU_OK;
    if (!may_initialize_early(class))
        return situ_fail(self->error, SITU_UNSUPPORTED, "it initialises %s", class_name_of(class).text);
    return jvm_initialize(self->env, class, self->error);
}

static bool has_key(const uint32_t *keys, size_t count, uint32_t key)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i] == key)
            return true;
    return false;
}

bool constants_are_remembered(const general_loop *loop, uint32_t key)
{
    return has_key(loop->keys.items, loop->keys.count, key);
}

situ_status constants_remember(const host_thread *self, general_loop *loop, uint32_t key)
{
    worker_pool *pool = pool_of(self);
    const java_question *question = question_of(self, key);
    if (question && question->field)
        SITU_TRY(constants_initialize(self, loop, question->field->owner));
    if (pool->keys.count == VM_LOOP_MOST_ANSWERS)
        return situ_fail(self->error, SITU_UNSUPPORTED, "loops have used more than %d constants",
                         VM_LOOP_MOST_ANSWERS);
    if ((!has_key(pool->keys.items, pool->keys.count, key) && !vector_push(&pool->keys, key)) ||
        (!constants_are_remembered(loop, key) && !vector_push(&loop->keys, key)))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

static situ_status make_literal(const host_thread *self, const char *text, jobject *out)
{
    JNIEnv *env = self->env;
    jstring string = (*env)->NewStringUTF(env, text);
    SITU_TRY(host_thread_check(self));
    *out = (*env)->CallObjectMethod(env, string, self->session->java.intern);
    host_thread_drop(self, string);
    return host_thread_check(self);
}

static situ_status find_object(const host_thread *self, uint32_t key, jobject *out)
{
    JNIEnv *env = self->env;
    const java_question *question = question_of(self, key);
    if (question && question->kind == QUESTION_STRING)
        return make_literal(self, question->text, out);
    if (question) {
        jvalue value;
        SITU_TRY(jvm_read_static(env, question->field, &value, self->error));
        *out = value.l;
        return SITU_OK;
    }
    java_class *class;
    SITU_TRY(layout_class_numbered(self, key >> 16, &class));
    *out = (uint16_t)key == VM_ASK_MIRROR ? (*env)->NewLocalRef(env, jvm_class_handle(class))
                                          : (*env)->AllocObject(env, jvm_class_handle(class));
    return host_thread_check(self);
}

situ_status constants_add(const host_thread *self, loop_image *image, uint32_t key, vm_ref *out)
{
    const java_question *question = question_of(self, key);
    if (question && (question->kind == QUESTION_STATIC_READ || question->kind == QUESTION_STATIC_WRITE))
        return image_add_cell(self, image, question->field, out);
    jobject object;
    SITU_TRY(find_object(self, key, &object));
    situ_status status = image_add(self, image, object, out);
    host_thread_drop(self, object);
    return status;
}
