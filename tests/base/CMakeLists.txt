situ_tests(situ_base)
situ_threaded_tests(base_test)
