set(left_out render/absent.c)
if(NOT LOAM_BUILD_VULKAN)
  file(GLOB_RECURSE left_out render/*.c view/*.c commands/render.c commands/view.c)
  list(FILTER left_out EXCLUDE REGEX "/render/(absent|options)\\.c$")
endif()
set_source_files_properties(${left_out} PROPERTIES HEADER_FILE_ONLY ON)
if(NOT LOAM_BUILD_VULKAN)
  return()
endif()

# The renderer's shaders are compiled to SPIR-V at build time and built into the tool.
find_path(LOAM_VOLK_DIR volk.h REQUIRED)
file(GLOB stages CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/shaders/*.vert ${CMAKE_CURRENT_LIST_DIR}/shaders/*.frag)
file(GLOB includes CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/shaders/*.glsl
  ${CMAKE_CURRENT_LIST_DIR}/uniforms.h ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
set(library ${CMAKE_CURRENT_BINARY_DIR}/shaders/loam.glsl)
add_custom_command(OUTPUT ${library}
  DEPENDS ${PROJECT_SOURCE_DIR}/shaders/loam.glsl ${CMAKE_CURRENT_LIST_DIR}/loops.cmake
  COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_SOURCE_DIR}/shaders/loam.glsl -DOUTPUT=${library}
          -P ${CMAKE_CURRENT_LIST_DIR}/loops.cmake)
set(text "#include \"render/code.h\"\n")
foreach(stage IN LISTS stages)
  get_filename_component(file ${stage} NAME)
  string(REPLACE "." "_" name ${file})
  add_custom_command(OUTPUT ${file}.inc DEPENDS ${stage} ${includes} ${library}
    COMMAND ${LOAM_GLSLANG} --quiet --target-env vulkan1.2 -I${CMAKE_CURRENT_BINARY_DIR}
            -I${PROJECT_SOURCE_DIR} -x -o ${file}.inc ${stage})
  target_sources(loam_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file}.inc)
  string(APPEND text "static const uint32_t ${name}[] = {\n#include \"${file}.inc\"\n};\n"
                     "const gpu_code render_${name} = {${name}, sizeof ${name}};\n")
endforeach()
file(CONFIGURE OUTPUT render_code.c CONTENT "${text}")
target_sources(loam_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/render_code.c)
target_include_directories(loam_tool SYSTEM PRIVATE ${LOAM_VOLK_DIR} ${LOAM_VULKAN_INCLUDE})
target_link_libraries(loam_tool PRIVATE ${CMAKE_DL_LIBS})
