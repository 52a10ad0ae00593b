/* How loops, places and amounts are named to the user. Each text lasts to the end of the full expression. */
#ifndef SITU_RUNTIME_OFFLOAD_LOOP_WORDS_H
#define SITU_RUNTIME_OFFLOAD_LOOP_WORDS_H

#include "runtime/offload/offered_method.h"

typedef struct {
    char text[SITU_MESSAGE_BYTES];
} words;

static inline bool loop_is_stream(const offered_loop *loop)
{
    return loop->method->stream.class_name != NULL;
}

/* "loop" or "stream". */
const char *loop_noun(const offered_loop *loop);

/* Its first line, or that of the stream that it stands for. */
program_place loop_place(const offered_loop *loop);

/* As in a stack trace. */
words words_of_place(program_place place);

/* The same for a loop, with "the stream at" before a stream's. */
words words_of_loop(const offered_loop *loop);

/* "812 bytes" or "16.0 MB". */
words words_of_bytes(uint64_t bytes);

#endif
