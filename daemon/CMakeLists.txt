pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
secd_layer(secd_daemon daemon USES secd_wire secd_queries secd_lower PkgConfig::LIBUV Threads::Threads
           EXCLUDE "/daemon/main\\.c$")
add_executable(secd main.c)
target_link_libraries(secd PRIVATE secd_daemon)
# The build id names the server's socket, so that different builds never meet.
target_link_options(secd PRIVATE LINKER:--build-id=sha1)
