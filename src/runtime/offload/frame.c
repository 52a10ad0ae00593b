/*
 * A nest names what it takes from outside as inputs: a local variable, a field, an element or a size, most of
 * them of an earlier input. For `this.rows.dim(0)` they are the local `this`, its field `rows`, and that
 * array's first dimension. Binding reads them through JNI, in order, and checks what lifting assumed: that an
 * object is neither null nor remote, and that its class does not override a method that was inlined. The
 * sizes come last, when the resident arrays are locked and so cannot be closed.
 *
 * Two inputs may be one array, so each array's binding names the first that is the same. Arrays that differ
 * but share elements cannot be described in that way, so leasing refuses a nest that writes one.
 *
 * Binding changes nothing that the program can see. Where the loop would throw, it refuses, and the host's
 * loop then throws. Only nest_frame_advance writes locals and fields.
 */
#include "runtime/offload/frame.h"

#include "bytecode/classfile/members.h"

situ_status nest_frame_bridge_open(JNIEnv *env, nest_frame_bridge *out, situ_error *error)
{
    SITU_TRY(bridge_find_class(env, "situ/internal/loop/HostArrays", &out->host_arrays, error));
    SITU_TRY(bridge_find_class(env, "situ/internal/array/ArrayLease", &out->lease_class, error));
    SITU_TRY(bridge_find_class(env, "situ/internal/array/ResidentArray", &out->resident, error));
    const struct {
        jmethodID *id;
        jclass class;
        const char *name, *descriptor;
    } methods[] = {
        {&out->dimension, out->host_arrays, "dimension", "(Ljava/lang/Object;I)I"},
        {&out->element, out->host_arrays, "element", "(Ljava/lang/Object;J)J"},
        {&out->ints, out->host_arrays, "ints", "(Ljava/lang/Object;)[I"},
        {&out->are_apart, out->host_arrays, "areApart", "([Ljava/lang/Object;[Z)Z"},
        {&out->resident_bytes, out->host_arrays, "residentBytes", "([Ljava/lang/Object;Z)J"},
        {&out->complete_calls, out->host_arrays, "completeCalls", "()V"},
        {&out->lease_new, out->lease_class, "<init>", "([Lsitu/internal/array/ResidentArray;)V"},
        {&out->pointers, out->lease_class, "pointers", "()[J"},
        {&out->lease, out->lease_class, "lease", "([Z)V"},
        {&out->close, out->lease_class, "close", "()V"},
    };
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        *methods[i].id =
            (methods[i].class == out->lease_class ? (*env)->GetMethodID : (*env)->GetStaticMethodID)(
                env, methods[i].class, methods[i].name, methods[i].descriptor);
        SITU_TRY(bridge_check(env, error));
    }
    return SITU_OK;
}

static situ_status refuse(const nest_frame *self, const char *reason)
{
    return situ_fail(self->user->error, SITU_UNSUPPORTED, "%s", reason);
}

static situ_status check_override(const nest_frame *self, jobject object, const java_method *method)
{
    const host_thread *user = self->user;
    java_class *class;
    java_method *target;
    SITU_TRY(jvm_class_of(user->session->host, (*user->env)->GetObjectClass(user->env, object), &class,
                          user->error));
    SITU_TRY(java_select_method(class, method, &target, user->error));
    return target == method ? SITU_OK
                            : situ_fail(user->error, SITU_UNSUPPORTED, "it calls %s, which %s overrides",
                                        method->name, class->name);
}

static situ_status check_object(const nest_frame *self, uint32_t input)
{
    const host_thread *user = self->user;
    const bridge *java = &user->session->java;
    jobject object = self->objects[input];
    bool is_checked = false;
    VECTOR_EACH (assumption, &self->source->assumptions) {
        if (assumption->input != input)
            continue;
        if (!object)
            return refuse(self, "it uses a null reference");
        if (!is_checked &&
            (*user->env)->CallStaticLongMethod(user->env, java->proxies, java->proxy_handle, object))
            return refuse(self, "it uses a remote object");
        is_checked = true;
        SITU_TRY(host_thread_check(user));
        if (!assumption->method)
            continue;
        session_lock(user->session);
        situ_status status = check_override(self, object, assumption->method);
        session_unlock(user->session);
        SITU_TRY(status);
    }
    return SITU_OK;
}

static situ_status read_field(nest_frame *self, uint32_t number)
{
    JNIEnv *env = self->user->env;
    const nest_input *input = &self->source->inputs.items[number];
    jfieldID id;
    SITU_TRY(jvm_field_id(env, input->field, &id, self->user->error));
    if (input->field->access & JAVA_STATIC) {
        jvalue value = jvm_static_value(env, input->field, id);
        if (input->kind == JAVA_REFERENCE)
            self->objects[number] = value.l;
        else
            self->inputs[number] = bridge_bits(input->kind, (uint64_t)value.j);
    } else if (input->kind == JAVA_REFERENCE) {
        self->objects[number] = (*env)->GetObjectField(env, self->objects[input->parent], id);
    } else {
        self->inputs[number] = bridge_get_field(env, self->objects[input->parent], id, input->kind);
    }
    return SITU_OK;
}

/* If it cannot be read, the loop meets the same fault. */
static situ_status read_element(nest_frame *self, uint32_t number)
{
    JNIEnv *env = self->user->env;
    const nest_input *input = &self->source->inputs.items[number];
    jlong bits = (*env)->CallStaticLongMethod(env, self->java->host_arrays, self->java->element,
                                              self->objects[input->parent],
                                              (jlong)(self->inputs[input->index] + (uint64_t)input->offset));
    self->inputs[number] = bridge_bits(input->kind, (uint64_t)bits);
    if (!(*env)->ExceptionCheck(env))
        return SITU_OK;
    (*env)->ExceptionClear(env);
    return refuse(self, "the element that it starts from cannot be read");
}

static jobject read_item(const nest_frame *self, const nest_input *input)
{
    JNIEnv *env = self->user->env;
    jobject array = self->objects[input->parent];
    jsize place = nest_formula_value(input->subscript, self->inputs);
    bool is_inside = array && place >= 0 && place < (*env)->GetArrayLength(env, array);
    return is_inside ? (*env)->GetObjectArrayElement(env, array, place) : NULL;
}

static situ_status read_input(nest_frame *self, uint32_t number)
{
    JNIEnv *env = self->user->env;
    const nest_input *input = &self->source->inputs.items[number];
    if (input->source == NEST_FROM_FIELD)
        SITU_TRY(read_field(self, number));
    else if (input->source == NEST_FROM_ITEM)
        self->objects[number] = read_item(self, input);
    else if (input->source == NEST_FROM_ELEMENT)
        SITU_TRY(read_element(self, number));
    else if (input->source == NEST_FROM_LOCAL && input->kind == JAVA_REFERENCE)
        self->objects[number] = (*env)->GetObjectArrayElement(env, self->references, (jsize)input->index);
    else if (input->source == NEST_FROM_LOCAL)
        (*env)->GetLongArrayRegion(env, self->bits, (jsize)input->index, 1, (jlong *)&self->inputs[number]);
    return check_object(self, number);
}

static bool is_resident(const nest_frame *self, uint32_t input)
{
    JNIEnv *env = self->user->env;
    return self->objects[input] && (*env)->IsInstanceOf(env, self->objects[input], self->java->resident);
}

/* Sets `residents` for each input that is one. The lease lists them in the order of the inputs. */
static situ_status open_lease(nest_frame *self, resident_array **residents)
{
    JNIEnv *env = self->user->env;
    jsize count = 0;
    for (uint32_t input = 0; input < self->source->inputs.count; input++)
        count += is_resident(self, input);
    jobjectArray arrays = (*env)->NewObjectArray(env, count, self->java->resident, NULL);
    SITU_TRY(host_thread_check(self->user));
    for (uint32_t input = 0, next = 0; input < self->source->inputs.count; input++) {
        if (is_resident(self, input))
            (*env)->SetObjectArrayElement(env, arrays, (jsize)next++, self->objects[input]);
    }
    self->lease = (*env)->NewObject(env, self->java->lease_class, self->java->lease_new, arrays);
    SITU_TRY(host_thread_check(self->user));
    jlongArray pointers = (*env)->CallObjectMethod(env, self->lease, self->java->pointers);
    SITU_TRY(host_thread_check(self->user));
    for (uint32_t input = 0, next = 0; input < self->source->inputs.count; input++) {
        jlong pointer = 0;
        if (!is_resident(self, input))
            continue;
        (*env)->GetLongArrayRegion(env, pointers, (jsize)next++, 1, &pointer);
        if (!pointer)
            return refuse(self, "it uses an array that is closed");
        residents[input] = (resident_array *)(intptr_t)pointer;
    }
    return SITU_OK;
}

static situ_status host_dimension(const nest_frame *self, jobject array, uint32_t dimension, int64_t *out)
{
    JNIEnv *env = self->user->env;
    *out = (*env)->CallStaticIntMethod(env, self->java->host_arrays, self->java->dimension, array,
                                       (jint)dimension);
    SITU_TRY(host_thread_check(self->user));
    return *out < 0 ? refuse(self, "it uses a host array that is null or not rectangular") : SITU_OK;
}

static situ_status read_size(nest_frame *self, uint32_t number, resident_array *const *residents)
{
    const nest_input *input = &self->source->inputs.items[number];
    const resident_array *array = residents[input->parent];
    if (!array)
        return host_dimension(self, self->objects[input->parent], input->index,
                              (int64_t *)&self->inputs[number]);
    const array_shape *shape = array_shape_of(array);
    if (input->source == NEST_FROM_LENGTH)
        self->inputs[number] = shape->length;
    else if (input->index < shape->rank && shape->dimensions[input->index] <= INT32_MAX)
        self->inputs[number] = shape->dimensions[input->index];
    else
        return refuse(self, "it asks for a dimension that the array cannot give");
    return SITU_OK;
}

/* Objects that open the same elements of a file in the same way share their resident_array. */
static bool are_one_array(const nest_frame *self, const array_operand *one, const array_operand *other)
{
    JNIEnv *env = self->user->env;
    return one->resident ? one->resident == other->resident
                         : (*env)->IsSameObject(env, one->object, other->object);
}

static situ_status bind_array(nest_frame *self, uint32_t number, resident_array *const *residents)
{
    const nest_array *named = &self->source->arrays.items[number];
    array_operand *array = &self->arrays[number];
    *array = (array_operand){self->objects[named->input], residents[named->input], named->element,
                             .rank = named->rank};
    if (array->resident) {
        SITU_TRY(operand_describe_resident(self->user, array));
    } else {
        for (uint32_t i = 0; i < array->rank; i++)
            SITU_TRY(host_dimension(self, array->object, i, &array->dimensions[i]));
        operand_describe_host(array);
    }
    array_binding *binding = &self->bindings[number];
    for (uint32_t i = 0; i < array->rank; i++)
        binding->dimensions[i] = array->dimensions[i];
    while (!are_one_array(self, &self->arrays[binding->identity], array))
        binding->identity++;
    return SITU_OK;
}

situ_status nest_frame_bind(nest_frame *self)
{
    enum { REFERENCES_PER_INPUT = 4, OTHER_REFERENCES = 16 };
    const nest *source = self->source;
    JNIEnv *env = self->user->env;
    self->inputs = ARENA_NEW(&self->memory, uint64_t, source->inputs.count);
    self->objects = ARENA_NEW(&self->memory, jobject, source->inputs.count);
    self->arrays = ARENA_NEW(&self->memory, array_operand, source->arrays.count);
    self->bindings = ARENA_NEW(&self->memory, array_binding, source->arrays.count);
    resident_array **residents = ARENA_NEW(&self->memory, resident_array *, source->inputs.count);
    if (!self->inputs || !self->objects || !self->arrays || !self->bindings || !residents ||
        (*env)->EnsureLocalCapacity(env, (jint)(source->inputs.count * REFERENCES_PER_INPUT +
                                                source->assumptions.count + OTHER_REFERENCES)))
        return situ_fail_memory(self->user->error);
    for (uint32_t input = 0; input < source->inputs.count; input++)
        SITU_TRY(read_input(self, input));
    SITU_TRY(open_lease(self, residents));
    for (uint32_t input = 0; input < source->inputs.count; input++) {
        if (source->inputs.items[input].source >= NEST_FROM_DIMENSION)
            SITU_TRY(read_size(self, input, residents));
    }
    for (uint32_t array = 0; array < source->arrays.count; array++)
        SITU_TRY(bind_array(self, array, residents));
    return SITU_OK;
}

void nest_frame_release(nest_frame *self)
{
    JNIEnv *env = self->user->env;
    if (self->lease) {
        jthrowable pending = (*env)->ExceptionOccurred(env);
        (*env)->ExceptionClear(env);
        (*env)->CallVoidMethod(env, self->lease, self->java->close);
        if (!(*env)->ExceptionCheck(env) && pending)
            (*env)->Throw(env, pending);
    }
    arena_release(&self->memory);
}

static void set_flag(JNIEnv *env, jbooleanArray flags, size_t index)
{
    (*env)->SetBooleanArrayRegion(env, flags, (jsize)index, 1, &(jboolean){JNI_TRUE});
}

static situ_status check_rows_apart(const nest_frame *self, const bool *is_written)
{
    JNIEnv *env = self->user->env;
    size_t count = self->source->arrays.count;
    jobjectArray arrays =
        (*env)->NewObjectArray(env, (jsize)count, (*env)->GetSuperclass(env, self->java->lease_class), NULL);
    SITU_TRY(host_thread_check(self->user));
    jbooleanArray flags = (*env)->NewBooleanArray(env, (jsize)count);
    SITU_TRY(host_thread_check(self->user));
    bool has_rows = false;
    bool writes = false;
    for (size_t i = 0; i < count; i++) {
        if (self->arrays[i].resident || self->bindings[i].identity != i)
            continue;
        (*env)->SetObjectArrayElement(env, arrays, (jsize)i, self->arrays[i].object);
        if (is_written[i])
            set_flag(env, flags, i);
        has_rows |= self->arrays[i].rank > 1;
        writes |= is_written[i];
    }
    bool are_apart =
        !has_rows || !writes ||
        (*env)->CallStaticBooleanMethod(env, self->java->host_arrays, self->java->are_apart, arrays, flags);
    SITU_TRY(host_thread_check(self->user));
    return are_apart ? SITU_OK
                     : refuse(self, "a row that it writes belongs to two host arrays, or twice to one");
}

/* The facts take different arrays to have different elements. */
static situ_status check_files_apart(const nest_frame *self, const bool *is_written)
{
    for (size_t i = 0; i < self->source->arrays.count; i++) {
        const resident_array *written = is_written[i] ? self->arrays[i].resident : NULL;
        for (size_t k = 0; written && k < self->source->arrays.count; k++) {
            const resident_array *other = self->arrays[k].resident;
            if (other && other != written && array_overlaps(written, other))
                return situ_fail(self->user->error, SITU_UNSUPPORTED,
                                 "it writes %s, which shares elements with %s", array_name(written),
                                 array_name(other));
        }
    }
    return SITU_OK;
}

situ_status nest_frame_lease(nest_frame *self, const bool *is_written)
{
    JNIEnv *env = self->user->env;
    SITU_TRY(check_files_apart(self, is_written));
    SITU_TRY(check_rows_apart(self, is_written));
    jsize count = 0;
    for (uint32_t input = 0; input < self->source->inputs.count; input++)
        count += is_resident(self, input);
    jbooleanArray flags = (*env)->NewBooleanArray(env, count);
    SITU_TRY(host_thread_check(self->user));
    for (uint32_t input = 0, next = 0; input < self->source->inputs.count; input++) {
        for (size_t i = 0; i < self->source->arrays.count && is_resident(self, input); i++) {
            if (self->source->arrays.items[i].input == input && is_written[self->bindings[i].identity])
                set_flag(env, flags, next);
        }
        next += is_resident(self, input);
    }
    (*env)->CallVoidMethod(env, self->lease, self->java->lease, flags);
    if (!(*env)->ExceptionCheck(env))
        return SITU_OK;
    (*env)->ExceptionClear(env); /* The loop meets the same fault where it first writes, if it does. */
    return refuse(self, "an array that it may write cannot be written");
}

static situ_status write_field(const nest_frame *self, const nest_input *input, uint64_t bits)
{
    JNIEnv *env = self->user->env;
    jclass class = jvm_class_handle(input->field->owner);
    jvalue value = {.j = (jlong)bits};
    jfieldID id;
    SITU_TRY(jvm_field_id(env, input->field, &id, self->user->error));
    if (!(input->field->access & JAVA_STATIC))
        bridge_set_field(env, self->objects[input->parent], id, input->kind, bits);
    else if (input->kind == JAVA_BOOLEAN)
        (*env)->SetStaticBooleanField(env, class, id, value.z);
    else if (input->kind == JAVA_BYTE)
        (*env)->SetStaticByteField(env, class, id, value.b);
    else if (input->kind == JAVA_CHAR)
        (*env)->SetStaticCharField(env, class, id, value.c);
    else if (input->kind == JAVA_SHORT)
        (*env)->SetStaticShortField(env, class, id, value.s);
    else if (input->kind == JAVA_INT)
        (*env)->SetStaticIntField(env, class, id, value.i);
    else if (input->kind == JAVA_LONG)
        (*env)->SetStaticLongField(env, class, id, value.j);
    else if (input->kind == JAVA_FLOAT)
        (*env)->SetStaticFloatField(env, class, id, value.f);
    else
        (*env)->SetStaticDoubleField(env, class, id, value.d);
    return SITU_OK;
}

situ_status nest_frame_advance(const nest_frame *self, const nest *part, const uint64_t *variables)
{
    JNIEnv *env = self->user->env;
    const nest_nodes *carried = &part->loop->carried;
    for (size_t i = 0; i < carried->count; i++) {
        uint32_t number = carried->items[i]->operands[0]->index;
        const nest_input *input = &part->inputs.items[number];
        if (input->source == NEST_FROM_NOWHERE || carried->items[i]->next == carried->items[i] ||
            variables[i] == self->inputs[number])
            continue;
        if (input->source == NEST_FROM_LOCAL)
            (*env)->SetLongArrayRegion(env, self->bits, (jsize)input->index, 1, (const jlong *)&variables[i]);
        else if (input->source == NEST_FROM_FIELD)
            SITU_TRY(write_field(self, input, variables[i]));
    }
    return SITU_OK;
}
