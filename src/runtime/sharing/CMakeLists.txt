situ_module(sharing situ_marshal)
