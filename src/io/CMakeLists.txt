file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(modules libisal Imath libdeflate stb yaml-0.1 jansson)
set(left_out "")

# Adds the option LOAM_WITH_<name>. When it is on, the pkg-config modules that follow are linked.
# When it is off, the sources that match `files` are dropped and LOAM_WITHOUT_<name> is defined.
function(loam_codec name help files)
  option(LOAM_WITH_${name} "${help}" ON)
  if(LOAM_WITH_${name})
    set(modules ${modules} ${ARGN} PARENT_SCOPE)
  else()
    list(FILTER sources EXCLUDE REGEX "/src/io/(${files})\\.c$")
    set(sources ${sources} PARENT_SCOPE)
    set(left_out ${left_out} LOAM_WITHOUT_${name} PARENT_SCOPE)
  endif()
endfunction()

loam_codec(PNG "PNG images, through libspng" "image/png_(read|write)" spng)
loam_codec(JPEG "JPEG images, through libjpeg" "image/jpeg" libjpeg)
loam_codec(TIFF "TIFF and GeoTIFF, through libtiff" "image/tiff_[a-z]+|elevation/geo[a-z]+" libtiff-4)
loam_codec(EXR "EXR images, through OpenEXR" "image/exr_(read|write)" OpenEXR)
loam_codec(TGA_BMP "TGA and BMP images, through stb_image" "image/tga_bmp")
loam_codec(WEBP "WebP images, through libwebp" "image/webp" libwebp)
if(MSVC) # whose name for its one function differs
  option(LOAM_WITH_SQUISH "" OFF)
endif()
loam_codec(SQUISH "Reading compressed DDS, through libsquish" "" libsquish)
loam_codec(ZIP "Reading ZIP archives in place, through libzip" "" libzip)
loam_codec(ASSIMP "glTF, OBJ and FBX meshes, through Assimp" "mesh/scene_[a-z]+" assimp)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LOAM_IO_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL ${modules})
# Debian's libsquish.pc has an empty prefix.
list(REMOVE_ITEM LOAM_IO_LIBRARIES_INCLUDE_DIRS /include)
set_target_properties(PkgConfig::LOAM_IO_LIBRARIES PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${LOAM_IO_LIBRARIES_INCLUDE_DIRS}")
find_package(Threads REQUIRED)

file(GLOB preparing CONFIGURE_DEPENDS material/* image/* ../lib/material/* ../lib/raster/*)
add_custom_command(OUTPUT sources_digest.c DEPENDS ${preparing} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=sources_digest.c -DROOT=${PROJECT_SOURCE_DIR}/src
    -P ${CMAKE_CURRENT_SOURCE_DIR}/material/sources_digest.cmake)

add_library(loam-io ${sources} sources_digest.c)
add_library(loam::io ALIAS loam-io)
loam_configure_library(loam-io io)
set_target_properties(loam-io PROPERTIES LOAM_MODULES "${modules}")
target_compile_definitions(loam-io PRIVATE ${left_out})
target_include_directories(loam-io PRIVATE .)
target_link_libraries(loam-io
  PUBLIC loam
  PRIVATE PkgConfig::LOAM_IO_LIBRARIES Threads::Threads $<$<NOT:$<BOOL:${WIN32}>>:m>)
# Newer OpenEXR's own initialisers name only their first fields.
set_source_files_properties(image/exr_read.c PROPERTIES COMPILE_OPTIONS
  $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-missing-field-initializers>)
