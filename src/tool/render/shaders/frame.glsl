// What every stage knows of the frame. Positions count from the eye.
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_vote : require
#include "../uniforms.h"

// Mesa 22's software driver runs a loop's body once more, with every lane masked off, after the test
// at its top has failed, and nested loops multiply that. This leaves at the end instead. It takes a
// vote, since that driver loses the values of lanes that leave there early.
#define LOAM_LOOP_END(more) if (subgroupAll(!(more))) break

layout(std430, binding = BIND_FRAME) uniform Frame {
    render_frame frame;
};

vec4 project(int view, vec3 position) {
    vec4 p = vec4(position, 1.0);
    return vec4(dot(frame.views[view].rows[0], p), dot(frame.views[view].rows[1], p),
                dot(frame.views[view].rows[2], p), dot(frame.views[view].rows[3], p));
}

// Through a point of the panel, with a depth of 1.
vec3 ray_through(vec2 pixel) {
    return frame.forward + frame.pixel * ((pixel.x - frame.centre_x) * frame.right +
                                          (frame.centre_y - pixel.y) * frame.up);
}

// These three never add a planet's radius to a small number, so they hold at ground level.
vec3 up_at(vec3 position) {
    return normalize(frame.zenith * (1.0 + frame.altitude * frame.curvature) +
                     position * frame.curvature);
}

float altitude_at(vec3 position) {
    float k = frame.curvature;
    float h = frame.altitude;
    float t = 2.0 * (1.0 + h * k) * dot(frame.zenith, position) + k * dot(position, position) +
              (2.0 + h * k) * h;
    return t / (sqrt(max(1.0 + k * t, 0.0)) + 1.0);
}

// Where a unit ray from the eye goes below an altitude, and where it comes out again. The second is
// negative if it never does either.
vec2 cross_altitude(vec3 direction, float altitude) {
    float k = frame.curvature;
    float b = (1.0 + frame.altitude * k) * dot(frame.zenith, direction);
    float c = (frame.altitude - altitude) * (2.0 + (frame.altitude + altitude) * k);
    float discriminant = b * b - k * c;
    if (discriminant < 0.0 || (c > 0.0 && b >= 0.0)) {
        return vec2(-1.0);
    }
    float q = sqrt(discriminant) - b;
    return vec2(c > 0.0 ? c / q : 0.0, q / max(k, 1e-20));
}
