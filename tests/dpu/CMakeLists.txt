situ_tests(situ_isa)
