/* Vectors, for meshes. */
#ifndef LOAM_LIB_VEC3_H
#define LOAM_LIB_VEC3_H

#include <math.h>

typedef struct loam_vec3 {
    float x, y, z;
} loam_vec3;

static inline float loam_vec3_at(loam_vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/* a + b * scale */
static inline loam_vec3 loam_vec3_add(loam_vec3 a, loam_vec3 b, float scale) {
    return (loam_vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline loam_vec3 loam_vec3_sub(loam_vec3 a, loam_vec3 b) {
    return (loam_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline loam_vec3 loam_vec3_scale(loam_vec3 a, float scale) {
    return (loam_vec3){a.x * scale, a.y * scale, a.z * scale};
}

static inline loam_vec3 loam_vec3_cross(loam_vec3 a, loam_vec3 b) {
    return (loam_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* In doubles, since the squares of small triangles' areas are below any float. */
static inline double loam_vec3_dot(loam_vec3 a, loam_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline double loam_vec3_length(loam_vec3 a) {
    return sqrt(loam_vec3_dot(a, a));
}

/* `otherwise` if it has no direction. */
static inline loam_vec3 loam_vec3_unit(loam_vec3 a, loam_vec3 otherwise) {
    double length = loam_vec3_length(a);
    return length > 1e-30 && length < 1e30 ? loam_vec3_scale(a, (float)(1 / length)) : otherwise;
}

/* The direction of `a` in the plane at right angles to the unit vector `normal`; any direction in
 * that plane if it has none. */
static inline loam_vec3 loam_vec3_across(loam_vec3 a, loam_vec3 normal) {
    loam_vec3 flat = loam_vec3_add(a, normal, (float)-loam_vec3_dot(a, normal));
    if (!(loam_vec3_dot(flat, flat) > 1e-8 * loam_vec3_dot(a, a)))
        flat = fabsf(normal.z) < 0.9f ? (loam_vec3){normal.y, -normal.x, 0}
                                      : (loam_vec3){normal.z, 0, -normal.x};
    return loam_vec3_unit(flat, (loam_vec3){1, 0, 0});
}

#endif
