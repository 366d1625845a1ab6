secd_tests(cte secd_cte)
