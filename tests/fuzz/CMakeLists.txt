# run.sh builds the fuzzers with Clang. This target only holds them to the project's warnings.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fuzzers OBJECT ${sources})
loam_configure(fuzzers)
target_include_directories(fuzzers PRIVATE ../../src/io ../../src/tool ../../src/lib)
target_link_libraries(fuzzers PRIVATE loam::loam)

if(UNIX AND TARGET loam-io AND NOT BUILD_SHARED_LIBS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh quick)
  set_tests_properties(fuzz PROPERTIES LABELS fuzz TIMEOUT 600
    ENVIRONMENT "LOAM_BUILD=${PROJECT_BINARY_DIR}")
endif()
