add_executable(every-position every_position.c)
target_link_libraries(every-position PRIVATE secd_daemon)
set_target_properties(every-position PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
