/* Plain loops that the compiler vectorises, compiled once for each instruction set. Nothing is
 * contracted or reordered, so all give the same bits. */
#ifndef LOAM_INTERNAL_VECTORISE_H
#define LOAM_INTERNAL_VECTORISE_H

#include "../base.h"

/* After a loop over lanes. GCC would merge two turns of the loop around it, and vectorise neither.
 */
#ifdef __GNUC__
#define LOAM_KEEP_APART __asm__ volatile("")
#else
#define LOAM_KEEP_APART (void)0
#endif

#define LOAM_UNWRAP(...) __VA_ARGS__

/* Before a body, defines `static void name(loam_isa isa, parameters)`. Both lists are in brackets,
 * and `arguments` names the parameters. What the body calls in its own file is compiled with it. */
#if defined(LOAM_HAS_X86_KERNELS) || (defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32))
#define LOAM_VECTORISED(name, parameters, arguments)                                               \
    static inline __attribute__((always_inline)) void name##_body parameters;                      \
    __attribute__((flatten, target("avx2"))) static void name##_avx2 parameters {                  \
        name##_body arguments;                                                                     \
    }                                                                                              \
    __attribute__((                                                                                \
        flatten,                                                                                   \
        target("avx512f,avx512dq,avx512bw,avx512vl"))) static void name##_avx512 parameters {      \
        name##_body arguments;                                                                     \
    }                                                                                              \
    static void name(loam_isa isa, LOAM_UNWRAP parameters) {                                       \
        if (isa == LOAM_ISA_AVX512)                                                                \
            name##_avx512 arguments;                                                               \
        else if (isa == LOAM_ISA_AVX2)                                                             \
            name##_avx2 arguments;                                                                 \
        else                                                                                       \
            name##_body arguments;                                                                 \
    }                                                                                              \
    static inline void name##_body parameters
#else
#define LOAM_VECTORISED(name, parameters, arguments)                                               \
    static void name##_body parameters;                                                            \
    static void name(loam_isa isa, LOAM_UNWRAP parameters) {                                       \
        (void)isa;                                                                                 \
        name##_body arguments;                                                                     \
    }                                                                                              \
    static void name##_body parameters
#endif

#endif
