/*
 * The compiling engine. Nothing is compiled until a device asks for it, as a function that its code calls or
 * as an entry, which takes a call's words from the host. The method and some of its callees become a unit of
 * machine code, once for all devices, or come from the cache on disk. The loader installs the unit on the
 * devices that asked, and the answer is its address on each.
 *
 * For backtraces, each unit keeps its sites. A site is a place in bytecode, with the site that it was inlined
 * into, if any. The loader maps a return address to a site, and the chain from there gives the Java frames.
 */
#include <ctype.h>
#include <string.h>

#include "base/arena.h"
#include "base/table.h"
#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "compiler/methods/compiler.h"
#include "runtime/engine/engine.h"

typedef struct {
    uint32_t number; /* the loader's */
    const char *symbol;
    const java_frame *places;
    const compiler_site *sites;
    uint32_t site_count;
} compiled_unit;

typedef struct {
    engine base;
    loader *code;
    method_compiler *compiler;
    arena memory;
    uint32_t unit_count;
    table unit_of_request, unit_of_number;
} compiled_engine;

static situ_status keep(compiled_engine *self, const method_unit *unit, const compiler_product *product,
                        compiled_unit **out, situ_error *error)
{
    size_t place_count = unit->places.count;
    const java_frame *places = unit->places.items;
    const char *symbol = unit->base.symbol;
    compiled_unit record = {
        .symbol = arena_copy(&self->memory, symbol, strlen(symbol)),
        .places = place_count ? arena_copy(&self->memory, places, place_count * sizeof *places) : NULL,
        .sites = arena_copy(&self->memory, product->sites, product->site_count * sizeof *product->sites),
        .site_count = product->site_count,
    };
    if (!record.symbol || !record.sites || (place_count && !record.places))
        return situ_fail_memory(error);
    SITU_TRY(self->code->operations->add(self->code, compiler_product_code(product), product->code_bytes,
                                         &record.number, error));
    *out = arena_copy(&self->memory, &record, sizeof record);
    if (!*out || !table_put(&self->unit_of_number, &record.number, sizeof record.number, *out))
        return situ_fail_memory(error);
    return SITU_OK;
}

static situ_status compile(compiled_engine *self, const compiler_request *request, compiled_unit **out,
                           situ_error *error)
{
    method_unit *unit;
    SITU_TRY(method_unit_translate(self->compiler, request, &unit, error));
    compiler_product *product = NULL;
    situ_status status = method_unit_generate(unit, &product, error);
    if (status == SITU_OK)
        status = keep(self, unit, product, out, error);
    free(product);
    method_unit_destroy(unit);
    return status;
}

static compiler_request request_for(const java_question *question)
{
    return (compiler_request){question->method, question->class, question->kind == QUESTION_ENTRY,
                              .array_forms = question->detail % (1U << QUESTION_FORM_BITS)};
}

static situ_status unit_for(compiled_engine *self, compiler_request request, uint32_t detail,
                            compiled_unit **out, situ_error *error)
{
    const uintptr_t key[] = {(uintptr_t)request.method, (uintptr_t)request.receiver, request.is_entry,
                             detail};
    *out = table_get(&self->unit_of_request, key, sizeof key);
    if (*out)
        return SITU_OK;
    request.serial = self->unit_count++;
    situ_status status = compile(self, &request, out, error);
    if (status != SITU_OK)
        return situ_error_prefix(error, "compiling %s.%s", request.method->owner->name, request.method->name);
    return table_put(&self->unit_of_request, key, sizeof key, *out) ? SITU_OK : situ_fail_memory(error);
}

situ_status engine_compile_entry(engine *base, const java_question *question, example_source *examples,
                                 situ_error *error)
{
    compiler_request request = request_for(question);
    request.examples = examples;
    return unit_for((compiled_engine *)base, request, question->detail, &(compiled_unit *){NULL}, error);
}

static situ_status answer(engine *base, const java_question *question, java_class *about,
                          const uint32_t *devices, size_t count, uint64_t *answers, situ_error *error)
{
    compiled_engine *self = (compiled_engine *)base;
    compiler_request request = request_for(question);
    if (question->kind == QUESTION_DISPATCH) {
        SITU_TRY(java_select_method(about, question->method, &request.method, error));
        request.receiver = about;
    }
    if (request.receiver)
        SITU_TRY(method_compiler_note_instance(self->compiler, request.receiver, error));
    compiled_unit *unit;
    SITU_TRY(unit_for(self, request, question->detail, &unit, error));
    if (self->code->operations->install(self->code, unit->number, devices, count, error) != SITU_OK)
        return situ_error_prefix(error, "loading %s.%s", request.method->owner->name, request.method->name);
    for (size_t i = 0; answers && i < count; i++)
        SITU_TRY(self->code->operations->address(self->code, unit->number, unit->symbol, devices[i],
                                                 &answers[i], error));
    return SITU_OK;
}

static situ_status frames_of(engine *base, uint32_t device, uint64_t word, java_frames *frames,
                             situ_error *error)
{
    compiled_engine *self = (compiled_engine *)base;
    uint32_t number;
    uint32_t site;
    if (!self->code->operations->site(self->code, device, word, &number, &site))
        return SITU_OK;
    const compiled_unit *unit = table_get(&self->unit_of_number, &number, sizeof number);
    for (; unit && site && site <= unit->site_count; site = unit->sites[site - 1].caller) {
        if (!vector_push(frames, unit->places[unit->sites[site - 1].place]))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

/* A name in a class file may hold a line break, which would end the comment. */
static void print_name(const char *name, FILE *stream)
{
    char text[SITU_MESSAGE_BYTES];
    text_format(text, sizeof text, "%s", name);
    for (name = text; *name; name++)
        fputc(*name == '/' ? '.' : iscntrl((unsigned char)*name) ? '?' : *name, stream);
}

static void print_place(java_frame place, FILE *stream)
{
    const java_class *class = place.method->owner;
    int32_t line = java_method_line(place.method, place.offset);
    print_name(class->name, stream);
    fputc('.', stream);
    print_name(place.method->name, stream);
    if (!class->source_file || line < 0)
        return;
    fputc('(', stream);
    print_name(class->source_file, stream);
    fprintf(stream, ":%d)", line);
}

static void describe_site(void *describer, uint32_t number, uint32_t site, FILE *stream)
{
    compiled_engine *self = describer;
    const compiled_unit *unit = table_get(&self->unit_of_number, &number, sizeof number);
    if (!unit || site > unit->site_count)
        return;
    for (const char *lead = "  // "; site; site = unit->sites[site - 1].caller, lead = " in ") {
        fputs(lead, stream);
        print_place(unit->places[unit->sites[site - 1].place], stream);
    }
    fputc('\n', stream);
}

static situ_status instantiated(engine *base, java_class *class, situ_error *error)
{
    return method_compiler_note_instance(((compiled_engine *)base)->compiler, class, error);
}

situ_status engine_create_compiled(java_world *world, device_set *devices, loader *code, engine **out,
                                   situ_error *error)
{
    static const engine_operations operations = {answer, frames_of, instantiated};
    bool for_dpu = device_set_facts(devices)->architecture == DEVICE_ARCHITECTURE_DPU;
    compiled_engine *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (compiled_engine){.base = {&operations}, .code = code};
    situ_status status = method_compiler_create(world, for_dpu ? COMPILE_FOR_DPU : COMPILE_FOR_CPU,
                                                device_set_facts(devices)->features, &self->compiler, error);
    if (status != SITU_OK) {
        free(self);
        return status;
    }
    code->describe_site = describe_site;
    code->describer = self;
    *out = &self->base;
    return SITU_OK;
}
