// The shader library's reads and slots. A surface fills the slots, and calls write_blend.

layout(constant_id = CONSTANT_LAYERS) const int layer_count = 1;
layout(constant_id = CONSTANT_METHOD) const int method = 0;
layout(constant_id = CONSTANT_BANDS) const int bands = 0;
layout(constant_id = CONSTANT_FIELD) const int shows_field = 0;
layout(constant_id = CONSTANT_BAND_CHANNELS) const int band_channels = 0;
layout(constant_id = CONSTANT_TILING) const int every_tiling = -1;
layout(constant_id = CONSTANT_ROTATE) const int every_rotate = -1;
layout(constant_id = CONSTANT_USES) const int uses = 0;

const int most_slots = layer_count < 8 ? layer_count : 8;
const int weight_bands = method == LOAM_METHOD_LAPLACIAN ? bands + 1
                         : method == LOAM_METHOD_VOXEL   ? 3
                                                         : 1;

layout(std430, binding = BIND_BLEND) uniform Blend {
    LoamBlend world_blend;
};
layout(std430, binding = BIND_LAYERS) uniform FirstLayers {
    LoamLayer first_layers[LAYERS_PER_BUFFER];
};
layout(std430, binding = BIND_LAYERS + 1) uniform LaterLayers {
    LoamLayer later_layers[LAYERS_PER_BUFFER];
};
layout(std430, binding = BIND_SLOTS) uniform Order {
    int layer_order[2 * LAYERS_PER_BUFFER]; // as the method wants them
};
layout(binding = BIND_MATERIALS) uniform sampler2DArray colors;
layout(binding = BIND_MATERIALS + 1) uniform sampler2DArray surfaces;
layout(binding = BIND_MATERIALS + 2) uniform sampler2DArray reliefs;
layout(binding = BIND_MATERIALS + 3) uniform sampler2DArray tables;

int slot_count = 0;
int slot_layers[most_slots];
float slot_weights[most_slots * weight_bands];
float slot_shares[most_slots];
float taps = 0.0;

// A tap in the array textures: see materials.c.
struct Read {
    vec3 at;
    vec2 right;
    vec2 down;
    float longer; // the gradients' lengths, in texels
    float shorter;
};

Read find_read(int material, LoamTap tap) {
    vec2 scale = exp2(-vec2((material >> 8) & 255, material >> 16));
    vec2 size = vec2(textureSize(colors, 0).xy);
    Read read = Read(vec3(loam_tap_uv(tap) * scale, material & 255), loam_tap_right(tap) * scale,
                     loam_tap_down(tap) * scale, 0.0, 0.0);
    vec2 right = read.right * size;
    vec2 down = read.down * size;
    read.longer = sqrt(max(max(dot(right, right), dot(down, down)), 1e-12));
    read.shorter = abs(right.x * down.y - right.y * down.x) / read.longer;
    taps += 1.0;
    return read;
}

// The width that a filtered read resolves, in texels.
float resolved(Read read) {
    return max(read.shorter, read.longer / (own_anisotropy != 0 ? 3.0 : 16.0));
}

// Software drivers' anisotropic filters are slow and rough, so there it is up to three plain reads.
vec4 read_filtered(sampler2DArray maps, Read read) {
    if (own_anisotropy == 0) {
        return textureGrad(maps, read.at, read.right, read.down);
    }
    float width = max(resolved(read), 1.0);
    vec2 along = dot(read.right, read.right) > dot(read.down, read.down) ? read.right : read.down;
    // The outer reads move apart as the footprint stretches, so nothing pops.
    float stretch = max(1.0 - width * width / (read.longer * read.longer), 0.0);
    stretch = max(stretch - 0.3, 0.0) / 0.7;
    along *= 0.364 * sqrt(stretch);
    int count = stretch > 0.0 ? 3 : 1;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        sum += textureLod(maps, read.at + vec3(along * float(i - count / 2), 0.0), log2(width));
        LOAM_LOOP_END(i + 1 < count);
    }
    return sum / float(count);
}

LoamTexel loam_read_color(int material, LoamTap tap) {
    return loam_texel(read_filtered(colors, find_read(material, tap)));
}

LoamTexel loam_read_surface(int material, LoamTap tap) {
    return loam_texel(read_filtered(surfaces, find_read(material, tap)));
}

// An anisotropic read averages ranks along its length, so their spread must come from a mip as
// large as its area. That keeps coverage at grazing angles.
LoamTexel loam_read_relief(int material, LoamTap tap) {
    Read read = find_read(material, tap);
    return loam_texel(textureLod(reliefs, read.at, 0.5 * log2(read.longer * resolved(read))));
}

LoamTexel loam_read_table(int material, float u, float v) {
    taps += 1.0;
    return loam_texel(textureLod(tables, vec3(u, v, material & 255), 0.0));
}

LoamLayer find_layer(int index) {
    LoamLayer layer;
    if (layer_count <= LAYERS_PER_BUFFER || index < LAYERS_PER_BUFFER) {
        layer = first_layers[index];
    } else {
        layer = later_layers[index - LAYERS_PER_BUFFER];
    }
    if (every_tiling >= 0) {
        layer.tiling = every_tiling;
    }
#ifdef SEATING
    layer.projection = LOAM_PROJECTION_TRIPLANAR;
#endif
    if (every_rotate >= 0) {
        layer.rotate = every_rotate;
    }
    layer.patches = (uses & USES_PATCHES) != 0 ? layer.patches : 0.0;
    layer.lip = (uses & USES_THICKNESS) != 0 ? layer.lip : 0.0;
    layer.mapped = (uses & USES_COLOR_MAP) != 0 ? layer.mapped : 0.0;
    if ((uses & USES_CHROMA) == 0) {
        layer.chroma_cosine = layer.chroma_sine = 0.0;
    }
    return layer;
}

int loam_slot_count(int pixel) {
    return slot_count;
}

LoamLayer loam_slot_layer(int pixel, int slot) {
    return find_layer(slot_layers[slot]);
}

float loam_slot_weight(int pixel, int slot, int band) {
    return slot_weights[band * most_slots + slot];
}

void loam_slot_share(int pixel, int slot, float share) {
    if (debugging != 0) {
        slot_shares[slot] += share;
    }
}

void loam_scale_shares(int pixel, float factor) {
    for (int slot = 0; slot < most_slots && debugging != 0; slot++) {
        slot_shares[slot] *= factor;
    }
}

void add_slot(int layer, float weight) {
    slot_layers[slot_count] = layer;
    slot_weights[slot_count] = weight;
    slot_shares[slot_count] = 0.0;
    slot_count++;
}

// Drivers inline every call before they fold constants, so each method has a module of its own.
LoamSample run_method(const LoamBlend blend, int pixel, const LoamPoint at) {
    // The methods, from tools/shaders/respell.py:
#if VARIANT == 0
    return loam_blend_settle_bands(blend, pixel, at);
#elif VARIANT == 1
    return loam_blend_settle(pixel, at);
#elif VARIANT == 2
    return loam_blend_linear(pixel, at);
#elif VARIANT == 3
    return loam_blend_height(blend, pixel, at);
#elif VARIANT == 4
    return loam_blend_heightlerp(blend, pixel, at);
#elif VARIANT == 5
    return loam_blend_landscape(pixel, at);
#elif VARIANT == 6
    return loam_blend_laplacian(blend, pixel, at);
#elif VARIANT == 7
    return loam_blend_voxel(blend, pixel, at);
#endif
    // The end of them.
}

// The masks of `laplacian`: each slot's opacity over those before it, steeper for the finer bands.
// Bands finer than the pixel come out alike, and so cost nothing.
void steepen_bands(LoamPoint at) {
    float opacities[most_slots];
    float under = 0.0;
    for (int slot = 0; slot < slot_count; slot++) {
        under += slot_weights[slot];
        opacities[slot] = slot_weights[slot] / max(under, 1e-20);
    }
    float pixel = max(length(vec3(at.right_x, at.right_y, at.right_z)),
                      length(vec3(at.down_x, at.down_y, at.down_z)));
    float footprint = 0.0;
    for (int band = 0; band < weight_bands; band++) {
        float steep = max(world_blend.coarsest / max(max(footprint, world_blend.texel), pixel), 1.0);
        float left = 1.0;
        for (int slot = slot_count - 1; slot >= 0; slot--) {
            float weight = left * (slot > 0 ? loam_rule_steepen(opacities[slot], steep) : 1.0);
            slot_weights[band * most_slots + slot] = weight;
            left -= weight;
        }
        footprint = loam_next_band(world_blend, footprint);
    }
}

void write_field(float value, vec3 normal) {
    out_albedo = vec4(loam_texel_rgb(loam_debug_scale(value)), 0.0);
    out_normal = out_facing = vec4(normalize(normal), 1.0);
}

LoamSample run_blend(LoamBlend blend, LoamPoint at, vec4 planes) {
    LoamOverlay overlay =
        LoamOverlay(planes.r, planes.g, planes.b, (uses & USES_PUDDLES) != 0 ? planes.a : 0.0);
    blend.map_amount = (uses & USES_COLOR_MAP) != 0 ? blend.map_amount : 0.0;
    LoamSettling state = loam_overlay_settle(blend, 0, at, find_layer(layer_order[0]), overlay);
    if (!loam_overlay_settles(blend)) {
        state = loam_overlay_replace(0, state, run_method(blend, 0, at));
    }
    return loam_overlay_flood(state).sum;
}

// `altitude` runs from 0 to 1 over the surface's range. `overlay` is a LoamOverlay.
void write_blend(LoamPoint at, float altitude, vec4 overlay) {
    LoamDebug debug = loam_debug_begin();
    float painted[most_slots];
    for (int slot = 0; slot < slot_count && debugging != 0; slot++) {
        painted[slot] = slot_weights[slot];
    }
    if (method == LOAM_METHOD_LAPLACIAN && band_channels == 0) {
        steepen_bands(at);
    }
    LoamBlend blend = world_blend;
    blend.method = method;
    blend.bands = bands;
    LoamSample s = run_blend(blend, at, overlay);
    write_sample(s, at);
    if (debugging != 0) {
        for (int slot = 0; slot < slot_count; slot++) {
            debug = loam_debug_add(debug, slot_layers[slot], painted[slot], slot_shares[slot]);
        }
        float level = dot(out_facing.xyz, up_at(vec3(at.x, at.y, at.z)));
        debug.altitude = altitude;
        debug.slope = degrees(acos(clamp(level, 0.0, 1.0)));
        debug.taps = taps;
        LoamLayer top = find_layer(int(debug.top_layer));
        out_albedo.rgb = loam_texel_rgb(loam_debug(frame.debug, debug, top, at, s));
    }
}
