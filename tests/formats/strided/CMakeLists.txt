situ_tests(situ_formats)
