/* LOAM_WIDTH pixels at a time. Every operation rounds as the scalar one does, so all widths give
 * the same bits. Intrinsics appear only where GCC's vector types have no such operation. */
#ifndef LOAM_LIB_VECTOR_H
#define LOAM_LIB_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) || defined(__clang__)
#define LOAM_INLINE static inline __attribute__((always_inline, unused))
#define LOAM_OUTLINE static __attribute__((noinline, unused))
#else
#define LOAM_INLINE static inline
#define LOAM_OUTLINE static
#endif

#if LOAM_WIDTH == 1
typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
#define vsplat(x) ((vfloat)(x))
#define vsplat_uint(x) ((vuint)(x))
#define vconvert(x, type) ((type)(x))
#define vlane(x, lane) (x)
#else
#if defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif
typedef float vfloat __attribute__((vector_size(4 * LOAM_WIDTH)));
typedef int32_t vint __attribute__((vector_size(4 * LOAM_WIDTH)));
typedef uint32_t vuint __attribute__((vector_size(4 * LOAM_WIDTH)));
typedef uint16_t vshort __attribute__((vector_size(2 * LOAM_WIDTH)));
/* Subtracting 0 changes nothing, not even the sign of 0, so it compiles to a broadcast. */
#define vsplat(x) ((x) - (vfloat){0})
#define vsplat_uint(x) ((uint32_t)(x) - (vuint){0})
#define vconvert(x, type) __builtin_convertvector(x, type)
#define vlane(x, lane) (x)[lane]
#endif

/* The intrinsic of this width on x86. */
#if LOAM_WIDTH == 16
#define LOAM_X86(name) _mm512_##name
#elif LOAM_WIDTH == 8
#define LOAM_X86(name) _mm256_##name
#elif LOAM_WIDTH == 4 && defined(__x86_64__)
#define LOAM_X86(name) _mm_##name
#endif

LOAM_INLINE vuint vbits(vfloat x) {
    vuint bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

LOAM_INLINE vfloat vfrom_bits(vuint bits) {
    vfloat x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

LOAM_INLINE vfloat vload(const float *values) {
    vfloat x;
    memcpy(&x, values, sizeof x);
    return x;
}

LOAM_INLINE vuint vload_uint(const void *values) {
    vuint x;
    memcpy(&x, values, sizeof x);
    return x;
}

LOAM_INLINE void vstore(float *values, vfloat x) {
    memcpy(values, &x, sizeof x);
}

/* For values below 2^31. */
LOAM_INLINE vfloat vto_float(vuint x) {
    return vconvert((vint)x, vfloat);
}

/* Rounds towards 0; negative values wrap. */
LOAM_INLINE vuint vto_uint(vfloat x) {
    return (vuint)vconvert(x, vint);
}

LOAM_INLINE vfloat vload_short(const uint16_t *values) {
#if LOAM_WIDTH == 1
    return (float)*values;
#elif LOAM_WIDTH == 16
    return vto_float((vuint)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)values)));
#elif LOAM_WIDTH == 8
    return vto_float((vuint)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)values)));
#else
    vshort x;
    memcpy(&x, values, sizeof x);
    return vto_float(vconvert(x, vuint));
#endif
}

LOAM_INLINE void vstore_short(uint16_t *values, vuint x) {
#if LOAM_WIDTH == 1
    *values = (uint16_t)x;
#else
    vshort narrow = vconvert(x, vshort);
    memcpy(values, &narrow, sizeof narrow);
#endif
}

/* `mask` is the result of a comparison. */
LOAM_INLINE vfloat vselect(vint mask, vfloat a, vfloat b) {
#if LOAM_WIDTH == 1
    return mask ? a : b;
#else
    return vfrom_bits((vbits(a) & (vuint)mask) | (vbits(b) & ~(vuint)mask));
#endif
}

LOAM_INLINE bool vany(vint mask) {
#if LOAM_WIDTH == 1
    return mask != 0;
#elif LOAM_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask) != 0;
#elif defined(LOAM_X86)
    return LOAM_X86(movemask_ps)((vfloat)mask) != 0;
#else
    return vmaxvq_u32((uint32x4_t)mask) != 0;
#endif
}

/* Both give `b` if either is NaN. */
LOAM_INLINE vfloat vmin(vfloat a, vfloat b) {
#ifdef LOAM_X86
    return LOAM_X86(min_ps)(a, b);
#else
    return vselect(a < b, a, b);
#endif
}

LOAM_INLINE vfloat vmax(vfloat a, vfloat b) {
#ifdef LOAM_X86
    return LOAM_X86(max_ps)(a, b);
#else
    return vselect(a > b, a, b);
#endif
}

/* NaN gives `lo`. */
#define vclamp(x, lo, hi) vmin(vmax(vsplat(x), vsplat(lo)), vsplat(hi))

LOAM_INLINE vfloat vabs(vfloat x) {
    return vfrom_bits(vbits(x) & 0x7fffffffu);
}

LOAM_INLINE vfloat vsqrt(vfloat x) {
#if LOAM_WIDTH == 1
    return sqrtf(x);
#elif defined(LOAM_X86)
    return LOAM_X86(sqrt_ps)(x);
#else
    return vsqrtq_f32(x);
#endif
}

/* For magnitudes below 2^31. */
LOAM_INLINE vfloat vfloor(vfloat x) {
#if LOAM_WIDTH >= 8
    return LOAM_X86(floor_ps)(x);
#else
    vfloat whole = vto_float(vto_uint(x));
    return whole - vselect(whole > x, vsplat(1.0f), vsplat(0.0f));
#endif
}

/* Exact at powers of two, and otherwise right to 3e-5. */
LOAM_INLINE vfloat vlog2(vfloat x) {
    vfloat m = vfrom_bits((vbits(x) & 0x7fffffu) | 0x3f800000u) - 1.0f;
    vfloat bulge = 0.4417403f + m * (-0.26602988f + m * (0.14631434f - m * 0.04400469f));
    return vto_float(vbits(x) >> 23) - 127.0f + (m + m * (1.0f - m) * bulge);
}

/* Exact at integers, and otherwise right to 1e-5 of itself. */
LOAM_INLINE vfloat vexp2(vfloat power) {
    vfloat x = vclamp(power, -126.0f, 126.0f), whole = vfloor(x), f = x - whole;
    vfloat rest =
        1.0f + f * (0.69303213f + f * (0.24137976f + f * (0.05203237f + f * 0.01355574f)));
    return rest * vfrom_bits(vto_uint(whole + 127.0f) << 23);
}

/* 0, 1, 2, ... */
LOAM_INLINE vfloat vramp(void) {
    static const float lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload(lanes);
}

/* Where each lane reads in an array of 32-bit values. Neighbouring pixels mostly read neighbouring
 * texels, and then two loads and a shuffle do the work of a gather in a fraction of its time. */
typedef struct vplaces {
    vuint index; /* from `base` */
    uint32_t base;
    bool close;
} vplaces;

LOAM_INLINE vplaces vplaces_of(vuint index) {
#if LOAM_WIDTH >= 8
    vuint from_first = index - index[0];
    if (!vany((vint)((from_first & ~(2u * LOAM_WIDTH - 1)) != 0)))
        return (vplaces){from_first, index[0], true};
#endif
    return (vplaces){index, 0, false};
}

/* For places that are known to lie within two vectors of the array's start. */
LOAM_INLINE vplaces vplaces_near(vuint index) {
    return (vplaces){index, 0, true};
}

/* May read two vectors from the first lane's place. */
LOAM_INLINE vuint vgather(const void *array, const vplaces *at) {
    const uint32_t *values = (const uint32_t *)array + at->base;
#if LOAM_WIDTH == 16
    __m512i index = (__m512i)at->index;
    if (at->close)
        return (vuint)_mm512_permutex2var_epi32((__m512i)vload_uint(values), index,
                                                (__m512i)vload_uint(values + 16));
    return (vuint)_mm512_i32gather_epi32(index, values, 4);
#elif LOAM_WIDTH == 8
    __m256i index = (__m256i)at->index;
    if (at->close)
        return vbits(
            _mm256_blendv_ps(_mm256_permutevar8x32_ps(vfrom_bits(vload_uint(values)), index),
                             _mm256_permutevar8x32_ps(vfrom_bits(vload_uint(values + 8)), index),
                             vfrom_bits(at->index << 28)));
    return (vuint)_mm256_i32gather_epi32((const int *)values, index, 4);
#else
    uint32_t lanes[LOAM_WIDTH];
    for (int lane = 0; lane < LOAM_WIDTH; lane++)
        memcpy(&lanes[lane], values + vlane(at->index, lane), sizeof lanes[0]);
    return vload_uint(lanes);
#endif
}

#endif
