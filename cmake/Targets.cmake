# What must stand before one of GCC's options: clang-cl takes them after /clang:.
set(LOAM_GNU_FLAG "")
if(MSVC)
  set(LOAM_GNU_FLAG /clang:)
endif()

# The language, warnings and floating-point rules that every Loam target shares.
function(loam_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE /W3 /utf-8)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
  endif()
  # Without contraction, every instruction set rounds alike and gives the same bits.
  if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
    target_compile_options(${target} PRIVATE /fp:precise $<$<BOOL:${LOAM_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE ${LOAM_GNU_FLAG}-ffp-contract=off
      ${LOAM_GNU_FLAG}-fno-math-errno ${LOAM_GNU_FLAG}-fno-trapping-math
      $<$<BOOL:${LOAM_WERROR}>:-Werror>)
  endif()
endfunction()

# A library that users link, as loam::<name>. Releases only add to the interface, so the soname stays.
function(loam_configure_library target name)
  loam_configure(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION 0 DEFINE_SYMBOL LOAM_BUILDING_SHARED)
endfunction()
