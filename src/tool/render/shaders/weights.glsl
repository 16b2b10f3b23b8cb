// Fills the slots from an atlas whose slices after the first are the channels of the rules.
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

void weigh(Ground ground) {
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
}
