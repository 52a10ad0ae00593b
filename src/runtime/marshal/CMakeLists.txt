situ_module(marshal situ_core)
