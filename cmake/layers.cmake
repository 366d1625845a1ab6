# secd_layer(NAME FOLDER [USES target...] [EXCLUDE regex]) makes a library of every C file under FOLDER.
#
# Headers are named from the project root ("core/base/arena.h"), but the root is on no include path. Each layer
# exposes a private directory that holds one link, to its own folder, so a layer can include only what it USES.
function(secd_layer name folder)
  cmake_parse_arguments(LAYER "" "EXCLUDE" "USES" ${ARGN})
  set(exposed ${CMAKE_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${exposed}/${parent})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${folder} ${exposed}/${folder} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/${folder}/*.c)
  if(LAYER_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${LAYER_EXCLUDE})
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${exposed})
  target_link_libraries(${name} PUBLIC ${LAYER_USES})
endfunction()
