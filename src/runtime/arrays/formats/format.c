/*
 * Only the plain elements of NumPy's files and of raw files are used in place. All else is left to the
 * formats of formats/kinds. A raw file has nothing to be recognised by, so the program asks for that itself.
 */
#include "runtime/arrays/formats/format.h"

#include "runtime/arrays/formats/in_place.h"
#include "runtime/arrays/formats/raw.h"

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
    SITU_TRY((source->origin == ARRAY_OPENED ? in_place_read : raw_read)(file, source, out, error));
    return out->needs_decoding ? SITU_OK : check_type(source->type, out->shape.form, error);
}
