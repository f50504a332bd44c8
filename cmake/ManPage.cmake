# Writes the man page, taking each command's section from its --help so that the two always agree.
# Run as: cmake -Dprogram=TBDR -Dversion=VERSION -Doutput=FILE -P ManPage.cmake

# Sets `result` to the program's help as preformatted roff, or to nothing if it refuses these arguments.
function(help_as_roff result)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE text RESULT_VARIABLE status ERROR_QUIET)
  set(${result} "" PARENT_SCOPE)
  if(status EQUAL 0)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    set(${result} ".nf\n${text}.fi\n" PARENT_SCOPE)
  endif()
endfunction()

help_as_roff(overview)
string(REGEX MATCHALL "\n  [a-z]+ " names "${overview}")
list(TRANSFORM names STRIP)
list(REMOVE_DUPLICATES names)
foreach(name IN LISTS names)
  help_as_roff(help ${name})
  if(help)
    string(APPEND commands ".SS tbdr ${name}\n${help}")
  endif()
endforeach()

file(READ ${CMAKE_CURRENT_LIST_DIR}/tbdr.1.in template)
string(CONFIGURE "${template}" page @ONLY)
file(WRITE ${output} "${page}")
