secd_layer(secd_client client USES secd_wire EXCLUDE "/client/main\\.c$")
add_executable(secc main.c)
target_link_libraries(secc PRIVATE secd_client)
if(NOT SECD_SANITIZE)
  # Loading shared libraries would take longer than a whole request.
  target_link_options(secc PRIVATE -static)
  # llvm-strip refuses the static programs that GNU ld makes.
  set(CMAKE_STRIP strip)
endif()
