# tbdr-hashes, which draws the demo scenes on the core alone. See tools/same_everywhere.sh.
add_executable(tbdr-hashes tools/hashes/main.c)
tbdr_compile_as_ours(tbdr-hashes)

# Its frame of SPIR-V shaders. The host's glslang compiles them into arrays, so a cross build gets the same words.
# That happens while configuring, since clang-tidy reads the arrays without a build.
find_program(TBDR_GLSLANG glslangValidator NO_CMAKE_FIND_ROOT_PATH)
if(TBDR_GLSLANG AND tbdr_with_spirv)
  set(compiled ${PROJECT_BINARY_DIR}/hashes)
  file(MAKE_DIRECTORY ${compiled})
  foreach(shader ripple.comp ground.vert ground.frag)
    set(source ${PROJECT_SOURCE_DIR}/tools/hashes/shaders/${shader})
    string(MAKE_C_IDENTIFIER ${shader} array)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    if(${source} IS_NEWER_THAN ${compiled}/${shader}.h)
      execute_process(COMMAND ${TBDR_GLSLANG} --quiet -V --target-env vulkan1.1 --vn ${array}
                              -o ${compiled}/${shader}.h ${source} RESULT_VARIABLE refused)
      if(refused)
        message(FATAL_ERROR "tbdr: glslangValidator refused ${source}")
      endif()
    endif()
  endforeach()
  add_library(tbdr_glsl_frame STATIC EXCLUDE_FROM_ALL tools/hashes/glsl_frame.c)
  tbdr_compile_as_ours(tbdr_glsl_frame)
  target_include_directories(tbdr_glsl_frame SYSTEM PRIVATE ${compiled})
  target_include_directories(tbdr_glsl_frame INTERFACE tools/hashes)
  target_compile_definitions(tbdr_glsl_frame INTERFACE WITH_GLSL_FRAME=1)
else()
  add_library(tbdr_glsl_frame INTERFACE)
  target_compile_definitions(tbdr_glsl_frame INTERFACE WITH_GLSL_FRAME=0)
endif()
target_link_libraries(tbdr-hashes PRIVATE tbdr_glsl_frame)

if(tbdr_build_app)
  target_link_libraries(tbdr-hashes PRIVATE tbdr_app_archive)
  return()
endif()

# Without the application library, the demos, the kit and the player of captures are compiled here.
tbdr_glob(kit_sources src/app/kit/*.c src/app/support/growth.c)
add_library(tbdr_demo_archive STATIC EXCLUDE_FROM_ALL ${demo_sources} ${kit_sources} ${capture_sources})
tbdr_compile_as_ours(tbdr_demo_archive)
set_target_properties(tbdr-hashes PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(tbdr-hashes PRIVATE tbdr_demo_archive tbdr_core_archive $<$<PLATFORM_ID:Windows>:-static>)

# The demos use stb as headers only, so a cross build borrows the host's. It gets a link to that directory,
# since the rest of /usr/include is for another system.
set(borrowed ${PROJECT_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${borrowed})
if(CMAKE_HOST_UNIX AND EXISTS /usr/include/stb)
  file(CREATE_LINK /usr/include/stb ${borrowed}/stb SYMBOLIC)
endif()
target_include_directories(tbdr_demo_archive SYSTEM PRIVATE ${borrowed} ${borrowed}/stb)
