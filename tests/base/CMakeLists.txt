situ_tests(situ_base)
