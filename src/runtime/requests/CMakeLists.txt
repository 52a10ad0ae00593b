situ_module(requests situ_sharing)
