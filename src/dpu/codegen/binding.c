/*
 * A name means its definition in its own file, else a global one in the module, else one outside. Afterwards
 * every step and every word of data points straight at a defined symbol, and every jump stays inside its
 * function.
 */
#include "dpu/codegen/binding.h"

#include <string.h>

static void publish_globals(module *self, const table *outside)
{
    for (symbol *each = self->symbols; each; each = each->next) {
        if (each->kind == SYMBOL_UNDEFINED || !each->global)
            continue;
        size_t length = strlen(each->name);
        if (table_get(&self->globals, each->name, length) ||
            (outside && table_get(outside, each->name, length)))
            module_fail(self, SITU_INVALID, "%s is defined twice", each->name);
        symbol *meant = each->kind == SYMBOL_ALIAS ? each->alias : each;
        module_need(self, table_put(&self->globals, each->name, length, meant));
    }
}

static symbol *definition_of(module *self, symbol *name, const table *outside)
{
    if (name->kind == SYMBOL_ALIAS)
        name = name->alias;
    if (name->kind == SYMBOL_CODE || name->kind == SYMBOL_DATA)
        return name;
    size_t length = strlen(name->name);
    symbol *found = table_get(&self->globals, name->name, length);
    if (!found && outside)
        found = table_get(outside, name->name, length);
    if (!found || (found->kind != SYMBOL_CODE && found->kind != SYMBOL_DATA))
        module_fail(self, SITU_NOT_FOUND, "the device's code has no symbol %s", name->name);
    return found ? found : name;
}

static void bind_step(module *self, const function *owner, step *each, const table *outside)
{
    const char *name = owner->name->name;
    if (each->target && each->target->owner != owner)
        module_fail(self, SITU_INVALID, "%s jumps to %s, which is not inside it", name, each->target->name);
    if (!each->symbol)
        return;
    symbol *used = each->symbol = definition_of(self, each->symbol, outside);
    if (each->kind == STEP_PLAIN)
        used->address_taken = true;
    else if (!used->names_function)
        module_fail(self, SITU_INVALID, "%s calls %s, which is not a function", name, used->name);
}

void module_bind(module *self, const table *outside)
{
    if (self->status != SITU_OK)
        return;
    publish_globals(self, outside);
    for (function *owner = self->functions; owner; owner = owner->next)
        for (step *each = owner->first; each; each = each->next)
            bind_step(self, owner, each, outside);
    VECTOR_EACH (reference, &self->references) {
        reference->symbol = definition_of(self, reference->symbol, outside);
        reference->symbol->address_taken = true;
    }
}
