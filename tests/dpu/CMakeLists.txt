situ_tests(situ_dpu)
