situ_module(codegen situ_isa situ_base)
