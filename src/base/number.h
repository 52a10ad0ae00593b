/* Whole numbers. */
#ifndef SITU_BASE_NUMBER_H
#define SITU_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Of what a user typed. False unless all of the text is one number without a sign: decimal, or hexadecimal
 * after 0x. */
bool number_parse(const char *text, uint64_t *value);

static inline uint64_t number_lesser(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

#endif
