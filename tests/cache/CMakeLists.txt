secd_tests(cache secd_daemon)
