# Only SDL2's headers are needed: the library is opened at run time.
if(LOAM_BUILD_VULKAN)
  find_path(LOAM_SDL2_DIR SDL.h PATH_SUFFIXES SDL2 REQUIRED)
  target_include_directories(loam_tool SYSTEM PRIVATE ${LOAM_SDL2_DIR})
endif()
