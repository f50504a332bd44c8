# What `cmake --install` and CPack deliver. Nothing installed names its prefix, so an install may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries tbdr_core)
set(packages tbdr)
if(tbdr_build_app)
  list(APPEND libraries tbdr_app)
  list(APPEND packages tbdr-app)
  set_target_properties(tbdr_app PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  install(TARGETS tbdr)
  install(DIRECTORY assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tbdr)
  install(DIRECTORY labs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/tbdr PATTERN solution EXCLUDE)

  if(TARGET tbdr_vulkan)
    # `tbdr run` looks here. The loader does not, so no other program is offered this GPU unasked.
    get_filename_component(driver_dir ${CMAKE_INSTALL_BINDIR} DIRECTORY)
    string(JOIN / driver_dir ${driver_dir} lib/tbdr)
    install(TARGETS tbdr_vulkan LIBRARY DESTINATION ${driver_dir})
    install(FILES cmake/tbdr_icd.json DESTINATION ${driver_dir})
  endif()

  set(man_page ${PROJECT_BINARY_DIR}/tbdr.1)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT ${man_page} DEPENDS tbdr cmake/ManPage.cmake cmake/tbdr.1.in VERBATIM
                       COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:tbdr> -Dversion=${PROJECT_VERSION}
                               -Doutput=${man_page} -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)
    add_custom_target(tbdr_man_page ALL DEPENDS ${man_page})
    install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

install(TARGETS ${libraries} EXPORT tbdr INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tbdr TYPE INCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tbdr OPTIONAL)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tbdr OPTIONAL)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tbdr)
install(EXPORT tbdr NAMESPACE tbdr:: FILE tbdrConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(tbdrConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tbdrConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN tbdr_shader_flags " " shader_flags)
foreach(package IN LISTS packages)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(top_level)
  set(CPACK_GENERATOR TGZ)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The tbdr project" CACHE STRING "The maintainer that the .deb names")
  set(CPACK_PACKAGE_DESCRIPTION "It draws real frames and bills every byte that crosses to DRAM.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev") # for scenes in C, and so for the labs
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "glslang-tools, libvulkan1, libxcb-shm0, libx11-xcb1, libgl1-mesa-dri") # for GLSL and `run`
  include(CPack)
endif()
