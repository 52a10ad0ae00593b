#ifndef SITU_BASE_COPY_H
#define SITU_BASE_COPY_H

#include <string.h>

/* memcpy for what is often one element: a copy of a constant size is one move, where a call costs ten. */
static inline void copy_small(void *to, const void *from, size_t size_bytes)
{
    if (size_bytes == 8)
        memcpy(to, from, 8);
    else if (size_bytes == 4)
        memcpy(to, from, 4);
    else if (size_bytes == 2)
        memcpy(to, from, 2);
    else if (size_bytes == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size_bytes);
}

#endif
