if(NOT WIN32)
  return()
endif()

# The manifest keeps Windows from stretching the window's picture, and allows a long current folder.
set(manifest ${CMAKE_CURRENT_LIST_DIR}/loam.manifest)
target_link_libraries(loam_tool PRIVATE shell32 shlwapi)
# The stack is as large as on Linux.
if(MSVC)
  target_sources(loam_tool PRIVATE ${manifest})
  target_link_options(loam_tool PRIVATE /STACK:8388608 /MANIFESTUAC:NO)
else()
  file(CONFIGURE OUTPUT loam.rc CONTENT "1 24 \"${manifest}\"\n")
  target_sources(loam_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/loam.rc)
  target_link_options(loam_tool PRIVATE -Wl,--stack,8388608)
endif()
