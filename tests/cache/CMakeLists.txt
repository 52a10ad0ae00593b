situ_tests(situ_cache)
