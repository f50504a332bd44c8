# The application library and the tbdr program.
tbdr_glob(app_sources src/app/*.c src/link/*.c shaders_c/app/*.c)

tbdr_glob(device_files assets/devices/*.ini)
tbdr_glob(header_files include/*.h)
tbdr_glob(lab_files labs/*)
list(FILTER lab_files EXCLUDE REGEX "/solution/(c/)?[^/]*$")
tbdr_glob(source_files assets/* cmake/* shaders_c/* src/*.c src/*.cpp src/*.h)
list(APPEND source_files ${header_files} ${PROJECT_SOURCE_DIR}/CMakeLists.txt ${PROJECT_SOURCE_DIR}/LICENSE)
tbdr_embed(app_sources embedded_sources ${PROJECT_SOURCE_DIR} ${source_files})
tbdr_embed(app_sources embedded_devices ${PROJECT_SOURCE_DIR}/assets/devices ${device_files})
tbdr_embed(app_sources embedded_fonts "${TBDR_FONT_DIR}" ${tbdr_font_files})
tbdr_embed(app_sources embedded_headers ${PROJECT_SOURCE_DIR}/include ${header_files})
tbdr_embed(app_sources embedded_labs ${PROJECT_SOURCE_DIR}/labs ${lab_files})

add_library(tbdr_app_objects OBJECT ${app_sources})
tbdr_compile_as_ours(tbdr_app_objects)
target_link_libraries(tbdr_app_objects PRIVATE tbdr_app_dependencies)
set(app_objects $<TARGET_OBJECTS:tbdr_app_objects> $<TARGET_OBJECTS:tbdr_capture_objects>)

add_library(tbdr_demo_objects OBJECT ${demo_sources})
tbdr_compile_as_ours(tbdr_demo_objects)
target_link_libraries(tbdr_demo_objects PRIVATE tbdr_app_dependencies)
set(demo_objects $<TARGET_OBJECTS:tbdr_demo_objects>)

add_library(tbdr_app_archive STATIC EXCLUDE_FROM_ALL ${app_objects} ${demo_objects})
target_link_libraries(tbdr_app_archive PUBLIC tbdr_core_archive tbdr_app_dependencies)

# The core exports nothing of src/gpu/base, so the application library takes its own hidden copy.
add_library(tbdr_base_archive STATIC $<TARGET_OBJECTS:tbdr_base_objects>)
tbdr_add_shared_library(tbdr_app ${app_objects})
set_target_properties(tbdr_app PROPERTIES EXPORT_NAME app)
target_link_libraries(tbdr_app PUBLIC tbdr_core
                      PRIVATE tbdr_base_archive tbdr_app_dependencies ${tbdr_core_libraries})
add_library(tbdr::app ALIAS tbdr_app)

# The program needs neither shared library. It exports their functions, for the scenes that it loads.
add_executable(tbdr src/main/main.c ${demo_objects} ${app_objects} ${core_objects})
tbdr_compile_as_ours(tbdr)
set_target_properties(tbdr PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(tbdr PRIVATE tbdr_app_dependencies ${tbdr_core_libraries})
