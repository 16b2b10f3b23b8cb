/* Which instruction sets this build has and this processor runs. */
#include "base/base.h"

const char *loam_isa_name(loam_isa isa) {
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)isa < (unsigned)LOAM_COUNT(names) ? names[isa] : NULL;
}

#ifdef LOAM_HAS_X86_KERNELS
#include <cpuid.h>

/* The registers that the system must save at a switch of threads, as bits of XCR0. */
#define SAVES_YMM 0x06U
#define SAVES_ZMM 0xE6U

/* `features` are bits of CPUID leaf 7. __builtin_cpu_supports would need a library that clang-cl
 * does not link. */
static bool x86_runs(unsigned features, unsigned registers) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    return (saved & registers) == registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & features) == features;
}
#endif

bool loam_isa_available(loam_isa isa) {
    switch (isa) {
#ifdef LOAM_HAS_X86_KERNELS
    case LOAM_ISA_AVX2:
        return x86_runs(bit_AVX2, SAVES_YMM);
    case LOAM_ISA_AVX512:
        return x86_runs(bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL, SAVES_ZMM);
    case LOAM_ISA_SSE2:
#endif
#ifdef LOAM_HAS_NEON_KERNELS
    case LOAM_ISA_NEON:
#endif
    case LOAM_ISA_AUTO:
    case LOAM_ISA_SCALAR:
        return true;
    default:
        return false;
    }
}
