situ_module(methods situ_ir)
