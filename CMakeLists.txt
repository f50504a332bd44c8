# Builds the core library (tbdr::tbdr), the application library (tbdr::app) and the tbdr program.
#
# Every source is compiled once, into object libraries with hidden visibility. The shared libraries that
# are installed export only tbdr_ names; the tests link the same objects as archives and so reach the rest.
cmake_minimum_required(VERSION 3.16)
project(tbdr VERSION 0.1.0 LANGUAGES C DESCRIPTION "A tile-based GPU in software that you can see through")

set(top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(TBDR_SIMD auto CACHE STRING "SIMD back end: auto, avx2, neon or portable")
set(TBDR_APP auto CACHE STRING "Build the application library and the program: auto, ON or OFF")
option(TBDR_VIEWER "Build the window, if SDL2 is there" ON)
option(TBDR_TESTS "Build the tests, if cmocka is there" ${top_level})
option(TBDR_INSTALL "Add the install rules" ${top_level})
option(TBDR_SHORTCUTS "Build the core's fast/ folders; without them it is slower, with the same results" ON)
option(TBDR_ASSERTIONS "Check the core's assertions in the libraries and the program, as the tests always do" OFF)
option(TBDR_WERROR "Treat warnings as errors" OFF)

# Inside another project, only what that project links to is built.
if(NOT top_level AND NOT TBDR_INSTALL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Sets `result` to the files that match the patterns, at any depth.
function(tbdr_glob result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

include(cmake/Embed.cmake)
include(cmake/Spirv.cmake)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32") # the modules of the web site, which tools/web.sh asks for
  include(cmake/Web.cmake)
  return()
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

function(tbdr_add_shared_library name)
  add_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${name} PUBLIC m)
  if(UNIX AND NOT APPLE)
    target_link_options(${name} PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  endif()
  # Shaders are compiled in the user's code, and run fastest on the library's back end.
  foreach(flag IN LISTS tbdr_shader_flags)
    target_compile_options(${name} INTERFACE $<$<COMPILE_LANGUAGE:C>:${flag}>)
  endforeach()
endfunction()

# The core library. Its base/ is compiled apart, since the application library takes a copy.
tbdr_glob(base_sources src/gpu/base/*.c)
set(core_sources "")
set(shader_folders shader shader/native shader/spirv shader/spirv/lower shader/spirv/run)
if(tbdr_with_spirv)
  list(APPEND shader_folders shader/spirv/read)
endif()
foreach(folder memory texture ${shader_folders} state geometry tile compute pass api)
  file(GLOB plain CONFIGURE_DEPENDS src/gpu/${folder}/*.c)
  list(APPEND core_sources ${plain})
  if(TBDR_SHORTCUTS)
    tbdr_glob(fast src/gpu/${folder}/fast/*.c)
    list(APPEND core_sources ${fast})
  endif()
endforeach()

function(tbdr_add_core_objects name assertions)
  add_library(${name} OBJECT ${ARGN})
  tbdr_compile_as_ours(${name})
  target_compile_definitions(${name} PRIVATE WITH_SHORTCUTS=$<BOOL:${TBDR_SHORTCUTS}>
                             WITH_SPIRV=$<BOOL:${tbdr_with_spirv}>)
  target_include_directories(${name} SYSTEM PRIVATE ${tbdr_spirv_dir})
  target_compile_options(${name} PRIVATE $<IF:$<BOOL:${assertions}>,-UNDEBUG,-DNDEBUG>)
endfunction()

tbdr_add_core_objects(tbdr_base_objects ${TBDR_ASSERTIONS} ${base_sources})
tbdr_add_core_objects(tbdr_core_objects ${TBDR_ASSERTIONS} ${core_sources})
set(core_objects $<TARGET_OBJECTS:tbdr_base_objects> $<TARGET_OBJECTS:tbdr_core_objects>)

add_library(tbdr_core_archive STATIC EXCLUDE_FROM_ALL ${core_objects})
target_link_libraries(tbdr_core_archive PUBLIC ${tbdr_core_libraries})

tbdr_add_shared_library(tbdr_core ${core_objects})
set_target_properties(tbdr_core PROPERTIES OUTPUT_NAME tbdr EXPORT_NAME tbdr)
target_link_libraries(tbdr_core PRIVATE ${tbdr_core_libraries})
add_library(tbdr::tbdr ALIAS tbdr_core)

# The application plays captures, and the Vulkan driver records them.
tbdr_glob(capture_sources src/capture/*.c)
add_library(tbdr_capture_objects OBJECT EXCLUDE_FROM_ALL ${capture_sources})
tbdr_compile_as_ours(tbdr_capture_objects)

# The demos are in the program, but in neither library.
tbdr_glob(demo_sources src/demos/*.c shaders_c/demos/*.c)

if(tbdr_build_app)
  include(cmake/App.cmake)
endif()

include(cmake/Vulkan.cmake)

if(TBDR_INSTALL)
  include(cmake/Install.cmake)
endif()

if(top_level AND EXISTS ${PROJECT_SOURCE_DIR}/tools) # an autograder's copy of the source has no tools
  include(cmake/Hashes.cmake)
endif()

if(TBDR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
