/*
 * JVMTI gives a hidden class's constant pool and the bytecode of its methods. The file that is written has
 * that same pool, so the bytecode needs no change, with the names of the class and its members added at the
 * end.
 */
#include "bytecode/hotspot/lambda_class.h"

#include <string.h>

#include "base/vector.h"
#include "bytecode/classfile/parse.h"
#include "bytecode/classfile/pool.h"

enum { JAVA_17_VERSION = 61, CODE_OVERHEAD_BYTES = 12, EXTRA_STACK_WORDS = 16 };

typedef VECTOR(uint8_t) bytes;

/* After a failure the rest is still written, and thrown away. */
typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *env;
    bytes pool, body;
    jint pool_count, field_count;
    bool failed;
} writer;

static bool succeeds(writer *self, jvmtiError result)
{
    self->failed |= result != JVMTI_ERROR_NONE;
    return result == JVMTI_ERROR_NONE;
}

static void release(const writer *self, void *memory)
{
    (*self->jvmti)->Deallocate(self->jvmti, memory);
}

static void put_bytes(writer *self, bytes *to, const void *from, size_t size_bytes)
{
    self->failed |= !vector_reserve(to, to->count + size_bytes);
    if (self->failed || size_bytes == 0)
        return;
    memcpy(to->items + to->count, from, size_bytes);
    to->count += size_bytes;
}

static void put(writer *self, bytes *to, size_t value, unsigned size_bytes)
{
    while (size_bytes-- > 0)
        put_bytes(self, to, &(uint8_t){(uint8_t)(value >> 8 * size_bytes)}, 1);
}

static size_t add_text(writer *self, const char *text, size_t length)
{
    put(self, &self->pool, POOL_TEXT, 1);
    put(self, &self->pool, length, 2);
    put_bytes(self, &self->pool, text, length);
    return (size_t)self->pool_count++;
}

/* The JVM's suffix differs from run to run, which would defeat the cache of compiled code. */
static size_t name_length(const char *name, bool is_lambda)
{
    static const char marker[] = JAVA_LAMBDA_INFIX;
    const char *found = is_lambda ? strstr(name, marker) : NULL;
    return found ? (size_t)(found - name) + strlen(marker) : strcspn(name, ";");
}

static void put_class(writer *self, jclass class, bool is_lambda)
{
    char *signature;
    if (!succeeds(self, (*self->jvmti)->GetClassSignature(self->jvmti, class, &signature, NULL)))
        return;
    size_t name = add_text(self, signature + 1, name_length(signature + 1, is_lambda));
    release(self, signature);
    put(self, &self->pool, POOL_CLASS, 1);
    put(self, &self->pool, name, 2);
    put(self, &self->body, (size_t)self->pool_count++, 2);
}

/* Releases both texts. */
static void put_member(writer *self, jint access, char *name, char *descriptor)
{
    put(self, &self->body, (size_t)access, 2);
    put(self, &self->body, add_text(self, name, strlen(name)), 2);
    put(self, &self->body, add_text(self, descriptor, strlen(descriptor)), 2);
    release(self, name);
    release(self, descriptor);
}

static void put_interfaces(writer *self, jclass class)
{
    jint count;
    jclass *interfaces;
    if (!succeeds(self, (*self->jvmti)->GetImplementedInterfaces(self->jvmti, class, &count, &interfaces)))
        return;
    put(self, &self->body, (size_t)count, 2);
    for (jint i = 0; i < count; i++)
        put_class(self, interfaces[i], false);
    release(self, (void *)interfaces);
}

static void put_fields(writer *self, jclass class)
{
    jvmtiEnv *jvmti = self->jvmti;
    jfieldID *fields;
    if (!succeeds(self, (*jvmti)->GetClassFields(jvmti, class, &self->field_count, &fields)))
        return;
    put(self, &self->body, (size_t)self->field_count, 2);
    for (jint i = 0; i < self->field_count; i++) {
        jint access;
        char *name;
        char *descriptor;
        if (succeeds(self, (*jvmti)->GetFieldModifiers(jvmti, class, fields[i], &access)) &&
            succeeds(self, (*jvmti)->GetFieldName(jvmti, class, fields[i], &name, &descriptor, NULL)))
            put_member(self, access, name, descriptor);
        put(self, &self->body, 0, 2); /* attributes */
    }
    release(self, (void *)fields);
}

/* JVMTI tells neither handlers nor the stack's size. These methods only pass on fields and parameters. */
static void put_code(writer *self, jmethodID method)
{
    jvmtiEnv *jvmti = self->jvmti;
    jint locals;
    jint size_bytes;
    unsigned char *code;
    if (!succeeds(self, (*jvmti)->GetMaxLocals(jvmti, method, &locals)) ||
        !succeeds(self, (*jvmti)->GetBytecodes(jvmti, method, &size_bytes, &code)))
        return;
    put(self, &self->body, 1, 2); /* attributes */
    put(self, &self->body, add_text(self, "Code", strlen("Code")), 2);
    put(self, &self->body, CODE_OVERHEAD_BYTES + (size_t)size_bytes, 4);
    put(self, &self->body, (2 * (size_t)(locals + self->field_count)) + EXTRA_STACK_WORDS, 2);
    put(self, &self->body, (size_t)locals, 2);
    put(self, &self->body, (size_t)size_bytes, 4);
    put_bytes(self, &self->body, code, (size_t)size_bytes);
    put(self, &self->body, 0, 4); /* handlers and attributes */
    release(self, code);
}

static void put_methods(writer *self, jclass class)
{
    jvmtiEnv *jvmti = self->jvmti;
    jint count;
    jmethodID *methods;
    if (!succeeds(self, (*jvmti)->GetClassMethods(jvmti, class, &count, &methods)))
        return;
    put(self, &self->body, (size_t)count, 2);
    for (jint i = 0; i < count; i++) {
        jint access;
        char *name;
        char *descriptor;
        if (succeeds(self, (*jvmti)->GetMethodModifiers(jvmti, methods[i], &access)) &&
            succeeds(self, (*jvmti)->GetMethodName(jvmti, methods[i], &name, &descriptor, NULL)))
            put_member(self, access, name, descriptor);
        put_code(self, methods[i]);
    }
    release(self, (void *)methods);
}

static void write_class(writer *self, jclass class, bytes *file)
{
    jint pool_bytes;
    unsigned char *pool;
    if (!succeeds(self,
                  (*self->jvmti)->GetConstantPool(self->jvmti, class, &self->pool_count, &pool_bytes, &pool)))
        return;
    put_bytes(self, &self->pool, pool, (size_t)pool_bytes);
    release(self, pool);
    put(self, &self->body, JAVA_FINAL | JAVA_SYNTHETIC, 2);
    put_class(self, class, true);
    put_class(self, (*self->env)->GetSuperclass(self->env, class), false);
    put_interfaces(self, class);
    put_fields(self, class);
    put_methods(self, class);
    put(self, &self->body, 0, 2); /* attributes */
    put(self, file, CLASS_FILE_MAGIC, 4);
    put(self, file, JAVA_17_VERSION, 4);
    put(self, file, (size_t)self->pool_count, 2);
    put_bytes(self, file, self->pool.items, self->pool.count);
    put_bytes(self, file, self->body.items, self->body.count);
}

situ_status host_rebuild_lambda(jvmtiEnv *jvmti, JNIEnv *env, jclass class, arena *memory,
                                java_definition *out, situ_error *error)
{
    writer self = {.jvmti = jvmti, .env = env};
    bytes file = {0};
    write_class(&self, class, &file);
    out->bytes = self.failed ? NULL : arena_copy(memory, file.items, file.count);
    out->size_bytes = file.count;
    vector_release(&file);
    vector_release(&self.pool);
    vector_release(&self.body);
    return out->bytes ? SITU_OK
                      : situ_fail(error, SITU_UNAVAILABLE,
                                  "memory ran out, or the JVM did not describe a lambda's class");
}
