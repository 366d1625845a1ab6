secd_tests(lower secd_lower gmp m)
