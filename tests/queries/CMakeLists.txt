secd_tests(queries secd_queries Threads::Threads)
target_compile_definitions(queries-tests PRIVATE LIBRARY_ROOT="${CMAKE_SOURCE_DIR}/stdlib")
