situ_module(codegen situ_dpu situ_base situ_dpu_runtime)
