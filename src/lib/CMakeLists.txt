file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cpu/isa/[a-z0-9]+\\.c$")
add_library(loam ${sources} cpu/isa/scalar.c)
add_library(loam::loam ALIAS loam)
loam_configure_library(loam loam)
target_include_directories(loam
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE .)
# The operators are compiled with `float` defined as a vector of pixels.
target_compile_options(loam PRIVATE $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-keyword-macro>)
# loam/base.h promises a small stack. Unoptimised or instrumented code takes more.
if(LOAM_WERROR AND NOT CMAKE_C_FLAGS MATCHES sanitize)
  target_compile_options(loam PRIVATE
    $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release>>:-Wframe-larger-than=65536>)
endif()
include(shader/files.cmake)
find_package(Threads REQUIRED)
target_link_libraries(loam PRIVATE Threads::Threads $<$<NOT:$<BOOL:${WIN32}>>:m>)

# The kernels are compiled once per instruction set, and the context picks one at run time. That
# takes the vector types of GCC, Clang or clang-cl; other compilers get the scalar kernels alone.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set_source_files_properties(cpu/isa/scalar.c PROPERTIES COMPILE_OPTIONS
    "${LOAM_GNU_FLAG}-fno-tree-vectorize;${LOAM_GNU_FLAG}-fno-tree-slp-vectorize")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(loam PRIVATE cpu/isa/sse2.c cpu/isa/avx2.c cpu/isa/avx512.c)
    target_compile_definitions(loam PRIVATE LOAM_HAS_X86_KERNELS)
    # GCC cannot align the stack past 16 bytes on Windows, so spills must not assume it.
    set(unaligned $<$<AND:$<BOOL:${WIN32}>,$<C_COMPILER_ID:GNU>>:-Wa,-muse-unaligned-vector-move>)
    target_compile_options(loam PRIVATE ${unaligned})
    set_source_files_properties(cpu/isa/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
    set_source_files_properties(cpu/isa/avx512.c PROPERTIES COMPILE_OPTIONS
      "-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl")
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    target_sources(loam PRIVATE cpu/isa/neon.c)
    target_compile_definitions(loam PRIVATE LOAM_HAS_NEON_KERNELS)
  endif()
endif()
