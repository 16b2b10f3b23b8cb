// The material pass of a mesh.
#version 450
#extension GL_GOOGLE_include_directive : require
#define LOAM_MESHES
#include "surface.glsl"

#include "atlas.glsl"
#include "blend.glsl"
#include "model.glsl"
#include "weights.glsl"

void main() {
    Ground ground = read_ground();
    OnModel on;
    if (!read_model(ground, on)) {
        discard;
    }
    LoamPoint at = on.at;
    vec2 right = loam_tap_right(on.tap), down = loam_tap_down(on.tap);
    at.chart = LoamChart(on.uv.x * table.span, on.uv.y * table.span, right.x * table.span,
                         right.y * table.span, down.x * table.span, down.y * table.span,
                         at.chart.handedness, 0.0, 0.0);
    if (table.material >= 0) {
        at.chart = loam_chart_bump(at.chart, loam_read_surface(table.material, on.tap));
    }
    float side = float(textureSize(atlas, 0).x);
    ground.place.xy = mix(fract(on.uv), on.uv, lessThan(abs(on.uv - 0.5), vec2(0.501))) * side;
    ground.morph = clamp(log2(max(length(right), length(down)) * side), 0.0, 2.0);
    if (shows_field != 0) {
        write_field(read_channel(ground, vec2(0.0), 0), vec3(at.normal_x, at.normal_y, at.normal_z));
        return;
    }
    weigh(ground);
    write_blend(at, (on.position.y - frame.lowest) / max(frame.highest - frame.lowest, 1e-9),
                read_atlas(ground, vec2(0.0), textureSize(atlas, 0).z - 1));
}
