secd_tests(syntax secd_syntax)
