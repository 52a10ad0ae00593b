#include "runtime/offload/loop_words.h"

#include <inttypes.h>

#include "base/text.h"
#include "bytecode/classfile/members.h"

const char *loop_noun(const offered_loop *loop)
{
    return loop_is_stream(loop) ? "stream" : "loop";
}

program_place loop_place(const offered_loop *loop)
{
    const java_method *code = loop->method->code;
    if (loop_is_stream(loop))
        return loop->method->stream;
    return (program_place){code->owner->name, code->name, code->owner->source_file,
                           java_method_line(code, loop->bytecode.start)};
}

words words_of_place(program_place place)
{
    words out;
    text_format(out.text, sizeof out.text, "%s.%s(%s:%" PRId32 ")", place.class_name, place.method_name,
                place.file_name ? place.file_name : "?", place.line);
    for (char *slash = out.text; (slash = strchr(slash, '/'));)
        *slash = '.';
    return out;
}

words words_of_loop(const offered_loop *loop)
{
    words out;
    text_format(out.text, sizeof out.text, "%s%s", loop_is_stream(loop) ? "the stream at " : "",
                words_of_place(loop_place(loop)).text);
    return out;
}

words words_of_bytes(uint64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    double amount = (double)bytes / 1000;
    size_t unit = 0;
    for (; amount >= 999.95 && unit + 1 < sizeof units / sizeof *units; unit++)
        amount /= 1000;
    words out;
    if (bytes < 1000)
        text_format(out.text, sizeof out.text, "%" PRIu64 " byte%s", bytes, bytes == 1 ? "" : "s");
    else
        text_format(out.text, sizeof out.text, "%.1f %s", amount, units[unit]);
    return out;
}
