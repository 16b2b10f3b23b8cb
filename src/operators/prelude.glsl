// What the subset's few special words mean to a GLSL compiler.
#define LOAM_MESHES
#define LOAM_FN
#define LOAM_STAGE
#define LOAM_STRUCT(name) struct name
#define LoamUniform float
#define LoamHandle int
#define loam_splat(x) (x)
#define loam_bounded(x) (x)
#define loam_any(condition) (condition)
#define loam_select(condition, a, b) ((condition) ? (a) : (b))
#define loam_uint(x) uint(int(x))
#define loam_float(x) float(x)
#define loam_splat_uint(x) uint(x)

#include "constants.glsl"
