situ_module(requests situ_marshal)
