pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# secd_tests(NAME library...) makes the Criterion program tests/NAME-tests from the C files of the current folder.
function(secd_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE ${ARGN} PkgConfig::CRITERION)
  set_target_properties(${name}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Never built: it gives editors and clang-tidy a command for this file.
add_library(abi_commands OBJECT EXCLUDE_FROM_ALL abi/written.c)
target_compile_definitions(abi_commands PRIVATE SEED=1)
