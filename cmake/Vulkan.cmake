# The Vulkan driver, libtbdr_vulkan.so, and the manifest through which the loader finds it. It has its own copy of
# the core and exports only the loader's way in, so it cannot clash with a program that links to tbdr.
option(TBDR_VULKAN "Build the Vulkan driver, if Vulkan's and X11's headers are there" ON)
find_path(TBDR_VULKAN_INCLUDE_DIR vulkan/vk_icd.h)
find_path(TBDR_XCB_INCLUDE_DIR X11/Xlib-xcb.h)
find_path(TBDR_XCB_SHM_INCLUDE_DIR xcb/shm.h)
if(NOT TBDR_VULKAN OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
elseif(NOT TBDR_VULKAN_INCLUDE_DIR OR NOT TBDR_XCB_INCLUDE_DIR OR NOT TBDR_XCB_SHM_INCLUDE_DIR OR NOT tbdr_with_spirv)
  message(STATUS "tbdr: building without the Vulkan driver, which needs libvulkan-dev, libx11-xcb-dev, "
                 "libxcb-shm0-dev and spirv-headers")
  return()
endif()

tbdr_glob(vulkan_sources src/vulkan/*.c src/link/*.c)
add_library(tbdr_vulkan MODULE ${vulkan_sources} $<TARGET_OBJECTS:tbdr_capture_objects> ${core_objects})
tbdr_compile_as_ours(tbdr_vulkan)
target_include_directories(tbdr_vulkan SYSTEM PRIVATE ${TBDR_VULKAN_INCLUDE_DIR} ${TBDR_XCB_INCLUDE_DIR})
target_compile_definitions(tbdr_vulkan PRIVATE VK_USE_PLATFORM_XCB_KHR VK_USE_PLATFORM_XLIB_KHR)
target_compile_options(tbdr_vulkan PRIVATE -Wno-unused-parameter) # Vulkan's header fixes the parameters
target_link_libraries(tbdr_vulkan PRIVATE ${tbdr_core_libraries} ${CMAKE_DL_LIBS})
# A program may close the library while it still has a device, whose threads would then lose their code.
target_link_options(tbdr_vulkan PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/vulkan.map
                    LINKER:-z,nodelete)
configure_file(cmake/tbdr_icd.json tbdr_icd.json COPYONLY)
