# Finds libuv, cJSON and isl, or fetches their sources and links them in. Sets UV_, CJSON_ and ISL_ INCLUDE_DIR and LIBRARY.
find_path(UV_INCLUDE_DIR uv.h)
find_library(UV_LIBRARY uv)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h)
find_library(CJSON_LIBRARY cjson)
find_path(ISL_INCLUDE_DIR isl/ctx.h)
find_library(ISL_LIBRARY isl)
if(UV_INCLUDE_DIR AND UV_LIBRARY AND CJSON_INCLUDE_DIR AND CJSON_LIBRARY AND ISL_INCLUDE_DIR AND ISL_LIBRARY
   AND NOT WIN32)
  file(STRINGS ${UV_INCLUDE_DIR}/uv.h system_has_libraries REGEX uv_available_parallelism)
endif()
option(LANEWISE_BUNDLE "Link libuv, cJSON and isl in, even if the system has them" OFF)
if(system_has_libraries AND NOT LANEWISE_BUNDLE)
  return()
endif()

set(LANEWISE_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH "Where the libraries' sources are kept")

# On Debian the sources come from the archive that apt is set up for, which also serves machines that reach nothing else.
# It uses lists of its own, and needs no root.
function(fetch_with_apt package suite archive)
  set(keyring /usr/share/keyrings/debian-archive-keyring.gpg)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)" OUTPUT_VARIABLE uris ERROR_QUIET)
  if(NOT EXISTS ${keyring} OR NOT uris MATCHES "([^\n]*/debian/)\n")
    return()
  endif()
  set(folder ${LANEWISE_DOWNLOADS}/apt)
  file(MAKE_DIRECTORY ${folder}/lists/partial)
  file(WRITE ${folder}/sources.list "deb-src [signed-by=${keyring}] ${CMAKE_MATCH_1} ${suite} main\n")
  set(apt apt-get -qq -o Dir::Etc::SourceList=${folder}/sources.list -o Dir::Etc::SourceParts=-
          -o Dir::State::Lists=${folder}/lists -o Dir::Cache=${folder})
  execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_QUIET)
  execute_process(COMMAND ${apt} source --download-only ${package} WORKING_DIRECTORY ${folder} OUTPUT_QUIET ERROR_QUIET)
  file(GLOB fetched ${folder}/${package}_*.orig.tar.?z)
  if(fetched)
    file(RENAME ${fetched} ${archive})
  endif()
endfunction()

# Unpacks a release into `folder`. The further arguments are the SHA-256 of its makers' archive, and of Debian's if that
# is packed differently.
function(fetch_library folder debian_package suite url)
  get_filename_component(name ${url} NAME)
  set(archive ${LANEWISE_DOWNLOADS}/${debian_package}-${name})
  if(EXISTS ${folder}/${name}.unpacked)
    return()
  endif()
  if(NOT EXISTS ${archive})
    fetch_with_apt(${debian_package} ${suite} ${archive})
  endif()
  if(NOT EXISTS ${archive})
    file(DOWNLOAD ${url} ${archive} TLS_VERIFY ON STATUS status)
  endif()
  file(SHA256 ${archive} hash)
  if(NOT hash IN_LIST ARGN)
    file(REMOVE ${archive})
    message(FATAL_ERROR "The source of ${debian_package} could not be fetched, or is not the pinned one. ${status}\n"
                        "Save ${url} as ${archive}, and try again.")
  endif()
  file(REMOVE_RECURSE ${folder} ${folder}.new)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder}.new)
  file(GLOB top ${folder}.new/*)
  file(RENAME ${top} ${folder})
  file(TOUCH ${folder}/${name}.unpacked)
endfunction()

set(bundled ${PROJECT_BINARY_DIR}/bundled)
fetch_library(${bundled}/libuv libuv1 trixie https://github.com/libuv/libuv/archive/refs/tags/v1.50.0.tar.gz
              b1ec56444ee3f1e10c8bd3eed16ba47016ed0b94fe42137435aaf2e0bd574579
              ec9de6ecf2a780fd2afb3b007947d2cd57c3bb17f3b9e721a66774980d35cd4d)
fetch_library(${bundled}/cjson cjson trixie https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
              3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5)
fetch_library(${bundled}/isl isl trixie https://libisl.sourceforge.io/isl-0.27.tar.xz
              6d8babb59e7b672e8cb7870e874f3f7b813b6e00e6af3f8b04f7579965643d5c)

option(LIBUV_BUILD_SHARED "" OFF)
add_subdirectory(${bundled}/libuv ${bundled}/libuv-build EXCLUDE_FROM_ALL)
set(UV_INCLUDE_DIR ${bundled}/libuv/include)
set(UV_LIBRARY uv_a)

add_library(cjson STATIC ${bundled}/cjson/cJSON.c)
target_compile_definitions(cjson PUBLIC CJSON_HIDE_SYMBOLS)
set(CJSON_INCLUDE_DIR ${bundled})
set(CJSON_LIBRARY cjson)

# isl has no CMake build. Its own small big-number library stands in for GMP, and its schedulers are left out.
set(isl ${bundled}/isl)
file(READ ${isl}/Makefile.am makefile)
string(REGEX MATCH "libisl_la_SOURCES.*libisl_la_LIBADD" makefile "${makefile}")
string(REGEX MATCHALL "[a-z_]+\\.c" sources "${makefile}")
list(FILTER sources EXCLUDE REGEX "scheduler|codegen|graft|flow|closure")
list(APPEND sources isl_imath.c isl_int_sioimath.c isl_val_sioimath.c
                    imath_wrap/gmp_compat.c imath_wrap/imath.c imath_wrap/imrat.c)
list(TRANSFORM sources PREPEND ${isl}/)
file(CONFIGURE OUTPUT ${isl}/isl_config.h CONTENT "#include <isl_config_post.h>\n")
file(CONFIGURE OUTPUT ${isl}/include/isl/stdint.h CONTENT "#include <stdint.h>\n")
file(CONFIGURE OUTPUT ${isl}/gitversion.h CONTENT "#define GIT_HEAD_ID \"isl\"\n")
add_library(isl STATIC ${sources})
target_include_directories(isl PRIVATE ${isl} ${isl}/include ${isl}/imath_wrap)
target_compile_definitions(isl PRIVATE USE_IMATH_FOR_MP USE_SMALL_INT_OPT HAVE___ATTRIBUTE__ HAVE_DECL___BUILTIN_FFS
                                       HAVE_DECL_STRCASECMP)
target_compile_options(isl PRIVATE -w -O1 -ffunction-sections -fno-sanitize=undefined)
set(ISL_INCLUDE_DIR ${isl}/include)
set(ISL_LIBRARY isl)

add_license(libuv ${bundled}/libuv/LICENSE)
add_license(libuv-extra ${bundled}/libuv/LICENSE-extra)
add_license(cjson ${bundled}/cjson/LICENSE)
add_license(isl ${isl}/LICENSE)
add_license(imath ${isl}/imath/imath.c)
add_license(imath-gmp-compat ${isl}/imath/gmp_compat.c)

# musl's malloc gives each chunk of an arena back to the kernel, under one lock, and a check takes half as long again.
if(ZIG_TARGET MATCHES musl)
  fetch_library(${bundled}/mimalloc mimalloc bookworm
                https://github.com/microsoft/mimalloc/archive/refs/tags/v2.0.9.tar.gz
                4a29edae32a914a706715e2ac8e7e4109e25353212edeed0888f4e3e15db5850
                cbc9d207ff105ad1f0cb739c378076143a6452b8d0624309cea0abfb040e972b)
  add_library(mimalloc OBJECT ${bundled}/mimalloc/src/static.c)
  target_include_directories(mimalloc PRIVATE ${bundled}/mimalloc/include)
  target_compile_definitions(mimalloc PRIVATE MI_MALLOC_OVERRIDE)
  target_compile_options(mimalloc PRIVATE -w)
  add_license(mimalloc ${bundled}/mimalloc/LICENSE)
endif()
