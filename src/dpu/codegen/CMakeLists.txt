situ_module(codegen situ_isa situ_base situ_dpu_runtime)
