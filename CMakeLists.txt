cmake_minimum_required(VERSION 3.18)
project(lanewise VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(LANEWISE_STRICT "Treat compiler warnings as errors" OFF)
set(LANEWISE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(LANEWISE_SANITIZE)
  add_compile_options(-fsanitize=${LANEWISE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()

# What our own code is compiled with; third-party sources do without it.
add_library(lanewise_options INTERFACE)
target_include_directories(lanewise_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(lanewise_options INTERFACE -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                                                  $<$<BOOL:${LANEWISE_STRICT}>:-Werror>)

add_subdirectory(grammar)
add_subdirectory(analysis)
add_subdirectory(server)
add_subdirectory(packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
