# What `cmake --install` and CPack deliver. See docs/building.md.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(Threads REQUIRED)

set(libraries loam)
if(TARGET loam-io)
  list(APPEND libraries loam-io)
  get_target_property(io_modules loam-io LOAM_MODULES)
endif()
set(targets ${libraries})

# The same objects also make the kind of library that BUILD_SHARED_LIBS did not choose. Windows
# marks exports when it compiles, so a build there has one kind.
if(NOT WIN32)
  if(BUILD_SHARED_LIBS)
    set(kind STATIC)
  else()
    set(kind SHARED)
  endif()
  string(TOLOWER _${kind} suffix)
  foreach(library IN LISTS libraries)
    set(twin ${library}${suffix})
    get_target_property(name ${library} EXPORT_NAME)
    get_target_property(folder ${library} BINARY_DIR)
    get_target_property(links ${library} LINK_LIBRARIES)
    list(REMOVE_ITEM links loam)
    list(FILTER links EXCLUDE REGEX "^::@") # CMake's marks for links made in another folder
    add_library(${twin} ${kind} $<TARGET_OBJECTS:${library}>)
    add_dependencies(${twin} ${library})
    loam_configure_library(${twin} ${name}${suffix})
    set_target_properties(${twin} PROPERTIES OUTPUT_NAME ${library} LINKER_LANGUAGE C
      LIBRARY_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
    target_link_libraries(${twin} PRIVATE ${links})
    if(NOT library STREQUAL loam)
      target_link_libraries(${twin} PUBLIC loam${suffix})
    endif()
    list(APPEND targets ${twin})
  endforeach()
endif()

# Outside the system's folders, each binary finds Loam's shared libraries relative to itself.
function(loam_find_libraries_from folder)
  if(NOT CMAKE_INSTALL_PREFIX STREQUAL /usr)
    file(RELATIVE_PATH way ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ${ARGN} APPEND PROPERTY INSTALL_RPATH
      "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${way}")
  endif()
endfunction()

loam_find_libraries_from(${CMAKE_INSTALL_FULL_LIBDIR} ${targets})
install(TARGETS ${targets} EXPORT loam INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/loam TYPE INCLUDE PATTERN io EXCLUDE PATTERN internal EXCLUDE)
if(TARGET loam-io)
  install(DIRECTORY include/loam/io DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/loam)
endif()
install(DIRECTORY shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/loam PATTERN templates EXCLUDE)
install(DIRECTORY docs examples TYPE DOC PATTERN node_modules EXCLUDE PATTERN .gitignore EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/loam)
install(EXPORT loam NAMESPACE loam:: FILE loam-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/loam-config.cmake.in loam-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(loam-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/loam-config.cmake ${PROJECT_BINARY_DIR}/loam-config-version.cmake
  DESTINATION ${package_folder})

# The codecs are in Libs.private, not Requires.private, which would make users of the shared
# library install their headers too.
function(loam_install_pkg_config name description requires)
  file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR})
  list(JOIN ARGN " " private)
  configure_file(cmake/loam.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE system_flags)
loam_install_pkg_config(loam "${PROJECT_DESCRIPTION}" ""
  ${CMAKE_THREAD_LIBS_INIT} ${system_flags} -lm)
if(TARGET loam-io)
  loam_install_pkg_config(loam-io "Images, materials, elevation and recipes for Loam"
    "loam = ${PROJECT_VERSION}" ${LOAM_IO_LIBRARIES_LDFLAGS})
endif()

if(TARGET loam_tool)
  if(BUILD_SHARED_LIBS)
    loam_find_libraries_from(${CMAKE_INSTALL_FULL_BINDIR} loam_tool)
  endif()
  install(TARGETS loam_tool)
  # The tool has a font and a Vulkan loader built in, and their notices go with it.
  foreach(package fonts-dejavu-core libvulkan-volk-dev)
    install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
  endforeach()
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT man1/loam.1 DEPENDS loam_tool cmake/Manual.cmake VERBATIM
      COMMAND ${CMAKE_COMMAND} -DLOAM=$<TARGET_FILE:loam_tool> -DVERSION=${PROJECT_VERSION}
        -DFOLDER=${PROJECT_BINARY_DIR}/man1 -P ${PROJECT_SOURCE_DIR}/cmake/Manual.cmake)
    add_custom_target(loam_manual ALL DEPENDS man1/loam.1)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Loam project")
  set(CPACK_PACKAGE_DESCRIPTION
    "The loam command, the C libraries with their headers, and the shader library.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  # These are opened at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libsdl2-2.0-0")
  include(CPack)
endif()
