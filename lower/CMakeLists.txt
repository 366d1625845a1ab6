find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_program(SECD_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(SECD_CLANG clang HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(SECD_OBJCOPY llvm-objcopy HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

secd_layer(secd_lower lower USES secd_model Threads::Threads)
target_include_directories(secd_lower SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_compile_definitions(secd_lower PRIVATE SECD_LLD="${SECD_LLD}" SECD_CLANG="${SECD_CLANG}")
target_compile_definitions(secd_lower PRIVATE SECD_OBJCOPY="${SECD_OBJCOPY}")
add_dependencies(secd_lower secd_runtime)
set_source_files_properties(link/support.c PROPERTIES OBJECT_DEPENDS "${SECD_RUNTIME_OBJECTS}"
  COMPILE_DEFINITIONS SECD_RUNTIME_DIRECTORY="${CMAKE_BINARY_DIR}/runtime")
target_link_libraries(secd_lower PRIVATE
  MLIRCAPIIR MLIRCAPILLVM MLIRCAPITarget MLIRCAPIIRDL MLIRCAPIRegisterEverything LLVM stdc++ m)
# MLIR's C API comes as static archives that name every dialect: LLD drops the unused ones, and is quick about it.
# It would also drop Criterion's tests, to which nothing refers, so a program that links Criterion keeps everything.
set(has_tests $<IN_LIST:PkgConfig::CRITERION,$<TARGET_PROPERTY:LINK_LIBRARIES>>)
target_link_options(secd_lower INTERFACE
  -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld $<$<NOT:${has_tests}>:LINKER:--gc-sections>)
