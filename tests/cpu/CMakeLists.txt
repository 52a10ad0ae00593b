situ_tests(situ_engine situ_compiler)
