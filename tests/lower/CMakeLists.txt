secd_tests(lower secd_lower gmp m)
target_include_directories(lower-tests SYSTEM PRIVATE $<TARGET_PROPERTY:secd_lower,INCLUDE_DIRECTORIES>)
