/* From here to subset_end.inc, the operator subset compiles as C. See docs/operators.md. */
#define float vfloat
#define uint vuint
#define LOAM_MESHES
#define LOAM_FN LOAM_INLINE
#define LOAM_STAGE LOAM_INLINE
#define loam_splat(x) vsplat(x)
#define loam_splat_uint(x) vsplat_uint(x)
#define loam_uint(x) vto_uint(x)
#define loam_float(x) vto_float(x)
/* A million textures from the origin a float holds no detail; past that, it holds no integer. */
#define loam_bounded(x) clamp(x, -1e6F, 1e6F)
#define loam_any(condition) vany(condition)
#define loam_select(condition, a, b) vselect(condition, vsplat(a), vsplat(b))
#define min(a, b) vmin(vsplat(a), vsplat(b))
#define max(a, b) vmax(vsplat(a), vsplat(b))
#define clamp(x, lo, hi) vclamp(x, lo, hi)
#define abs(x) vabs(x)
#define floor(x) vfloor(x)
#define sqrt(x) vsqrt(x)
#define log2(x) vlog2(x)
#define exp2(x) vexp2(x)
#ifdef __GNUC__
/* GLSL writes a function without parameters as f(). */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif
