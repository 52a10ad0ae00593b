situ_module(loops situ_arrays situ_requests m)
