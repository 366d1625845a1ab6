# secc finds secd beside itself, and the library at ../share/secd/stdlib, so an installation can be moved whole.
install(TARGETS secc secd DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/stdlib DESTINATION share/secd FILES_MATCHING PATTERN "*.sec")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/secd)

# The manual page and the completions are written from the table that secc itself reads.
add_executable(describe-commands describe_commands.c)
target_link_libraries(describe-commands PRIVATE secd_wire)
set_target_properties(describe-commands PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(form_and_path man=man/man1/secc.1 bash=bash-completion/completions/secc zsh=zsh/vendor-completions/_secc
                      fish=fish/vendor_completions.d/secc.fish)
  string(REGEX MATCH "(.*)=(.*)/(.*)" matched ${form_and_path})
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_MATCH_3})
  add_custom_command(TARGET describe-commands POST_BUILD COMMAND describe-commands ${CMAKE_MATCH_1} ${made} VERBATIM)
  install(FILES ${made} DESTINATION share/${CMAKE_MATCH_2})
endforeach()
add_dependencies(secc describe-commands)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The secd project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "incremental compiler server for the Sec language")
set(CPACK_PACKAGE_DESCRIPTION "The server secd, its client secc, and the standard library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lld-22, clang-22, llvm-22")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, nodejs, qemu-user")
include(CPack)
