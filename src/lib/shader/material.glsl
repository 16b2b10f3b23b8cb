// The fixed text of generated materials, as snippets. tools/shaders/respell.py translates it into
// shaders/templates, which the library builds in.
//
// "//: name" starts a snippet, in which $1 to $9 are filled in. "//: name language..." starts one
// for just those languages, which is not translated. `LoamHandle pixel` is the handle of the slot
// functions, and `loam_pixel` the LoamPixel behind it.

//: samplers glsl
#ifndef LOAM_BINDING
#ifdef VULKAN
#define LOAM_BINDING(index) layout(set = 0, binding = index)
#else
#define LOAM_BINDING(index)
#endif
#endif
//: samplers hlsl
#ifndef LOAM_RESOURCE
#define LOAM_RESOURCE(type, name, place) type name : register(place)
#endif
LOAM_RESOURCE(SamplerState, loam_repeat, s0);
LOAM_RESOURCE(SamplerState, loam_clamp, s1);
//: samplers wgsl
@group(1) @binding(100) var loam_repeat: sampler;
@group(1) @binding(101) var loam_clamp: sampler;
//: samplers godot
#ifdef CURRENT_RENDERER
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define LOAM_COMPATIBILITY
#endif
#endif
// The Compatibility renderer leaves source_color arrays and uniforms as sRGB.
vec4 loam_decoded(vec4 color) {
#ifdef LOAM_COMPATIBILITY
    vec3 bright = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(color.rgb / 12.92, bright, step(0.04045, color.rgb)), color.a);
#else
    return color;
#endif
}
//: color_read glsl hlsl wgsl
$1
//: color_read godot
loam_decoded($1)
//: color_value glsl hlsl wgsl
$1
//: color_value godot
loam_decoded(vec4($1, 1.0)).rgb
//: texture glsl
LOAM_BINDING($2) uniform highp sampler2DArray $1;
//: texture hlsl
LOAM_RESOURCE(Texture2DArray, $1, t$2);
//: texture wgsl
@group(1) @binding($2) var $1: texture_2d_array<f32>;
//: texture godot
uniform sampler2DArray $1 : $3;
//: read glsl godot
textureGrad($1, vec3(uv, float($3)), right, down)
//: read hlsl
$1.SampleGrad($2, float3(uv, float($3)), right, down)
//: read wgsl
textureSampleGrad($1, $2, uv, $3, right, down)
//: read_mip glsl godot
textureLod($1, vec3(uv, float($3)), $4)
//: read_mip hlsl
$1.SampleLevel($2, float3(uv, float($3)), $4)
//: read_mip wgsl
textureSampleLevel($1, $2, uv, $3, $4)
//: load glsl godot
texelFetch($1, ivec3(int($2), int($3), int($4)), 0)
//: load hlsl
$1.Load(int4(int($2), int($3), int($4), 0))
//: load wgsl
textureLoad($1, vec2i(i32($2), i32($3)), i32($4), 0)

//: parameters_begin glsl
// Parameters. GLSL ES and Vulkan have no defaults: set each from loam_material.json.
#if defined(VULKAN)
#define LOAM_PARAMETER(type, name, value) type name
LOAM_BINDING($1) layout(std140) uniform LoamParameters {
#elif defined(GL_ES)
#define LOAM_PARAMETER(type, name, value) uniform type name
#else
#define LOAM_PARAMETER(type, name, value) uniform type name = value
#endif
//: parameter glsl hlsl
LOAM_PARAMETER($2, $1, $3);
//: parameters_end glsl
#ifdef VULKAN
};
#endif
//: parameters_begin hlsl
// Parameters. A constant buffer has no defaults: set each from loam_material.json.
#ifndef LOAM_PARAMETER
#define LOAM_PARAMETER(type, name, value) type name
#define LOAM_PARAMETER_BUFFER
cbuffer LoamParameters : register(b$1) {
#endif
//: parameters_end hlsl
#ifdef LOAM_PARAMETER_BUFFER
};
#endif
//: parameters_begin wgsl
// Parameters. A buffer has no defaults: set each from loam_material.json.
@group(1) @binding($1) var<uniform> loam_parameters: LoamParameters;
struct LoamParameters {
//: parameter wgsl
    $1: $2, // $3
//: parameters_end wgsl
}
//: parameter_value glsl hlsl godot
$1
//: parameter_value wgsl
loam_parameters.$1
//: parameter_group godot
group_uniforms $1;
//: parameter godot
uniform $2 $1$4 = $3;
//: parameters_end godot
group_uniforms;
//: type1
float;
//: type2
vec2;
//: type3
vec3;

// What the parameter with each key of a layer does; $1 is its value. A layer's key becomes a
// parameter by having a set_ snippet, and a blend's by having a set_blend_ one. The layer's own
// constants are those of a white tint and the whole range of roughness.
//: set_hue
    layer.chroma_cosine = loam_sine($1 / 360.0f + 0.25f);
    layer.chroma_sine = loam_sine($1 / 360.0f);
//: set_saturation
    layer.chroma_cosine = layer.chroma_cosine * $1 - 1.0f;
    layer.chroma_sine *= $1;
    LoamSample lean = loam_layer_lean(layer);
    layer.lean_red = lean.red;
    layer.lean_green = lean.green;
    layer.lean_blue = lean.blue;
//: set_patches
    layer.patches = $1;
//: set_thickness
    layer.thickness = $1;
//: set_tint
    layer.tint_red = $1.r;
    layer.tint_green = $1.g;
    layer.tint_blue = $1.b;
    layer.lean_red *= layer.tint_red;
    layer.lean_green *= layer.tint_green;
    layer.lean_blue *= layer.tint_blue;
//: set_repeat
    layer.scale = 1.0f / $1;
//: set_roughness
    layer.roughness_bias = $1.x;
    layer.roughness_scale = $1.y - $1.x;
    layer.lean_roughness *= layer.roughness_scale;
//: set_normal_strength
    layer.normal_strength = $1;
//: set_softness
    layer.softness = $1;

//: float
    float $1 = $2;
//: pixel

// The world position that a point's own counts from.
const vec3 LOAM_ANCHOR = vec3($1, $2, $3);
const float LOAM_CELL = 1024.0f;
const int LOAM_LAYER_COUNT = $4;

struct LoamPixel {
    float weights[$5]; // by band, then by slot
    float shares[$4];
//: pixel_given
    float given[$1];
//: pixel_ruled
    vec3 facing;
    float altitude;
    bool seated;
//: pixel_end
    vec3 cell;
    float taps;
    float lift;
    bool needs_height;
};
//: pixel_variable glsl
LoamPixel loam_pixel;
//: pixel_variable hlsl
static LoamPixel loam_pixel;
//: pixel_variable wgsl
var<private> loam_pixel: LoamPixel;
//: count_tap glsl hlsl wgsl
    loam_pixel.taps += 1.0;

//: read_begin

LoamTexel loam_read_$1(int material, LoamTap tap) {
    LoamTap t = $2;
    vec2 uv = loam_tap_uv(t);
//: read_gradients
    vec2 right = loam_tap_right(t);
    vec2 down = loam_tap_down(t);
//: read_table_begin

LoamTexel loam_read_table(int material, float u, float v) {
    vec2 uv = vec2(u, v);
//: no_table
    return loam_texel(vec4(uv, uv));

//: layer_begin

// $2
LoamLayer $1() {
    LoamLayer layer;
//: slot_layer_fit

// A slot's layer as this pixel needs it.
LoamLayer loam_layer_fit(LoamHandle pixel, int slot, LoamLayer own) {
    LoamLayer layer = own;
//: slot_layer_rebase
    layer = loam_layer_rebase(layer, loam_pixel.cell, loam_slot_strides(slot));
//: slot_layer_begin
    if (loam_pixel.needs_height) {
        layer.reads_relief = 2;
    }
    return layer;
}

LoamLayer loam_slot_layer(LoamHandle pixel, int slot) {
    LoamLayer layer = $1();
//: slots
    return loam_layer_fit(pixel, slot, layer);
}

int loam_slot_count(LoamHandle pixel) {
    return LOAM_LAYER_COUNT;
}

float loam_slot_weight(LoamHandle pixel, int slot, int band) {
    return loam_pixel.weights[band * LOAM_LAYER_COUNT + slot];
}

void loam_slot_share(LoamHandle pixel, int slot, float share) {
    loam_pixel.shares[slot] += share;
}

void loam_scale_shares(LoamHandle pixel, float factor) {
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        loam_pixel.shares[slot] *= factor;
    }
}

// A slot's place in the recipe's list of layers.
int loam_slot_index(int slot) {
//: strides_begin

LoamStrides loam_slot_strides(int slot) {
    LoamStrides strides;
//: stride
        strides.$1 = vec3($2, $3, $4);
//: blend_begin

LoamBlend loam_material_blend() {
    LoamBlend blend;

// These take the place of the library's functions of the same names.
//: tile_begin
LoamSample loam_tile(LoamLayer layer, LoamPlane plane) {
//: histogram_unrolled
    if (layer.tiling == LOAM_TILING_HISTOGRAM) {
        return loam_histogram_unrolled(layer, plane);
    }
//: relief_leads
bool loam_relief_leads() {
    return true;
}
//: no_macro_noise
LoamMacro loam_layer_macro(LoamLayer layer, LoamPoint at, float least) {
    LoamMacro noise;
    noise.light = 0.0f;
    noise.warmth = 0.0f;
    return noise;
}
//: no_tile_scales
LoamMix loam_layer_project(LoamLayer layer, LoamPoint at, int axis, float least, LoamMix so_far,
                           float facing) {
    LoamSample s = loam_tile(layer, loam_plane(layer, at, axis, least));
    return loam_mix_add(so_far, loam_layer_slopes(layer, s, at, axis), facing);
}
//: no_recolor
LoamSample loam_sample_recolor(LoamSample term, float cosine, float sine) {
    return term;
}
//: no_patches
float loam_settle_patch(LoamLayer layer, LoamPoint at, float p, float strength, float least) {
    return p;
}
//: no_lip
LoamSettling loam_settle_lip(LoamSettling so_far, LoamLayer layer, LoamPoint at, LoamSample shown, float p, float keep) {
    return so_far;
}
//: no_heights
LoamSettling loam_settle_drown(LoamSettling so_far, LoamLayer layer, LoamSample whole, float p, float level, float keep, bool contested) {
    LoamSettling state = so_far;
    state.sum.height += state.left * keep * whole.height;
    return state;
}
//: no_gain
LoamSample loam_settle_gain(LoamSettling state, LoamSample plain, float amount) {
    return plain;
}
//: no_triplanar
int loam_layer_axes(LoamLayer layer, LoamPoint at) {
    return 1;
}
float loam_layer_facing(LoamLayer layer, LoamPoint at, int axis) {
    return 1.0f;
}
LoamSample loam_layer_slopes(LoamLayer layer, LoamSample tiled, LoamPoint at, int axis) {
    return loam_layer_orient(layer, tiled);
}
LoamMix loam_layer_recount(LoamLayer layer, LoamPoint at, LoamMix planes) {
    return planes;
}

// Live rules. Each kind of surface has a ground_ snippet. A field with no field_ snippet, or one
// for the kind of surface, is read from a texture.
//: ground

// What rules look at. A blur is a deviation within the pixel, which widens their ramps.
struct LoamGround {
    vec3 place; // for noise
    float footprint;
    float altitude;
    float altitude_blur;
    vec2 rise; // per metre east and south
    float slope_blur;
    float latitude;
};

LoamGround loam_ground_facing(LoamPoint at, vec3 normal, vec3 up, vec3 east) {
    vec3 right = vec3(at.right_x, at.right_y, at.right_z);
    vec3 down = vec3(at.down_x, at.down_y, at.down_z);
    vec2 lean = vec2(dot(normal, east), dot(normal, cross(east, up)));
    if (dot(normal, up) < -0.99f) {
        lean.x = -1.0f;
    }
    LoamGround ground;
    ground.footprint = sqrt(max(dot(right, right), dot(down, down)));
    ground.altitude_blur = 0.2887f * length(vec2(dot(right, up), dot(down, up)));
    ground.rise = -lean / max(dot(normal, up), 1e-4f);
    // A point does not say how its normal turns, so this goes by how the whole surface bends.
    ground.slope_blur = min($1 * ground.footprint, $2);
    ground.place = up;
    ground.altitude = 0.0f;
    ground.latitude = 0.0f;
    return ground;
}
//: ground_flat

LoamGround loam_ground(LoamPoint at, vec3 cell, vec3 normal) {
    LoamGround ground = loam_ground_facing(at, normal, vec3(0.0f, 1.0f, 0.0f), vec3(1.0f, 0.0f, 0.0f));
    ground.place = vec3(at.x, at.y, at.z) + (cell * LOAM_CELL + LOAM_ANCHOR);
    ground.altitude = ground.place.y;
    ground.place.y *= $1;
    return ground;
}
//: ground_planet

LoamGround loam_ground(LoamPoint at, vec3 cell, vec3 normal) {
    vec3 own = vec3(at.x, at.y, at.z);
    vec3 origin = cell * LOAM_CELL + LOAM_ANCHOR;
    vec3 up = normalize(own + origin);
    float ring = max(length(up.xz), 1e-9f);
    LoamGround ground = loam_ground_facing(at, normal, up, vec3(up.z, 0.0f, -up.x) / ring);
    ground.place = up * $1;
    ground.latitude = loam_angle(ring, abs(up.y));
    // The squares of the distance and of the radius are subtracted in whole cells, where it is
    // exact, so that the altitude is as fine as the point's own position.
    int cells = int(cell.x) * int(cell.x) + int(cell.y) * int(cell.y) + int(cell.z) * int(cell.z);
    float excess = (float(cells - ($2)) - ($3)) * LOAM_CELL * LOAM_CELL +
                   2.0f * LOAM_CELL * dot(cell, LOAM_ANCHOR) + dot(2.0f * origin + own, own);
    ground.altitude = excess / (length(own + origin) + $1);
    return ground;
}
//: rules_begin
    float now = loam_saturate($1);
    LoamStack stack;
    float value;
//: rules_tests
    LoamTest test;
    float blur;
    float factor;
    float either;
    float both;
    vec2 found;
//: point_normal
    vec3 facing = vec3(at.normal_x, at.normal_y, at.normal_z);
//: rules_ground
    LoamGround ground = loam_ground(at, loam_pixel.cell, facing);
    LoamNoise noise;
//: field_altitude
    value = ground.altitude;
    blur = ground.altitude_blur;
//: field_slope
    value = loam_rule_slope(ground.rise.x, ground.rise.y);
    blur = ground.slope_blur;
//: field_aspect
    value = loam_rule_aspect(ground.rise.x, ground.rise.y, $3, $4);
    blur = ground.slope_blur / max(length(ground.rise), 0.2f);
//: field_latitude_planet
    value = ground.latitude;
    blur = 16.54f * ground.footprint / length(ground.place);
//: field_noise
    noise = loam_rule_noise(ground.place.x, ground.place.y, ground.place.z, ground.footprint, $1, $2);
    value = 0.5f + 0.5f * noise.value;
    blur = 0.5f * noise.blur;
//: field_line
    found = loam_line_distance(at, ground.place.xz - vec2($1, $2), $3, $4,
                               max(test.above, test.below) + test.fade + 2.5f * $5 + 2.0f * ground.footprint);
    value = found.x;
    blur = found.y;
//: placed_mask
    value = loam_read_placed(at, ground.place.xz, vec4($1, $2, $3, $4), $5).$6;
    blur = 0.0f;
//: lines

// Each line has three slices of loam_lines: for each cell of a square around it, two runs of the
// segments that may be nearest there; then its vertices, from 0 to 1 in that square.
vec4 loam_line_texel(float x, float y, int slice) {
    return floor($1 * 255.0f + 0.5f);
}

vec2 loam_line_vertex(float vertex, int slice) {
    float row = floor(vertex / 128.0f);
    float column = 2.0f * vertex - 256.0f * row;
    vec4 bytes = vec4(1.0f, 256.0f, 65536.0f, 0.0f) / 16777216.0f;
    return vec2(dot(loam_line_texel(column, row, slice), bytes),
                dot(loam_line_texel(column + 1.0f, row, slice), bytes));
}

// The metres to the line, exact up to `reach`, and their blur across the pixel.
vec2 loam_line_distance(LoamPoint at, vec2 place, float side, int first, float reach) {
    vec2 cell = floor(clamp(place / side * 256.0f, vec2(0.0f, 0.0f), vec2(255.0f, 255.0f)));
    vec4 run = loam_line_texel(cell.x, cell.y, first);
    float clear = max(run.a, length(place / side * 256.0f - cell - 0.5f) - 1.0f) * side / 256.0f;
    if (clear > reach) {
        return vec2(clear, 0.0f);
    }
    vec2 nearest = vec2(1e15f, 0.0f);
    for (int part = 1; part <= 2; part++) {
        float vertex = run.r + 256.0f * run.g;
        vec2 start = loam_line_vertex(vertex, first + 2) * side;
        for (int index = 1; index <= int(run.b); index++) {
            vec2 end = loam_line_vertex(vertex + float(index), first + 2) * side;
            LoamAway away = loam_line_away(place.x - start.x, place.y - start.y, end.x - start.x, end.y - start.y);
            if (away.x * away.x + away.y * away.y < dot(nearest, nearest)) {
                nearest = vec2(away.x, away.y);
            }
            start = end;
        }
        run = loam_line_texel(cell.x, cell.y, first + 1);
    }
    vec2 across = normalize(nearest + vec2(1e-9f, 0.0f));
    return vec2(length(nearest), 0.5f * length(vec2(dot(across, vec2(at.right_x, at.right_z)),
                                                   dot(across, vec2(at.down_x, at.down_z)))));
}
//: placed

// Four masks, each over a region of its own, and black outside it.
vec4 loam_read_placed(LoamPoint at, vec2 place, vec4 region, int slice) {
    vec2 uv = (place - region.xy) / region.zw;
    vec2 right = vec2(at.right_x, at.right_z) / region.zw;
    vec2 down = vec2(at.down_x, at.down_z) / region.zw;
    vec2 width = abs(right) + abs(down) + 1e-9f;
    float inside = (loam_saturate(uv.x / width.x + 0.5f) - loam_saturate((uv.x - 1.0f) / width.x + 0.5f)) *
                   (loam_saturate(uv.y / width.y + 0.5f) - loam_saturate((uv.y - 1.0f) / width.y + 0.5f));
    if (inside <= 0.0f) {
        return vec4(0.0f, 0.0f, 0.0f, 0.0f);
    }
    return $1 * inside;
}
//: breakup
    if (loam_test_needs_breakup(test, value, blur + 0.4f * $3, $3)) {
        noise = loam_rule_breakup(ground.place.x, ground.place.y, ground.place.z, ground.footprint, $1, $2);
        value += $3 * noise.value;
        blur = length(vec2(blur, $3 * noise.blur));
    }
//: field_noise_seamless
    noise = loam_rule_noise_seamless(ground.place.x, ground.place.z, ground.footprint, $1, $2, $3, $4);
    value = 0.5f + 0.5f * noise.value;
    blur = 0.5f * noise.blur;
//: breakup_seamless
    noise = loam_rule_noise_seamless(ground.place.x, ground.place.z, ground.footprint, $1, $2 ^ 1540483477, $3, $4);
    value += $5 * noise.value;
    blur = length(vec2(blur, $5 * noise.blur));
//: full_paint
1.0f;
//: full_splat
1e-30f;

//: weigh_begin

// Fills in one band of the pixel's weights. `least` is its footprint in metres.
void loam_weigh(LoamHandle pixel, LoamPoint at, vec4 paint, float season, int band, float least) {
    vec3 here = vec3(at.x, at.y, at.z) + loam_pixel.cell * LOAM_CELL;
//: place_flat
    vec2 scale = vec2($1, $2);
    vec2 uv = (here.xz - vec2($3, $4)) * scale;
    vec2 right = vec2(at.right_x, at.right_z);
    vec2 down = vec2(at.down_x, at.down_z);
//: place_flat_mip
    float span = max(max(dot(right, right), dot(down, down)), $2);
    float mip = 0.5f * log2(max(span, 1e-20f) * $1);
//: place_flat_widen
    right *= max(least / max(length(right), 1e-9f), 1.0f);
    down *= max(least / max(length(down), 1e-9f), 1.0f);
//: place_flat_gradients
    right *= scale;
    down *= scale;
//: place_planet
    vec3 up = normalize(here + LOAM_ANCHOR);
    float ring = max(length(up.xz), 1e-9f);
    float longitude = loam_angle(up.z, abs(up.x));
    if (up.x < 0.0f) {
        longitude = -longitude;
    }
    vec2 uv = vec2(longitude / 360.0f + $1, loam_angle(up.y, ring) / 180.0f);
    // Gradients come from the position, so the dateline has no seam. They stop growing near the
    // poles, which would otherwise blur.
    vec3 east = vec3(up.z, 0.0f, -up.x) / ring;
    vec3 south = cross(east, up) * $2;
    east *= 0.5f * $2 / max(ring, 0.25f);
    vec3 across = vec3(at.right_x, at.right_y, at.right_z);
    vec3 along = vec3(at.down_x, at.down_y, at.down_z);
    vec2 right = vec2(dot(across, east), dot(across, south));
    vec2 down = vec2(dot(along, east), dot(along, south));
    // The map repeats, and one pole must not bleed into the other.
    vec2 size = vec2($3, $4);
    float margin = clamp(2.0f * max(length(right), length(down)), 0.5f / size.y, 0.5f);
    uv.y = clamp(uv.y, margin, 1.0f - margin);
    float mip = log2(max(max(length(right * size), length(down * size)), 1.0f));
//: read_map
    vec4 $1 = $2;
    loam_pixel.taps += 1.0f;
//: given_weight
loam_pixel.given[$1];
//: strongest_begin
    if (painted > $1) {
        LoamStrongest strongest = loam_strongest_begin();
//: strongest_cut
        float cut = loam_strongest_cut(strongest, $1);
//: keep_weight
    loam_pixel.weights[band * LOAM_LAYER_COUNT + $1] = $2;

//: voxels

// Replace this to read your own voxels. It counts from the texture's first one.
float loam_read_voxel(int voxels, float x, float y, float z, float up) {
    if (min(min(x, y), z) < 0.0f || x >= $1 || y >= $2 || z >= $3) {
        return 0.0f;
    }
    vec4 column = $4;
    float value = column[int(y) % 4] * 255.0f + 0.5f;
    vec4 kind = $5;
    return floor(kind.r * 255.0f + kind.g * 65280.0f + 0.5f) * (1.0f - 2.0f * kind.b);
}

//: voxel_part

// The weight of the votes for one kind of face.
float loam_voxel_part(LoamVotes votes, float kind) {
    vec4 kinds = abs(vec4(votes.own, votes.u, votes.v, votes.corner));
    return dot(1.0f - min(abs(kinds - kind), vec4(1.0f, 1.0f, 1.0f, 1.0f)),
               vec4(votes.own_weight, votes.u_weight, votes.v_weight, votes.corner_weight));
}
//: voxel_face
    vec3 p = here / $1 + vec3($2, $3, $4);
    LoamVoxelFace face = loam_voxel_face(0, p.x, p.y, p.z, at.normal_x, at.normal_y, at.normal_z);
    vec3 facing = vec3(face.normal_x, face.normal_y, face.normal_z);
    LoamBlend blend = loam_material_blend();
//: voxel_votes
    LoamVotes votes = loam_voxel_votes(0, face, blend.zone);
//: voxel_neighbours
    LoamVotes votes = loam_voxel_neighbours(0, face, blend.zone, blend.corner);
    votes.own_weight *= float(band == 0);
    votes.u_weight *= float(band == 1);
    votes.v_weight *= float(band == 2);

//: overlay_begin

// The colour map, and the part of the ground that is to be under water.
LoamOverlay loam_read_overlay(LoamHandle pixel, LoamPoint at, vec4 paint, float season) {
    vec3 here = vec3(at.x, at.y, at.z) + loam_pixel.cell * LOAM_CELL;
    LoamOverlay overlay;
    overlay.red = 0.0f;
    overlay.green = 0.0f;
    overlay.blue = 0.0f;
    overlay.water = 0.0f;
//: overlay_color
    overlay.red = color_map0.r;
    overlay.green = color_map0.g;
    overlay.blue = color_map0.b;
//: overlay_weights
    float w_dry = 0.0f;
    float w_puddles = 0.0f;
//: gullies_begin

// The point with the normal of the gullies that are too fine for the terrain's mesh.
LoamPoint loam_point_carved(LoamHandle pixel, LoamPoint at) {
    vec3 here = vec3(at.x, at.y, at.z) + loam_pixel.cell * LOAM_CELL;
    float least = 0.0f;
//: gullies_end
    vec2 rise = (gullies0.rg - 0.50196078f) * ($1 * $2 * max(at.normal_y, 0.0f));
    return loam_point(vec3(at.x, at.y, at.z), vec3(at.right_x, at.right_y, at.right_z),
                      vec3(at.down_x, at.down_y, at.down_z),
                      vec3(at.normal_x - rise.x, at.normal_y, at.normal_z - rise.y));
}
//: shade_carved

LoamSample loam_shade(LoamHandle pixel, LoamPoint at, vec4 paint, float season) {
    LoamPoint carved = loam_point_carved(pixel, at);
    LoamSample s = loam_shade_carved(pixel, carved, paint, season);
    vec3 seen = loam_sample_world_normal(s, carved);
    vec3 normal = vec3(at.normal_x, at.normal_y, at.normal_z);
    vec3 tangent = vec3(at.tangent_x, at.tangent_y, at.tangent_z);
    seen = seen / max(dot(seen, normal), 0.0625f);
    s.slope_x = dot(seen, tangent);
    s.slope_y = dot(seen, cross(normal, tangent));
    return s;
}
//: shade_begin

LoamSample $1(LoamHandle pixel, LoamPoint at, vec4 paint, float season) {
    loam_pixel.taps = 0.0f;
    for (int cleared = 0; cleared < LOAM_LAYER_COUNT; cleared++) {
        loam_pixel.shares[cleared] = 0.0f;
    }
//: blend
    LoamBlend blend = loam_material_blend();
//: coarsest_band
    float size = sqrt(max(at.right_x * at.right_x + at.right_z * at.right_z,
                          at.down_x * at.down_x + at.down_z * at.down_z));
    loam_weigh(pixel, at, paint, season, blend.bands, max(blend.coarsest, size));
//: lone_layer
    // A layer that is alone in the coarsest band is alone in all.
    int shown = 0;
    int lone = 0;
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        loam_pixel.weights[slot] = loam_slot_weight(pixel, slot, blend.bands);
        if (loam_pixel.weights[slot] > 0.0f) {
            shown++;
            lone = slot;
        }
    }
    if (shown == 1) {
        loam_pixel.shares[lone] = 1.0f;
        return loam_clamp_bands(blend, loam_layer_sample(loam_slot_layer(pixel, lone), at, 0.0f));
    }
//: finer_bands
    float footprint = blend.texel;
    for (int band = 0; band < blend.bands; band++) {
        loam_weigh(pixel, at, paint, season, band, max(footprint, size));
        footprint = loam_next_band(blend, footprint);
    }
//: weigh_band
    loam_weigh(pixel, at, paint, season, $1, 0.0f);
//: settle_begin
    LoamSettling state = loam_settle_begin(pixel);
//: read_overlay
    LoamOverlay overlay = loam_read_overlay(pixel, at, paint, season);
//: rain
    if (overlay.water > 0.0f) {
        state = loam_overlay_rain(loam_material_blend(), loam_layer_fit(pixel, 0, loam_$1_layer()), at, state, overlay.water);
    }
//: expected_begin
    LoamExpected mean = loam_expected_begin(state);
//: settle_looped
    LoamSettling state = loam_overlay_settle(blend, pixel, at, loam_slot_layer(pixel, 0), overlay);
//: settle_slot
    if (loam_settle_shows(pixel, state, $1)) {
        state = loam_settle_next(pixel, at, state, $1, loam_layer_fit(pixel, $1, loam_$2_layer()), false);
    }
//: settle_ahead
    // The second slot is sampled first, while there is no sum to hold beside its projections.
    LoamSample ahead = loam_sample_zero();
    if (loam_settle_shows(pixel, state, 1)) {
        float both = loam_slot_weight(pixel, 0, 0) + loam_slot_weight(pixel, 1, 0);
        ahead = loam_settle_sample(at, state, loam_layer_fit(pixel, 1, loam_$1_layer()), state.total > both * 1.000002f);
    }
//: settle_sampled
    if (loam_settle_shows(pixel, state, $1)) {
        float p = loam_settle_part(loam_slot_weight(pixel, $1, 0), state.rest, state.total);
        state.rest -= loam_slot_weight(pixel, $1, 0);
        state = loam_settle_lay(pixel, at, state, $1, loam_layer_fit(pixel, $1, loam_$2_layer()), ahead, p, p * (1.0f - p) > 0.0f);
    }
//: settle_eager
    state = loam_settle_slot(pixel, at, state, $1, true);
//: settle_loop
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        state = loam_settle_slot(pixel, at, state, slot, false);
    }
//: settle_end
    loam_pixel.lift = state.lift;
    return state.sum;

// The entry points. Each is its head, the start of a pixel, and its end.
//: given

// The painted layers' weights: those without `over`, counted from 0. They need not sum to 1.
struct LoamGiven {
    float weights[$1];
    vec3 cell; // as for loam_material_rebased, if there is one
};

LoamGiven loam_given_none() {
    LoamGiven given;
    for (int index = 0; index < $1; index++) {
        given.weights[index] = 0.0f;
    }
    given.cell = vec3(0.0f, 0.0f, 0.0f);
    return given;
}

// An index that no layer has is ignored.
LoamGiven loam_given_add(LoamGiven so_far, int layer, float weight) {
    LoamGiven given = so_far;
    for (int index = 0; index < $1; index++) {
        given.weights[index] += max(weight, 0.0f) * float(index == layer);
    }
    return given;
}

// Four layers from `first` on, as one splat map holds them.
LoamGiven loam_given_four(LoamGiven so_far, int first, vec4 four) {
    LoamGiven given = loam_given_add(loam_given_add(so_far, first, four.r), first + 1, four.g);
    return loam_given_add(loam_given_add(given, first + 2, four.b), first + 3, four.a);
}
//: entry_material

// The material at a point. `paint` is the vertex colour, or the first four given weights.
// `season` runs from 0 to 1.
LoamSample loam_material(LoamPoint at, vec4 paint, float season) {
//: entry_rebased

// The material at a point that counts from LOAM_ANCHOR + cell * LOAM_CELL.
LoamSample loam_material_rebased(vec3 cell, LoamPoint at, vec4 paint, float season) {
//: entry_given

// The material at a point with these weights.
LoamSample loam_material_given(LoamPoint at, LoamGiven given, float season) {
    vec4 paint = vec4(0.0f, 0.0f, 0.0f, 0.0f);
//: entry_displacement

// Metres to move a vertex along its normal; 0 on average. Give the point the vertices' spacing.
float loam_material_displacement(LoamPoint at, vec4 paint, float season) {
//: entry_displacement_given

float loam_material_displacement_given(LoamPoint at, LoamGiven given, float season) {
    vec4 paint = vec4(0.0f, 0.0f, 0.0f, 0.0f);
//: displacement_end
    LoamSample s = loam_shade(pixel, at, paint, season);
    return loam_overlay_replace(pixel, loam_settle_begin(pixel), s).lift;
}
//: displacement_settled
    LoamSample s = loam_shade(pixel, at, paint, season);
    return loam_pixel.lift;
}
//: entry_debug

// One of the LOAM_DEBUG_ views, as a linear colour to show unlit.
vec3 loam_material_debug(int view, LoamPoint at, vec4 paint, float season) {
//: entry_debug_given

vec3 loam_material_debug_given(int view, LoamPoint at, LoamGiven given, float season) {
    vec4 paint = vec4(0.0f, 0.0f, 0.0f, 0.0f);
//: given_from_paint
    LoamGiven given = loam_given_four(loam_given_none(), 0, paint);
//: no_cell
vec3(0.0f, 0.0f, 0.0f);
//: pixel_begin
    LoamHandle pixel = 0;
    loam_pixel.needs_height = $1;
    loam_pixel.cell = $2;
//: pixel_take_given
    for (int index = 0; index < $1; index++) {
        loam_pixel.given[index] = given.weights[index];
    }
//: material_end
    return loam_shade(pixel, at, paint, season);
}
//: debug_end
    LoamSample s = loam_shade(pixel, at, paint, season);
    LoamDebug d = loam_debug_begin();
    int top = 0;
    for (int slot = 0; slot < LOAM_LAYER_COUNT; slot++) {
        float share = loam_pixel.shares[slot];
        if (share > d.top_share) {
            top = slot;
        }
        d = loam_debug_add(d, loam_slot_index(slot), loam_pixel.weights[slot], share);
    }
    vec3 position = vec3(at.x, at.y, at.z) + LOAM_ANCHOR;
    vec3 up = normalize(position * $1 + vec3(0.0f, 1.0f - $1, 0.0f));
    vec3 facing = vec3(at.normal_x, at.normal_y, at.normal_z);
    d.altitude = (dot(position, up) - ($2)) / $3;
    d.slope = loam_angle(dot(facing, up), length(cross(facing, up)));
    d.taps = loam_pixel.taps;
    return loam_texel_rgb(loam_debug(view, d, loam_slot_layer(pixel, top), at, s));
}
