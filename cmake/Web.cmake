# The program as WebAssembly modules, in modules/. tools/web.sh builds them and puts them in the site.
#
#   full-BUILD.wasm    every command
#   small-BUILD.wasm   what a figure of a demo needs
#   glslang.wasm       the GLSL compiler
#
# BUILD is `relaxed` or `exact`, as include/tbdr/detail/simd/simd128.h explains.
enable_language(CXX)

# Clang must not see an -O when it links, or it runs whatever wasm-opt is installed.
set(CMAKE_C_FLAGS_RELEASE "")
set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
set(CMAKE_EXECUTABLE_SUFFIX_CXX .wasm)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
option(TBDR_WEB_NAMES "Keep the functions' names in the modules, for a profiler" OFF)

add_compile_options(-DNDEBUG -msimd128 -mbulk-memory -mnontrapping-fptoint -ffp-contract=off -fno-math-errno
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")

# The stack comes first, so that running off its end traps. JavaScript reads an address past 2 GiB as negative.
add_link_options(-mexec-model=reactor -Wl,--stack-first,-z,stack-size=8388608,--max-memory=2147483648
                 -Wl,--export=malloc,--export=free,--compress-relocations
                 $<IF:$<BOOL:${TBDR_WEB_NAMES}>,-Wl$<COMMA>--strip-debug,-Wl$<COMMA>--strip-all>)

include(cmake/WebLibraries.cmake)

function(tbdr_compile_for_web target optimisation)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON)
  target_include_directories(${target} PRIVATE include src src/gpu src/app .)
  target_include_directories(${target} SYSTEM PRIVATE src/web/posix/include ${tbdr_spirv_dir})
  target_compile_definitions(${target} PRIVATE TBDR_VERSION_TEXT="${PROJECT_VERSION}" WITH_SHORTCUTS=1 WITH_SPIRV=1
                             TBDR_HAVE_DRACO TBDR_HAVE_MESHOPT TBDR_HAVE_WEBP)
  target_compile_options(${target} PRIVATE ${optimisation} -Wall -Wextra -Wconversion -Wshorten-64-to-32 -Wno-psabi
                         $<$<BOOL:${TBDR_WERROR}>:-Werror>)
endfunction()

# Sets `result` to the files that match the patterns, apart from those whose path ends as `without` says.
function(tbdr_glob_without result without)
  tbdr_glob(files ${ARGN})
  list(FILTER files EXCLUDE REGEX "/(${without})\\.c$")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# src/web/host has a file to take the place of each that is left out, and the scheduler has its stackless/ twin.
tbdr_glob_without(core_sources "base/(platform|thread_pool)|native/(fiber|scheduler)" src/gpu/*.c)

# Moves the core's files whose path in src/gpu begins as `pattern` says to the list `result`.
macro(tbdr_take_from_core result pattern)
  set(taken ${core_sources})
  list(FILTER taken INCLUDE REGEX "/src/gpu/(${pattern})")
  list(FILTER core_sources EXCLUDE REGEX "/src/gpu/(${pattern})")
  list(APPEND ${result} ${taken})
endmacro()

# Only code that is busy with multiply-adds is compiled for each build. The rest is compiled once, as `exact`,
# which is right in both; and what does not run for each triangle or pixel is compiled for size.
tbdr_glob(lane_sources shaders_c/*.c)
list(APPEND lane_sources src/web/host/fmaf.c)
tbdr_take_from_core(lane_sources "texture/|tile/|geometry/fast/project|shader/spirv/(run/|operations)")
set(replaced "app/native/[a-z_]+|support/interrupts|drawing/png_batch|lab/zip|viewer/window")
set(compiled_apart "cli/commands|drawing/raster(_image)?|host/(fmaf|probe|small|window)")
tbdr_glob_without(app_sources "${replaced}|${compiled_apart}"
                  src/app/*.c src/app/*.cpp src/capture/*.c src/demos/*.c src/web/host/*.c src/web/posix/*.c)
list(APPEND app_sources src/link/counters.c src/app/native/text_scene.c src/app/native/workspace.c)
tbdr_take_from_core(app_sources "api/|shader/spirv/")

tbdr_glob(device_files assets/devices/*.ini)
tbdr_glob(lab_files labs/*)
list(FILTER lab_files EXCLUDE REGEX "/solution/(c/)?[^/]*$")
tbdr_glob(shader_files shaders_c/* src/app/analysis/lane_lesson_shaders.c) # for traces, which quote their lines
set(font_dir /usr/share/fonts/truetype/dejavu)
tbdr_embed(app_sources embedded_sources ${PROJECT_SOURCE_DIR} ${shader_files})
tbdr_embed(app_sources embedded_devices ${PROJECT_SOURCE_DIR}/assets/devices ${device_files})
tbdr_embed(app_sources embedded_fonts ${font_dir} ${font_dir}/DejaVuSans.ttf ${font_dir}/DejaVuSans-Bold.ttf
           ${font_dir}/DejaVuSansMono.ttf)
tbdr_embed(app_sources embedded_labs ${PROJECT_SOURCE_DIR}/labs ${lab_files})

# The C++ library cannot throw here, and ends the module instead. So Draco's wrapper has nothing to catch.
set_source_files_properties(src/app/model/draco_mesh.cpp PROPERTIES
                            COMPILE_OPTIONS "-fexceptions;-fignore-exceptions;-D_LIBCPP_HAS_NO_EXCEPTIONS")

add_library(web_app OBJECT ${app_sources})
tbdr_compile_for_web(web_app -Os)
target_link_libraries(web_app PUBLIC stb jansson libdeflate libwebp meshoptimizer uchardet draco)

add_library(web_core OBJECT ${core_sources} src/app/drawing/raster.c src/app/drawing/raster_image.c)
tbdr_compile_for_web(web_core -O2)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/web/host/small.c)
file(READ src/web/host/small.c small_source)
string(REGEX MATCHALL "\nLEFT_OUT\\([a-z_]+" left_out "${small_source}")
list(TRANSFORM left_out REPLACE "\nLEFT_OUT\\(" -Wl,--wrap=)

add_library(web_full OBJECT src/app/cli/commands.c src/web/host/window.c)
add_library(web_small OBJECT src/web/host/small.c)
tbdr_compile_for_web(web_full -Os)
tbdr_compile_for_web(web_small -Os)
target_link_libraries(web_small PRIVATE uchardet)

foreach(build relaxed exact)
  add_library(web_lanes_${build} OBJECT ${lane_sources})
  tbdr_compile_for_web(web_lanes_${build} -O2)
  add_executable(full-${build} $<TARGET_OBJECTS:web_lanes_${build}>)
  add_executable(small-${build} $<TARGET_OBJECTS:web_lanes_${build}>)
  target_link_libraries(full-${build} PRIVATE web_core web_app web_full)
  target_link_libraries(small-${build} PRIVATE web_core web_app web_small)
  target_link_options(small-${build} PRIVATE -Wl,--import-undefined ${left_out})
endforeach()
target_compile_options(web_lanes_relaxed PRIVATE -mrelaxed-simd)

add_executable(probe src/web/host/probe.c)
tbdr_compile_for_web(probe "-Os;-mrelaxed-simd")
set_target_properties(probe PROPERTIES LINK_OPTIONS "-nostdlib;-Wl,--no-entry,--strip-all")

tbdr_glob(compiler_sources src/web/glslang/*.cpp)
add_executable(web_glslang ${compiler_sources})
set_target_properties(web_glslang PROPERTIES OUTPUT_NAME glslang)
tbdr_compile_for_web(web_glslang -Os)
target_link_libraries(web_glslang PRIVATE glslang)
