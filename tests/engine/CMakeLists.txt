secd_tests(engine secd_engine Threads::Threads)
