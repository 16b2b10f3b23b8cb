// The material pass of terrains and planets: weights come from the tile's texels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

#include "atlas.glsl"
#include "blend.glsl"

layout(std430, binding = BIND_SURFACE_CONSTANTS) uniform Table {
    render_program program;
} table;

#include "weights.glsl"

void main() {
    Ground ground = read_ground();
    if (!ground.hit) {
        discard;
    }
    if (write_wall(ground)) {
        return;
    }
    vec4 shape = read_atlas(ground, vec2(0.0), 0);
    if (shows_field != 0) {
        write_field(read_channel(ground, vec2(0.0), 0), shape.xyz - 0.5);
    } else {
        weigh(ground);
        vec4 overlay = read_atlas(ground, vec2(0.0), textureSize(atlas, 0).z - 1);
        write_blend(loam_point(ground.position, ground.right, ground.down, shape.xyz - 0.5), shape.w,
                    overlay);
    }
}
