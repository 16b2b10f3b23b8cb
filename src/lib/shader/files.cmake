# The files of shaders/ become the table that library.c includes.
set(folder ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/loam*
  ${folder}/material.*)
set(strings "")
set(rows "")
foreach(name IN LISTS shipped)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
  string(MAKE_C_IDENTIFIER text_${name} symbol)
  file(READ ${folder}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND strings "static const char ${symbol}[] = {${bytes}0};\n")
  string(APPEND rows "{\"${name}\", ${symbol}}, ")
endforeach()
file(CONFIGURE OUTPUT generated/shader_files.inc CONTENT
  "${strings}static const library_file files[] = {${rows}};\n")
target_include_directories(loam SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
