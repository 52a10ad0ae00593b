situ_module(calls situ_requests)
