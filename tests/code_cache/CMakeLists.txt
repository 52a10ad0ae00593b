situ_tests(situ_ir)
situ_threaded_tests(code_cache_test)
