situ_tests(situ_sim)
