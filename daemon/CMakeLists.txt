pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)
add_custom_command(OUTPUT worker_protocol.pb-c.c worker_protocol.pb-c.h DEPENDS worker/worker_protocol.proto
                   COMMAND ${PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/worker --c_out=. worker_protocol.proto
                   VERBATIM)
add_library(secd_protobuf STATIC worker_protocol.pb-c.c)
target_include_directories(secd_protobuf SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(secd_protobuf PUBLIC PkgConfig::PROTOBUF_C)

secd_layer(secd_daemon daemon USES secd_wire secd_protobuf secd_queries secd_lower PkgConfig::LIBUV Threads::Threads
           EXCLUDE "/daemon/main\\.c$")
add_executable(secd main.c)
target_link_libraries(secd PRIVATE secd_daemon)
# The build id names the server's socket, so that different builds never meet.
target_link_options(secd PRIVATE LINKER:--build-id=sha1)
