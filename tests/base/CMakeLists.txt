secd_tests(base secd_base)
