#include "formats/decoding/pages.h"

#include <sys/mman.h>
#include <unistd.h>

size_t pages_unit_bytes(void)
{
    return (size_t)getpagesize();
}

size_t pages_round_up(size_t size_bytes)
{
    return (size_bytes + pages_unit_bytes() - 1) & -pages_unit_bytes();
}

uint8_t *pages_reserve(size_t size_bytes)
{
    size_bytes = pages_round_up(size_bytes);
    uint8_t *all = mmap(NULL, size_bytes + LARGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED)
        return NULL;
    size_t skipped_bytes = -(uintptr_t)all % LARGE_PAGE_BYTES;
    if (skipped_bytes)
        munmap(all, skipped_bytes);
    munmap(all + skipped_bytes + size_bytes, LARGE_PAGE_BYTES - skipped_bytes);
    return all + skipped_bytes;
}

uint8_t *pages_allocate(size_t size_bytes)
{
    if (size_bytes < LARGE_PAGE_BYTES) {
        void *pages =
            mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        return pages == MAP_FAILED ? NULL : pages;
    }
    uint8_t *pages = pages_reserve(size_bytes);
    if (pages && mprotect(pages, size_bytes, PROT_READ | PROT_WRITE) != 0) {
        pages_free(pages, size_bytes);
        return NULL;
    }
    if (pages)
        (void)madvise(pages, size_bytes, MADV_HUGEPAGE);
    return pages;
}

void pages_free(uint8_t *pages, size_t size_bytes)
{
    if (pages)
        munmap(pages, size_bytes);
}
