# Code that runs on the targets, compiled here once so that building a program needs no cross toolchain.
# The back end embeds the objects (lower/link/support.c).
find_program(SECD_RUNTIME_CLANG clang HINTS /usr/lib/llvm-22/bin NO_DEFAULT_PATH REQUIRED)

set(objects)
function(secd_runtime family flags)
  foreach(source ${ARGN})
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${family}-${stem}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} soft_float.h WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMAND ${SECD_RUNTIME_CLANG} ${flags} -Os -ffreestanding -ffunction-sections -fno-ident -fno-addrsig
              -Wall -Wextra -Werror -Wno-unused-command-line-argument -c ${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

set(arm_sources floats.c integers.c arm_calls.S start_cortex_m.S)
secd_runtime(armv6m "--target=thumbv6m-none-eabi;-mfloat-abi=soft" ${arm_sources})
secd_runtime(armv7m "--target=thumbv7m-none-eabi;-mfloat-abi=soft" ${arm_sources})
secd_runtime(riscv32 "--target=riscv32-unknown-elf;-march=rv32imac_zicsr;-mabi=ilp32;-mno-relax"
             floats.c integers.c start_riscv32.S)
secd_runtime(wasm32 "--target=wasm32-wasip1;-mcpu=mvp" integers.c)

add_custom_target(secd_runtime DEPENDS ${objects})
set(SECD_RUNTIME_OBJECTS ${objects} PARENT_SCOPE)

# Never built: it gives editors and clang-tidy a command for these files.
add_library(secd_runtime_commands OBJECT EXCLUDE_FROM_ALL floats.c integers.c)
