# Makes vcpkg's packages for Windows look as Debian's do. Its ISA-L, libspng and stb have no
# pkg-config files there, ISA-L's headers are in another folder, and stb is only headers.
if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "libloam-io and the tool need clang-cl: see docs/building.md")
endif()
set(installed ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET})
set(adapters ${PROJECT_BINARY_DIR}/vcpkg)
find_program(PKG_CONFIG_EXECUTABLE pkgconf REQUIRED)
list(APPEND CMAKE_PREFIX_PATH ${adapters})

function(loam_describe_package module libraries)
  file(CONFIGURE OUTPUT ${adapters}/lib/pkgconfig/${module}.pc CONTENT
"Name: ${module}
Description: ${module}
Version: 0
Libs: -L\"${installed}/lib\" ${libraries}
Cflags: -I\"${installed}/include\" -I\"${adapters}/include\"
")
endfunction()

loam_describe_package(libisal -lisa-l)
loam_describe_package(spng -lspng)
loam_describe_package(stb "")
file(GLOB headers ${installed}/include/isal/*.h)
file(COPY ${headers} DESTINATION ${adapters}/include/isa-l)
file(GLOB headers ${installed}/include/stb_*.h)
file(COPY ${headers} DESTINATION ${adapters}/include/stb)

function(loam_compile_stb target)
  foreach(part IN LISTS ARGN)
    string(TOUPPER ${part} macro)
    file(CONFIGURE OUTPUT ${adapters}/stb_${part}.c CONTENT
      "#include <string.h>\n#define STB_${macro}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
    target_sources(${target} PRIVATE ${adapters}/stb_${part}.c)
  endforeach()
endfunction()

# For once the targets exist.
function(loam_finish_for_vcpkg)
  loam_compile_stb(loam-io image dxt)
  if(NOT TARGET loam_tool)
    return()
  endif()
  loam_compile_stb(loam_tool truetype)
  if(MSVC)
    find_package(getopt CONFIG REQUIRED)
    target_link_libraries(loam_tool PRIVATE getopt::getopt_shared)
  endif()
  # vcpkg puts the DLLs that the tool imports beside it, but this one is opened at run time.
  file(COPY ${installed}/bin/SDL2.dll DESTINATION ${PROJECT_BINARY_DIR})
endfunction()
cmake_language(DEFER CALL loam_finish_for_vcpkg)
