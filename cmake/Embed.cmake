# Builds files into a library as a table that src/base/embedded.h declares. The assembler's .incbin reads
# them, which costs no compile time.

# Appends to the list `sources` a C file that defines `table`: the files given, named relative to `root`.
function(tbdr_embed sources table root)
  set(contents "")
  set(rows "")
  set(index 0)
  foreach(path IN LISTS ARGN)
    file(RELATIVE_PATH name "${root}" "${path}")
    set(symbol ${table}_${index})
    string(APPEND contents "EMBED_FILE(${symbol}, \"${path}\");\n")
    file(SIZE "${path}" size_bytes)
    string(APPEND rows "    {\"${name}\", ${symbol}, ${size_bytes}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  # The sizes are written into the table, so a changed file must configure again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/generated/${table}.c)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.c.in ${output} @ONLY)
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  set(${sources} ${${sources}} ${output} PARENT_SCOPE)
endfunction()
