#include "device/node/folder.h"

#include <string.h>

uint32_t nodes_machine_of(const node_set *nodes, uint32_t device)
{
    uint32_t first = 0;
    while (strcmp(nodes->peers[first].greeting.machine, nodes->peers[device].greeting.machine) != 0)
        first++;
    return first;
}

situ_status nodes_ask_by_name(node_set *nodes, device_batch *batch, node_query query,
                              const char *const *names, situ_error *error)
{
    query.request.payload_bytes = strlen(*names) + 1;
    for (const char *const *name = names + 1; *name; name++)
        query.request.payload_bytes += strlen(*name) + 1;
    char *paths = malloc(query.request.payload_bytes);
    if (!paths)
        return situ_fail_memory(error);
    for (char *next = paths; *names; names++)
        next = stpcpy(next, *names) + 1;
    query.request.payload = paths;
    situ_status status = nodes_send(nodes, batch, &query, 1, NODE_COUNT_ALL, error);
    free(paths);
    return status;
}

situ_status node_use_folder(device_set *set, const folder_request *request, folder_result *out,
                            situ_error *error)
{
    node_set *nodes = (node_set *)set;
    uint32_t device = request->device == DEVICE_FILE_SHARED ? 0 : request->device;
    node_header header = {.kind = NODE_FOLDER,
                          .target = request->action,
                          .address = request->least_number,
                          .size_bytes = nodes_machine_of(nodes, device)};
    node_query query = {device, {.header = header}, out, folder_result_bytes(request->action)};
    const char *names[] = {request->path, request->new_path, NULL};
    if (request->action == FOLDER_FIND_SHARDS && device_batch_current())
        return nodes_ask_by_name(nodes, device_batch_current(), query, names, error);
    device_batch batch;
    device_batch_begin_closed(&batch);
    SITU_TRY(device_batch_finish(&batch, nodes_ask_by_name(nodes, &batch, query, names, error), error));
    if (request->action == FOLDER_LOCATE &&
        (*out->place.path != '/' || !memchr(out->place.path, '\0', PATH_MAX)))
        return situ_fail(error, SITU_DEVICE_FAULT, "a reply is garbled");
    return SITU_OK;
}
