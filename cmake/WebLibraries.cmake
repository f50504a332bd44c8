# Compiles the libraries for WebAssembly, from the Debian sources that tools/web.sh has unpacked. Their own build
# scripts spend longer examining the system than compiling, so only the files that tbdr needs are named here.
set(debian ${PROJECT_BINARY_DIR}/debian)

# tbdr_web_library(NAME HEADERS folder... SOURCES regex... [WITHOUT regex] [DEFINE macro...])
# Paths are relative to the folder of the source package NAME.
function(tbdr_web_library name)
  cmake_parse_arguments(the "" WITHOUT "HEADERS;SOURCES;DEFINE" ${ARGN})
  list(TRANSFORM the_HEADERS PREPEND ${debian}/${name}/)
  file(GLOB_RECURSE sources RELATIVE ${debian}/${name} ${debian}/${name}/*.c ${debian}/${name}/*.cc
       ${debian}/${name}/*.cpp)
  list(JOIN the_SOURCES "|" wanted)
  list(FILTER sources INCLUDE REGEX "^(${wanted})")
  if(the_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "${the_WITHOUT}")
  endif()
  list(TRANSFORM sources PREPEND ${debian}/${name}/)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${the_HEADERS})
  target_compile_definitions(${name} PRIVATE ${the_DEFINE})
  target_compile_options(${name} PRIVATE -Os -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# In C++ most of a small file's time goes on the standard headers, so several are compiled as one.
function(tbdr_compile_in_batches name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${ARGN})
endfunction()

set(json_inline inline)
set(json_have_long_long 1)
set(json_have_localeconv 0)
set(json_have_atomic_builtins 0)
set(json_have_sync_builtins 0)
configure_file(${debian}/jansson/src/jansson_config.h.in ${debian}/jansson/src/jansson_config.h @ONLY)
file(GENERATE OUTPUT ${debian}/jansson/src/jansson_private_config.h CONTENT "#define INITIAL_HASHTABLE_ORDER 3\n")
tbdr_web_library(jansson HEADERS src SOURCES src/ DEFINE HAVE_CONFIG_H HAVE_STDINT_H=1)

tbdr_web_library(libdeflate HEADERS . SOURCES lib/ WITHOUT "/(arm|x86)/")

tbdr_web_library(libwebp HEADERS . src SOURCES "src/(dec|dsp|utils)/"
                 WITHOUT "_(mips|msa|neon|sse)|enc|cost|ssim|bit_writer")

tbdr_web_library(meshoptimizer HEADERS src SOURCES "src/(index|vertex)codec")

tbdr_web_library(uchardet HEADERS src SOURCES src/ WITHOUT tools/)

set(draco_features MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
                   PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
list(TRANSFORM draco_features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
list(JOIN draco_features "" draco_features)
file(GENERATE OUTPUT ${debian}/draco/src/draco/draco_features.h CONTENT "${draco_features}")
tbdr_web_library(draco HEADERS src
                 SOURCES "src/draco/(attributes|compression|core|metadata)/" "src/draco/point_cloud/point_cloud.cc"
                         "src/draco/mesh/(mesh|corner_table|mesh_attribute_corner_table|mesh_misc_functions).cc"
                 WITHOUT "_test|encod|cycle_timer")
tbdr_compile_in_batches(draco 0)

# glslang is the version that the native program runs, so both give the same SPIR-V and the same messages.
file(STRINGS ${debian}/glslang/CHANGES.md release REGEX "^## [0-9]" LIMIT_COUNT 1)
string(REGEX MATCH "([0-9]+)\\.([0-9]+)\\.([0-9]+)" release "${release}")
set(major ${CMAKE_MATCH_1})
set(minor ${CMAKE_MATCH_2})
set(patch ${CMAKE_MATCH_3})
configure_file(${debian}/glslang/build_info.h.tmpl ${debian}/glslang/glslang/build_info.h @ONLY)
tbdr_web_library(glslang HEADERS .
                 SOURCES "glslang/(MachineIndependent|GenericCodeGen)/" OGLCompilersDLL/ StandAlone/ResourceLimits
                         "SPIRV/(GlslangToSpv|InReadableOrder|Logger|SpvBuilder|SpvPostProcess)"
                 DEFINE ENABLE_OPT=0)
target_compile_options(glslang PRIVATE -Oz)
target_include_directories(glslang SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/src/web/glslang/missing)
tbdr_compile_in_batches(glslang 10)

# stb is headers alone. They get a folder of their own, since the rest of /usr/include is for another system.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/host-headers)
file(CREATE_LINK /usr/include/stb ${PROJECT_BINARY_DIR}/host-headers/stb SYMBOLIC)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/host-headers/stb)
