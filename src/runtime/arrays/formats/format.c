/*
 * Only the plain elements of NumPy's files and of raw files are used in place. All else is left to the
 * formats of formats/kinds. A raw file has nothing to be recognised by, so the program asks for that itself.
 */
#include "runtime/arrays/formats/format.h"

#include <string.h>

#include "runtime/arrays/formats/npy.h"
#include "runtime/arrays/formats/npz.h"
#include "runtime/arrays/formats/raw.h"

/* As many as any format needs to be recognised, and the whole header of most .npy files. */
enum { PREFIX_BYTES = 128 };

static situ_status read_recognised(const array_file *file, const array_source *source, file_layout *out,
                                   situ_error *error)
{
    uint8_t prefix[PREFIX_BYTES];
    array_file begun = *file;
    begun.start = prefix;
    begun.start_bytes = file->size_bytes < sizeof prefix ? file->size_bytes : sizeof prefix;
    SITU_TRY(file_read(file, 0, prefix, begun.start_bytes, error));
    *out = (file_layout){.needs_decoding = true};
    if (npz_is_archive(prefix, begun.start_bytes))
        return npz_read(&begun, source, out, error);
    if (begun.start_bytes < 6 || memcmp(prefix, "\x93NUMPY", 6) != 0)
        return SITU_OK;
    return npy_read(&begun, source, out, error);
}

static situ_status check_type(element_type type, element_form form, situ_error *error)
{
    if (element_reads(type, form))
        return SITU_OK;
    element_type fitting = 0;
    while (!element_reads(fitting, form))
        fitting++;
    if (form.kind == FORM_UNSIGNED && fitting < ELEMENT_LONG)
        fitting++;
    return situ_fail(error, SITU_INVALID, "its elements are %s; open it with %s",
                     element_name_form(form).text, element_class_name(fitting));
}

situ_status format_read(const array_file *file, const array_source *source, file_layout *out,
                        situ_error *error)
{
    situ_status status =
        (source->origin == ARRAY_OPENED ? read_recognised : raw_read)(file, source, out, error);
    if (status == SITU_UNSUPPORTED)
        *out = (file_layout){.needs_decoding = true};
    else
        SITU_TRY(status);
    return out->needs_decoding ? SITU_OK : check_type(source->type, out->shape.form, error);
}
