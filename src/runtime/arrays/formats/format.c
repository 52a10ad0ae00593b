/*
 * The one list of file formats. A format is a file of this folder with two functions: one recognises it by
 * the first bytes of a file, never by its name, and the other reads its header. To add one, add its row to
 * `formats`. A raw file has nothing to be recognised by, so the program asks for that format itself.
 */
#include "runtime/arrays/formats/format.h"

#include "runtime/arrays/formats/npy.h"
#include "runtime/arrays/formats/npz.h"
#include "runtime/arrays/formats/raw.h"

/* As many as any format needs to be recognised, and the whole header of most .npy files. */
enum { PREFIX_BYTES = 128 };

typedef struct {
    /* The prefix is shorter if the file is. */
    bool (*recognises)(const uint8_t *prefix, size_t size_bytes);
    situ_status (*read)(const array_file *file, const array_source *source, file_layout *out,
                        situ_error *error);
} file_format;

/* The last takes all other files, and tells what is wrong with those that are not its own. */
static const file_format formats[] = {
    {npz_is_archive, npz_read},
    {NULL, npy_read},
};

static situ_status read_recognised(const array_file *file, const array_source *source, file_layout *out,
                                   situ_error *error)
{
    uint8_t prefix[PREFIX_BYTES];
    array_file begun = *file;
    begun.start = prefix;
    begun.start_bytes = file->size_bytes < sizeof prefix ? file->size_bytes : sizeof prefix;
    SITU_TRY(file_read(file, 0, prefix, begun.start_bytes, error));
    const file_format *format = formats;
    while (format->recognises && !format->recognises(prefix, begun.start_bytes))
        format++;
    return format->read(&begun, source, out, error);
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
    SITU_TRY((source->origin == ARRAY_OPENED ? read_recognised : raw_read)(file, source, out, error));
    return check_type(source->type, out->shape.form, error);
}
