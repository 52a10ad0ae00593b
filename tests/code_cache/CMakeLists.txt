situ_tests(situ_engine)
