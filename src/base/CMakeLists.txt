situ_module(base)
