/*
 * Prints the program's source, with the notes of each loop before its first line. A loop that ran on devices
 * stands between `begin{map}` and `end{map}`, as in Chen et al., and two joined loops share one such pair.
 * Bytecode gives a loop's first line. Its last is the last that any of its instructions has, and then all
 * that are indented deeper, up to a closing brace.
 */
#include "runtime/offload/explain.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"

/* Lines count from 1. */
typedef struct {
    const offered_loop *loop;
    size_t first, last;
    bool opens, closes; /* a map region */
} marked_loop;

typedef struct {
    arena memory;
    VECTOR(const char *) lines; /* then the end */
    VECTOR(marked_loop) loops;
    const char *file_name;
    FILE *out;
} listing;

void explain_print_place(const offered_loop *loop, FILE *out)
{
    const java_method *code = loop->method->code;
    char place[SITU_MESSAGE_BYTES];
    text_format(place, sizeof place, "%s.%s(%s:%" PRId32 ")", code->owner->name, code->name,
                code->owner->source_file ? code->owner->source_file : "?",
                java_method_line(code, loop->bytecode.start));
    for (const char *letter = place; *letter; letter++)
        fputc(*letter == '/' ? '.' : *letter, out);
}

static bool was_offloaded(const offered_loop *loop)
{
    return loop->notes[OUTCOME_DEVICES].count || loop->notes[OUTCOME_SPLIT].count;
}

static void print_notes(const offered_loop *loop, int indent, const char *margin, FILE *out)
{
    static const char *const outcomes[] = {
        [OUTCOME_DEVICES] = "runs on the devices",
        [OUTCOME_SPLIT] =
            "is split: the statements on host arrays stay on the host, the rest runs on the devices",
        [OUTCOME_INSIDE] = "stays on the host, and offers the loops inside it",
        [OUTCOME_HOST] = "stays on the host",
        [OUTCOME_UNABLE] = "stays on the host, since no device can run it",
    };
    for (loop_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        const loop_note *note = &loop->notes[outcome];
        if (!note->count)
            continue;
        fprintf(out, "%.*s// ", indent, margin);
        explain_print_place(loop, out);
        fprintf(out, " %s", outcomes[outcome]);
        if (note->count > 1 && outcome <= OUTCOME_SPLIT)
            fprintf(out, " (%" PRIu64 " times)", note->count);
        if (note->sizes)
            fprintf(out, "\n%.*s//   sizes: %s", indent, margin, note->sizes);
        char reason[2 * SITU_MESSAGE_BYTES];
        text_format(reason, sizeof reason, "%s", note->reason ? note->reason : "");
        fprintf(out, "\n%.*s//   reason: %s\n", indent, margin, reason);
    }
}

/* Java ends a line with CR, LF or both. */
static situ_status read_lines(listing *self, const char *path, situ_error *error)
{
    FILE *source = fopen(path, "re");
    if (!source)
        return situ_fail(error, SITU_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', source);
    fclose(source);
    const char *line = length < 0 ? NULL : arena_copy(&self->memory, text, (size_t)length);
    free(text);
    while (line && vector_push(&self->lines, line)) {
        if (!*line)
            return SITU_OK;
        line += strcspn(line, "\r\n");
        line += line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0';
    }
    return situ_fail(error, SITU_INVALID, "cannot read %s", path);
}

static int indent_of(const listing *self, size_t line)
{
    return (int)strspn(self->lines.items[line - 1], " \t");
}

/* Bytecode has no line for a closing brace, so the indentation tells. */
static size_t find_last_line(const listing *self, const offered_loop *loop, size_t first)
{
    size_t last = first;
    for (uint32_t offset = loop->bytecode.start; offset < loop->bytecode.end; offset++) {
        int32_t line = java_method_line(loop->method->code, offset);
        last = line > 0 && (size_t)line > last && (size_t)line < self->lines.count ? (size_t)line : last;
    }
    for (size_t next = last + 1; next < self->lines.count; next++) {
        char start = self->lines.items[next - 1][indent_of(self, next)];
        int depth = indent_of(self, next) - indent_of(self, first);
        if (start == '\r' || start == '\n')
            continue;
        if (depth <= 0)
            return depth == 0 && start == '}' ? next : last;
        last = next;
    }
    return last;
}

/* Joined nests share their markers unless another loop stands between them. */
static bool is_joined(const offered_loop *loop, bool as_consumer)
{
    const offered_method *method = loop->method;
    for (const map_region *region = method->regions; region < method->regions + method->region_count;
         region++) {
        const intermediate *link = &region->link;
        if (region->was_joined && loop_number(loop) == (as_consumer ? link->consumer : link->producer) &&
            method->loops[link->consumer - 1].bytecode.start < method->loops[link->producer].bytecode.end)
            return true;
    }
    return false;
}

static bool is_in_file(const offered_method *method, const char *file_name)
{
    const char *name = method->code->owner->source_file;
    return name && strcmp(name, file_name) == 0;
}

/* A loop that cannot be placed in the source is described before it. */
static bool mark_loop(listing *self, const offered_loop *loop)
{
    int32_t line = java_method_line(loop->method->code, loop->bytecode.start);
    if (!is_in_file(loop->method, self->file_name) || line < 1 || (size_t)line >= self->lines.count) {
        print_notes(loop, 0, "", self->out);
        return true;
    }
    return vector_push(&self->loops,
                       (marked_loop){loop, (size_t)line, find_last_line(self, loop, (size_t)line),
                                     was_offloaded(loop) && !is_joined(loop, true),
                                     was_offloaded(loop) && !is_joined(loop, false)});
}

static void print_line(const listing *self, size_t line)
{
    const char *text = self->lines.items[line - 1];
    VECTOR_EACH (marked, &self->loops) {
        if (marked->first == line)
            print_notes(marked->loop, indent_of(self, line), text, self->out);
        if (marked->first == line && marked->opens)
            fprintf(self->out, "%.*sbegin{map}\n", indent_of(self, line), text);
    }
    fprintf(self->out, "%.*s\n", (int)strcspn(text, "\r\n"), text);
    for (size_t i = self->loops.count; i-- > 0;) {
        const marked_loop *marked = &self->loops.items[i];
        if (marked->last == line && marked->closes)
            fprintf(self->out, "%.*send{map}\n", indent_of(self, marked->first),
                    self->lines.items[marked->first - 1]);
    }
}

static situ_status list(listing *self, const offloader *owner, const char *path, situ_error *error)
{
    SITU_TRY(read_lines(self, path, error));
    VECTOR_EACH (method, &owner->methods) {
        for (size_t i = 0; i < (*method)->loop_count; i++) {
            if (!mark_loop(self, &(*method)->loops[i]))
                return situ_fail_memory(error);
        }
    }
    for (size_t line = 1; line < self->lines.count; line++)
        print_line(self, line);
    if (!self->loops.count)
        fputs("// The run reached no loop of this file that could use a resident array.\n", self->out);
    return SITU_OK;
}

situ_status explain_write(const offloader *self, const char *file_name, situ_error *error)
{
    const offload_options *options = &self->session->options.offload;
    if (!options->explained_path)
        return SITU_OK;
    listing source = {.file_name = file_name, .out = stdout};
    situ_status status = list(&source, self, options->explained_path, error);
    if ((fflush(source.out) != 0 || ferror(source.out)) && status == SITU_OK)
        status = situ_fail(error, SITU_UNAVAILABLE, "cannot write the explanation: %s", strerror(errno));
    vector_release(&source.loops);
    vector_release(&source.lines);
    arena_release(&source.memory);
    return status;
}
