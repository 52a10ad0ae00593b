/*
 * A field's instruction names its field, and an array's instruction its kind. Two things need more, and get
 * it from a label on each word (labels.h). Accesses to what the method has just made are left out, or every
 * constructor would seem to write all instances of its class. And a few methods reach into objects of any
 * type, as System.arraycopy and Unsafe do. These record only which parameters they reach, and their callers
 * say what is passed:
 *
 *     int[] copy = new int[n];
 *     System.arraycopy(this.values, 0, copy, 0, n);    // reads an int[], and writes nothing
 */
#include "bytecode/analysis/accesses.h"

#include "base/text.h"
#include "bytecode/analysis/labels.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/substitutes.h"
#include "bytecode/classfile/world.h"

enum { FOLLOWED_PARAMETERS = 64, FOLLOWED_CLASSES = 64 };

enum {
    UNKNOWN,
    FRESH,
    INSTANCE,
    INSTANCE_OF,                               /* plus its number among the scan's classes */
    ARRAY_OF = INSTANCE_OF + FOLLOWED_CLASSES, /* plus its kind */
    PARAMETER = ARRAY_OF + 'Z' + 1,            /* plus its word */
};

typedef struct {
    const char *start;
    size_t length;
} class_name_text;

typedef struct {
    access_library *library;
    const java_method *method;
    method_accesses *found;
    situ_error *error;
    class_name_text classes[FOLLOWED_CLASSES];
    size_t class_count;
} scan;

static word_label label_of_class(scan *self, const char *name, size_t length)
{
    size_t number = 0;
    while (number < self->class_count &&
           (self->classes[number].length != length || memcmp(self->classes[number].start, name, length) != 0))
        number++;
    if (number == FOLLOWED_CLASSES)
        return INSTANCE;
    if (number == self->class_count)
        self->classes[self->class_count++] = (class_name_text){name, length};
    return (word_label)(INSTANCE_OF + number);
}

static word_label label_of_type(scan *self, const char *type)
{
    static const char *const of_arrays_too[] = {"Ljava/lang/Object;", "Ljava/lang/Cloneable;",
                                                "Ljava/io/Serializable;"};
    if (*type == '[')
        return (word_label)(ARRAY_OF + java_descriptor_kind(type + 1));
    for (size_t i = 0; i < sizeof of_arrays_too / sizeof *of_arrays_too; i++)
        if (text_starts_with(type, of_arrays_too[i]))
            return UNKNOWN;
    return *type == JAVA_REFERENCE ? label_of_class(self, type + 1, strcspn(type + 1, ";")) : INSTANCE;
}

static word_label label_after_cast(scan *self, word_label label, const pool_entry *class)
{
    bool is_unknown = label == UNKNOWN || label == LABEL_MIXED;
    return is_unknown && class && class->text[0] == '[' ? label_of_type(self, class->text) : label;
}

static word_label label_result(void *context, const java_instruction *instruction, labelled_frame *frame,
                               word_label *operands)
{
    const java_class *owner = ((const scan *)context)->method->owner;
    java_opcode opcode = instruction->opcode;
    if (opcode == BC_ASTORE)
        frame->words[instruction->index] = operands[0];
    if (opcode == BC_ALOAD)
        return frame->words[instruction->index];
    if (opcode == BC_CHECKCAST)
        return label_after_cast(context, operands[0], pool_get(owner, instruction->index, POOL_CLASS));
    if (opcode == BC_NEW || opcode == BC_NEWARRAY || opcode == BC_ANEWARRAY || opcode == BC_MULTIANEWARRAY)
        return FRESH;
    if (opcode < BC_GETSTATIC || opcode > BC_INVOKEDYNAMIC)
        return UNKNOWN;
    const char *descriptor = pool_member(owner, instruction->index)->descriptor;
    return label_of_type(context, opcode <= BC_PUTFIELD ? descriptor : java_descriptor_result(descriptor));
}

static bool is_lowest(const java_method *body)
{
    const char *name = body->owner->name;
    return body->owner->is_platform && body->parameter_words <= FOLLOWED_PARAMETERS &&
           (text_starts_with(name, "situ/device/") || strcmp(name, "jdk/internal/misc/Unsafe") == 0);
}

static void label_parameters(scan *self, const java_method *method, word_label *words)
{
    if (!(method->access & JAVA_STATIC))
        *words++ = strcmp(method->name, "<init>") == 0 ? FRESH
                   : method->owner->super
                       ? label_of_class(self, method->owner->name, strlen(method->owner->name))
                       : UNKNOWN;
    for (const char *type = method->descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        for (unsigned i = 0; i < java_kind_words(java_descriptor_kind(type)); i++)
            *words++ = label_of_type(self, type);
}

static object_kinds kinds_of(word_label label)
{
    if (label >= FRESH && label < ARRAY_OF)
        return label == FRESH ? 0 : ALL_INSTANCES;
    return label >= ARRAY_OF && label < PARAMETER ? arrays_of((java_kind)(label - ARRAY_OF)) : UINT32_MAX;
}

/* False if the label names no class, or an interface. */
static bool note_class(const scan *self, access_direction kind, word_label label)
{
    if (label < INSTANCE_OF || label >= ARRAY_OF)
        return false;
    java_class *from = self->method->owner, *class = NULL;
    class_name_text named = self->classes[label - INSTANCE_OF];
    char *name = strndup(named.start, named.length);
    situ_error ignored;
    bool is_loaded = name && java_load_class(from->world, from, name, &class, &ignored) == SITU_OK;
    free(name);
    return is_loaded && class->super && !(class->access & JAVA_INTERFACE) &&
           vector_push(&self->found->fields, (field_access_of_code){.holder = class, .kind = kind});
}

/* An access to an object that is known to be of one of those kinds. */
static void note_object(const scan *self, access_direction kind, word_label label, object_kinds possible)
{
    if (label >= PARAMETER && label != LABEL_MIXED)
        self->found->parameters[kind] |= UINT64_C(1) << (label - PARAMETER);
    else if (!(possible & ALL_INSTANCES) || !note_class(self, kind, label))
        self->found->objects[kind] |= kinds_of(label) & possible;
}

static object_kinds kinds_of_element(unsigned position)
{
    java_kind kind = (java_kind) "IJFDLBCS"[position];
    return arrays_of(kind) | (kind == JAVA_BYTE ? arrays_of(JAVA_BOOLEAN) : 0);
}

/* Code that cannot be resolved fails on a device too, and so reaches nothing. */
static situ_status unless_unresolved(situ_status status)
{
    return status == SITU_NO_MEMORY || status == SITU_JAVA_EXCEPTION ? status : SITU_OK;
}

static situ_status note_field(const scan *self, const java_instruction *instruction, word_label holder)
{
    java_opcode opcode = instruction->opcode;
    java_field *field;
    situ_status status = java_resolve_field(self->method->owner, instruction->index, &field, self->error);
    if (status != SITU_OK || (opcode >= BC_GETFIELD && holder == FRESH))
        return unless_unresolved(status);
    field_access_of_code access = {field, field->owner, opcode == BC_PUTFIELD || opcode == BC_PUTSTATIC};
    return vector_push(&self->found->fields, access) ? SITU_OK : situ_fail_memory(self->error);
}

/* Elements are copied only between arrays of one kind, so each side tells something of the other. */
static void note_copy(const scan *self, word_label source, word_label target)
{
    object_kinds possible = ~ALL_INSTANCES & (source == FRESH ? UINT32_MAX : kinds_of(source)) &
                            (target == FRESH ? UINT32_MAX : kinds_of(target));
    note_object(self, ACCESS_READ, source, possible);
    note_object(self, ACCESS_WRITE, target, possible);
}

static situ_status note_call(const scan *self, const java_instruction *instruction,
                             const word_label *operands)
{
    java_call call;
    java_body body;
    situ_status status =
        java_resolve_call(self->method->owner, instruction->opcode, instruction->index, &call, self->error);
    if (status == SITU_OK)
        status = java_method_body(call.method, &body, self->error);
    if (status != SITU_OK)
        return unless_unresolved(status);
    if (!vector_push(&self->found->calls, call))
        return situ_fail_memory(self->error);
    if (operands && jdk_operation_of(call.method) == JDK_COPY_ARRAY) {
        note_copy(self, operands[0], operands[2]);
        return SITU_OK;
    }
    if (!is_lowest(body.method) || !strchr(body.method->parameters, JAVA_REFERENCE))
        return SITU_OK;
    const method_accesses *callee;
    SITU_TRY(accesses_of(self->library, call.method, &callee, self->error));
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        for (unsigned word = 0; word < body.method->parameter_words; word++)
            if (callee->parameters[kind] >> word & 1)
                note_object(self, kind, operands ? operands[word] : UNKNOWN, UINT32_MAX);
    return SITU_OK;
}

/* With no operands, nothing is known of them. */
static situ_status note(const scan *self, const java_instruction *instruction, const word_label *operands)
{
    java_opcode opcode = instruction->opcode;
    word_label first = operands ? operands[0] : UNKNOWN;
    if (opcode >= BC_IALOAD && opcode <= BC_SALOAD)
        note_object(self, ACCESS_READ, first, kinds_of_element(opcode - BC_IALOAD));
    if (opcode >= BC_IASTORE && opcode <= BC_SASTORE)
        note_object(self, ACCESS_WRITE, first, kinds_of_element(opcode - BC_IASTORE));
    if (opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD)
        return note_field(self, instruction, first);
    bool is_call = opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEDYNAMIC;
    return is_call ? note_call(self, instruction, operands) : SITU_OK;
}

static situ_status scan_code(scan *self, arena *memory)
{
    const java_method *method = self->method;
    labelling words = {.method = method,
                       .rule = label_result,
                       .context = self,
                       .local_count = method->max_locals,
                       .follows_exceptions = true};
    labelled_frame *first = labels_start(&words, memory);
    if (first && !is_lowest(method))
        label_parameters(self, method, first->words);
    for (unsigned i = 0; first && is_lowest(method) && i < method->parameter_words; i++)
        first->words[i] = (word_label)(PARAMETER + i);
    bool is_labelled =
        first && solver_add(&words.paths, 0, first) && solver_run(&words.paths, SOLVER_NO_GOAL);
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        const labelled_frame *frame = is_labelled ? labels_before(&words, offset) : NULL;
        const word_label *operands = NULL;
        if (frame)
            operands =
                frame->words + words.local_count + frame->depth - labels_taken_words(method, &instruction);
        SITU_TRY(note(self, &instruction, operands));
        offset = instruction.next;
    }
    return SITU_OK;
}

/* A method of situ.device.Vm. */
static void scan_native(const java_method *method, method_accesses *found)
{
    enum { OBJECT = 1, TARGET = 1 << 2 };
    if (text_starts_with(method->name, "copy") || text_starts_with(method->name, "load"))
        found->parameters[ACCESS_READ] = OBJECT;
    if (text_starts_with(method->name, "store"))
        found->parameters[ACCESS_WRITE] = OBJECT;
    if (strcmp(method->name, "copyElements") == 0)
        found->parameters[ACCESS_WRITE] = TARGET;
}

/* The host gets a copy of all that the arguments reach. */
static void scan_host_call(const java_method *method, method_accesses *found)
{
    if (java_is_platform_class(method->owner, "situ/device/Lender"))
        return; /* It is given only resident arrays, which are not copied. */
    if (!(method->access & JAVA_STATIC) && jdk_form_of(method->owner) == CROSS_OBJECT)
        found->objects[ACCESS_READ] = UINT32_MAX;
    for (const char *type = method->descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        if (!jdk_is_value(type))
            found->objects[ACCESS_READ] = UINT32_MAX;
}

static void declare_parameters(scan *self, const java_method *method)
{
    method_accesses *found = self->found;
    word_label declared[FOLLOWED_PARAMETERS] = {0};
    label_parameters(self, method, declared);
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        for (unsigned word = 0; word < method->parameter_words; word++)
            if (found->parameters[kind] >> word & 1)
                found->declared_kinds[kind] |= kinds_of(declared[word]);
}

static situ_status scan_body(scan *self, java_method *method)
{
    java_body body;
    situ_status status = java_method_body(method, &body, self->error);
    if (status != SITU_OK)
        return unless_unresolved(status);
    arena memory = {0};
    self->method = body.method;
    if (body.kind == JAVA_BODY_RUNTIME)
        scan_native(body.method, self->found);
    else if (body.kind == JAVA_BODY_HOST)
        scan_host_call(body.method, self->found);
    else if (body.kind == JAVA_BODY_BYTECODE)
        status = scan_code(self, &memory);
    arena_release(&memory);
    if (is_lowest(body.method))
        declare_parameters(self, method);
    return status;
}

situ_status accesses_of(access_library *library, java_method *method, const method_accesses **out,
                        situ_error *error)
{
    /* What a method that calls itself sees of itself. */
    static method_accesses unfinished = {.parameters = {UINT64_MAX, UINT64_MAX}};
    const void *key = (const void *)&method;
    *out = table_get(&library->by_method, key, sizeof(java_method *));
    if (*out)
        return SITU_OK;
    method_accesses *found = ARENA_NEW(&library->memory, method_accesses, 1);
    if (!found || !table_put(&library->by_method, key, sizeof(java_method *), &unfinished))
        return situ_fail_memory(error);
    situ_status status = scan_body(&(scan){.library = library, .found = found, .error = error}, method);
    if (status == SITU_OK)
        table_put(&library->by_method, key, sizeof(java_method *), found);
    else
        table_remove(&library->by_method, key, sizeof(java_method *));
    *out = found;
    return status;
}
