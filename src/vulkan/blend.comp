// The evaluator over a batch of blocks: one invocation for each pixel, one block for each z. So the
// block, and the layer in any step of a method's loop, are the same across a workgroup.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "layout.h"
#include "prelude.glsl"
#include "uniforms.glsl"
#include "common.glsl"

layout(local_size_x = LOAM_GROUP_WIDTH, local_size_y = LOAM_GROUP_HEIGHT) in;

layout(constant_id = LOAM_KEY_TILINGS) const int TILINGS = 1;
layout(constant_id = LOAM_KEY_PROJECTIONS) const int PROJECTIONS = 1;
layout(constant_id = LOAM_KEY_FRAMES) const int FRAMES = 1;
layout(constant_id = LOAM_KEY_USES) const int USES = 0;
layout(constant_id = LOAM_KEY_RELIEF) const int RELIEF = 0;
layout(constant_id = LOAM_KEY_STACKS) const int STACKS = 1;
#define USED(feature) ((USES & (feature)) != 0)

layout(binding = LOAM_BINDING_COLOR) uniform sampler2DArray colors[LOAM_STACKS];
layout(binding = LOAM_BINDING_SURFACE) uniform sampler2DArray surfaces[LOAM_STACKS];
layout(binding = LOAM_BINDING_RELIEF) uniform sampler2DArray reliefs[LOAM_STACKS];
layout(binding = LOAM_BINDING_TABLE) uniform sampler2DArray tables;

layout(binding = LOAM_BINDING_UNIFORMS, std140) uniform Uniforms {
    LoamLayer few_layers[LOAM_UNIFORM_LAYERS];
};
layout(binding = LOAM_BINDING_LAYERS, std140) readonly restrict buffer Layers {
    LoamLayer many_layers[];
};
layout(binding = LOAM_BINDING_WORDS, std430) readonly restrict buffer Words {
    LoamBlend world_blend;
    layout(offset = LOAM_BLEND_BYTES) uint words[];
};
layout(binding = LOAM_BINDING_QUADS, std430) readonly restrict buffer Quads {
    ivec4 quads[];
};
layout(binding = LOAM_BINDING_OUTPUT, std430) restrict buffer Output {
    uint results[];
};
layout(binding = LOAM_BINDING_HEIGHTS, r16ui) writeonly restrict uniform uimageBuffer heights;

// As loam_push_constants. Offsets count elements of the array that they index.
layout(push_constant, std430) uniform Constants {
    int sizes;  // in words: each material's width and height
    int blocks; // in quads
    int color;  // in results
    int normal;
    int orm;
} batch;

// Of this invocation's block and pixel. batch.c's block_header has the layout.
int slot_count;
int slots;       // in quads
int plane;       // values in each of the block's planes
int bands;       // planes of weights per slot
int weights;     // in halves of words: the pixel's first
int shares;      // in results: the pixel's first

// One step in rewriting `value`, which is in `set`, so that the compiler can drop every test for a
// choice that is not. Take a step for each choice, from the lowest up.
int one_of(int set, int value, int choice, int known) {
    bool lowest = (set & ((1 << choice) - 1)) == 0;
    return (set & 1 << choice) != 0 && (lowest || value == choice) ? choice : known;
}

int known_frame(int frame) {
    return one_of(FRAMES, frame, 24, one_of(FRAMES, frame, 15, one_of(FRAMES, frame, 3, 0)));
}

int known_projection(int projection) {
    int known = one_of(PROJECTIONS, projection, LOAM_PROJECTION_TRIPLANAR, LOAM_PROJECTION_PLANAR);
    known = one_of(PROJECTIONS, projection, LOAM_PROJECTION_UV, known);
    return one_of(PROJECTIONS, projection, LOAM_PROJECTION_OWN, known);
}

int known_tiling(int tiling) {
    int known = 0;
    // The tilings, from tools/shaders/respell.py:
    known = one_of(TILINGS, tiling, LOAM_TILING_REPEAT, known);
    known = one_of(TILINGS, tiling, LOAM_TILING_HEX, known);
    known = one_of(TILINGS, tiling, LOAM_TILING_HISTOGRAM, known);
    known = one_of(TILINGS, tiling, LOAM_TILING_LAPLACIAN, known);
    // The end of them.
    return known;
}

// A material's handle holds its stack, its place there and its own number.
#define STACK_OF(material) ((material) & 7)
#define PLACE_OF(material) ((material) >> 3 & 255)
#define NUMBER_OF(material) ((material) >> 11)

// In a stack of several sizes each material lies in a corner, where a sampler cannot wrap it.
vec4 filter_by_hand(sampler2DArray stack, int material, LoamTap tap) {
    uint both = words[batch.sizes + NUMBER_OF(material)];
    ivec2 size = ivec2(both & 65535u, both >> 16u);
    float lod = clamp(tap.lod, 0.0, float(findMSB(max(size.x, size.y))));
    int place = PLACE_OF(material);
    vec4 sum = vec4(0.0);
    for (int level = int(lod); level <= int(ceil(lod)); level++) {
        ivec2 count = max(size >> level, 1);
        vec2 at = fract(vec2(tap.u, tap.v)) * vec2(count) - 0.5;
        vec2 f = fract(at);
        ivec2 a = ivec2(floor(at));
        ivec2 b = a + 1;
        a = mix(a, count - 1, lessThan(a, ivec2(0)));
        b = mix(b, ivec2(0), greaterThanEqual(b, count));
        vec4 upper = mix(texelFetch(stack, ivec3(a.x, a.y, place), level),
                         texelFetch(stack, ivec3(b.x, a.y, place), level), f.x);
        vec4 lower = mix(texelFetch(stack, ivec3(a.x, b.y, place), level),
                         texelFetch(stack, ivec3(b.x, b.y, place), level), f.x);
        sum += mix(upper, lower, f.y) * (1.0 - abs(lod - float(level)));
    }
    return sum;
}

// Indexing an array of samplers by a variable is an optional feature, hence a branch for each.
#define READ_STACK(stacks, index) textureLod(stacks[index], at, tap.lod)
#define DEFINE_READ(name, stacks)                                                                  \
    LoamTexel name(int material, LoamTap tap) {                                                    \
        vec3 at = vec3(tap.u, tap.v, float(PLACE_OF(material)));                                   \
        int stack = STACK_OF(material);                                                            \
        vec4 t;                                                                                    \
        if (STACKS == 1 || stack == 0) {                                                           \
            t = READ_STACK(stacks, 0);                                                             \
        } else if (STACKS == 2 || stack == 1) {                                                    \
            t = READ_STACK(stacks, 1);                                                             \
        } else if (STACKS == 3 || stack == 2) {                                                    \
            t = READ_STACK(stacks, 2);                                                             \
        } else if (STACKS == 4 || stack == 3) {                                                    \
            t = READ_STACK(stacks, 3);                                                             \
        } else if (USED(LOAM_USES_MIXED_STACK)) {                                                  \
            t = filter_by_hand(stacks[4], material, tap);                                          \
        } else {                                                                                   \
            t = READ_STACK(stacks, 4);                                                             \
        }                                                                                          \
        return LoamTexel(t.r, t.g, t.b, t.a);                                                      \
    }

DEFINE_READ(loam_read_color, colors)
DEFINE_READ(loam_read_surface, surfaces)
DEFINE_READ(loam_read_relief, reliefs)

LoamTexel loam_read_table(int material, float u, float v) {
    vec4 t = textureLod(tables, vec3(u, v, float(NUMBER_OF(material))), 0.0);
    return LoamTexel(t.r, t.g, t.b, t.a);
}

int loam_slot_count(int pixel) {
    return slot_count;
}

LoamOrigin read_origin(int at) {
    ivec4 quad = quads[at];
    return LoamOrigin(intBitsToFloat(quad.x), intBitsToFloat(quad.y), quad.z, quad.w);
}

// Whatever no layer of the world uses becomes a constant here, and its code folds away.
LoamLayer loam_slot_layer(int pixel, int slot) {
    int at = slots + 4 * slot;
    LoamLayer layer;
    if (USED(LOAM_USES_MANY_LAYERS)) {
        layer = many_layers[quads[at + 3].x];
    } else {
        layer = few_layers[quads[at + 3].x];
    }
    layer.top = read_origin(at);
    layer.side = read_origin(at + 1);
    layer.front = read_origin(at + 2);
    layer.tiling = known_tiling(layer.tiling);
    layer.projection = known_projection(layer.projection);
    if (!USED(LOAM_USES_TURNED_LAYERS)) {
        layer.cosine = 1.0;
    }
    if (!USED(LOAM_USES_TURNED_TILES)) {
        layer.rotate = 0;
    }
    if (!USED(LOAM_USES_WRAP)) {
        layer.wrap_u = 0.0;
    }
    if (!USED(LOAM_USES_MACRO)) {
        layer.macro_tint = 0.0;
        layer.macro_roughness = 0.0;
    }
    if (!USED(LOAM_USES_FAR)) {
        layer.far_amount = 0.0;
    }
    if (!USED(LOAM_USES_NEAREST)) {
        layer.nearest = 0;
    }
    if (!USED(LOAM_USES_TWINS)) {
        layer.twin = 0;
    }
    if (!USED(LOAM_USES_CHROMA)) {
        layer.chroma_cosine = 0.0;
        layer.chroma_sine = 0.0;
    }
    if (!USED(LOAM_USES_PATCHES)) {
        layer.patches = 0.0;
    }
    if (!USED(LOAM_USES_THICKNESS)) {
        layer.lip = 0.0;
    }
    if (!USED(LOAM_USES_COLOR_MAP)) {
        layer.mapped = 0.0;
    }
    if (!USED(LOAM_USES_SURFACE)) {
        layer.reads_surface = 0;
    }
    if (RELIEF < 2) {
        layer.reads_relief = RELIEF == 1 && layer.reads_relief == 1 ? 1 : 0;
    }
    return layer;
}

float loam_slot_weight(int pixel, int slot, int band) {
    // Every method divides by the total, so a lone layer's weights are not uploaded.
    if (slot_count == 1) {
        return 1.0;
    }
    int at = weights + (slot * bands + band) * plane;
    return float(bitfieldExtract(words[at >> 1], (at & 1) * 16, 16)) * (1.0 / 65536.0);
}

void loam_slot_share(int pixel, int slot, float share) {
    if (USED(LOAM_USES_SHARES)) {
        int at = shares + slot * plane;
        results[at] = floatBitsToUint(uintBitsToFloat(results[at]) + share);
    }
}

void loam_scale_shares(int pixel, float factor) {
    for (int slot = 0; USED(LOAM_USES_SHARES) && slot < slot_count; slot++) {
        int at = shares + slot * plane;
        results[at] = floatBitsToUint(uintBitsToFloat(results[at]) * factor);
    }
}

#include "evaluator.glsl"

// Drivers inline every call before they fold constants, which for loam_blend takes seconds. So each
// method has a module of its own. layout.h numbers them.
LoamSample run_method(LoamBlend blend, LoamPoint at) {
    const int pixel = 0;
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

// The planes of the colour map and the puddles follow the weights.
float read_overlay(int index) {
    int at = weights + ((slot_count > 1 ? slot_count * bands : 0) + index) * plane;
    return float(bitfieldExtract(words[at >> 1], (at & 1) * 16, 16)) * (1.0 / 65535.0);
}

LoamSample blend_pixel(LoamPoint at) {
    LoamBlend blend = world_blend;
    if (slot_count == 1) {
        blend.bands = 0; // they would all cancel
    }
    if (!USED(LOAM_USES_COLOR_MAP | LOAM_USES_PUDDLES)) {
        return run_method(blend, at);
    }
    LoamBlend known = world_blend;
    known.method = VARIANT == 1 ? LOAM_METHOD_SETTLE : LOAM_METHOD_LINEAR;
    known.bands = 0;
    known.map_amount = USED(LOAM_USES_COLOR_MAP) ? known.map_amount : 0.0;
    LoamOverlay overlay = LoamOverlay(read_overlay(0), read_overlay(1), read_overlay(2),
                                      USED(LOAM_USES_PUDDLES) ? read_overlay(3) : 0.0);
    LoamSettling state = loam_overlay_settle(known, 0, at, loam_slot_layer(0, 0), overlay);
#if VARIANT != 1
    state = loam_overlay_replace(0, state, run_method(blend, at));
#endif
    return loam_overlay_flood(state).sum;
}

// `first` is the pixel's value in the first plane of points.
LoamPoint read_point(int frame, int first, ivec4 grid, ivec2 xy) {
#define P(index) uintBitsToFloat(words[first + (index) * plane])
    if (frame >= 15) {
        LoamChart chart = loam_chart_none();
        if (frame == 24) {
            chart = LoamChart(P(15), P(16), P(17), P(18), P(19), P(20), P(21), P(22), P(23));
        }
        return LoamPoint(P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7), P(8), P(9), P(10), P(11),
                         P(12), P(13), P(14), chart);
    }
    vec2 size = intBitsToFloat(grid.zw);
    vec2 place = (vec2(grid.xy + xy) + 0.5) * size;
    LoamPoint at = loam_point_flat(place.x, place.y, size.x, size.y);
    return frame == 3 ? loam_point_lift(at, P(0), P(1), P(2)) : at;
#undef P
}

void write_sample(int at, LoamSample s) {
    if (USED(LOAM_USES_OUTPUT)) {
        imageStore(heights, at, uvec4(loam_saturate(s.height) * 65535.0 + 0.5));
    }
    if (USED(LOAM_USES_OUTPUT << 1)) {
        vec4 color = vec4(loam_srgb(s.red), loam_srgb(s.green), loam_srgb(s.blue), 1.0);
        results[batch.color + at] = packUnorm4x8(color);
    }
    if (USED(LOAM_USES_OUTPUT << 2)) {
        LoamTexel n = loam_sample_normal(s);
        results[batch.normal + at] = packUnorm4x8(vec4(n.r, n.g, n.b, 1.0));
    }
    if (USED(LOAM_USES_OUTPUT << 3)) {
        results[batch.orm + at] = packUnorm4x8(vec4(s.occlusion, s.roughness, s.metalness, 1.0));
    }
}

void main() {
    int header = batch.blocks + 4 * int(gl_WorkGroupID.z);
    ivec4 shape = quads[header];
    ivec4 grid = quads[header + 1];
    ivec4 inputs = quads[header + 2];
    ivec4 outputs = quads[header + 3];
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy);
    if (xy.x >= shape.x || xy.y >= shape.y) {
        return;
    }
    int index = xy.y * shape.z + xy.x;
    plane = shape.y * shape.z;
    slot_count = shape.w;
    slots = inputs.x;
    weights = inputs.z + index;
    bands = inputs.w;
    shares = outputs.z + index;
    for (int slot = 0; USED(LOAM_USES_SHARES) && slot < slot_count; slot++) {
        results[shares + slot * plane] = 0u;
    }

    LoamPoint at = read_point(known_frame(outputs.w), inputs.y + index, grid, xy);
    write_sample(outputs.x + xy.y * outputs.y + xy.x, blend_pixel(at));
}
