situ_module(cache situ_base)
