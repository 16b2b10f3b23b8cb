// The material pass of one prop, over the scene's. Its maps are baked, and the atlas holds the
// ground under it.
#version 450
#extension GL_GOOGLE_include_directive : require
#define LOAM_MESHES
#define SEATING
#include "surface.glsl"

#include "atlas.glsl"
#include "blend.glsl"
#include "model.glsl"
#include "weights.glsl"

LoamProp read_prop(OnModel on) {
    LoamTexel color = loam_read_color(table.material, on.tap);
    LoamTexel surface = loam_read_surface(table.material, on.tap);
    LoamTexel relief = loam_read_relief(table.material, on.tap);
    LoamChart bump = loam_chart_bump(on.at.chart, surface);
    LoamSample s = loam_sample_zero();
    s.slope_x = bump.bump_x;
    s.slope_y = bump.bump_y;
    float rank = color.a * 6.0 - 3.0117648, spread = 1.5 * relief.b;
    return LoamProp(loam_texel_rgb(color), loam_sample_world_normal(s, on.at),
                    vec3(surface.a, surface.b, relief.g),
                    vec2(rank / 6.0 + 0.5, (rank * rank + spread * spread) / 9.0));
}

void main() {
    Ground ground = read_ground();
    OnModel on;
    if (!read_model(ground, on)) {
        discard;
    }
    LoamProp prop = read_prop(on);
    vec3 facing = vec3(on.at.normal_x, on.at.normal_y, on.at.normal_z);
    ground.place.xy = (on.position.xz - table.corner.xz) / table.span * float(textureSize(atlas, 0).x);
    ground.morph = 0.0;
    vec4 shape = read_atlas(ground, vec2(0.0), 0);
    vec4 under = vec4(normalize(shape.xyz - 0.5),
                      on.position.y - table.corner.y - shape.w * (frame.highest - frame.lowest));
    if (table.reach > 0.0 && under.w < table.reach) {
        weigh(ground);
        write_blend(loam_seat_point(on.at, under, table.reach), shape.w,
                    read_atlas(ground, vec2(0.0), textureSize(atlas, 0).z - 1));
        LoamProp soil = LoamProp(out_albedo.rgb, out_normal.xyz,
                                 vec3(out_facing.w, out_normal.w, out_albedo.a), prop.rank);
        prop = loam_seat_blend(prop, soil, on.at, under, table.reach);
        facing = loam_seat_fillet(on.at, under, table.reach);
    }
    out_albedo = vec4(prop.color, prop.orm.z);
    out_normal = vec4(prop.normal, prop.orm.y);
    out_facing = vec4(facing, prop.orm.x);
}
