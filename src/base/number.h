/* Whole numbers that a user typed. */
#ifndef SITU_BASE_NUMBER_H
#define SITU_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* False unless all of the text is one number without a sign: decimal, or hexadecimal after 0x. */
bool number_parse(const char *text, uint64_t *value);

#endif
