/*
 * HotSpot links an invokedynamic by running Java code with method handles, which a device lacks. But javac
 * emits only four kinds: lambdas, string concatenation, the methods of records and switches on patterns. For
 * each, this writes what javac would have written before it had invokedynamic. So `"n=" + n` becomes a call
 * of
 *
 *     static String makeConcatWithConstants(int n) {
 *         return new StringBuilder().append("n=").append(n).toString();
 *     }
 *
 * and no later stage knows of call sites.
 */
#include "bytecode/classfile/desugar.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/builder.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"

#define STRING_BUILDER "java/lang/StringBuilder"
#define SWITCH_LABELS "situ/device/SwitchLabels"

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, RECORD_FIRST_GETTER = 2, HASH_MULTIPLIER = 31 };
enum { DESCRIPTOR_BYTES = 64 };

typedef struct {
    builder out;
    java_class *from;
    const pool_entry *site;
    const pool_bootstrap *bootstrap;
    const char *bootstrap_name;
    situ_error *error;
} desugarer;

static situ_status malformed(const desugarer *self)
{
    return situ_fail(self->error, SITU_UNSUPPORTED,
                     "the call site %s%s in %s is of a kind that javac does not emit", self->site->text,
                     self->site->descriptor, self->from->name);
}

static const pool_entry *argument(const desugarer *self, size_t position, pool_tag tag)
{
    return pool_get(self->from, pool_bootstrap_argument(self->bootstrap, position), tag);
}

static situ_status describe_lambda_argument(desugarer *self, size_t position, java_argument *out)
{
    uint16_t index = pool_bootstrap_argument(self->bootstrap, position);
    pool_tag tag = pool_tag_at(self->from, index);
    const pool_entry *entry = pool_get(self->from, index, tag);
    if (tag == POOL_INT) {
        *out = (java_argument){.value = (int32_t)entry->bits};
        return SITU_OK;
    }
    if (tag == POOL_METHOD_TYPE) {
        *out = (java_argument){.descriptor = entry->text};
        return SITU_OK;
    }
    *out = (java_argument){0};
    if (tag == POOL_HANDLE) {
        const pool_entry *member = pool_member(self->from, entry->second);
        *out = (java_argument){entry->first, NULL, member->text, member->descriptor};
        index = member->first;
    }
    java_class *class;
    SITU_TRY(java_resolve_class(self->from, index, &class, self->error));
    out->class = class->host;
    return SITU_OK;
}

/* The host makes the lambda's class, so that its instances can cross in both directions. */
static situ_status desugar_lambda(desugarer *self)
{
    java_world *world = self->from->world;
    uint16_t count = self->bootstrap->argument_count;
    java_argument *arguments = ARENA_NEW(&world->memory, java_argument, count);
    if (!arguments)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        SITU_TRY(describe_lambda_argument(self, i, &arguments[i]));
    java_lambda_site site = {
        self->from->host, self->bootstrap_name, self->site->text, self->site->descriptor, arguments, count};
    void *token;
    java_class *lambda;
    SITU_TRY(world->host.link_lambda(world->host.context, &site, &token, self->error));
    SITU_TRY(java_class_of_token(world, token, &lambda, self->error));
    for (uint32_t i = 0; i < lambda->method_count; i++) {
        if (strcmp(lambda->methods[i].name, "<init>") != 0)
            continue;
        lambda->has_one_instance = lambda->methods[i].parameter_words == 1;
        builder_class(&self->out, BC_NEW, lambda);
        builder_emit(&self->out, BC_DUP);
        builder_load_parameters(&self->out);
        builder_call(&self->out, BC_INVOKESPECIAL, &lambda->methods[i]);
        builder_return(&self->out);
        return SITU_OK;
    }
    return malformed(self);
}

static void start_string(builder *out)
{
    builder_class(out, BC_NEW, builder_platform_class(out, STRING_BUILDER));
    builder_emit(out, BC_DUP);
    builder_call_platform(out, STRING_BUILDER, "<init>", "()V");
}

static void append(builder *out, const char *type)
{
    char descriptor[DESCRIPTOR_BYTES];
    const char primitive[] = {*type == JAVA_BYTE || *type == JAVA_SHORT ? JAVA_INT : *type, 0};
    const char *parameter = "Ljava/lang/String;";
    if (strncmp(type, parameter, strlen(parameter)) != 0)
        parameter = java_descriptor_kind(type) == JAVA_REFERENCE ? "Ljava/lang/Object;" : primitive;
    (void)snprintf(descriptor, sizeof descriptor, "(%s)L" STRING_BUILDER ";", parameter);
    builder_call_platform(out, STRING_BUILDER, "append", descriptor);
}

static void append_text(builder *out, const char *text, size_t length)
{
    builder_text(out, text, length);
    append(out, "Ljava/lang/String;");
}

static void return_string(builder *out)
{
    builder_call_platform(out, STRING_BUILDER, "toString", "()Ljava/lang/String;");
    builder_return(out);
}

/* Appends the parameter of that type, and steps to the next. */
static void append_parameter(builder *out, const char **type, unsigned *slot)
{
    java_kind kind = java_descriptor_kind(*type);
    builder_load(out, kind, *slot);
    append(out, *type);
    *slot += java_kind_words(kind);
    *type = java_descriptor_skip(*type);
}

static situ_status desugar_concatenation(desugarer *self)
{
    const pool_entry *recipe = argument(self, 0, POOL_STRING);
    const char *type = self->site->descriptor + 1;
    unsigned slot = 0;
    size_t constants = 0;
    start_string(&self->out);
    for (const char *step = recipe ? recipe->text : ""; *step;) {
        size_t length = strcspn(step, (const char[]){RECIPE_ARGUMENT, RECIPE_CONSTANT, 0});
        const pool_entry *constant =
            *step == RECIPE_CONSTANT ? argument(self, ++constants, POOL_STRING) : NULL;
        if (length > 0)
            append_text(&self->out, step, length);
        else if (constant)
            append_text(&self->out, constant->text, strlen(constant->text));
        else if (*step == RECIPE_ARGUMENT && *type != ')')
            append_parameter(&self->out, &type, &slot);
        else
            return malformed(self);
        step += length ? length : 1;
    }
    while (*type != ')')
        append_parameter(&self->out, &type, &slot);
    return_string(&self->out);
    return SITU_OK;
}

static situ_status record_component(desugarer *self, size_t position, java_field **out)
{
    const pool_entry *getter = argument(self, position, POOL_HANDLE);
    const pool_entry *field = getter ? pool_get(self->from, getter->second, POOL_FIELD) : NULL;
    *out = field ? java_find_field(self->from, field->text, field->descriptor) : NULL;
    return *out ? SITU_OK : malformed(self);
}

static void load_component(desugarer *self, unsigned slot, java_field *field)
{
    builder_load(&self->out, JAVA_REFERENCE, slot);
    if (slot > 0)
        builder_class(&self->out, BC_CHECKCAST, self->from);
    builder_field(&self->out, BC_GETFIELD, field);
}

static situ_status desugar_record_text(desugarer *self)
{
    const char *name = self->from->details->simple_name;
    if (!name)
        name = java_name_in_package(self->from->name);
    start_string(&self->out);
    append_text(&self->out, name, strlen(name));
    append_text(&self->out, "[", 1);
    for (size_t i = RECORD_FIRST_GETTER; i < self->bootstrap->argument_count; i++) {
        java_field *field;
        SITU_TRY(record_component(self, i, &field));
        const char *label = arena_format(&self->from->world->memory,
                                         "%s%s=", i > RECORD_FIRST_GETTER ? ", " : "", field->name);
        if (!label)
            return situ_fail_memory(self->error);
        append_text(&self->out, label, strlen(label));
        load_component(self, 0, field);
        append(&self->out, field->descriptor);
    }
    append_text(&self->out, "]", 1);
    return_string(&self->out);
    return SITU_OK;
}

/* The class whose static methods hash and compare a kind; kinds that are not listed act as ints. */
typedef struct {
    java_kind kind;
    const char *class_name, *hash_descriptor, *compare_descriptor;
} component_rule;

static const component_rule *rule_for(java_kind kind)
{
    static const component_rule rules[] = {
        {JAVA_INT, "java/lang/Integer", "(I)I", "(II)I"},
        {JAVA_BOOLEAN, "java/lang/Boolean", "(Z)I", "(ZZ)I"},
        {JAVA_LONG, "java/lang/Long", "(J)I", "(JJ)I"},
        {JAVA_FLOAT, "java/lang/Float", "(F)I", "(FF)I"},
        {JAVA_DOUBLE, "java/lang/Double", "(D)I", "(DD)I"},
        {JAVA_REFERENCE, "java/util/Objects", "(Ljava/lang/Object;)I",
         "(Ljava/lang/Object;Ljava/lang/Object;)Z"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].kind == kind)
            return &rules[i];
    return &rules[0];
}

static situ_status desugar_record_hash(desugarer *self)
{
    builder_int(&self->out, 0);
    for (size_t i = RECORD_FIRST_GETTER; i < self->bootstrap->argument_count; i++) {
        java_field *field;
        SITU_TRY(record_component(self, i, &field));
        const component_rule *rule = rule_for(field->kind);
        builder_int(&self->out, HASH_MULTIPLIER);
        builder_emit(&self->out, BC_IMUL);
        load_component(self, 0, field);
        builder_call_platform(&self->out, rule->class_name, "hashCode", rule->hash_descriptor);
        builder_emit(&self->out, BC_IADD);
    }
    builder_return(&self->out);
    return SITU_OK;
}

static void return_unless(builder *out, java_opcode condition, int32_t result)
{
    size_t onward = builder_jump(out, condition);
    builder_int(out, result);
    builder_return(out);
    builder_land(out, onward);
}

static situ_status desugar_record_equality(desugarer *self)
{
    builder_load_parameters(&self->out);
    return_unless(&self->out, BC_IF_ACMPNE, true);
    builder_load(&self->out, JAVA_REFERENCE, 1);
    builder_class(&self->out, BC_INSTANCEOF, self->from);
    return_unless(&self->out, BC_IFNE, false);
    for (size_t i = RECORD_FIRST_GETTER; i < self->bootstrap->argument_count; i++) {
        java_field *field;
        SITU_TRY(record_component(self, i, &field));
        const component_rule *rule = rule_for(field->kind);
        bool is_object = field->kind == JAVA_REFERENCE;
        load_component(self, 0, field);
        load_component(self, 1, field);
        builder_call_platform(&self->out, rule->class_name, is_object ? "equals" : "compare",
                              rule->compare_descriptor);
        return_unless(&self->out, is_object ? BC_IFNE : BC_IFEQ, false);
    }
    builder_int(&self->out, true);
    builder_return(&self->out);
    return SITU_OK;
}

static situ_status desugar_record_method(desugarer *self)
{
    const char *name = self->site->text;
    const char *parameters = self->out.method.parameters;
    if (strcmp(name, "toString") == 0 && strcmp(parameters, "L") == 0)
        return desugar_record_text(self);
    if (strcmp(name, "hashCode") == 0 && strcmp(parameters, "L") == 0)
        return desugar_record_hash(self);
    if (strcmp(name, "equals") == 0 && strcmp(parameters, "LL") == 0)
        return desugar_record_equality(self);
    return malformed(self);
}

static void test_enum_name(builder *out, const char *name)
{
    builder_text(out, name, strlen(name));
    builder_call_platform(out, SWITCH_LABELS, "isNamed", "(Ljava/lang/Object;Ljava/lang/String;)Z");
}

/* javac writes such a label as the dynamic constant EnumDesc.of(ClassDesc.of(class name), constant name). */
static situ_status test_enum_constant(desugarer *self, const pool_entry *label)
{
    java_class *from = self->from;
    const pool_bootstrap *outer = pool_bootstrap_of(from, label);
    const pool_bootstrap *inner =
        pool_bootstrap_of(from, pool_get(from, pool_bootstrap_argument(outer, 1), POOL_DYNAMIC));
    const pool_entry *dotted = pool_get(from, pool_bootstrap_argument(inner, 1), POOL_STRING);
    const pool_entry *name = pool_get(from, pool_bootstrap_argument(outer, 2), POOL_STRING);
    if (!dotted || !name || strcmp(label->descriptor, "Ljava/lang/Enum$EnumDesc;") != 0)
        return malformed(self);
    char *class_name = arena_copy(&from->world->memory, dotted->text, strlen(dotted->text));
    if (!class_name)
        return situ_fail_memory(self->error);
    for (char *dot = strchr(class_name, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    java_class *class;
    SITU_TRY(java_load_class(from->world, from, class_name, &class, self->error));
    builder_class(&self->out, BC_INSTANCEOF, class);
    builder_load(&self->out, JAVA_REFERENCE, 0);
    test_enum_name(&self->out, name->text);
    builder_emit(&self->out, BC_IAND);
    return SITU_OK;
}

/* Replaces the selector on the stack by whether it matches. */
static situ_status test_label(desugarer *self, uint16_t index)
{
    pool_tag tag = pool_tag_at(self->from, index);
    const pool_entry *label = pool_get(self->from, index, tag);
    builder *out = &self->out;
    if (tag == POOL_DYNAMIC)
        return test_enum_constant(self, label);
    if (tag == POOL_CLASS) {
        java_class *class;
        SITU_TRY(java_resolve_class(self->from, index, &class, self->error));
        builder_class(out, BC_INSTANCEOF, class);
    } else if (tag == POOL_INT) {
        builder_int(out, (int32_t)label->bits);
        builder_call_platform(out, SWITCH_LABELS, "isInteger", "(Ljava/lang/Object;I)Z");
    } else if (tag == POOL_STRING && strcmp(self->bootstrap_name, "enumSwitch") == 0) {
        test_enum_name(out, label->text);
    } else if (tag == POOL_STRING) {
        builder_text(out, label->text, strlen(label->text));
        builder_call_platform(out, SWITCH_LABELS, "isText", "(Ljava/lang/Object;Ljava/lang/String;)Z");
    } else {
        return malformed(self);
    }
    return SITU_OK;
}

/* For a primitive component of a record pattern, javac repeats the component's type as every label. */
static situ_status desugar_primitive_switch(desugarer *self)
{
    for (size_t i = 0; i < self->bootstrap->argument_count; i++) {
        const pool_entry *label = argument(self, i, POOL_DYNAMIC);
        if (!label || label->text[0] != self->out.method.parameters[0] || label->text[1])
            return situ_fail(self->error, SITU_UNSUPPORTED,
                             "the preview feature of patterns on primitives does not work on a device");
    }
    builder_load(&self->out, JAVA_INT, self->out.method.parameter_words - 1U);
    builder_return(&self->out);
    return SITU_OK;
}

/* Gives -1 for null; else the first label, from the second parameter on, that matches; else their number. */
static situ_status desugar_switch(desugarer *self)
{
    builder *out = &self->out;
    const char *parameters = out->method.parameters;
    if (!parameters[0] || strcmp(parameters + 1, "I") != 0)
        return malformed(self);
    if (parameters[0] != JAVA_REFERENCE)
        return desugar_primitive_switch(self);
    builder_load(out, JAVA_REFERENCE, 0);
    return_unless(out, BC_IFNONNULL, -1);
    for (int32_t i = 0; i < self->bootstrap->argument_count; i++) {
        builder_load(out, JAVA_INT, 1);
        builder_int(out, i);
        size_t skipped = builder_jump(out, BC_IF_ICMPGT);
        builder_load(out, JAVA_REFERENCE, 0);
        SITU_TRY(test_label(self, pool_bootstrap_argument(self->bootstrap, (size_t)i)));
        return_unless(out, BC_IFEQ, i);
        builder_land(out, skipped);
    }
    builder_int(out, self->bootstrap->argument_count);
    builder_return(out);
    return SITU_OK;
}

static situ_status desugar(desugarer *self)
{
    static const struct {
        const char *class_name;
        situ_status (*write)(desugarer *self);
    } factories[] = {
        {JAVA_LAMBDA_FACTORY, desugar_lambda},
        {JAVA_CONCATENATION_FACTORY, desugar_concatenation},
        {JAVA_RECORD_FACTORY, desugar_record_method},
        {JAVA_SWITCH_FACTORY, desugar_switch},
    };
    const pool_entry *method = pool_bootstrap_method(self->from, self->site);
    if (!method)
        return malformed(self);
    const char *class_name = pool_owner_name(self->from, method);
    self->bootstrap_name = method->text;
    for (size_t i = 0; i < sizeof factories / sizeof *factories; i++)
        if (strcmp(class_name, factories[i].class_name) == 0)
            return factories[i].write(self);
    return situ_fail(self->error, SITU_UNSUPPORTED, "invokedynamic through %s.%s does not work on a device",
                     class_name, method->text);
}

situ_status java_desugar(java_class *from, const pool_entry *site, java_method **out, situ_error *error)
{
    desugarer self = {.from = from, .site = site, .bootstrap = pool_bootstrap_of(from, site), .error = error};
    builder_start(&self.out, from, site->text, site->descriptor, error);
    if (self.out.status == SITU_OK)
        builder_note(&self.out, desugar(&self));
    return builder_finish(&self.out, out);
}
