// The material pass of voxels: weights come from the voxels around each pixel.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

#include "atlas.glsl"
#include "blend.glsl"

layout(std430, binding = BIND_SURFACE_CONSTANTS) uniform Table {
    render_voxel_table table;
};
layout(binding = BIND_SURFACE + 1) uniform sampler2DArray volume;

// Voxels count from the one that the eye is in.
float loam_read_voxel(int voxels, float x, float y, float z, float up) {
    ivec3 at = ivec3(table.eye_voxel + vec3(x, y, z)).xzy;
    ivec3 held = clamp(at, ivec3(0), textureSize(volume, 0) - 1);
    int value = at == held ? int(texelFetch(volume, held, 0).r * 255.0 + 0.5) : 0;
    return float(table.kinds[value * 3 + int(up) + 1]);
}

#include "shaders/loam_voxels.glsl"

#define FIRST_SLICE 0
#include "steps.glsl"

int taker(render_step it, int kind) {
    bool over = (table.overlays[kind * 8 + it.layer / 32] >> it.layer % 32 & 1) != 0;
    return over ? it.layer : it.bottom != 0 ? table.bases[kind] : -1;
}

// Keeps the slots in the method's order. A ninth layer at one pixel is left out.
void give(int layer, int band, float weight) {
    int slot = 0;
    while (slot < slot_count && table.turns[slot_layers[slot]] < table.turns[layer]) {
        slot++;
    }
    bool known = slot < slot_count && slot_layers[slot] == layer;
    if (!known && slot_count < most_slots) {
        add_slot(layer, 0.0);
        for (int to = slot_count - 1; to > slot; to--) {
            slot_layers[to] = slot_layers[to - 1];
            for (int b = 0; b < weight_bands; b++) {
                slot_weights[b * most_slots + to] = slot_weights[b * most_slots + to - 1];
            }
        }
        slot_layers[slot] = layer;
        for (int b = 0; b < weight_bands; b++) {
            slot_weights[b * most_slots + slot] = 0.0;
        }
        known = true;
    }
    if (known) {
        slot_weights[band * most_slots + slot] += weight;
    }
}

void add_votes(LoamVotes votes) {
    vec4 kinds = abs(vec4(votes.own, votes.u, votes.v, votes.corner));
    vec4 weights = vec4(votes.own_weight, votes.u_weight, votes.v_weight, votes.corner_weight);
    for (int vote = 0; vote < (method == LOAM_METHOD_VOXEL ? 3 : 4); vote++) {
        if (weights[vote] > 0.0) {
            run_stack(weights[vote], int(kinds[vote]), method == LOAM_METHOD_VOXEL ? vote : 0);
        }
    }
}

void main() {
    Ground ground = read_ground();
    if (!ground.hit) {
        discard;
    }
    int side = int(ground.place.z + 0.5);
    vec3 normal = vec3(equal(ivec3(side / 2), ivec3(0, 1, 2))) * float(1 - 2 * (side & 1));
    vec3 at = table.eye_part + ground.position * table.per_metre;
    LoamVoxelFace face = loam_voxel_face(0, at.x, at.y, at.z, normal.x, normal.y, normal.z);
    LoamVotes votes = method == LOAM_METHOD_VOXEL
                          ? loam_voxel_neighbours(0, face, world_blend.zone, world_blend.corner)
                          : loam_voxel_votes(0, face, world_blend.zone);
    ground.morph = 0.0;
    if (shows_field != 0) {
        write_field(read_channel(ground, vec2(0.0), 0), normal);
        return;
    }
    find_opacities(ground);
    add_votes(votes);
    write_blend(loam_point(ground.position, ground.right, ground.down, normal),
                (altitude_at(ground.position) - frame.lowest) / (frame.highest - frame.lowest),
                vec4(0.0));
    if (debugging != 0 && frame.debug == DEBUG_AXES) {
        out_albedo.rgb = loam_texel_rgb(loam_voxel_debug(votes));
    }
}
