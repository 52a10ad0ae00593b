/*
 * Decides what a device runs in place of the JDK's natives and of the few other methods that need more of
 * HotSpot than a device has. The package situ.device explains how a substitute is written.
 */
#include <ctype.h>
#include <string.h>

#include "bytecode/classfile/builder.h"

#define DEVICE_PACKAGE "situ/device/"

/* Marks an offset as the device's own. JdkInternals has the same value. */
#define DEVICE_OFFSET_MARK (UINT64_C(1) << 40)

/* A method takes the first that applies: its substitute, the host, the refusal, its own bytecode. */
typedef struct {
    const char *name; /* of a class; a final * stands for any rest */
    const char *substitutes;
    const char *on_host; /* names of methods, in the same form; "native" stands for all that are */
    const char *refusal;
    const char *allowed; /* names of methods that the refusal spares */
} class_rule;

static const char threads[] = "a device has no threads";
static const char files[] = "a device has no files or sockets";
static const char reflection[] = "a device has no general reflection";

static const class_rule rules[] = {
    {"java/lang/Object", "JavaLang$OfObject", NULL, NULL, NULL},
    {"java/lang/Class", "JavaLang$OfClass",
     "getName getSimpleName getTypeName getCanonicalName getPackageName descriptorString toString "
     "getModifiers "
     "getSuperclass getInterfaces getEnclosingClass getDeclaringClass arrayType getEnumConstants "
     "getEnumConstantsShared desiredAssertionStatus isArray isPrimitive isInterface isEnum isRecord isSealed "
     "isAnnotation isSynthetic isHidden isAnonymousClass isLocalClass isMemberClass",
     reflection, "cast cannotCastMsg asSubclass"},
    {"java/lang/System", "JavaLang$OfSystem", "nanoTime currentTimeMillis getProperty getenv lineSeparator",
     NULL, NULL},
    {"java/lang/Runtime", "JavaLang$OfRuntime", "availableProcessors", "a device has no process of its own",
     "getRuntime"},
    {"java/lang/String", "Text$OfString", "intern", NULL, NULL},
    {"java/lang/Enum", "JavaLang$OfEnum", NULL, NULL, NULL},
    {"java/lang/Throwable", "JavaLang$OfThrowable", NULL, NULL, NULL},
    {"java/lang/NullPointerException", "JavaLang$OfNullPointerException", NULL, NULL, NULL},
    {"java/lang/Float", "Numbers$OfFloat", NULL, NULL, NULL},
    {"java/lang/Double", "Numbers$OfDouble", NULL, NULL, NULL},
    /* HotSpot has routines of its own for these, which differ from their bytecode in the last bit. */
    {"java/lang/Math", "Numbers$OfMath", "sin cos tan exp log log10 cbrt sinh tanh random", NULL, NULL},
    {"java/lang/StrictMath", "Numbers$OfStrictMath", "native random", NULL, NULL},
    {"java/lang/ref/Reference", "JavaLang$OfReference", NULL, NULL, NULL},
    {"java/lang/reflect/Array", "JavaLang$OfArray", NULL, NULL, NULL},
    {"java/io/PrintStream", "Text$OfPrintStream", "print println write writeBytes flush close checkError",
     "a device can print only to the host's streams", "append printf"},
    {"java/nio/charset/Charset", NULL, "forName isSupported", NULL, NULL},
    {"java/text/DecimalFormatSymbols", "Text$OfDecimalFormatSymbols", NULL, NULL, NULL},
    {"java/util/HashMap", "Tables$OfHashMap", NULL, NULL, NULL},
    {"java/util/concurrent/ConcurrentHashMap", "Tables$OfHashMap", NULL, NULL, NULL},
    {"java/util/concurrent/atomic/AtomicBoolean", "JdkInternals$OfAtomicBoolean", NULL, NULL, NULL},
    {"java/util/concurrent/atomic/AtomicReference", "JdkInternals$OfAtomicReference", NULL, NULL, NULL},
    {"jdk/internal/access/SharedSecrets", NULL, "getJavaUtil* getJavaNio* getJavaIO*", NULL, NULL},
    {"jdk/internal/math/FloatingDecimal", "Numbers$OfFloatingDecimal", NULL, NULL, NULL},
    {"jdk/internal/math/FloatingDecimal$BinaryToASCIIBuffer", "Numbers$OfDigitBuffer", NULL, NULL, NULL},
    {"jdk/internal/math/FormattedFloatingDecimal", "Numbers$OfFormattedFloatingDecimal", NULL, NULL, NULL},
    {"jdk/internal/misc/Unsafe", "JdkInternals$OfUnsafe", NULL, NULL, NULL},
    {"jdk/internal/util/ByteArray", "ByteViews$OfBigEndian", NULL, NULL, NULL},
    {"jdk/internal/util/ByteArrayLittleEndian", "ByteViews$OfLittleEndian", NULL, NULL, NULL},
    {DEVICE_PACKAGE "Host", NULL, "*", NULL, NULL},
    {"java/lang/Thread", NULL, NULL, threads, NULL},
    {"java/lang/ThreadLocal", NULL, NULL, threads, NULL},
    {"java/util/concurrent/ForkJoinPool", NULL, NULL, threads, NULL},
    {"java/util/concurrent/ThreadPoolExecutor", NULL, NULL, threads, NULL},
    {"java/io/File", NULL, NULL, files, NULL},
    {"java/io/FileInputStream", NULL, NULL, files, NULL},
    {"java/io/FileOutputStream", NULL, NULL, files, NULL},
    {"java/io/RandomAccessFile", NULL, NULL, files, NULL},
    {"java/net/Socket", NULL, NULL, files, NULL},
    {"java/net/ServerSocket", NULL, NULL, files, NULL},
    {"java/nio/file/File*", NULL, NULL, files, NULL},
    {"sun/util/locale/provider/*", NULL, NULL, "a device has no locale data", NULL},
    {"java/lang/ClassLoader", NULL, NULL, reflection, NULL},
    {"java/lang/invoke/Method*", NULL, NULL, reflection, NULL},
    {"java/lang/reflect/Proxy", NULL, NULL, reflection, NULL},
    {DEVICE_PACKAGE "JdkInternals$RawAccess", NULL, NULL,
     "a device has no raw access to fields or native memory", NULL},
    {"situ/Situ", NULL, NULL, "Situ's own calls work only on the host", NULL},
    {"situ/internal/*", NULL, NULL, "Situ's own calls work only on the host", NULL},
};

enum { RULE_COUNT = sizeof rules / sizeof *rules };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_listed(const char *list, const char *name)
{
    for (const char *word = list; word && *word;) {
        size_t length = strcspn(word, " ");
        bool is_prefix = word[length - 1] == '*';
        if (strncmp(word, name, length - is_prefix) == 0 && (is_prefix || !name[length]))
            return true;
        word += length + (word[length] == ' ');
    }
    return false;
}

/* Ignores case and underscores, so that baseOffset names BASE_OFFSET. */
static bool is_same_word(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, "_");
        second += strspn(second, "_");
        if (!*first || tolower((unsigned char)*first) != tolower((unsigned char)*second))
            return !*first && !*second;
    }
}

static java_field *field_named(const java_class *class, const char *name, bool is_static)
{
    for (uint32_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].access & JAVA_STATIC) != is_static &&
            is_same_word(class->fields[i].name, name))
            return &class->fields[i];
    return NULL;
}

bool java_offset_constant(const java_field *constant, uint64_t *bits)
{
    const java_class *class = constant->owner;
    if (constant->kind != JAVA_LONG || !starts_with(class->name, "java/util/concurrent/"))
        return false;
    const java_field *field = field_named(class, constant->name, false);
    if (!field || !(field->access & JAVA_VOLATILE))
        return false;
    *bits = DEVICE_OFFSET_MARK | field->offset;
    return true;
}

/* Nothing else runs on a device meanwhile, so getInt serves for getIntVolatile. */
static bool is_named_for(const char *substitute, const char *name)
{
    return starts_with(name, substitute) &&
           (!name[strlen(substitute)] || strcmp(name + strlen(substitute), "Volatile") == 0);
}

static bool stands_for(const java_method *substitute, const java_method *method)
{
    if (!is_named_for(substitute->name, method->name) ||
        strcmp(substitute->parameters, method->parameters) != 0 || substitute->result != method->result)
        return false;
    const char *types = substitute->descriptor + 1;
    if (!(method->access & JAVA_STATIC))
        types = java_descriptor_skip(types);
    return strncmp(types, method->descriptor + 1, strcspn(method->descriptor, ")")) == 0;
}

static situ_status find_substitute(const class_rule *rule, const java_method *method, java_method **out,
                                   situ_error *error)
{
    java_world *world = method->owner->world;
    const char *name = arena_format(&world->memory, DEVICE_PACKAGE "%s", rule->substitutes);
    if (!name)
        return situ_fail_memory(error);
    java_class *class;
    SITU_TRY(java_load_class(world, NULL, name, &class, error));
    for (uint32_t i = 0; i < class->method_count; i++) {
        java_method *candidate = &class->methods[i];
        if (candidate->code && candidate->access & JAVA_STATIC && stands_for(candidate, method))
            *out = candidate;
    }
    return SITU_OK;
}

static situ_status write_accessor(builder *out, java_class *target)
{
    const java_method *accessor = &out->method;
    java_method *constructor = java_own_method(target, "<init>", "()V");
    java_field *field = field_named(target, accessor->name, accessor->parameter_words == 0);
    builder_load_parameters(out);
    if (constructor && strcmp(accessor->name, "construct") == 0) {
        builder_class(out, BC_NEW, target);
        builder_emit(out, BC_DUP);
        builder_call(out, BC_INVOKESPECIAL, constructor);
    } else if (!field) {
        return situ_fail(out->error, SITU_UNSUPPORTED, "this JDK's %s has no member %s, which Situ relies on",
                         target->name, accessor->name);
    } else if (accessor->result == JAVA_VOID) {
        builder_field(out, BC_PUTFIELD, field);
    } else {
        builder_field(out, field->access & JAVA_STATIC ? BC_GETSTATIC : BC_GETFIELD, field);
        if (field->kind == JAVA_INT && accessor->result == JAVA_LONG)
            builder_emit(out, BC_I2L);
    }
    builder_return(out);
    return SITU_OK;
}

static situ_status make_accessor(const class_rule *rule, java_method *method, java_method **out,
                                 situ_error *error)
{
    java_class *target;
    SITU_TRY(java_load_class(method->owner->world, NULL, rule->name, &target, error));
    builder accessor;
    builder_start(&accessor, method->owner, method->name, method->descriptor, error);
    builder_note(&accessor, write_accessor(&accessor, target));
    return builder_finish(&accessor, out);
}

static situ_status apply_rule(const class_rule *rule, java_method *method, java_body *body, situ_error *error)
{
    if (rule->substitutes)
        SITU_TRY(find_substitute(rule, method, &body->method, error));
    if (body->method != method)
        return SITU_OK;
    if (is_listed(rule->on_host, method->name) ||
        (method->access & JAVA_NATIVE && is_listed(rule->on_host, "native"))) {
        body->kind = JAVA_BODY_HOST;
    } else if (rule->refusal && !is_listed(rule->allowed, method->name)) {
        body->kind = JAVA_BODY_UNSUPPORTED;
        body->reason = rule->refusal;
    }
    return SITU_OK;
}

static situ_status choose_platform_body(java_method *method, java_body *body, situ_error *error)
{
    const char *name = method->owner->name;
    const char *own_name =
        starts_with(name, DEVICE_PACKAGE) && !method->code ? name + strlen(DEVICE_PACKAGE) : "";
    if (strcmp(own_name, "Vm") == 0) {
        body->kind = JAVA_BODY_RUNTIME;
        return SITU_OK;
    }
    for (const class_rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
        if (is_listed(rule->name, name))
            return apply_rule(rule, method, body, error);
        if (rule->substitutes && strcmp(rule->substitutes, own_name) == 0)
            return make_accessor(rule, method, &body->method, error);
    }
    return SITU_OK;
}

situ_status java_method_body(java_method *method, java_body *out, situ_error *error)
{
    if (!method->details->body.method) {
        java_body body = {.kind = JAVA_BODY_BYTECODE, .method = method};
        if (method->owner->is_platform && !method->owner->is_hidden)
            SITU_TRY(choose_platform_body(method, &body, error));
        if (body.kind == JAVA_BODY_BYTECODE && !body.method->code) {
            body.kind = JAVA_BODY_UNSUPPORTED;
            body.reason =
                method->access & JAVA_NATIVE ? "a device cannot run native methods" : "it is abstract";
        }
        method->details->body = body;
    }
    *out = method->details->body;
    return SITU_OK;
}
