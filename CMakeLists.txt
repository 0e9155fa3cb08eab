cmake_minimum_required(VERSION 3.19)
project(lanewise VERSION 0.1.0 LANGUAGES C)

if(MSVC)
  message(FATAL_ERROR "lanewise needs GCC or Clang; on Windows, those of MinGW-w64")
endif()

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
# Reports must be the same on every system.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(lanewise_options INTERFACE -fsigned-char -ffp-contract=off)
endif()
if(WIN32)
  set(libc ${PROJECT_SOURCE_DIR}/server/platform/libc)
  target_include_directories(lanewise_options INTERFACE ${libc})
  target_compile_options(lanewise_options INTERFACE -mno-ms-bitfields "SHELL:-include \"${libc}/missing.h\"")
  target_compile_definitions(lanewise_options INTERFACE __USE_MINGW_ANSI_STDIO WIN32_LEAN_AND_MEAN NOGDI)
  add_link_options(-static)
endif()

include(packaging/licenses.cmake)
include(packaging/libraries.cmake)
add_subdirectory(grammar)
add_subdirectory(analysis)
add_subdirectory(server)
add_subdirectory(packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
