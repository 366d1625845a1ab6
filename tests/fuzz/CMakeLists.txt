add_subdirectory(edits)
add_subdirectory(inputs)
