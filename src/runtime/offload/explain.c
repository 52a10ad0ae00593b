/*
 * Prints the program's source, with the notes of each loop before its first line. A loop that ran on devices
 * stands between `begin{map}` and `end{map}`, as in Chen et al., and two joined loops share one such pair.
 * Bytecode gives a loop's first line. Its last is the last that any of its instructions has, and then all
 * that are indented deeper, up to a closing brace. A stream has only a first line, and ends with its
 * statement.
 */
#include "runtime/offload/explain.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/offload/blame.h"
#include "runtime/offload/decoding_notes.h"
#include "runtime/offload/loop_words.h"
#include "runtime/offload/remedies.h"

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
    blame_list causes;
    const char *file_name;
    FILE *out;
} listing;

static bool was_offloaded(const offered_loop *loop)
{
    return loop->notes[OUTCOME_DEVICES].count || loop->notes[OUTCOME_SPLIT].count;
}

/* Where comments go, and the white space before each of their lines. */
typedef struct {
    FILE *out;
    const char *margin;
    int indent;
} comment;

__attribute__((format(printf, 2, 3))) static void say(const comment *to, const char *format, ...)
{
    char text[2 * SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(to->out, "%.*s// %s\n", to->indent, to->margin, text);
}

static void print_cached_bytes(const listing *self, const offered_loop *loop, const comment *to)
{
    VECTOR_EACH (cause, &self->causes) {
        if (cause->loop != loop)
            continue;
        if (cause->outer)
            say(to, "  moved: %s of what %s moved", words_of_bytes(cause->bytes).text,
                words_of_loop(cause->outer).text);
        else
            say(to, "  moved: %s through the host's cache (measured)", words_of_bytes(cause->bytes).text);
    }
}

static void print_note(const listing *self, const offered_loop *loop, loop_outcome outcome, const comment *to)
{
    static const char *const outcomes[] = {
        [OUTCOME_DEVICES] = "runs on the devices",
        [OUTCOME_SPLIT] =
            "is split: the statements on host arrays stay on the host, the rest runs on the devices",
        [OUTCOME_INSIDE] = "stays on the host, and offers the loops inside it",
        [OUTCOME_HOST] = "stays on the host",
        [OUTCOME_UNABLE] = "stays on the host, since no device can run it",
    };
    const loop_note *note = &loop->notes[outcome];
    if (note->count > 1 && outcome <= OUTCOME_SPLIT)
        say(to, "%s %s (%" PRIu64 " times)", words_of_loop(loop).text, outcomes[outcome], note->count);
    else
        say(to, "%s %s", words_of_loop(loop).text, outcomes[outcome]);
    if (note->sizes)
        say(to, "  sizes: %s", note->sizes);
    VECTOR_EACH (noted, &note->obstacles) {
        say(to, "  reason: %s", noted->reason);
        if (noted->remedy)
            say(to, "  remedy: %s", noted->remedy);
    }
    if (outcome <= OUTCOME_SPLIT)
        say(to, "  moved: %s (measured)", words_of_bytes(note->bytes).text);
    else if (note == blame_note_of(loop))
        print_cached_bytes(self, loop, to);
}

static void print_notes(const listing *self, const offered_loop *loop, const comment *to)
{
    for (loop_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (loop->notes[outcome].obstacles.count)
            print_note(self, loop, outcome, to);
    }
    const char *remedy;
    words decoded = decoding_notes_describe(loop, &remedy);
    if (*decoded.text)
        say(to, "  decoded: %s (measured)", decoded.text);
    if (remedy)
        say(to, "  remedy: %s", remedy);
}

static bool is_shown(const offered_loop *loop)
{
    for (loop_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (loop->notes[outcome].obstacles.count)
            return true;
    }
    return false;
}

/* 0 if the place is not in the listed file. */
static size_t line_of(const listing *self, program_place place)
{
    bool is_here = place.file_name && strcmp(place.file_name, self->file_name) == 0 && place.line > 0 &&
                   (size_t)place.line < self->lines.count;
    return is_here ? (size_t)place.line : 0;
}

static void print_calls(const listing *self, size_t line, const comment *to)
{
    VECTOR_EACH (cause, &self->causes) {
        if (cause->loop || line_of(self, cause->place) != line)
            continue;
        say(to, "%s calls %s on the host", words_of_place(cause->place).text, cause->call);
        say(to, "  remedy: %s", remedy_for_call(cause->call));
        say(to, "  moved: %s (measured)", words_of_bytes(cause->bytes).text);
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

/* It ends at the first semicolon or opening brace outside the brackets that it opens. */
static size_t find_statement_end(const listing *self, size_t first)
{
    int depth = 0;
    for (size_t line = first; line < self->lines.count; line++) {
        const char *letter = self->lines.items[line - 1];
        for (char quote = 0; letter < self->lines.items[line]; letter++) {
            if (quote && *letter == '\\')
                letter++;
            else if (quote || *letter == '"' || *letter == '\'')
                quote = (char)(!quote ? *letter : *letter == quote ? 0 : quote);
            else if (text_starts_with(letter, "//"))
                break;
            else if (depth <= 0 && (*letter == ';' || *letter == '{'))
                return line;
            else
                depth += (*letter == '(') - (*letter == ')');
        }
    }
    return first;
}

/* Bytecode has no line for a closing brace, so the indentation tells. */
static size_t find_last_line(const listing *self, const offered_loop *loop, size_t first)
{
    if (loop_is_stream(loop))
        return find_statement_end(self, first);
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
    for (size_t i = 0; i < method->region_count; i++) {
        const map_region *region = &method->regions[i];
        const intermediate *link = &region->link;
        if (region->was_joined && loop_number(loop) == (as_consumer ? link->consumer : link->producer) &&
            method->loops[link->consumer - 1].bytecode.start < method->loops[link->producer].bytecode.end)
            return true;
    }
    return false;
}

/* A loop that cannot be placed in the source is described before it. */
static bool mark_loop(listing *self, const offered_loop *loop)
{
    size_t line = line_of(self, loop_place(loop));
    if (!line) {
        print_notes(self, loop, &(comment){self->out, "", 0});
        return true;
    }
    return vector_push(&self->loops, (marked_loop){loop, line, find_last_line(self, loop, line),
                                                   was_offloaded(loop) && !is_joined(loop, true),
                                                   was_offloaded(loop) && !is_joined(loop, false)});
}

static void print_line(const listing *self, size_t line)
{
    const char *text = self->lines.items[line - 1];
    const comment above = {self->out, text, indent_of(self, line)};
    print_calls(self, line, &above);
    VECTOR_EACH (marked, &self->loops) {
        if (marked->first == line)
            print_notes(self, marked->loop, &above);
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
    decoding_notes_finish(owner->session);
    blame_find(owner->session, &self->causes);
    print_calls(self, 0, &(comment){self->out, "", 0});
    VECTOR_EACH (method, &owner->methods) {
        for (size_t i = 0; i < (*method)->loop_count; i++) {
            if (is_shown(&(*method)->loops[i]) && !mark_loop(self, &(*method)->loops[i]))
                return situ_fail_memory(error);
        }
    }
    for (size_t line = 1; line < self->lines.count; line++)
        print_line(self, line);
    if (!self->loops.count)
        fputs("// The run reached no loop of this file that uses a resident array.\n", self->out);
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
    vector_release(&source.causes);
    vector_release(&source.loops);
    vector_release(&source.lines);
    arena_release(&source.memory);
    return status;
}
