secd_tests(runtime m)
target_include_directories(runtime-tests PRIVATE ${CMAKE_SOURCE_DIR}/runtime)
