// The material pass of terrains and planets: weights come from the tile's texels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

#include "atlas.glsl"
#include "blend.glsl"

layout(std430, binding = BIND_SURFACE_CONSTANTS) uniform Table {
    render_program program;
} table;

#define FIRST_SLICE 1
#include "steps.glsl"

float weights[(layer_count + 3) / 4 * 4];

int taker(render_step it, int kind) {
    return it.layer;
}

void give(int layer, int band, float weight) {
    weights[layer] += weight;
}

void fill_slots() {
    float cut = 0.0;
    if (layer_count > most_slots) {
        LoamStrongest strongest = loam_strongest_begin();
        for (int layer = 0; layer < layer_count; layer++) {
            strongest = loam_strongest_add(strongest, weights[layer], layer);
        }
        cut = loam_strongest_cut(strongest, most_slots);
    }
    for (int i = 0; i < layer_count; i++) {
        int layer = layer_order[i];
        float weight = weights[layer];
        if (layer_count > most_slots) {
            weight = loam_strongest_weight(weight, layer, cut);
        }
        if (weight > 0.0 && slot_count < most_slots) {
            add_slot(layer, weight);
        }
    }
}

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
        for (int first = 0; first < layer_count; first += 4) {
            vec4 four = step_count > 0 ? vec4(0.0) : read_atlas(ground, vec2(0.0), 1 + first / 4);
            weights[first] = four.x;
            weights[first + 1] = four.y;
            weights[first + 2] = four.z;
            weights[first + 3] = four.w;
        }
        find_opacities(ground);
        run_stack(1.0, 0, 0);
        // The coarsest band reaches farthest.
        for (int layer = 0; layer < layer_count && band_channels > 0; layer++) {
            weights[layer] += read_channel(ground, vec2(0.0), bands * band_channels + layer);
        }
        fill_slots();
        for (int i = 0; i < slot_count * weight_bands && band_channels > 0; i++) {
            int slot = i / weight_bands, band = i % weight_bands;
            slot_weights[band * most_slots + slot] =
                read_channel(ground, vec2(0.0), band * band_channels + slot_layers[slot]);
        }
        vec4 overlay = read_atlas(ground, vec2(0.0), textureSize(atlas, 0).z - 1);
        write_blend(loam_point(ground.position, ground.right, ground.down, shape.xyz - 0.5), shape.w,
                    overlay);
    }
}
