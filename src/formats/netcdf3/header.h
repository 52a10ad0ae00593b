/* The header of a NetCDF-3 file. */
#ifndef SITU_FORMATS_NETCDF3_HEADER_H
#define SITU_FORMATS_NETCDF3_HEADER_H

#include "base/table.h"
#include "formats/source/dataset.h"
#include "formats/strided/reader.h"

enum { NETCDF3_MOST_HEADER_BYTES = 32 << 20 };

/* A size that stands for all that are larger, and which no file has. Two of them add without overflow. */
#define NETCDF3_HUGE (UINT64_C(1) << 62)

typedef struct {
    const char *name;
    uint64_t length; /* 0 for the dimension of records */
} netcdf3_dimension;

typedef struct {
    const char *name;
    const netcdf3_dimension **dimensions;
    size_t rank;
    element_form form;
    bool is_text, has_records;
    uint64_t offset;     /* of its first element */
    uint64_t slab_bytes; /* of its elements in one record, or else of all; without padding */
    size_t attributes_offset;
} netcdf3_variable;

typedef struct {
    unsigned version; /* 1, 2 or 5 */
    uint64_t record_count, record_bytes;
    netcdf3_dimension *dimensions;
    size_t dimension_count;
    netcdf3_variable *variables;
    size_t variable_count;
    table by_name;     /* of the variables */
    table coordinates; /* the names that attributes give as those of coordinates */
    size_t size_bytes;
    byte_buffer bytes; /* the start of the file, with all of the header */
    arena memory;
} netcdf3_header;

/* The file starts with the magic number. The caller releases the header, also after a failure. */
situ_status netcdf3_header_read(const byte_reader *from, netcdf3_header *out, situ_error *error);
void netcdf3_header_release(netcdf3_header *self);

/* Fills in the attributes of `out`. */
situ_status netcdf3_header_attributes(netcdf3_header *self, const netcdf3_variable *owner, arena *memory,
                                      variable *out, situ_error *error);

static inline uint64_t netcdf3_multiply(uint64_t one, uint64_t other)
{
    uint64_t product;
    return __builtin_mul_overflow(one, other, &product) || product > NETCDF3_HUGE ? NETCDF3_HUGE : product;
}

#endif
