/* The functions on WRAM that compilers call on their own. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *to, const void *from, size_t size_bytes);
void *memmove(void *to, const void *from, size_t size_bytes);
void *memset(void *to, int byte, size_t size_bytes);

/* Copies upward, which memmove relies on. */
void *memcpy(void *to, const void *from, size_t size_bytes)
{
    size_t done = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(uint32_t) == 0)
        for (; size_bytes - done >= sizeof(uint32_t); done += sizeof(uint32_t))
            *(uint32_t *)((char *)to + done) = *(const uint32_t *)((const char *)from + done);
    for (; done < size_bytes; done++)
        ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

void *memmove(void *to, const void *from, size_t size_bytes)
{
    if ((uintptr_t)to - (uintptr_t)from >= size_bytes)
        return memcpy(to, from, size_bytes);
    while (size_bytes--)
        ((char *)to)[size_bytes] = ((const char *)from)[size_bytes];
    return to;
}

void *memset(void *to, int byte, size_t size_bytes)
{
    size_t done = 0;
    if (!byte && (uintptr_t)to % sizeof(uint32_t) == 0)
        for (; size_bytes - done >= sizeof(uint32_t); done += sizeof(uint32_t))
            *(uint32_t *)((char *)to + done) = 0;
    for (; done < size_bytes; done++)
        ((char *)to)[done] = (char)byte;
    return to;
}
