# A project of your own, on an installed tbdr. Give CMAKE_PREFIX_PATH if it is not under /usr or /usr/local.
cmake_minimum_required(VERSION 3.16)
project(tbdr_examples C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release) # shaders are slow without optimisation
endif()

find_package(tbdr REQUIRED)

add_executable(triangle triangle.c)
target_link_libraries(triangle PRIVATE tbdr::app)

add_executable(ring ring.c ring_main.c)
target_link_libraries(ring PRIVATE tbdr::app)
