# The code generator alone. tests/link runs far more of its output, through the linker and the runtime.
situ_tests(situ_codegen situ_sim)
