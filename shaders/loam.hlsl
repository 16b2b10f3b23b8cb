// Loam's shader library for HLSL, shader model 4 and later.
// Blends PBR materials: every method, tiling, projection and rule. MIT licence.
// Generated from src/operators by tools/shaders/respell.py. docs/shaders.md is the manual.
//
// Define the functions under "What you supply" anywhere after this text.
// Then loam_blend(blend, pixel, loam_point(...)) gives a pixel. The library owns no bindings.
// `loam shader RECIPE` writes all of that for a recipe, with its constants and textures.
//
// Costs: a tap is one texture read. A fetch is 1 to 3 taps, one for each texture that a layer uses.
// A layer sample is one tiling's fetches for each projection that shows. Functions that state no
// cost take no taps.
#ifndef LOAM_LIBRARY
#define LOAM_LIBRARY

// ---- Constants ----------------------------------------------------------------------------------

// The values of the C interface's enums.
static const int LOAM_METHOD_SETTLE = 0;
static const int LOAM_METHOD_LINEAR = 1;
static const int LOAM_METHOD_HEIGHT = 2;
static const int LOAM_METHOD_HEIGHTLERP = 3;
static const int LOAM_METHOD_LANDSCAPE = 4;
static const int LOAM_METHOD_LAPLACIAN = 5;
static const int LOAM_METHOD_VOXEL = 6;

static const int LOAM_TILING_REPEAT = 0;
static const int LOAM_TILING_HEX = 1;
static const int LOAM_TILING_HISTOGRAM = 2;
static const int LOAM_TILING_LAPLACIAN = 3;

static const int LOAM_PROJECTION_PLANAR = 0;
static const int LOAM_PROJECTION_TRIPLANAR = 1;
static const int LOAM_PROJECTION_UV = 2;
static const int LOAM_PROJECTION_OWN = 3;

static const int LOAM_MODE_HEIGHT = 0;
static const int LOAM_MODE_WEIGHT = 1;
static const int LOAM_MODE_ALPHA = 2;

// ---- Uniforms -----------------------------------------------------------------------------------

// The constants of a layer and of a blend. libloam works them out from the descriptors.

// Where the origin of the points' positions falls in a layer's texture, for one projection. It is
// split into whole textures and the rest, which keeps full detail at any distance from the world's
// own origin.
struct LoamOrigin {
    float u;
    float v;
    int whole_u;
    int whole_v;
};

struct LoamLayer {
    LoamOrigin top; // seen along Y
    LoamOrigin side; // seen along X
    LoamOrigin front; // seen along Z

    // Placement.
    int projection;
    float scale; // texture widths per metre
    float aspect; // the texture's width over its height
    float texels; // its width
    float cosine; // of the layer's rotation
    float sine;

    // Tiling.
    int tiling;
    int rotate;
    int seed;
    float snap_u; // tiles move by multiples of these, which are whole texels in several mips
    float snap_v;
    float lattice_u; // cells per texture: 3 and 4, unless the lattice wraps
    float lattice_v;
    float wrap_u; // cells after which the lattice repeats; 0 for never
    float wrap_v;

    // Which textures to read besides colour.
    int reads_surface;
    int reads_relief; // 0 never, 1 only for the spread of minified ranks, 2 always

    // The material, before adjustments.
    float mean_red;
    float mean_green;
    float mean_blue;
    float mean_roughness;
    float mean_occlusion;
    float mean_metalness;
    float mean_height;
    float tilt_x; // its mean slope
    float tilt_y;
    float luma_scale; // 1 over the deviation of its brightness
    float has_height; // 1 if its height varies, else 0

    // Adjustments.
    float tint_red;
    float tint_green;
    float tint_blue;
    float roughness_scale;
    float roughness_bias;
    float normal_strength;
    float height_scale;
    float height_bias;
    float rank_scale; // 1; -1 if the height is inverted; 0 if there are no ranks

    // Macro variation. Each scale is 2 to the power of minus its shift.
    float macro_tint;
    float macro_roughness;
    float macro_scale;
    int macro_shift;
    float far_amount;
    float far_scale;
    int far_shift;

    // Blending. A lean is the covariance of an adjusted channel with the rank.
    int mode;
    float softness;
    float lean_red;
    float lean_green;
    float lean_blue;
    float lean_roughness;
    float lean_occlusion;
    float lean_metalness;
    float lean_height;

    // Each of these does nothing at 0.
    float chroma_cosine; // saturation times the hue's cosine, less 1
    float chroma_sine;
    float patches;
    float patch_scale;
    int patch_shift;
    int patch_octaves;
    int patch_seed;
    float relief; // metres from height 0 to 1
    float thickness; // metres
    float lip; // the greatest thickness of this slot and the later ones
    float mapped; // 1 if a colour map tints it
    int nearest; // 1 to keep magnified texels square
    int twin; // equal in neighbouring slots whose ranks are the same

    int material; // passed to the texture reads
};

// Internal: a condition's thresholds, in its field's unit. With neither, the field's range.
struct LoamTest {
    int has_above;
    int has_below;
    float above;
    float below;
    float fade;
};

// The least or the greatest value of each channel in any layer.
struct LoamBound {
    float red;
    float green;
    float blue;
    float slope_x;
    float slope_y;
    float roughness;
    float occlusion;
    float metalness;
    float height;
};

struct LoamBlend {
    int method;
    float depth;
    float contrast;
    int bands; // coarser Laplacian bands, after band 0
    float texel; // metres across the finest layer's texel
    float band_ratio; // from one band's footprint to the next: 2, or 4 with level skipping
    float coarsest; // metres across the last band's footprint
    LoamBound least;
    LoamBound most;
    float zone; // for loam_voxel_votes and loam_voxel_neighbours
    float corner;
    float sharpness;
    float map_amount; // of the colour map
    float map_texel; // metres
    float puddle_scale; // as a layer's patches have them, for the first slot
    int puddle_shift;
    int puddle_octaves;
};

// ---- Types --------------------------------------------------------------------------------------

// What passes between the stages.

#ifdef LOAM_MESHES
// A point's place in a mesh's UVs. These count metres: the mesh's own, times its map's width.
struct LoamChart {
    float u;
    float v;
    float right_u;
    float right_v;
    float down_u;
    float down_v;
    float handedness; // -1 where the UVs are mirrored, else 1: it multiplies normal x tangent
    float bump_x; // the slopes of the mesh's own normal map
    float bump_y;
};

#endif
// A point on a surface. +X is east, +Y up and +Z south, in metres.
struct LoamPoint {
    float x; // from the origin that the layers' LoamOrigin were made for
    float y;
    float z;
    float right_x; // how the position changes one pixel to the right
    float right_y;
    float right_z;
    float down_x; // and one pixel down
    float down_y;
    float down_z;
    float normal_x; // unit vectors; slopes come back along the tangent and normal x tangent
    float normal_y;
    float normal_z;
    float tangent_x;
    float tangent_y;
    float tangent_z;
#ifdef LOAM_MESHES
    LoamChart chart;
#endif
};

// One texture read. Sample with the gradients where there is anisotropic filtering, else at `lod`.
struct LoamTap {
    float u;
    float v;
    float right_u;
    float right_v;
    float down_u;
    float down_v;
    float lod; // the mip of the longer gradient; negative when magnified
};

// What a texture read gives, from 0 to 1. Colour is linear.
struct LoamTexel {
    float r;
    float g;
    float b;
    float a;
};

// All maps of a layer, or of a blend of layers, at one pixel.
struct LoamSample {
    float red; // linear
    float green;
    float blue;
    float slope_x; // the tangent-space normal is normalize(slope_x, slope_y, 1), OpenGL
    float slope_y;
    float roughness;
    float occlusion;
    float metalness;
    float height;
    float rank; // mean over the footprint; standard normal over the texture when magnified
    float variance; // of the rank inside the footprint: 0 up close, 1 from afar
};

// ---- Maths --------------------------------------------------------------------------------------

// Small functions that the operators share. The polynomials are least-squares fits, used in place
// of library functions so that every processor gives the same bits.

float loam_saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

// Rec. 709 brightness of a linear colour.
float loam_luma(float red, float green, float blue) {
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// The standard normal distribution function, to within 0.004. It reaches exactly 0 and 1 at 2.75
// deviations, so that layers can be skipped beyond.
float loam_normal_cdf(float z) {
    float x = clamp(z * 0.36363636, -1.0, 1.0);
    float k = 1.0 - x * x;
    return 0.5 + x * (0.5 + k * (0.25 + k * (0.02541574 + k * (0.28928531 + k * 0.02595307))));
}

// The inverse of loam_normal_cdf: going there and back is right to within 0.0014.
float loam_normal_quantile(float p) {
    float q = 2.0 * p - 1.0;
    float r = sqrt(sqrt(loam_saturate(1.0 - q * q)));
    return q * (2.75 + r * (0.79885022 + r * (-5.2797101 + r * 3.0112854)));
}

// The sine of an angle in turns, to within 2e-6.
float loam_sine(float turns) {
    float shifted = turns + 0.25;
    float a = 0.25 - abs(shifted - floor(shifted) - 0.5);
    float b = a * a;
    return a * (6.2831695 + b * (-41.337974 + b * (81.37157 - b * 71.311312)));
}

// The angle of (x, y) from the x axis, in degrees from 0 to 180, for y >= 0. Right to 0.0003.
float loam_angle(float x, float y) {
    float t = min(abs(x), y) / max(max(abs(x), y), 1e-30);
    float s = t * t;
    float high = -6.7424259 + s * (3.0975327 - s * 0.7042304);
    float octant = t * (57.294635 + s * (-19.061931 + s * (11.116147 + s * high)));
    float quadrant = y > abs(x) ? 90.0 - octant : octant;
    return x < 0.0 ? 180.0 - quadrant : quadrant;
}

// What turns a unit normal's x and y into slopes. One that lies in the surface would have an
// endless slope: 16 is the steepest.
float loam_normal_per_z(float x, float y) {
    return 1.0 / sqrt(max(1.0 - x * x - y * y, 0.00390625));
}

// Where the `histogram` tiling's table keeps a brightness that is d deviations from the mean. It
// resolves both the long tail of a few white pebbles and the narrow range of a coarse mip.
float loam_table_place(float d) {
    return 0.5 + 0.5 * d / (1.0 + abs(d));
}

// Amid four texels a bilinear tap averages as much as a texel of the next mip does, so it hides more
// of the ranks' variance than its texels say. From mip to mip its odds about triple.
float loam_variance_amid(float inside, float amid) {
    float growth = 2.0 * amid * inside;
    return inside + growth * max(1.0 - inside, 0.0) / (1.0 + growth);
}

// Chris Wellons's "lowbias32" integer hash.
uint loam_hash(uint key) {
    uint a = (key ^ (key >> 16u)) * 0x7feb352du;
    uint b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

// The low byte of a hash, spread evenly from -1 to 1.
float loam_signed_byte(uint bits) {
    return float(bits & 255u) * 0.007843137 - 1.0;
}

// Linear light to sRGB, to within 0.09 of an 8-bit step.
float loam_srgb(float light) {
    float x = loam_saturate(light);
    float root = sqrt(x);
    float odd = 1.5179757 + x * (2.031805 + x * 0.51736505);
    float curve = root * odd - (0.04011129 + x * (1.402853 + x * 1.6238582));
    return x < 0.0031308 ? 12.92 * x : min(curve, 1.0);
}

// ---- Charts -------------------------------------------------------------------------------------

#ifdef LOAM_MESHES
// What a mesh adds to a point.

// Internal: for a point that is on no mesh.
LoamChart loam_chart_none() {
    float zero = 0.0;
    LoamChart chart;
    chart.u = zero;
    chart.v = zero;
    chart.right_u = zero;
    chart.right_v = zero;
    chart.down_u = zero;
    chart.down_v = zero;
    chart.handedness = 1.0;
    chart.bump_x = zero;
    chart.bump_y = zero;
    return chart;
}

// Internal: with a texel of the mesh's own normal map.
LoamChart loam_chart_bump(LoamChart smooth_chart, LoamTexel normal) {
    float x = normal.r * 2.0 - 1.0;
    float y = normal.g * 2.0 - 1.0;
    LoamChart chart = smooth_chart;
    chart.bump_x = x * loam_normal_per_z(x, y);
    chart.bump_y = y * loam_normal_per_z(x, y);
    return chart;
}

// Internal: a layer's slopes in the mesh's tangent space, on top of its own normal map. Shares sum
// to 1, so under any method the blend has that map once.
LoamSample loam_chart_slopes(LoamLayer layer, LoamSample flat_sample, LoamChart chart) {
    LoamSample s = flat_sample;
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        s.slope_y *= chart.handedness;
    }
    if (layer.projection != LOAM_PROJECTION_OWN) {
        s.slope_x += chart.bump_x;
        s.slope_y += chart.bump_y;
    }
    return s;
}

// Internal: a mesh's rise along an axis, from its unit normal's part along that and upward. What
// faces downward is a wall, even straight down.
float loam_mesh_rise(float along, float up) {
    return (up > 0.0 ? -along : 1e-3 - along) / max(up, 1e-7);
}
#endif

// ---- Points -------------------------------------------------------------------------------------

// Points on the surfaces that are baked from above.

// A point of level ground, under pixels of the given size in metres.
LoamPoint loam_point_flat(float x, float z, float pixel_x, float pixel_z) {
    LoamPoint at;
    at.x = x;
    at.y = 0.0;
    at.z = z;
    at.right_x = pixel_x;
    at.right_y = 0.0;
    at.right_z = 0.0;
    at.down_x = 0.0;
    at.down_y = 0.0;
    at.down_z = pixel_z;
    at.normal_x = 0.0;
    at.normal_y = 1.0;
    at.normal_z = 0.0;
    at.tangent_x = 1.0;
    at.tangent_y = 0.0;
    at.tangent_z = 0.0;
#ifdef LOAM_MESHES
    at.chart = loam_chart_none();
#endif
    return at;
}

// The same point lifted onto a terrain that rises by rise_x and rise_z per metre east and south.
LoamPoint loam_point_lift(LoamPoint level, float altitude, float rise_x, float rise_z) {
    LoamPoint at = level;
    at.y = altitude;
    at.right_y = level.right_x * rise_x;
    at.down_y = level.down_z * rise_z;
    at.normal_y = 1.0 / sqrt(1.0 + rise_x * rise_x + rise_z * rise_z);
    at.normal_x = -rise_x * at.normal_y;
    at.normal_z = -rise_z * at.normal_y;
    at.tangent_x = 1.0 / sqrt(1.0 + rise_x * rise_x);
    at.tangent_y = rise_x * at.tangent_x;
    return at;
}

// ---- Samples ------------------------------------------------------------------------------------

// Arithmetic on samples.

LoamSample loam_sample_zero() {
    float zero = 0.0;
    LoamSample s;
    s.red = zero;
    s.green = zero;
    s.blue = zero;
    s.slope_x = zero;
    s.slope_y = zero;
    s.roughness = zero;
    s.occlusion = zero;
    s.metalness = zero;
    s.height = zero;
    s.rank = zero;
    s.variance = zero;
    return s;
}

// sum + weight * term, for every map. Rank and variance stay those of the sum.
LoamSample loam_sample_add(LoamSample sum, LoamSample term, float weight) {
    LoamSample s = sum;
    s.red += term.red * weight;
    s.green += term.green * weight;
    s.blue += term.blue * weight;
    s.slope_x += term.slope_x * weight;
    s.slope_y += term.slope_y * weight;
    s.roughness += term.roughness * weight;
    s.occlusion += term.occlusion * weight;
    s.metalness += term.metalness * weight;
    s.height += term.height * weight;
    return s;
}

// Every map times a factor.
LoamSample loam_sample_scale(LoamSample term, float factor) {
    LoamSample s = term;
    s.red *= factor;
    s.green *= factor;
    s.blue *= factor;
    s.slope_x *= factor;
    s.slope_y *= factor;
    s.roughness *= factor;
    s.occlusion *= factor;
    s.metalness *= factor;
    s.height *= factor;
    return s;
}

// Turns the slopes anticlockwise, to follow a texture that is turned.
LoamSample loam_sample_turn(LoamSample term, float cosine, float sine) {
    LoamSample s = term;
    s.slope_x = cosine * term.slope_x - sine * term.slope_y;
    s.slope_y = sine * term.slope_x + cosine * term.slope_y;
    return s;
}

// Internal: turns the colour about the grey axis and scales its distance from it, at the same
// brightness. `cosine` is less 1, so that zeros change nothing.
LoamSample loam_sample_recolor(LoamSample term, float cosine, float sine) {
    float luma = loam_luma(term.red, term.green, term.blue);
    float red = (term.blue - term.green) * 0.57735027;
    float green = (term.red - term.blue) * 0.57735027;
    float blue = (term.green - term.red) * 0.57735027;
    float gained = loam_luma(red, green, blue);
    LoamSample s = term;
    s.red = max(term.red + cosine * (term.red - luma) + sine * (red - gained), 0.0);
    s.green = max(term.green + cosine * (term.green - luma) + sine * (green - gained), 0.0);
    s.blue = max(term.blue + cosine * (term.blue - luma) + sine * (blue - gained), 0.0);
    return s;
}

// Internal: a layer's lean of colour under its hue and saturation. A lean is a difference of colours,
// which a bright grey keeps from being cut off at black.
LoamSample loam_layer_lean(LoamLayer layer) {
    LoamSample s = loam_sample_zero();
    s.red = layer.lean_red + 4.0;
    s.green = layer.lean_green + 4.0;
    s.blue = layer.lean_blue + 4.0;
    s = loam_sample_recolor(s, layer.chroma_cosine, layer.chroma_sine);
    s.red -= 4.0;
    s.green -= 4.0;
    s.blue -= 4.0;
    return s;
}

// The sample's normal as a normal map stores it: 0.5 + n / 2.
LoamTexel loam_sample_normal(LoamSample s) {
    float half_z = 0.5 / sqrt(1.0 + s.slope_x * s.slope_x + s.slope_y * s.slope_y);
    LoamTexel n;
    n.r = 0.5 + s.slope_x * half_z;
    n.g = 0.5 + s.slope_y * half_z;
    n.b = 0.5 + half_z;
    n.a = 1.0;
    return n;
}

// A weighted sum of unrelated samples of one material: tiles, projections or scales.
struct LoamMix {
    LoamSample sum;
    float total; // of the weights
    float squares; // of the weights
};

LoamMix loam_mix_begin() {
    LoamMix m;
    m.sum = loam_sample_zero();
    m.total = 0.0;
    m.squares = 0.0;
    return m;
}

LoamMix loam_mix_add(LoamMix so_far, LoamSample term, float weight) {
    LoamMix m = so_far;
    m.sum = loam_sample_add(m.sum, term, weight);
    m.sum.rank += term.rank * weight;
    m.sum.variance += term.variance * (weight * weight);
    m.total += weight;
    m.squares += weight * weight;
    return m;
}

// The weighted mean. Averaging would narrow the ranks and so change what `settle` covers: they are
// divided by the length of the weights instead, which keeps them standard normal.
LoamSample loam_mix_mean(LoamMix m) {
    LoamSample s = loam_sample_scale(m.sum, 1.0 / m.total);
    s.rank = m.sum.rank / sqrt(m.squares);
    s.variance = m.sum.variance / m.squares;
    return s;
}

// How much to stretch the mean away from the material's own mean to give back the contrast that
// averaging took (Heitz and Neyret 2018). It is 0 for a single sample.
float loam_mix_stretch(LoamMix m) {
    return m.total / sqrt(m.squares) - 1.0;
}

// Stretches every map but roughness, whose mean depends on the mip.
LoamSample loam_sample_stretch(LoamLayer layer, LoamSample mean, float stretch) {
    LoamSample s = mean;
    s.red += (mean.red - layer.mean_red) * stretch;
    s.green += (mean.green - layer.mean_green) * stretch;
    s.blue += (mean.blue - layer.mean_blue) * stretch;
    s.slope_x += mean.slope_x * stretch;
    s.slope_y += mean.slope_y * stretch;
    s.occlusion += (mean.occlusion - layer.mean_occlusion) * stretch;
    s.metalness += (mean.metalness - layer.mean_metalness) * stretch;
    s.height += (mean.height - layer.mean_height) * stretch;
    return s;
}

// Linear light is skewed, so stretching two dark texels can overshoot black. This stops at a third
// of their mean, which avoids dark speckles.
LoamSample loam_sample_limit(LoamSample stretched, LoamSample mean) {
    LoamSample s = stretched;
    s.red = max(s.red, min(mean.red, mean.red * 0.33));
    s.green = max(s.green, min(mean.green, mean.green * 0.33));
    s.blue = max(s.blue, min(mean.blue, mean.blue * 0.33));
    return s;
}

// The weighted mean with its contrast given back.
LoamSample loam_mix_crisp(LoamLayer layer, LoamMix m) {
    LoamSample mean = loam_mix_mean(m);
    return loam_sample_limit(loam_sample_stretch(layer, mean, loam_mix_stretch(m)), mean);
}

// ---- Rules --------------------------------------------------------------------------------------

// Rules: from what is known of the ground to how much of a layer lies there. No taps.

// Degrees from level, for ground that rises this much per metre east and south.
float loam_rule_slope(float rise_x, float rise_z) {
    return loam_angle(1.0, sqrt(rise_x * rise_x + rise_z * rise_z));
}

// Degrees between downhill and a unit direction, given by its parts east and south. Ground flatter
// than 1 in 100 faces nowhere, and tends to 90.
float loam_rule_aspect(float rise_x, float rise_z, float east, float south) {
    float along = -(rise_x * east + rise_z * south);
    float across = abs(rise_x * south - rise_z * east);
    float steep = loam_saturate(sqrt(rise_x * rise_x + rise_z * rise_z) * 100.0);
    return 90.0 + (loam_angle(along, across) - 90.0) * steep;
}

// 0 below the threshold and 1 above, with a linear ramp of full width `fade` centred on it. For
// "below", swap the value and the threshold.
float loam_rule_above(float value, float threshold, float fade) {
    return loam_saturate((value - threshold) / max(fade, 1e-12) + 0.5);
}

// The mean of loam_rule_above under normal noise with the deviation `blur`: what is seen of noise
// that is finer than a pixel. A ramp of width w has the variance w^2 / 12.
float loam_rule_above_blurred(float value, float threshold, float fade, float blur) {
    float variance = max(fade * fade * 0.083333336 + blur * blur, 1e-24);
    float ramp = loam_rule_above(value, threshold, sqrt(12.0 * variance));
    float bell = loam_normal_cdf((value - threshold) / sqrt(variance));
    return ramp + (bell - ramp) * (blur * blur / variance);
}

// One straight piece of a curve: how much it adds as x goes from x0 to x1. A curve is its first
// point's output plus all its pieces.
float loam_rule_curve(float x, float x0, float x1, float rise) {
    return loam_saturate((x - x0) / max(x1 - x0, 1e-12)) * rise;
}

// The opacity of a soft mask for a Laplacian band: steeper by `factor` about its middle.
float loam_rule_steepen(float opacity, float factor) {
    return loam_saturate(0.5 + (opacity - 0.5) * factor);
}

// Internal: noise repeats when it is mixed with a copy of itself from one period before. This is
// the weight of the noise (`copy` 0) or of the copy (1), at a part of the period from 0 to 1. Their
// squares sum to 1, which keeps the contrast.
float loam_noise_copy_weight(float part, int copy) {
    float later = part * part * (3.0 - 2.0 * part);
    float weight = 1.0 - later;
    if (copy == 1) {
        weight = later;
    }
    return weight / sqrt(later * later + (1.0 - later) * (1.0 - later));
}

// What a cell of the noise's lattice adds to the key that is hashed.
uint loam_noise_key(uint a, uint b, uint c) {
    return a * 501125321u + b * 1136930381u + c * 1720413743u;
}

// Internal: the slope of the noise at a corner of its lattice.
struct LoamGradient {
    float x;
    float y;
    float z;
};

// Internal: the gradient at the corner with this key.
LoamGradient loam_noise_gradient(uint key) {
    uint bits = loam_hash(key);
    LoamGradient g;
    g.x = loam_signed_byte(bits);
    g.y = loam_signed_byte(bits >> 8u);
    g.z = loam_signed_byte(bits >> 16u);
    return g;
}

// Internal: what a gradient adds at (x, y, z) from its corner.
float loam_noise_lobe(LoamGradient g, float x, float y, float z) {
    float reach = max(0.5 - x * x - y * y - z * z, 0.0);
    return reach * reach * reach * (x * g.x + y * g.y + z * g.z);
}

// The contribution of one corner to loam_rule_noise_octave, at (x, y, z) from it.
float loam_noise_corner(uint key, float x, float y, float z) {
    return loam_noise_lobe(loam_noise_gradient(key), x, y, z);
}

// Internal: a corner of the simplex around a point, and the point as seen from it.
struct LoamSimplexCorner {
    uint key;
    float x;
    float y;
    float z;
};

// Internal: the corner that is 0 to 3 steps along the simplex, which is walked along its largest
// coordinate first. Calls for one point share most of their work once a compiler has inlined them.
LoamSimplexCorner loam_simplex_corner(float a, float b, float c, uint key, float steps) {
    float in_a = a - floor(a);
    float in_b = b - floor(b);
    float in_c = c - floor(c);
    float da = steps / 3.0;
    float db = da;
    float dc = da;
    if (steps > 0.0 && steps < 3.0) {
        float a_over_b = in_a >= in_b ? 1.0 : 0.0;
        float b_over_c = in_b >= in_c ? 1.0 : 0.0;
        float a_over_c = in_a >= in_c ? 1.0 : 0.0;
        da = loam_saturate(a_over_b + a_over_c + (steps - 2.0));
        db = loam_saturate(b_over_c - a_over_b + (steps - 1.0));
        dc = loam_saturate(steps - a_over_c - b_over_c);
    }
    float back = steps * 0.16666667 - (in_a + in_b + in_c) * 0.16666667;
    LoamSimplexCorner corner;
    corner.key = key + loam_noise_key(uint(int(floor(a))), uint(int(floor(b))),
            uint(int(floor(c)))) + loam_noise_key(uint(int(da)), uint(int(db)), uint(int(dc)));
    corner.x = in_a - da + back;
    corner.y = in_b - db + back;
    corner.z = in_c - dc + back;
    return corner;
}

// Internal: what that corner adds.
float loam_simplex_lobe(float a, float b, float c, uint key, float steps) {
    LoamSimplexCorner corner = loam_simplex_corner(a, b, c, key, steps);
    return loam_noise_corner(corner.key, corner.x, corner.y, corner.z);
}

// Gradient noise on a simplex lattice (after Perlin 2001), with mean 0, mostly within -1 to 1.
// (a, b, c) are skewed coordinates: a position plus a third of the sum of its parts. `key` is the
// seed plus the loam_noise_key of any whole cells that were taken off them.
float loam_rule_noise_octave(float a, float b, float c, uint key) {
    return 32.0 * (loam_simplex_lobe(a, b, c, key, 0.0) + loam_simplex_lobe(a, b, c, key, 1.0) +
            loam_simplex_lobe(a, b, c, key, 2.0) + loam_simplex_lobe(a, b, c, key, 3.0));
}

// ---- Conditions ---------------------------------------------------------------------------------

// Internal: the test of a condition, as every rule program makes it. No taps.

LoamTest loam_test_between(float above, float below, float fade) {
    LoamTest test;
    test.has_above = 1;
    test.has_below = 1;
    test.above = above;
    test.below = below;
    test.fade = fade;
    return test;
}

LoamTest loam_test_above(float threshold, float fade) {
    LoamTest test = loam_test_between(threshold, threshold, fade);
    test.has_below = 0;
    return test;
}

LoamTest loam_test_below(float threshold, float fade) {
    LoamTest test = loam_test_between(threshold, threshold, fade);
    test.has_above = 0;
    return test;
}

// The field itself, from 0 at its lowest to 1 at its highest.
LoamTest loam_test_range(float lowest, float highest) {
    LoamTest test = loam_test_between(lowest, highest, 0.0);
    test.has_above = 0;
    test.has_below = 0;
    return test;
}

// Thresholds move by `shift` as the season goes from 0 to 1.
LoamTest loam_test_season(LoamTest start, float shift, float season) {
    LoamTest test = start;
    test.above += shift * season;
    test.below += shift * season;
    return test;
}

float loam_test_side(float value, float threshold, float fade, float blur) {
    if (blur > 0.0) {
        return loam_rule_above_blurred(value, threshold, fade, blur);
    }
    return loam_rule_above(value, threshold, fade);
}

// How much of a pixel passes. `value` is the field's mean there, and `blur` its deviation.
float loam_test_passes(LoamTest test, float value, float blur) {
    float width = test.below - test.above;
    if (test.has_above + test.has_below == 0) {
        if (width <= 0.0) {
            return 0.0;
        }
        return loam_saturate((value - test.above) * (1.0 / width));
    }
    float above = 1.0;
    float below = 1.0;
    if (test.has_above != 0) {
        above = loam_test_side(value, test.above, test.fade, blur);
    }
    if (test.has_below != 0) {
        below = loam_test_side(test.below, value, test.fade, blur);
    }
    // One noise moves the value past both thresholds, so what each cuts off adds up.
    if (test.has_above + test.has_below == 2 && width >= test.fade && blur > 0.0) {
        return loam_saturate(above + below - 1.0);
    }
    return above * below;
}

// Noise is dear, and matters only where it can carry a value onto a ramp.
bool loam_test_needs_breakup(LoamTest test, float value, float blur, float breakup) {
    float reach = 1.01 * (breakup + test.fade + 3.0 * blur) + 1e-6 * abs(value);
    return test.has_above + test.has_below == 0 ||
            (test.has_above != 0 && abs(value - test.above) <= reach) ||
            (test.has_below != 0 && abs(value - test.below) <= reach);
}

// How much passes one of two unrelated tests, or both.
float loam_test_either(float first, float second) {
    return 1.0 - (1.0 - first) * (1.0 - second);
}

// ---- Stack --------------------------------------------------------------------------------------

// Internal: how opacities become weights. Layers are taken from the top down, each from what those
// over it have left. No taps.

struct LoamStack {
    float left;
    float aside; // what lies outside the group that has been entered
    float taken; // by the last layer
};

LoamStack loam_stack_begin(float whole) {
    LoamStack stack;
    stack.left = whole;
    stack.aside = 0.0;
    stack.taken = 0.0;
    return stack;
}

LoamStack loam_stack_lay(LoamStack so_far, float opacity) {
    LoamStack stack = so_far;
    stack.taken = opacity * stack.left;
    stack.left -= stack.taken;
    return stack;
}

// A group is laid as one layer, and its own layers share what it takes.
LoamStack loam_stack_enter(LoamStack so_far, float opacity) {
    LoamStack stack = loam_stack_lay(so_far, opacity);
    stack.aside = stack.left;
    stack.left = stack.taken;
    return stack;
}

LoamStack loam_stack_leave(LoamStack so_far) {
    return loam_stack_begin(so_far.left + so_far.aside);
}

// What one of several layers takes that lie side by side. Once their `total` reaches `full` they
// take all: that is 1 for paint, and next to 0 for splat weights.
float loam_stack_share(LoamStack stack, float opacity, float total, float full) {
    return opacity / max(total, full) * stack.left;
}

// The stack after all of them.
LoamStack loam_stack_shared(LoamStack so_far, float total, float full) {
    LoamStack stack = so_far;
    stack.left *= total < full ? 1.0 - total / full : 0.0;
    return stack;
}

// The opacity that gives a layer this weight, where those under it have `under`.
float loam_stack_opacity(float weight, float under) {
    return under > 0.0 ? weight / max(weight + under, 1e-30) : (weight > 0.0 ? 1.0 : 0.0);
}

// ---- Lines --------------------------------------------------------------------------------------

// Internal: distances to lines, and what tests them. No taps.

struct LoamAway {
    float x;
    float y;
};

// From the nearest point of a segment to (x, y). Both count from the segment's start.
LoamAway loam_line_away(float x, float y, float end_x, float end_y) {
    float along = (x * end_x + y * end_y) / max(end_x * end_x + end_y * end_y, 1e-30);
    LoamAway away;
    away.x = x - loam_saturate(along) * end_x;
    away.y = y - loam_saturate(along) * end_y;
    return away;
}

// A pixel may reach across a line, so the far side is tested too, which keeps a band's mean width
// at any blur. `value` is `metres` from the line, plus any breakup.
float loam_line_passes(LoamTest test, float value, float metres, float blur) {
    float passes = loam_test_passes(test, value, blur);
    if (test.has_above + test.has_below == 0) {
        return passes;
    }
    passes += loam_test_passes(test, value - 2.0 * metres, blur);
    if (test.has_above == 0) {
        passes -= 1.0;
    }
    return loam_saturate(passes);
}

// ---- Strongest ----------------------------------------------------------------------------------

// Keeping only the strongest few layers of a pixel, with no pop where the set changes. The strongest
// weight that is dropped comes off all the others, so a layer's weight has reached 0 by the time it
// leaves the set. Slots keep their order. No taps.

// The largest weights so far, largest first. A compiler drops the fields past the one that is used.
struct LoamStrongest {
    float first;
    float second;
    float third;
    float fourth;
    float fifth;
    float sixth;
    float seventh;
    float eighth;
    float ninth;
};

LoamStrongest loam_strongest_begin() {
    float zero = 0.0;
    LoamStrongest s;
    s.first = zero;
    s.second = zero;
    s.third = zero;
    s.fourth = zero;
    s.fifth = zero;
    s.sixth = zero;
    s.seventh = zero;
    s.eighth = zero;
    s.ninth = zero;
    return s;
}

// Equal weights would all drop out together, so earlier slots get a slight lead.
float loam_strongest_lead(float weight, int slot) {
    return weight * (1.0 - float(uint(slot)) * 0.000015258789);
}

LoamStrongest loam_strongest_add(LoamStrongest so_far, float weight, int slot) {
    float w = loam_strongest_lead(weight, slot);
    LoamStrongest s;
    s.first = max(so_far.first, w);
    s.second = max(so_far.second, min(so_far.first, w));
    s.third = max(so_far.third, min(so_far.second, w));
    s.fourth = max(so_far.fourth, min(so_far.third, w));
    s.fifth = max(so_far.fifth, min(so_far.fourth, w));
    s.sixth = max(so_far.sixth, min(so_far.fifth, w));
    s.seventh = max(so_far.seventh, min(so_far.sixth, w));
    s.eighth = max(so_far.eighth, min(so_far.seventh, w));
    s.ninth = max(so_far.ninth, min(so_far.eighth, w));
    return s;
}

// The strongest weight that is dropped if `count` are kept, from 1 to 8.
float loam_strongest_cut(LoamStrongest s, int count) {
    if (count <= 1) {
        return s.second;
    }
    if (count == 2) {
        return s.third;
    }
    if (count == 3) {
        return s.fourth;
    }
    if (count == 4) {
        return s.fifth;
    }
    if (count == 5) {
        return s.sixth;
    }
    if (count == 6) {
        return s.seventh;
    }
    if (count == 7) {
        return s.eighth;
    }
    return s.ninth;
}

// What is left of a slot's weight: exactly 0 if it is dropped. The methods normalise the rest.
float loam_strongest_weight(float weight, int slot, float cut) {
    float w = loam_strongest_lead(weight, slot);
    // The margin absorbs the rounding of a fused multiply-add.
    return w > cut * 1.000001 ? w - cut : 0.0;
}

// ---- Season -------------------------------------------------------------------------------------

// Seasons: thresholds that move each frame, with nothing rebuilt. No taps.

// A condition's factor now. Its threshold moves by `shift` as the season goes from 0 to 1. `value`
// is the field's mean over the pixel, and `range` how far the field runs across the pixel (3.46
// deviations), which widens the fade so that a distant edge neither flickers nor changes what it
// covers. For "below", take 1 minus this.
float loam_season_above(float value, float range, float threshold, float shift, float fade,
        float season) {
    return loam_rule_above(value, threshold + shift * season, sqrt(fade * fade + range * range));
}

// A seasonal layer is left out when the other weights are worked out, and laid in afterwards: it
// takes its opacity times the sum of the weights under it, and each of those becomes this.
float loam_season_under(float weight, float opacity) {
    return weight * (1.0 - opacity);
}

// ---- Noise --------------------------------------------------------------------------------------

// The noise of a recipe's conditions, worked out at a pixel. No taps. A float holds the position,
// which is enough for some thousands of blobs either way from the world's origin.

struct LoamNoise {
    float value; // -1 to 1
    float blur; // the deviation of what is finer than the pixel: for loam_rule_above_blurred
};

// Five octaves with blobs up to `size` metres across, for a pixel that is `footprint` metres wide.
// A `noise` condition looks at 0.5 + 0.5 * value.
LoamNoise loam_rule_noise(float x, float y, float z, float footprint, float size, int seed) {
    float skew = (x + y + z) / 3.0;
    float frequency = 0.6 / size;
    float amplitude = 1.08;
    float sum = 0.0;
    float lost = 0.0;
    for (int octave = 0; octave < 5; octave++) {
        // Whole at four pixels to a cell, and gone at two.
        float visible = loam_saturate(2.0 - 4.0 * footprint * frequency);
        lost += amplitude * amplitude * (1.0 - visible * visible) * 0.096;
        if (visible > 0.0) {
            uint key = loam_hash(uint(seed) * 5u + uint(octave));
            float a = (x + skew) * frequency + float(key & 255u) / 256.0;
            float b = (y + skew) * frequency + float((key >> 8u) & 255u) / 256.0;
            float c = (z + skew) * frequency + float((key >> 16u) & 255u) / 256.0;
            sum += amplitude * visible * loam_rule_noise_octave(a, b, c, key);
        }
        frequency *= 2.13;
        amplitude *= 0.55;
    }
    LoamNoise found;
    found.value = clamp(sum, -1.0, 1.0);
    found.blur = sqrt(lost);
    return found;
}

// What `breakup` multiplies and adds to a field. It is unrelated to the noise with the same seed.
LoamNoise loam_rule_breakup(float x, float y, float z, float footprint, float size, int seed) {
    return loam_rule_noise(x, y, z, footprint, size, seed ^ 1540483477);
}

// Internal: the same on a seamless canvas of `width` by `depth` metres. It costs four times as much.
LoamNoise loam_rule_noise_seamless(float x, float z, float footprint, float size, int seed,
        float width, float depth) {
    float across = x / width - floor(x / width);
    float down = z / depth - floor(z / depth);
    LoamNoise found;
    found.value = 0.0;
    found.blur = 0.0;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            LoamNoise copy = loam_rule_noise((across - float(uint(column))) * width, 0.0,
                    (down - float(uint(row))) * depth, footprint, size, seed);
            found.value += copy.value * loam_noise_copy_weight(across, column) *
                    loam_noise_copy_weight(down, row);
            found.blur = copy.blur;
        }
    }
    found.value = clamp(found.value, -1.0, 1.0);
    return found;
}

// ---- Vectors ------------------------------------------------------------------------------------

// Between vectors and the library's structs. No taps.

// A point from its position in metres (+X east, +Y up, +Z south), the position's derivatives along
// the screen, and a normal of any length. Take the derivatives outside any branch.
LoamPoint loam_point(float3 position, float3 right, float3 down, float3 normal) {
    float3 n = normalize(normal);
    // East, as it climbs the slope. A wall that faces east or west has no such line.
    float3 tangent = float3(n.y, -n.x, 0.0);
    if (dot(tangent, tangent) < 1e-8) {
        tangent = float3(1.0, 0.0, 0.0);
    }
    tangent = normalize(tangent);
    LoamPoint at;
    at.x = position.x;
    at.y = position.y;
    at.z = position.z;
    at.right_x = right.x;
    at.right_y = right.y;
    at.right_z = right.z;
    at.down_x = down.x;
    at.down_y = down.y;
    at.down_z = down.z;
    at.normal_x = n.x;
    at.normal_y = n.y;
    at.normal_z = n.z;
    at.tangent_x = tangent.x;
    at.tangent_y = tangent.y;
    at.tangent_z = tangent.z;
#ifdef LOAM_MESHES
    at.chart = loam_chart_none();
#endif
    return at;
}

// The arguments of a gradient read.
float2 loam_tap_uv(LoamTap tap) {
    return float2(tap.u, tap.v);
}

float2 loam_tap_right(LoamTap tap) {
    return float2(tap.right_u, tap.right_v);
}

float2 loam_tap_down(LoamTap tap) {
    return float2(tap.down_u, tap.down_v);
}

// The tap to read the relief texture with under `settle`. Anisotropic filtering averages the ranks
// along the whole footprint, but takes their spread from the mip of its short axis, so layers would
// lose coverage at grazing angles. This moves that mip 3/4 of the way to the long axis's.
LoamTap loam_tap_spread(LoamTap tap) {
    float2 longer = loam_tap_right(tap);
    float2 down = loam_tap_down(tap);
    if (dot(down, down) > dot(longer, longer)) {
        longer = down;
    }
    float area = abs(tap.right_u * tap.down_v - tap.right_v * tap.down_u);
    float ratio = sqrt(sqrt(area / max(dot(longer, longer), 1e-30)));
    LoamTap t = tap;
    t.right_u = longer.x;
    t.right_v = longer.y;
    t.down_u = -longer.y * ratio;
    t.down_v = longer.x * ratio;
    return t;
}

LoamTexel loam_texel(float4 value) {
    LoamTexel texel;
    texel.r = value.r;
    texel.g = value.g;
    texel.b = value.b;
    texel.a = value.a;
    return texel;
}

float3 loam_texel_rgb(LoamTexel texel) {
    return float3(texel.r, texel.g, texel.b);
}

// Linear albedo.
float3 loam_sample_color(LoamSample s) {
    return float3(loam_saturate(s.red), loam_saturate(s.green), loam_saturate(s.blue));
}

// Occlusion, roughness and metalness.
float3 loam_sample_orm(LoamSample s) {
    return float3(loam_saturate(s.occlusion), loam_saturate(s.roughness),
            loam_saturate(s.metalness));
}

// The unit normal to light with, in the space of the point's own.
float3 loam_sample_world_normal(LoamSample s, LoamPoint at) {
    float3 n = float3(at.normal_x, at.normal_y, at.normal_z);
    float3 tangent = float3(at.tangent_x, at.tangent_y, at.tangent_z);
    float3 across = cross(n, tangent);
#ifdef LOAM_MESHES
    across *= at.chart.handedness;
#endif
    return normalize(n + tangent * s.slope_x + across * s.slope_y);
}

// ---- Rebase -------------------------------------------------------------------------------------

// Moving a layer's origins by whole cells, for an engine that rebases its world and has no libloam to
// ask for new constants. No taps.

// How many textures one cell spans along a projection's first and second axis. Each is a whole number,
// a multiple of 1/1024 and the rest, which keeps the products exact for 16384 cells either way.
struct LoamStrides {
    float3 first_u;
    float3 first_v;
    float3 second_u;
    float3 second_v;
};

LoamOrigin loam_origin_move(LoamOrigin origin, float cells, float3 stride_u, float3 stride_v) {
    float u = cells * stride_u.y;
    float v = cells * stride_v.y;
    LoamOrigin moved;
    moved.u = origin.u + (u - floor(u)) + cells * stride_u.z;
    moved.v = origin.v + (v - floor(v)) + cells * stride_v.z;
    moved.whole_u = origin.whole_u + int(cells) * int(stride_u.x) + int(floor(u));
    moved.whole_v = origin.whole_v + int(cells) * int(stride_v.x) + int(floor(v));
    return moved;
}

LoamOrigin loam_origin_rebase(LoamOrigin origin, float first, float second, LoamStrides strides) {
    LoamOrigin moved = loam_origin_move(origin, first, strides.first_u, strides.first_v);
    return loam_origin_move(moved, second, strides.second_u, strides.second_v);
}

// The layer for points that count from `cell`, three whole numbers.
LoamLayer loam_layer_rebase(LoamLayer layer, float3 cell, LoamStrides strides) {
    LoamLayer moved = layer;
    moved.top = loam_origin_rebase(layer.top, cell.x, cell.z, strides);
    moved.side = loam_origin_rebase(layer.side, -cell.z, -cell.y, strides);
    moved.front = loam_origin_rebase(layer.front, cell.x, -cell.y, strides);
    return moved;
}

// ---- What you supply ----------------------------------------------------------------------------

// Material textures repeat and have mips. Read them with the tap's gradients, which is safe in a
// branch and lets anisotropic filtering work. A fetch is these three reads, or the first one or two.
LoamTexel loam_read_color(int material, LoamTap tap); // sRGB, decoded to linear
LoamTexel loam_read_surface(int material, LoamTap tap);
LoamTexel loam_read_relief(int material, LoamTap tap); // see loam_tap_spread
// The `histogram` tiling's table: bilinear, clamped, one level.
LoamTexel loam_read_table(int material, float u, float v);

// The layers that may show at a pixel: firmest first under `settle`, else in list order.
int loam_slot_count(int pixel);
LoamLayer loam_slot_layer(int pixel, int slot);
// Weights need not sum to 1. Bands above 0 are the softer masks of `laplacian`.
float loam_slot_weight(int pixel, int slot, int band);
// To learn the shares, start them at 0, add in the first of these and multiply all in the second.
// Otherwise leave both empty.
void loam_slot_share(int pixel, int slot, float share);
void loam_scale_shares(int pixel, float factor);

// ---- Fetch --------------------------------------------------------------------------------------

// How far a tap is from a texel's centre in the mip that is `texels` wide: 0 on one, 1 amid four.
float loam_tap_amid(LoamLayer layer, LoamTap tap, float texels) {
    float x = tap.u * floor(texels);
    float y = tap.v * floor(texels / layer.aspect);
    float across = x - floor(x + 0.5);
    float down = y - floor(y + 0.5);
    return 1.0 - 2.0 * (across * across + down * down);
}

// Internal: the same between a minified tap's two mips. The first mips lose too little to be worth
// the arithmetic.
float loam_tap_amid_mips(LoamLayer layer, LoamTap tap) {
    float level = floor(tap.lod);
    float texels = layer.texels * exp2(-level);
    float amid = loam_tap_amid(layer, tap, texels);
    amid += (loam_tap_amid(layer, tap, texels * 0.5) - amid) * (tap.lod - level);
    return amid * loam_saturate(tap.lod - 1.0);
}

// The variance of the ranks under a minified tap, from that inside its texels.
float loam_tap_variance(LoamLayer layer, LoamTap tap, float inside) {
    if (tap.lod > 1.0) {
        return loam_variance_amid(inside, loam_tap_amid_mips(layer, tap));
    }
    return inside;
}

// Internal: the CPU finds a tap's texels as it reads the colour, so that comes first. A generated
// material replaces this: the relief's own gradients need registers that the colour would hold.
bool loam_relief_leads() {
    return false;
}

// Reads a material at one place: 1 to 3 taps. The slopes come back without the material's mean
// tilt, which would otherwise show every turned tile under a low sun.
LoamSample loam_fetch(LoamLayer layer, LoamTap tap) {
    LoamTexel color;
    [branch] if (!loam_relief_leads()) {
        color = loam_read_color(layer.material, tap);
    }
    // No texel is used until all are asked for, so that a GPU waits once. What needs none comes
    // first, while there are registers to spare.
    bool distant = layer.reads_relief != 0 && tap.lod > 1.0;
    float amid = 0.0;
    if (distant) {
        amid = loam_tap_amid_mips(layer, tap);
    }
    LoamSample s = loam_sample_zero();
    s.roughness = layer.mean_roughness;
    s.occlusion = layer.mean_occlusion;
    s.metalness = layer.mean_metalness;
    s.height = layer.mean_height;
    float spread = 0.0;
    [branch] if (layer.reads_relief == 2 || (layer.reads_relief == 1 && tap.lod > 0.0)) {
        LoamTexel relief = loam_read_relief(layer.material, tap);
        spread = relief.b;
        if (layer.reads_relief == 2) {
            s.height = relief.r;
            s.metalness = relief.g;
            if (layer.tiling != LOAM_TILING_REPEAT) {
                s.height = relief.a;
            }
        }
    }
    [branch] if (loam_relief_leads()) {
        color = loam_read_color(layer.material, tap);
    }
    [branch] if (layer.reads_surface != 0) {
        LoamTexel surface = loam_read_surface(layer.material, tap);
        float x = surface.r * 2.0 - 1.0;
        float y = surface.g * 2.0 - 1.0;
        float per_z = loam_normal_per_z(x, y);
        s.slope_x = x * per_z - layer.tilt_x;
        s.slope_y = y * per_z - layer.tilt_y;
        s.roughness = surface.b;
        s.occlusion = surface.a;
    }
    s.red = color.r;
    s.green = color.g;
    s.blue = color.b;
    s.rank = color.a * 6.0 - 3.0117648;
    s.variance = spread * spread * 2.25;
    if (distant) {
        s.variance = loam_variance_amid(s.variance, amid);
    }
    return s;
}

// ---- Planes -------------------------------------------------------------------------------------

// A point seen in a layer's texture space.
struct LoamPlane {
    LoamTap tap;
    uint whole_u; // whole textures to add to the tap's position; they wrap harmlessly
    uint whole_v;
    uint seed;
};

// Turns a tap's position and gradients so that the texture appears turned anticlockwise.
LoamTap loam_tap_turn(LoamLayer layer, LoamTap tap, float cosine, float sine) {
    float u_from_v = sine / layer.aspect;
    float v_from_u = sine * layer.aspect;
    LoamTap t = tap;
    t.u = cosine * tap.u - u_from_v * tap.v;
    t.v = v_from_u * tap.u + cosine * tap.v;
    t.right_u = cosine * tap.right_u - u_from_v * tap.right_v;
    t.right_v = v_from_u * tap.right_u + cosine * tap.right_v;
    t.down_u = cosine * tap.down_u - u_from_v * tap.down_v;
    t.down_v = v_from_u * tap.down_u + cosine * tap.down_v;
    return t;
}

// The same place with its footprint `factor` times as wide. `levels` is log2(factor).
LoamTap loam_tap_widen(LoamTap tap, float factor, float levels) {
    LoamTap t = tap;
    t.right_u *= factor;
    t.right_v *= factor;
    t.down_u *= factor;
    t.down_v *= factor;
    t.lod += levels;
    return t;
}

// Internal: moves a coordinate to the centre of its texel, but for a ramp one pixel wide at the
// texel's edge. A linear filter then gives square texels, anti-aliased. It does nothing once a
// texel is smaller than a pixel.
float loam_texel_snap(float u, float right, float down, float texels) {
    float pixel = clamp(sqrt(right * right + down * down) * texels, 1e-4, 1.0);
    float edge = floor(u * texels + 0.5);
    return (edge + clamp((u * texels - edge) / pixel, -0.5, 0.5)) / texels;
}

// Projects a point along one axis: 0 is Y, 1 is X and 2 is Z. Textures on the sides stand upright.
// The footprint is widened to at least `least` metres.
LoamPlane loam_plane(LoamLayer layer, LoamPoint at, int axis, float least) {
    LoamOrigin origin = layer.top;
    LoamTap t;
    t.u = at.x;
    t.v = at.z;
    t.right_u = at.right_x;
    t.right_v = at.right_z;
    t.down_u = at.down_x;
    t.down_v = at.down_z;
    if (axis != 0) {
        origin = layer.front;
        t.v = -at.y;
        t.right_v = -at.right_y;
        t.down_v = -at.down_y;
    }
    if (axis == 1) {
        origin = layer.side;
        t.u = -at.z;
        t.right_u = -at.right_z;
        t.down_u = -at.down_z;
    }
#ifdef LOAM_MESHES
    if (layer.projection >= LOAM_PROJECTION_UV) {
        // A mesh's own maps fill the square, whatever their shape.
        float squeeze = 1.0;
        if (layer.projection == LOAM_PROJECTION_OWN) {
            squeeze /= layer.aspect;
        }
        t.u = at.chart.u;
        t.v = at.chart.v * squeeze;
        t.right_u = at.chart.right_u;
        t.right_v = at.chart.right_v * squeeze;
        t.down_u = at.chart.down_u;
        t.down_v = at.chart.down_v * squeeze;
    }
#endif
    float right = t.right_u * t.right_u + t.right_v * t.right_v;
    float down = t.down_u * t.down_u + t.down_v * t.down_v;
    float density = layer.scale * layer.texels;
    t.lod = 0.5 * log2(max(max(right, down), max(least * least, 1e-20)) * (density * density));

    float right_scale = layer.scale * sqrt(max(least * least / max(right, 1e-20), 1.0));
    float down_scale = layer.scale * sqrt(max(least * least / max(down, 1e-20), 1.0));
    t.u *= layer.scale;
    t.v *= layer.scale * layer.aspect;
    t.right_u *= right_scale;
    t.right_v *= right_scale * layer.aspect;
    t.down_u *= down_scale;
    t.down_v *= down_scale * layer.aspect;
    if (layer.cosine != 1.0) {
        t = loam_tap_turn(layer, t, layer.cosine, layer.sine);
    }

    LoamPlane plane;
    plane.tap = t;
    plane.tap.u = t.u + origin.u;
    plane.tap.v = t.v + origin.v;
    plane.whole_u = uint(origin.whole_u);
    plane.whole_v = uint(origin.whole_v);
    plane.seed = uint(layer.seed) * 0x9e3779b9u + uint(axis) * 0x632be5abu;
    // Near a diagonal two projections see the same texels, and their ranks must be unrelated.
    if (axis == 1) {
        plane.tap.u += 0.375;
        plane.tap.v += 0.625;
    }
    if (axis == 2) {
        plane.tap.u += 0.6875;
        plane.tap.v += 0.3125;
    }
    if (layer.nearest != 0) {
        plane.tap.u = loam_texel_snap(plane.tap.u, t.right_u, t.down_u, layer.texels);
        plane.tap.v = loam_texel_snap(plane.tap.v, t.right_v, t.down_v,
                layer.texels / layer.aspect);
    }
    return plane;
}

// The same point in a texture that is 2^shift times as large. `scale` is 2^-shift.
LoamPlane loam_plane_enlarge(LoamPlane plane, int shift, float scale) {
    uint bits = uint(shift);
    LoamPlane p;
    p.tap = loam_tap_widen(plane.tap, scale, -float(bits));
    p.whole_u = plane.whole_u >> bits;
    p.whole_v = plane.whole_v >> bits;
    p.tap.u = (plane.tap.u + float(plane.whole_u - (p.whole_u << bits))) * scale;
    p.tap.v = (plane.tap.v + float(plane.whole_v - (p.whole_v << bits))) * scale;
    p.seed = plane.seed + bits * 0x85ebca6bu;
    return p;
}

// ---- Tilings: lattice ---------------------------------------------------------------------------

// The triangle lattice under every tiling but `repeat`. Each vertex owns a hexagonal tile, which
// shows its own part of the texture. A whole number of cells fits a texture, 3 across and 4 down,
// so whole textures of a LoamOrigin are whole cells.

// A corner of the triangle around a point.
struct LoamCorner {
    float weight; // barycentric, over that of the nearest corner
    float code; // its step from the cell: along a, plus twice along b
};

// The triangle around a point, nearest corner first: most pixels need no other.
struct LoamLattice {
    float a; // the cell, in skewed coordinates
    float b;
    LoamCorner first;
    LoamCorner second;
    LoamCorner third;
};

struct LoamVertex {
    float u; // the point, wrapped with the lattice
    float v;
    float away_u; // the point as seen from the vertex
    float away_v;
    uint hash;
};

LoamLattice loam_lattice(LoamLayer layer, LoamPlane plane) {
    float b = plane.tap.v * layer.lattice_v;
    float a = plane.tap.u * layer.lattice_u - 0.5 * b;
    LoamLattice lattice;
    lattice.a = floor(a);
    lattice.b = floor(b);
    float in_a = a - lattice.a;
    float in_b = b - lattice.b;

    // Both triangles of a cell have the corners (1, 0) and (0, 1); the tip is (0, 0) or (1, 1).
    float beyond = in_a + in_b - 1.0;
    float tip = abs(beyond);
    float tip_code = beyond > 0.0 ? 3.0 : 0.0;
    float along_a = min(in_a, 1.0 - in_b);
    float along_b = min(in_b, 1.0 - in_a);
    float high = max(along_a, along_b);
    float low = min(along_a, along_b);
    float high_code = along_a > along_b ? 1.0 : 2.0;

    float per_first = 1.0 / max(tip, high);
    lattice.first.weight = 1.0;
    lattice.first.code = tip > high ? tip_code : high_code;
    lattice.second.weight = clamp(tip, low, high) * per_first;
    lattice.third.weight = min(tip, low) * per_first;
    lattice.third.code = tip < low ? tip_code : 3.0 - high_code;
    lattice.second.code = tip_code + 3.0 - lattice.first.code - lattice.third.code;
    return lattice;
}

LoamCorner loam_lattice_corner(LoamLattice lattice, int index) {
    if (index == 0) {
        return lattice.first;
    }
    if (index == 1) {
        return lattice.second;
    }
    return lattice.third;
}

LoamVertex loam_lattice_vertex(LoamLayer layer, LoamPlane plane, LoamLattice lattice,
        LoamCorner corner) {
    float step_b = corner.code > 1.5 ? 1.0 : 0.0;
    float a = lattice.a + (corner.code - 2.0 * step_b);
    float b = lattice.b + step_b;
    LoamVertex vertex;
    vertex.u = plane.tap.u;
    vertex.v = plane.tap.v;
    vertex.away_u = plane.tap.u - (a + 0.5 * b) * (1.0 / layer.lattice_u);
    vertex.away_v = plane.tap.v - b * (1.0 / layer.lattice_v);
    if (layer.wrap_u > 0.0) {
        float rows = floor((b + 0.5) / layer.wrap_v) * layer.wrap_v;
        float columns = floor((a + 0.5 * rows + 0.5) / layer.wrap_u) * layer.wrap_u;
        a += 0.5 * rows - columns;
        b -= rows;
        vertex.u -= columns / layer.lattice_u;
        vertex.v -= rows / layer.lattice_v;
    }
    uint cell_a = uint(int(a)) + plane.whole_u * 3u - plane.whole_v * 2u;
    uint cell_b = uint(int(b)) + plane.whole_v * 4u;
    vertex.hash = loam_hash(((cell_a & 65535u) | (cell_b << 16u)) + plane.seed);
    return vertex;
}

// Reads a vertex's tile. Offsets are whole texels, since bilinear filtering between texels loses a
// third of the fine contrast.
LoamSample loam_tile_fetch(LoamLayer layer, LoamTap at, LoamVertex vertex) {
    LoamTap tap = at;
    tap.u = vertex.u;
    tap.v = vertex.v;
    float cosine = 1.0;
    float sine = 0.0;
    if (layer.rotate != 0) {
        float turns = float(vertex.hash >> 20u) * 0.000244140625;
        cosine = loam_sine(turns + 0.25);
        sine = loam_sine(turns);
        tap.u = vertex.away_u;
        tap.v = vertex.away_v;
        tap = loam_tap_turn(layer, tap, cosine, sine);
    }
    tap.u += float(vertex.hash & 63u) * layer.snap_u;
    tap.v += float((vertex.hash >> 6u) & 63u) * layer.snap_v;
    LoamSample s = loam_fetch(layer, tap);
    if (layer.rotate != 0) {
        s = loam_sample_turn(s, cosine, sine);
    }
    return s;
}

// ---- Tilings: hex -------------------------------------------------------------------------------

// Mikkelsen, "Practical Real-Time Hex-Tiling", JCGT 11(3), 2022: barycentric weights to the seventh
// power, times a term that favours the brighter tile. Loam drops a tile whose weight is under 1/512
// of the nearest one's, and uses the colour's weights for every map. 1 to 3 fetches.
LoamSample loam_tile_hex(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_lattice(layer, plane);
    LoamMix tiles = loam_mix_begin();
    for (int index = 0; index < 3; index++) {
        LoamCorner corner = loam_lattice_corner(lattice, index);
        float cube = corner.weight * corner.weight * corner.weight;
        float weight = max(cube * cube * corner.weight - 0.001953125, 0.0);
        [branch] if (weight > 0.0) {
            LoamVertex vertex = loam_lattice_vertex(layer, plane, lattice, corner);
            LoamSample s = loam_tile_fetch(layer, plane.tap, vertex);
            float content = 0.4 + 0.6 * loam_luma(s.red, s.green, s.blue);
            tiles = loam_mix_add(tiles, s, weight * content);
        }
    }
    return loam_mix_mean(tiles);
}

// ---- Tilings: histogram -------------------------------------------------------------------------

// Heitz and Neyret, "High-Performance By-Example Noise using a Histogram-Preserving Blending
// Operator", 2018, with Burley's sharper weights and brightness-only histogram (JCGT 8(4), 2019).
// Loam makes the brightness Gaussian as it reads, not beforehand, so one set of textures serves
// every tiling, mips stay in linear light, and the half of all pixels that lie inside one tile come
// back untouched for a single fetch. The other channels get their variance back.
// 1 to 3 fetches, 1.6 on average, and where there are several, a table read for each and one more.

float loam_histogram_weight(LoamCorner corner) {
    float x = loam_saturate(2.0 * corner.weight - 1.0);
    return x * x;
}

// The table's row for a mip, at x from 0 to 1: between the centres of 128 by 16 texels.
LoamTexel loam_histogram_table(LoamLayer layer, float x, float lod) {
    return loam_read_table(layer.material, loam_saturate(x) * 0.9921875 + 0.00390625,
            clamp(lod, 0.0, 15.0) * 0.0625 + 0.03125);
}

float loam_histogram_mean(LoamLayer layer) {
    return loam_luma(layer.mean_red, layer.mean_green, layer.mean_blue);
}

// A sample's brightness as a normal variable with deviation 1/8.
float loam_histogram_forward(LoamLayer layer, LoamSample s, float lod) {
    float d = (loam_luma(s.red, s.green, s.blue) - loam_histogram_mean(layer)) * layer.luma_scale;
    return loam_histogram_table(layer, loam_table_place(d), lod).r - 0.5;
}

LoamSample loam_histogram_restore(LoamLayer layer, LoamMix tiles, float gaussian, float lod) {
    LoamTexel entry = loam_histogram_table(layer, 0.5 + gaussian / sqrt(tiles.squares), lod);
    float e = 2.0 * entry.g - 1.0;
    float mean_luma = loam_histogram_mean(layer);
    float luma = mean_luma + e / (max(1.0 - abs(e), 0.001) * layer.luma_scale);

    LoamSample mean = loam_mix_mean(tiles);
    float stretch = loam_mix_stretch(tiles);
    LoamSample s = loam_sample_stretch(layer, mean, stretch);
    if (layer.reads_surface != 0) {
        s.roughness += (mean.roughness - entry.b) * stretch;
    }
    // Fading the correction in hides the table's own error at the rim of a tile's untouched middle.
    float correction = (luma - loam_luma(s.red, s.green, s.blue)) * min(stretch * 16.0, 1.0) /
            max(mean_luma, 1e-6);
    s.red += correction * layer.mean_red;
    s.green += correction * layer.mean_green;
    s.blue += correction * layer.mean_blue;
    return loam_sample_limit(s, mean);
}

// Internal: how many tiles show. As a loop's bound it keeps a compiler from writing the loop out
// three times.
int loam_histogram_count(LoamLattice lattice) {
    int count = 1;
    if (lattice.second.weight > 0.0) {
        count = 2;
    }
    if (lattice.third.weight > 0.0) {
        count = 3;
    }
    return count;
}

// Internal: the lattice, with this tiling's weights.
LoamLattice loam_histogram_lattice(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_lattice(layer, plane);
    // In the last mip all tiles are the same, and the nearest will do.
    float last = log2(layer.texels * max(1.0 / layer.aspect, 1.0));
    float second = plane.tap.lod < last ? loam_histogram_weight(lattice.second) : 0.0;
    lattice.third.weight = min(loam_histogram_weight(lattice.third), second);
    lattice.second.weight = second;
    return lattice;
}

// Internal: a corner's tile.
LoamSample loam_histogram_fetch(LoamLayer layer, LoamPlane plane, LoamLattice lattice,
        LoamCorner corner) {
    return loam_tile_fetch(layer, plane.tap, loam_lattice_vertex(layer, plane, lattice, corner));
}

LoamSample loam_tile_histogram(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_histogram_lattice(layer, plane);
    float second = lattice.second.weight;
    float third = lattice.third.weight;
    // A GPU has few registers to spare in this loop, so one number holds all three codes.
    uint codes = uint(int(lattice.first.code + 4.0 * lattice.second.code +
            16.0 * lattice.third.code));
    LoamMix tiles = loam_mix_begin();
    float gaussian = 0.0;
    [loop] for (int index = 0; index < loam_histogram_count(lattice); index++) {
        LoamCorner corner = lattice.first;
        corner.code = float((codes >> uint(2 * index)) & 3u);
        LoamSample s = loam_histogram_fetch(layer, plane, lattice, corner);
        float weight = loam_lattice_corner(lattice, index).weight;
        tiles = loam_mix_add(tiles, s, weight);
        [branch] if (second > 0.0) {
            gaussian += weight * loam_histogram_forward(layer, s, plane.tap.lod);
        }
    }
    LoamSample mixed = tiles.sum;
    [branch] if (second > 0.0) {
        // Summed anew, so that the loop need not carry them.
        tiles.total = 1.0 + second + third;
        tiles.squares = 1.0 + second * second + third * third;
        mixed = loam_histogram_restore(layer, tiles, gaussian, plane.tap.lod);
    }
    return mixed;
}

// Internal: the same with the loop written out, which a GPU runs a tenth faster. It has three times
// the fetches' code, so a generated material takes it only if no layer has other loops around it.
LoamSample loam_histogram_unrolled(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_histogram_lattice(layer, plane);
    LoamSample s = loam_histogram_fetch(layer, plane, lattice, lattice.first);
    [branch] if (lattice.second.weight > 0.0) {
        LoamSample other = loam_histogram_fetch(layer, plane, lattice, lattice.second);
        float gaussian = loam_histogram_forward(layer, s, plane.tap.lod) +
                lattice.second.weight * loam_histogram_forward(layer, other, plane.tap.lod);
        LoamMix tiles = loam_mix_add(loam_mix_begin(), s, 1.0);
        tiles = loam_mix_add(tiles, other, lattice.second.weight);
        [branch] if (lattice.third.weight > 0.0) {
            other = loam_histogram_fetch(layer, plane, lattice, lattice.third);
            gaussian += lattice.third.weight * loam_histogram_forward(layer, other, plane.tap.lod);
            tiles = loam_mix_add(tiles, other, lattice.third.weight);
        }
        s = loam_histogram_restore(layer, tiles, gaussian, plane.tap.lod);
    }
    return s;
}

// ---- Tilings: laplacian -------------------------------------------------------------------------

// Laplacian blending between tiles (Wronski 2025): fine detail changes tile within a few pixels and
// coarse detail slowly, in three bands two mips apart. It needs no table.
// 1 fetch inside a tile, up to 9 where three meet.

// How much of a corner a band takes, if it fades over `width` of the way to the corner's far edge.
float loam_band_weight(LoamCorner corner, float width) {
    float x = loam_saturate(1.0 - (1.0 - corner.weight) / width);
    return x * x * (3.0 - 2.0 * x);
}

float loam_band_share(LoamLattice lattice, LoamCorner corner, float width) {
    return loam_band_weight(corner, width) / (1.0 + loam_band_weight(lattice.second, width) +
            loam_band_weight(lattice.third, width));
}

LoamSample loam_tile_laplacian(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_lattice(layer, plane);
    // Magnified, the bands start from level 0.
    float below = max(-plane.tap.lod, 0.0);
    float footprint = exp2(plane.tap.lod + below) / layer.texels;
    // A ray's hit has no gradients, and widening would leave them at 0.
    LoamTap first = plane.tap;
    float size = abs(first.right_u) + abs(first.right_v) + abs(first.down_u) + abs(first.down_v);
    float least = size > 0.0 ? 0.0 : exp2(first.lod) / layer.texels;
    first.right_u += least;
    first.down_v += least * layer.aspect;
    LoamMix finest = loam_mix_begin();
    LoamSample coarser = loam_sample_zero();
    for (int index = 0; index < 3; index++) {
        LoamCorner corner = loam_lattice_corner(lattice, index);
        LoamVertex vertex = loam_lattice_vertex(layer, plane, lattice, corner);
        LoamTap tap = first;
        float levels = below + 2.0;
        float width = min(48.0 * footprint, 0.5);
        float before = 0.0;
        for (int band = 0; band < 3; band++) {
            float share = loam_band_share(lattice, corner, width);
            [branch] if (share != before) {
                LoamSample s = loam_tile_fetch(layer, tap, vertex);
                if (band == 0) {
                    finest = loam_mix_add(finest, s, share);
                } else {
                    coarser = loam_sample_add(coarser, s, share - before);
                }
            }
            before = share;
            tap = loam_tap_widen(tap, exp2(levels), levels);
            levels = 2.0;
            width = min(width * 4.0, 1.0);
        }
    }
    LoamSample sharp = loam_mix_mean(finest);
    return loam_sample_limit(loam_sample_add(sharp, coarser, 1.0), sharp);
}

// ---- Tilings ------------------------------------------------------------------------------------

// A material laid over a plane with the layer's tiling.
LoamSample loam_tile(LoamLayer layer, LoamPlane plane) {
    [branch] if (layer.tiling == LOAM_TILING_HEX) {
        return loam_tile_hex(layer, plane);
    }
    [branch] if (layer.tiling == LOAM_TILING_HISTOGRAM) {
        return loam_tile_histogram(layer, plane);
    }
    [branch] if (layer.tiling == LOAM_TILING_LAPLACIAN) {
        return loam_tile_laplacian(layer, plane);
    }
    return loam_fetch(layer, plane.tap);
}

// ---- Macro --------------------------------------------------------------------------------------

// Macro variation, which keeps one material from being a flat colour from afar.

// Two unrelated noises, each with mean 0 and mostly within -1 to 1.
struct LoamMacro {
    float light;
    float warmth;
};

// Three octaves of gradient noise on the tile lattice. Octaves fade as they shrink to a pixel.
// No taps.
LoamMacro loam_macro_noise(LoamLayer layer, LoamPlane plane) {
    LoamMacro noise;
    noise.light = 0.0;
    noise.warmth = 0.0;
    float scale = layer.macro_scale;
    float amplitude = 1.0;
    // Each octave fades a mip sooner than the one before.
    float clear = log2(layer.texels) - 2.0 - plane.tap.lod + float(uint(layer.macro_shift));
    int octaves = 1;
    if (clear > 1.0) {
        octaves = 2;
    }
    if (clear > 2.0) {
        octaves = 3;
    }
    for (int octave = 0; octave < octaves; octave++) {
        LoamPlane large = loam_plane_enlarge(plane, layer.macro_shift - octave, scale);
        // Off the vertices of the octave before, where gradient noise is always 0.
        large.tap.u += 0.37 * amplitude;
        large.tap.v += 0.61 * amplitude;
        LoamLattice lattice = loam_lattice(layer, large);
        float visible = loam_saturate(clear - float(uint(octave)));
        float strength = 6.0 * amplitude * visible /
                (1.0 + lattice.second.weight * lattice.second.weight +
                lattice.third.weight * lattice.third.weight);
        for (int index = 0; index < 3; index++) {
            LoamCorner corner = loam_lattice_corner(lattice, index);
            LoamVertex vertex = loam_lattice_vertex(layer, large, lattice, corner);
            float u = vertex.away_u * corner.weight * corner.weight * strength;
            float v = vertex.away_v * corner.weight * corner.weight * strength;
            noise.light += u * loam_signed_byte(vertex.hash) +
                    v * loam_signed_byte(vertex.hash >> 8u);
            noise.warmth += u * loam_signed_byte(vertex.hash >> 16u) +
                    v * loam_signed_byte(vertex.hash >> 24u);
        }
        scale *= 2.0;
        amplitude *= 0.65;
    }
    return noise;
}

LoamSample loam_macro_apply(LoamLayer layer, LoamSample plain, LoamMacro noise) {
    float light = max(1.0 + layer.macro_tint * noise.light, 0.0);
    float warmth = clamp(layer.macro_tint * noise.warmth * 0.4, -1.0, 1.0);
    LoamSample s = plain;
    s.red *= light * (1.0 + warmth);
    s.green *= light;
    s.blue *= light * (1.0 - 0.5 * warmth);
    // Darker patches read as damp, so they are also smoother.
    s.roughness += layer.macro_roughness * 0.5 * noise.light;
    return s;
}

// Internal: how much of the larger copy shows.
float loam_far_weight(LoamLayer layer, LoamPlane plane) {
    if (layer.far_amount > 0.0) {
        float level = plane.tap.lod - log2(layer.texels);
        return layer.far_amount * loam_saturate(level * 0.25 + 2.0);
    }
    return 0.0;
}

// Internal: how many scales show.
int loam_far_count(LoamLayer layer, float distant) {
    if (layer.far_amount > 0.0 && distant > 0.0) {
        return 2;
    }
    return 1;
}

// The tiled material, with a larger copy mixed in from where a pixel spans 1/256 of the texture to
// where it spans 1/16. Up close the larger copy costs nothing; from afar it doubles the fetches.
LoamSample loam_tile_scales(LoamLayer layer, LoamPlane plane) {
    float distant = loam_far_weight(layer, plane);
    int count = loam_far_count(layer, distant);
    LoamMix scales = loam_mix_begin();
    LoamPlane current = plane;
    float weight = 1.0 - distant;
    [loop] for (int index = 0; index < count; index++) {
        scales = loam_mix_add(scales, loam_tile(layer, current), weight);
        current = loam_plane_enlarge(plane, layer.far_shift, layer.far_scale);
        weight = distant;
    }
    if (count == 2) {
        return loam_mix_crisp(layer, scales);
    }
    return scales.sum;
}

// ---- Layer --------------------------------------------------------------------------------------

// A layer at a point: projection, tiling, macro variation and adjustments.

// How much of the projection along an axis shows. An axis that faces the point less than 0.7 times
// as squarely as the best one gets none, so ground flatter than 35 degrees pays for one projection.
float loam_triplanar_weight(LoamPoint at, int axis) {
    float facing = abs(at.normal_y);
    if (axis == 1) {
        facing = abs(at.normal_x);
    }
    if (axis == 2) {
        facing = abs(at.normal_z);
    }
    float best = max(max(abs(at.normal_x), abs(at.normal_y)), max(abs(at.normal_z), 1e-20));
    float x = loam_saturate((facing / best - 0.7) * 3.3333337);
    return x * x;
}

// Takes a projection's slopes into the point's own frame, as the gradient of a height that fills
// space (Mikkelsen, "Surface Gradient-Based Bump Mapping Framework", JCGT 9(3), 2020). That is
// right on both sides of every axis with no special cases.
LoamSample loam_triplanar_slopes(LoamSample projected, LoamPoint at, int axis) {
    float x = projected.slope_x;
    float y = projected.slope_y;
    float z = 0.0;
    if (axis == 0) {
        z = -projected.slope_y;
        y = 0.0;
    }
    if (axis == 1) {
        z = -projected.slope_x;
        x = 0.0;
    }
    LoamSample s = projected;
    s.slope_x = x * at.tangent_x + y * at.tangent_y + z * at.tangent_z;
    s.slope_y = x * (at.normal_y * at.tangent_z - at.normal_z * at.tangent_y) +
            y * (at.normal_z * at.tangent_x - at.normal_x * at.tangent_z) +
            z * (at.normal_x * at.tangent_y - at.normal_y * at.tangent_x);
    return s;
}

// One projection's slopes as the layer lies: with the material's tilt back unless tiles turn, and
// turned with the layer.
LoamSample loam_layer_orient(LoamLayer layer, LoamSample tiled) {
    LoamSample s = tiled;
    if (layer.rotate == 0) {
        s.slope_x += layer.tilt_x;
        s.slope_y += layer.tilt_y;
    }
    if (layer.cosine != 1.0) {
        s = loam_sample_turn(s, layer.cosine, layer.sine);
    }
    return s;
}

LoamSample loam_layer_adjust(LoamLayer layer, LoamSample raw) {
    LoamSample s = raw;
    if (layer.chroma_cosine != 0.0 || layer.chroma_sine != 0.0) {
        s = loam_sample_recolor(raw, layer.chroma_cosine, layer.chroma_sine);
    }
    s.red *= layer.tint_red;
    s.green *= layer.tint_green;
    s.blue *= layer.tint_blue;
    s.slope_x = raw.slope_x * layer.normal_strength;
    s.slope_y = raw.slope_y * layer.normal_strength;
    s.roughness = loam_saturate(raw.roughness * layer.roughness_scale + layer.roughness_bias);
    s.occlusion = loam_saturate(raw.occlusion);
    s.metalness = loam_saturate(raw.metalness);
    s.height = loam_saturate(raw.height * layer.height_scale + layer.height_bias);
    s.rank = raw.rank * layer.rank_scale;
    // Without ranks all of the variance is unresolved, which makes `settle` a cross-fade.
    s.variance = max(raw.variance, 1.0 - layer.rank_scale * layer.rank_scale);
    return s;
}

// Internal: the layer from so far away that it is one colour.
LoamSample loam_layer_mean(LoamLayer layer) {
    LoamSample s = loam_sample_zero();
    s.red = layer.mean_red;
    s.green = layer.mean_green;
    s.blue = layer.mean_blue;
    s.height = layer.mean_height;
    return loam_layer_adjust(layer, s);
}

// Internal: how many axes may show. Ground well under 35 degrees need not ask about the sides.
int loam_layer_axes(LoamLayer layer, LoamPoint at) {
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR &&
            max(abs(at.normal_x), abs(at.normal_z)) > 0.69 * abs(at.normal_y)) {
        return 3;
    }
    return 1;
}

// Internal: how much of the projection along an axis a layer shows.
float loam_layer_facing(LoamLayer layer, LoamPoint at, int axis) {
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        return loam_triplanar_weight(at, axis);
    }
    return 1.0;
}

// Internal: one projection's sample with its slopes in the point's own frame.
LoamSample loam_layer_slopes(LoamLayer layer, LoamSample tiled, LoamPoint at, int axis) {
    LoamSample s = loam_layer_orient(layer, tiled);
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        s = loam_triplanar_slopes(s, at, axis);
    }
    return s;
}

// Internal: adds one projection, at each scale that shows. The scales' weights have length 1, so one
// sum serves both mixes, and a GPU keeps one sample fewer in its registers.
LoamMix loam_layer_project(LoamLayer layer, LoamPoint at, int axis, float least, LoamMix so_far,
        float facing) {
    LoamPlane plane = loam_plane(layer, at, axis, least);
    float distant = loam_far_weight(layer, plane);
    LoamMix m = so_far;
    [loop] for (int index = 0; index < loam_far_count(layer, distant); index++) {
        LoamSample s = loam_tile(layer, plane);
        float weight = 1.0 - distant;
        if (index == 1) {
            weight = distant;
        }
        if (layer.far_amount > 0.0) {
            float shrink = sqrt((1.0 - distant) * (1.0 - distant) + distant * distant);
            weight /= shrink;
            if (layer.rotate == 0) {
                // The tilt is the same at both scales, and must not be stretched.
                s.slope_x += layer.tilt_x * (shrink - 1.0);
                s.slope_y += layer.tilt_y * (shrink - 1.0);
            }
        }
        m = loam_mix_add(m, loam_layer_slopes(layer, s, at, axis), facing * weight);
        plane = loam_plane_enlarge(plane, layer.far_shift, layer.far_scale);
    }
    return m;
}

// Internal: works out anew those sums of a mix's weights that follow from the normal. A GPU then
// need not carry them through the taps.
LoamMix loam_layer_recount(LoamLayer layer, LoamPoint at, LoamMix planes) {
    float top = loam_layer_facing(layer, at, 0);
    float side = 0.0;
    float front = 0.0;
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        side = loam_triplanar_weight(at, 1);
        front = loam_triplanar_weight(at, 2);
    }
    LoamMix m = planes;
    m.squares = top * top + side * side + front * front;
    if (layer.far_amount <= 0.0) {
        m.total = top + side + front;
    }
    return m;
}

// Internal: the macro variation, as a mean over the projections.
LoamMacro loam_layer_macro(LoamLayer layer, LoamPoint at, float least) {
    LoamMacro noise;
    noise.light = 0.0;
    noise.warmth = 0.0;
    float total = 0.0;
    for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float facing = loam_layer_facing(layer, at, axis);
        if (facing > 0.0) {
            LoamMacro here = loam_macro_noise(layer, loam_plane(layer, at, axis, least));
            noise.light += here.light * facing;
            noise.warmth += here.warmth * facing;
            total += facing;
        }
    }
    noise.light /= total;
    noise.warmth /= total;
    return noise;
}

// Samples a layer with a footprint of at least `least` metres; pass 0 for the pixel's own. Costs one
// tiling per projection that shows: 1 if planar, 1 to 3 if triplanar.
LoamSample loam_layer_sample(LoamLayer layer, LoamPoint at, float least) {
    LoamMix planes = loam_mix_begin();
    [loop] for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float facing = loam_layer_facing(layer, at, axis);
        [branch] if (facing > 0.0) {
            planes = loam_layer_project(layer, at, axis, least, planes, facing);
        }
    }
    planes = loam_layer_recount(layer, at, planes);
    LoamSample s = planes.sum;
    if (abs(planes.total - 1.0) + abs(planes.squares - 1.0) > 0.0) {
        s = loam_mix_crisp(layer, planes);
    }
    if (layer.macro_tint > 0.0 || layer.macro_roughness > 0.0) {
        s = loam_macro_apply(layer, s, loam_layer_macro(layer, at, least));
    }
    s = loam_layer_adjust(layer, s);
#ifdef LOAM_MESHES
    if (layer.projection != LOAM_PROJECTION_PLANAR) {
        s = loam_chart_slopes(layer, s, at.chart);
    }
#endif
    return s;
}

// ---- Patches ------------------------------------------------------------------------------------

// Internal: patches, which carry `settle` past the distance at which a material's relief is lost.
//
// A sum of independent normal ranks is a normal rank, so a layer can contest with sqrt(1 - a^2) z +
// a n, where n is noise of its own, and still cover what was painted. Here n moves the layer's
// weight instead. That comes to the same, and spares the layer's taps wherever n alone decides.
// No taps.

// Noise that is standard normal up close.
struct LoamPatches {
    float value; // its mean over the pixel
    float variance; // and what is left inside the pixel
};

// A lattice vertex's value, with variance 1/6. Two numbers summed are nearer to normal than one.
float loam_patch_vertex(uint a, uint b, uint seed) {
    uint bits = loam_hash(((a & 65535u) | (b << 16u)) + seed);
    return float((bits & 65535u) + (bits >> 16u)) * 0.000015259022 - 1.0;
}

// Value noise in a cell of a triangle lattice. The weights have length 1, so the variance is 1 at
// every point, and not only at the vertices.
float loam_patch_octave(uint a, uint b, float in_a, float in_b, uint seed) {
    float beyond = in_a + in_b - 1.0;
    uint far = uint(int(beyond > 0.0 ? 1.0 : 0.0));
    float tip = abs(beyond);
    float along_a = min(in_a, 1.0 - in_b);
    float along_b = min(in_b, 1.0 - in_a);
    tip *= tip * (2.0 - tip);
    along_a *= along_a * (2.0 - along_a);
    along_b *= along_b * (2.0 - along_b);
    float sum = tip * loam_patch_vertex(a + far, b + far, seed) +
            along_a * loam_patch_vertex(a + 1u, b, seed) +
            along_b * loam_patch_vertex(a, b + 1u, seed);
    return sum * sqrt(6.0 / (tip * tip + along_a * along_a + along_b * along_b));
}

// Each octave's lattice is sqrt(7) times as fine as the last, and turned by 19 degrees. That takes
// whole cells to whole cells, so the noise keeps its detail at any distance from the origin.
LoamPatches loam_patch_plane(LoamLayer layer, LoamPlane plane) {
    LoamPlane large = loam_plane_enlarge(plane, layer.patch_shift, layer.patch_scale);
    float b = large.tap.v * 4.0;
    float a = large.tap.u * 3.0 - 0.5 * b;
    uint cell_a = large.whole_u * 3u - large.whole_v * 2u;
    uint cell_b = large.whole_v * 4u;
    uint seed = large.seed + uint(layer.patch_seed) * 0x2c1b3c6du;
    float cells = exp2(2.0 * large.tap.lod) * (12.0 / (layer.texels * layer.texels)); // a pixel
    float amplitude = 1.0;
    float power = 0.0;
    float sum = 0.0;
    float shown = 0.0;
    for (int octave = 0; octave < layer.patch_octaves; octave++) {
        float visible = amplitude * loam_saturate(1.0 - cells);
        if (visible > 0.0) {
            uint whole_a = cell_a + uint(int(floor(a)));
            uint whole_b = cell_b + uint(int(floor(b)));
            float in_a = a - floor(a);
            float in_b = b - floor(b);
            sum += visible * loam_patch_octave(whole_a, whole_b, in_a, in_b, seed);
            shown += visible * visible;
            cell_a = whole_a * 2u - whole_b;
            cell_b = whole_a + whole_b * 3u;
            a = 2.0 * in_a - in_b + 0.37;
            b = in_a + 3.0 * in_b + 0.21;
        }
        power += amplitude * amplitude;
        amplitude *= 0.72;
        cells *= 7.0;
        seed += 0x297a2d39u;
    }
    LoamPatches noise;
    noise.value = sum / sqrt(power);
    noise.variance = max(1.0 - shown / power, 0.0);
    return noise;
}

// A layer's noise, with a footprint of at least `least` metres.
LoamPatches loam_layer_patches(LoamLayer layer, LoamPoint at, float least) {
    LoamPatches sum;
    sum.value = 0.0;
    sum.variance = 0.0;
    float squares = 0.0;
    for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float weight = loam_layer_facing(layer, at, axis);
        if (weight > 0.0) {
            LoamPatches seen = loam_patch_plane(layer, loam_plane(layer, at, axis, least));
            sum.value += seen.value * weight;
            sum.variance += seen.variance * (weight * weight);
            squares += weight * weight;
        }
    }
    sum.value /= sqrt(squares);
    sum.variance /= squares;
    return sum;
}

// What the part p becomes under noise of this strength, from 0 to 1. Its mean is p.
float loam_patch_part(float p, LoamPatches noise, float strength) {
    float rest = max(1.0 - strength * strength * (1.0 - noise.variance), 1e-4);
    float part = loam_normal_cdf((loam_normal_quantile(p) + strength * noise.value) / sqrt(rest));
    return clamp(part, loam_saturate(p * 256.0 - 255.0), loam_saturate(p * 256.0));
}

// ---- Beside -------------------------------------------------------------------------------------

// Internal: what a method may ask about a point, which it cannot look into.

// Metres along the longer side of the pixel.
float loam_point_footprint(LoamPoint at) {
    return sqrt(max(at.right_x * at.right_x + at.right_y * at.right_y + at.right_z * at.right_z,
            at.down_x * at.down_x + at.down_y * at.down_y + at.down_z * at.down_z));
}

// The point moved by so many metres along the axes that its slopes are given in.
LoamPoint loam_point_step(LoamPoint at, float x, float y) {
    LoamPoint moved = at;
    float up = y;
#ifdef LOAM_MESHES
    moved.chart.u += x;
    moved.chart.v -= y;
    up *= at.chart.handedness;
#endif
    moved.x += x * at.tangent_x + up * (at.normal_y * at.tangent_z - at.normal_z * at.tangent_y);
    moved.y += x * at.tangent_y + up * (at.normal_z * at.tangent_x - at.normal_x * at.tangent_z);
    moved.z += x * at.tangent_z + up * (at.normal_x * at.tangent_y - at.normal_y * at.tangent_x);
    return moved;
}

LoamSample loam_layer_beside(LoamLayer layer, LoamPoint at, float x, float y, float least) {
    return loam_layer_sample(layer, loam_point_step(at, x, y), least);
}

// ---- Methods: weights ---------------------------------------------------------------------------

// What the methods share. A method sees a pixel's layers as numbered slots, in list order, except
// that `settle` wants them firmest first. Weights need not sum to 1. A method only passes its
// point on to loam_layer_sample.

float loam_total_weight(int pixel, int band) {
    float total = 0.0;
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        total += loam_slot_weight(pixel, slot, band);
    }
    return total;
}

// A slot's weight over the total. Where nothing is painted, the first slot has it all.
float loam_weight(int pixel, int slot, int band, float total) {
    float weight = loam_slot_weight(pixel, slot, band) / max(total, 1e-30);
    if (slot == 0) {
        return total > 0.0 ? weight : 1.0;
    }
    return weight;
}

// The footprint of the Laplacian band after the one with this footprint, which is 0 for band 0.
float loam_next_band(LoamBlend blend, float footprint) {
    return min(max(footprint, blend.texel) * blend.band_ratio, blend.coarsest);
}

// Bands overshoot at an edge between dark and bright: this keeps each channel in the sources' range.
LoamSample loam_clamp_bands(LoamBlend blend, LoamSample sum) {
    LoamSample s = sum;
    s.red = clamp(s.red, blend.least.red, blend.most.red);
    s.green = clamp(s.green, blend.least.green, blend.most.green);
    s.blue = clamp(s.blue, blend.least.blue, blend.most.blue);
    s.slope_x = clamp(s.slope_x, blend.least.slope_x, blend.most.slope_x);
    s.slope_y = clamp(s.slope_y, blend.least.slope_y, blend.most.slope_y);
    s.roughness = clamp(s.roughness, blend.least.roughness, blend.most.roughness);
    s.occlusion = clamp(s.occlusion, blend.least.occlusion, blend.most.occlusion);
    s.metalness = clamp(s.metalness, blend.least.metalness, blend.most.metalness);
    s.height = clamp(s.height, blend.least.height, blend.most.height);
    return s;
}

// ---- Methods: settle ----------------------------------------------------------------------------

// Each layer settles into the low spots of the firmer ones, and covers just what was painted.
//
// A material's heights are replaced by their ranks, spread as a standard normal variable, so the
// threshold that leaves a part p of it showing is a quantile, whatever its histogram was. Mips keep
// the mean and the variance of the ranks in each texel, and a pixel's share is the chance that a
// rank inside it passes. So edges anti-alias, and from afar the share is the weight. Fournier and
// Sauvage's Mix-Max (2024) also filters a contest of heights by mean and variance; its weights are
// not coverage.
// One layer sample per painted layer, and none for those under a layer that takes all.

// How wide an edge is, as a deviation of ranks, squared. 1.447 makes the step as steep at the
// median as a linear ramp over twice `softness` of the texels.
float loam_settle_edge(float softness) {
    return max(softness * softness * 2.094, 1e-8);
}

// The part of a pixel that a layer keeps, if it is to keep the part p on average.
float loam_settle_keep(float rank, float variance, float p, float softness) {
    float edge = loam_settle_edge(softness);
    float threshold = loam_normal_quantile(p) * sqrt(1.0 + edge);
    float keep = loam_normal_cdf((rank + threshold) / sqrt(variance + edge));
    // The very highest tops would otherwise pop in as p leaves 0, and the deepest cracks at 1.
    return clamp(keep, loam_saturate(p * 256.0 - 255.0), loam_saturate(p * 256.0));
}

// What shows of a partly covered pixel is its tops, which differ from its mean. For normal ranks the
// shift is an inverse Mills ratio, which is close to 1.6 (1 - keep).
LoamSample loam_settle_tops(LoamLayer layer, LoamSample whole, float keep) {
    float edge = loam_settle_edge(layer.softness);
    float shift = 1.6 * (1.0 - keep) * whole.variance / sqrt(whole.variance + edge);
    LoamSample s = whole;
    s.red += layer.lean_red * shift;
    s.green += layer.lean_green * shift;
    s.blue += layer.lean_blue * shift;
    s.roughness += layer.lean_roughness * shift;
    s.occlusion += layer.lean_occlusion * shift;
    s.metalness += layer.lean_metalness * shift;
    s.height += layer.lean_height * shift;
    return s;
}

// A slot's weight over the sum of its own and the later ones', which is `rest`.
float loam_settle_part(float weight, float rest, float total) {
    float p = rest - weight > total * 4e-6 ? weight / max(rest, 1e-30) : 1.0;
    return weight > 0.0 ? p : (total > 0.0 ? 0.0 : 1.0);
}

// A pixel part of the way through its slots.
struct LoamSettling {
    LoamSample sum;
    float total; // of all the weights
    float rest; // of those still to come
    float left; // the part of the pixel that no layer has kept yet

    float patchy; // `patches` and `thickness` of the layers to come, times their weights
    float thick;
    float reach; // how much their heights count
    float shade; // what lips leave of their occlusion
    float lift; // metres that the surface stands over the ground; 0 on average

    // The latest layers that have the same ranks: their number, and of what was left for them, the
    // part that they were to keep and the part that they kept.
    int twin;
    float twin_part;
    float twin_keep;

    // For a colour map and puddles.
    float gain_red;
    float gain_green;
    float gain_blue;
    float water; // the part of the layers to come that lies under it
    float soaked; // how damp even high ground is
    float wet; // the part of the pixel under water
    float under; // the same with a wide edge, for the depth and the damp rim
};

LoamSettling loam_settle_begin(int pixel) {
    float zero = 0.0;
    float one = 1.0;
    LoamSettling state;
    state.sum = loam_sample_zero();
    state.total = zero;
    state.patchy = zero;
    state.thick = zero;
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        float weight = loam_slot_weight(pixel, slot, 0);
        state.total += weight;
        state.patchy += weight * layer.patches;
        state.thick += weight * layer.thickness;
    }
    state.rest = state.total;
    state.left = one;
    state.reach = one;
    state.shade = one;
    state.lift = zero;
    state.twin = 0;
    state.twin_part = zero;
    state.twin_keep = zero;
    state.gain_red = one;
    state.gain_green = one;
    state.gain_blue = one;
    state.water = zero;
    state.soaked = zero;
    state.wet = zero;
    state.under = zero;
    return state;
}

// Internal: an edge is as patchy as the less patchy of its sides.
float loam_settle_patches(LoamLayer layer, float patchy, float rest) {
    return clamp(patchy / max(rest, 1e-6), 0.0, layer.patches);
}

// Internal: the part that a layer is to keep around this point, if it is to keep p on average.
float loam_settle_patch(LoamLayer layer, LoamPoint at, float p, float strength, float least) {
    float asked = p * (1.0 - p) * strength;
    if (layer.patches > 0.0 && asked > 0.0) {
        float part = loam_patch_part(p, loam_layer_patches(layer, at, least), strength);
        return asked > 0.0 ? part : p;
    }
    return p;
}

// Internal: the colour map's work on a sample.
LoamSample loam_settle_gain(LoamSettling state, LoamSample plain, float amount) {
    LoamSample s = plain;
    s.red *= 1.0 + (state.gain_red - 1.0) * amount;
    s.green *= 1.0 + (state.gain_green - 1.0) * amount;
    s.blue *= 1.0 + (state.gain_blue - 1.0) * amount;
    return s;
}

// Internal: adds a layer's height. What settles into it lies level with its edge, or on the relief
// that it buries where that is higher. So it starts flat, and gains its own relief as the layer's
// part p nears 0. The layer sinks by as much as the filling raises it, which keeps the mean.
// `level` is the rank at the edge.
LoamSettling loam_settle_fill(LoamSettling so_far, LoamLayer layer, LoamSample whole, float p,
        float level, float keep, bool contested) {
    float mean = loam_layer_mean(layer).height;
    float height = keep * whole.height;
    float open = 1.0;
    if (contested && layer.reads_relief == 2 && layer.has_height > 0.0) {
        float edge = loam_settle_edge(layer.softness);
        float spread = 1.6 * whole.variance / sqrt(whole.variance + edge);
        float depth = max(level - whole.rank + keep * spread, 0.0);
        float low = whole.height - layer.lean_height * keep * spread;
        float filled = min(low + layer.lean_height * depth,
                max(low, mean + layer.lean_height * level));
        float sunk = layer.lean_height * (1.0 - p) * (level + 1.6 * p);
        open = (1.0 - p) * (1.0 - p);
        open *= open;
        // The last few tops come down to meet it, or they would stand on walls.
        float top = whole.height + layer.lean_height * (1.0 - keep) * spread - sunk;
        top += (mean - top) * open * loam_saturate(1.0 - 1.5 * (whole.rank - level) - spread);
        height = keep * top + (1.0 - keep) * (1.0 - open) * (filled - sunk);
    }
    LoamSettling state = so_far;
    float passed = (1.0 - keep) * open;
    state.sum.height += state.reach * height;
    state.lift += state.reach * layer.relief * (height - mean * (1.0 - passed));
    state.reach *= passed;
    return state;
}

// Internal: the lip where a layer meets later ones of another thickness. It is the shape of the
// edge blurred, from three rank reads around the point. Those stop once a pixel is far wider.
LoamSettling loam_settle_lip(LoamSettling so_far, LoamLayer layer, LoamPoint at, LoamSample shown,
        float p, float keep) {
    float rise = so_far.thick / max(so_far.rest, 1e-6) - layer.thickness;
    rise = p * (1.0 - p) > 0.0 ? clamp(rise, -layer.lip, layer.lip) : 0.0;
    float close = loam_saturate(1.5 - 0.5 * loam_point_footprint(at) / layer.lip);
    float blurred = keep;
    LoamSettling state = so_far;
    [branch] if (abs(rise) * close * state.left > 1e-6) {
        LoamLayer ranks = layer;
        ranks.reads_surface = 0;
        if (ranks.reads_relief == 2) {
            ranks.reads_relief = 1;
        }
        float asked = abs(rise) * close * state.left > 1e-6 ? close : 0.0;
        float tilt = asked * state.left * (rise > 0.0 ? 1.0 - keep : keep) * rise *
                (2.6666667 / (layer.lip * layer.lip));
        float x = 0.5 * layer.lip;
        float y = 0.0;
        for (int corner = 0; corner < 3; corner++) {
            LoamSample s = loam_layer_beside(ranks, at, x, y, 0.6 * layer.lip);
            float kept = loam_settle_keep(s.rank, s.variance, p, 0.2);
            blurred += (kept - keep) * asked * 0.33333334;
            state.sum.slope_x += tilt * kept * x;
            state.sum.slope_y += tilt * kept * y;
            float turned = -0.5 * x - 0.8660254 * y;
            y = 0.8660254 * x - 0.5 * y;
            x = turned;
        }
    }
    float lift = state.left * rise * (p - 0.5 * (keep + blurred));
    state.lift += lift;
    state.sum.height += lift / max(layer.relief, 3.0 * layer.lip);
    float shade = rise * (0.9 / layer.lip);
    state.sum.occlusion -= state.left * keep * shown.occlusion * max(shade, 0.0) * (1.0 - blurred);
    state.shade *= 1.0 + min(shade, 0.0) * blurred;
    return state;
}

// Internal: a twin's ranks are those that the layers before it have already taken the tops of, so
// it keeps the band down to the threshold for all of them together.
float loam_settle_twin(LoamSettling state, LoamLayer layer, LoamSample whole, float p) {
    float part = state.twin_part + (1.0 - state.twin_part) * p;
    float keep = loam_settle_keep(whole.rank, whole.variance, part, layer.softness);
    keep = loam_saturate((keep - state.twin_keep) / max(1.0 - state.twin_keep, 1e-6));
    return p * (1.0 - p) > 0.0 ? keep : p;
}

// Internal: water is softer than any layer. It drowns the last ones first, and each from its cracks
// up. This counts the wet part of what a layer keeps, and adds the height of the rest.
LoamSettling loam_settle_drown(LoamSettling so_far, LoamLayer layer, LoamSample whole, float p,
        float level, float keep, bool contested) {
    LoamSettling state = so_far;
    bool rains = state.water > 0.0;
    float dry = keep;
    float dry_part = p;
    float dry_level = level;
    if (rains) {
        float above = 1.0 - state.water;
        float softness = layer.softness;
        float sunken = 1.0 - loam_settle_keep(whole.rank, whole.variance, above, 0.5);
        dry = min(keep, loam_settle_keep(whole.rank, whole.variance, above, softness));
        dry_part = min(p, above);
        dry_level = -loam_normal_quantile(dry_part);
        state.wet += state.left * (keep - dry);
        state.under += state.left * keep * sunken;
        state.water = min(state.water / max(1.0 - p, 1e-6), 1.0);
    }
    return loam_settle_fill(state, layer, whole, dry_part, dry_level, dry, contested || rains);
}

// Internal: a layer's sample. The spread of its ranks is read only if something contests them.
LoamSample loam_settle_sample(LoamPoint at, LoamSettling state, LoamLayer given, bool contested) {
    LoamLayer layer = given;
    if (!contested && !(state.water > 0.0) && layer.reads_relief == 1) {
        layer.reads_relief = 0;
    }
    return loam_layer_sample(layer, at, 0.0);
}

// Internal: lays a layer's sample so that it keeps the part p of what is left, on average.
LoamSettling loam_settle_lay(int pixel, LoamPoint at, LoamSettling so_far, int slot,
        LoamLayer layer, LoamSample whole, float p, bool contested) {
    LoamSettling state = so_far;
    LoamSample s = whole;
    float keep = p;
    float level = 0.0;
    if (layer.twin != 0 && layer.twin != state.twin) {
        state.twin = layer.twin;
        state.twin_part = 0.0;
        state.twin_keep = 0.0;
    }
    if (contested) {
        level = -loam_normal_quantile(p); // here it is free: `keep` needs it too
        keep = loam_settle_keep(whole.rank, whole.variance, p, layer.softness);
        if (layer.twin != 0) {
            keep = loam_settle_twin(state, layer, whole, p);
        }
        s = loam_settle_tops(layer, whole, keep);
    }
    if (layer.twin != 0) {
        state.twin_part += (1.0 - state.twin_part) * p;
        state.twin_keep += (1.0 - state.twin_keep) * keep;
    }
    if (layer.mapped > 0.0) {
        s = loam_settle_gain(state, s, 1.0);
    }
    s.occlusion *= state.shade;
    state.sum = loam_sample_add(state.sum, s, state.left * keep);
    state.sum.height = so_far.sum.height;
    state = loam_settle_drown(state, layer, whole, p, level, keep, contested);
    [branch] if (contested && layer.lip > 0.0) {
        state = loam_settle_lip(state, layer, at, s, p, keep);
    }
    loam_slot_share(pixel, slot, state.left * keep);
    state.left *= 1.0 - keep;
    return state;
}

// Internal: a slot's weight, but that the first takes a pixel where nothing is painted.
float loam_settle_present(int pixel, LoamSettling state, int slot) {
    float weight = loam_slot_weight(pixel, slot, 0);
    if (slot == 0) {
        return state.total > 0.0 ? weight : 1.0;
    }
    return weight;
}

// Internal: whether the next slot is painted, and has anything left for it.
bool loam_settle_shows(int pixel, LoamSettling state, int slot) {
    return min(loam_settle_present(pixel, state, slot), state.left) > 0.0;
}

// Internal: lays the next slot, whose layer this is.
LoamSettling loam_settle_next(int pixel, LoamPoint at, LoamSettling so_far, int slot,
        LoamLayer layer, bool eager) {
    LoamSettling state = so_far;
    float weight = loam_slot_weight(pixel, slot, 0);
    float present = loam_settle_present(pixel, so_far, slot);
    state.rest -= weight;
    state.patchy -= weight * layer.patches;
    state.thick -= weight * layer.thickness;
    float p = present > 0.0 ? 1.0 : 0.0;
    bool contested = false;
    if (slot + 1 < loam_slot_count(pixel)) {
        p = loam_settle_part(present, so_far.rest, state.total);
        if (layer.patches > 0.0) {
            float strength = loam_settle_patches(layer, state.patchy, state.rest);
            p = loam_settle_patch(layer, at, p, strength, 0.0);
        }
        contested = p * (1.0 - p) > 0.0;
    }
    [branch] if (eager || layer.patches <= 0.0 || p > 0.0) {
        LoamSample whole = loam_settle_sample(at, state, layer, contested);
        state = loam_settle_lay(pixel, at, state, slot, layer, whole, p, contested);
    }
    return state;
}

// Lays the next slot. Called with a literal, it lets a compiler fold that layer's constants. An
// `eager` slot is sampled whether it shows or not, so that its reads need not wait for the weights.
LoamSettling loam_settle_slot(int pixel, LoamPoint at, LoamSettling so_far, int slot, bool eager) {
    LoamSettling state = so_far;
    [branch] if (eager || loam_settle_shows(pixel, so_far, slot)) {
        state = loam_settle_next(pixel, at, so_far, slot, loam_slot_layer(pixel, slot), eager);
    } else {
        state.rest -= loam_slot_weight(pixel, slot, 0);
    }
    return state;
}

LoamSample loam_blend_settle(int pixel, LoamPoint at) {
    LoamSettling state = loam_settle_begin(pixel);
    [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        state = loam_settle_slot(pixel, at, state, slot, false);
    }
    return state.sum;
}

// `settle` with Laplacian bands on top: each band is blended with the shares of its own mip. That
// joins materials of like brightness more gently, and blurs the edges of contrasting ones.
// 1 + 2 bands layer samples per painted layer where there are several.
LoamSample loam_blend_settle_bands(LoamBlend blend, int pixel, LoamPoint at) {
    LoamSample sum = loam_blend_settle(pixel, at);
    LoamSettling begun = loam_settle_begin(pixel);
    float total = begun.total;
    float height = sum.height;
    float finer = 0.0;
    [loop] for (int band = 1; band <= blend.bands; band++) {
        float coarser = loam_next_band(blend, finer);
        float rest = total;
        float patchy = begun.patchy;
        float fine_left = 1.0;
        float left = 1.0;
        [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            float weight = loam_slot_weight(pixel, slot, 0);
            float p = loam_settle_part(weight, rest, total);
            rest -= weight;
            [branch] if (weight * (total - weight) > 0.0) {
                LoamLayer layer = loam_slot_layer(pixel, slot);
                patchy -= weight * layer.patches;
                float strength = loam_settle_patches(layer, patchy, rest);
                p = loam_settle_patch(layer, at, p, strength, 0.0);
                float softness = layer.softness;
                LoamSample fine = loam_layer_sample(layer, at, finer);
                LoamSample s = loam_layer_sample(layer, at, coarser);
                float fine_keep = loam_settle_keep(fine.rank, fine.variance, p, softness);
                float keep = loam_settle_keep(s.rank, s.variance, p, softness);
                float change = left * keep - fine_left * fine_keep;
                sum = loam_sample_add(sum, s, weight < total ? change : 0.0);
                fine_left *= 1.0 - fine_keep;
                left *= 1.0 - keep;
            }
        }
        finer = coarser;
    }
    sum = loam_clamp_bands(blend, sum);
    sum.height = height;
    return sum;
}

// ---- Methods: linear ----------------------------------------------------------------------------

// The cross-fade: share = weight. One layer sample per painted layer.
LoamSample loam_blend_linear(int pixel, LoamPoint at) {
    float total = loam_total_weight(pixel, 0);
    LoamSample sum = loam_sample_zero();
    [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        float share = loam_weight(pixel, slot, 0, total);
        [branch] if (share > 0.0) {
            LoamSample s = loam_layer_sample(loam_slot_layer(pixel, slot), at, 0.0);
            sum = loam_sample_add(sum, s, share);
            loam_slot_share(pixel, slot, share);
        }
    }
    return sum;
}

// ---- Methods: height ----------------------------------------------------------------------------

// Mishkinis, "Advanced Terrain Texture Splatting": the layers within `depth` of the best score,
// height + weight, share the pixel. Loam departs from it in three ways. A layer fades out below a
// weight of 0.1, so an unpainted one never shows. Depth 0 gives a hard edge, not a division by 0.
// And as mips flatten the heights, shares move to the weights, so distant edges do not shimmer.
// Two layer samples per painted layer where there are several, else one.

// `strongest` is the pixel's largest weight: among many layers, all may be under 0.1.
float loam_height_score(float height, float weight, float strongest, float depth) {
    float present = min(weight / min(strongest, 0.1), 1.0);
    return height + weight - (1.0 - present) * (1.0 + depth);
}

// A layer's share before normalising.
float loam_height_term(float score, float best, float depth) {
    return max(score - best + depth, 0.0);
}

LoamSample loam_blend_height(LoamBlend blend, int pixel, LoamPoint at) {
    float depth = max(blend.depth, 0.0001);
    float total = loam_total_weight(pixel, 0);
    float strongest = 0.0;
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        strongest = max(strongest, loam_weight(pixel, slot, 0, total));
    }

    float best = -8.0;
    float blurred = 0.0; // how much of the relief the footprint hides
    float relief = 1e-20;
    [loop] for (int slot_2 = 0; slot_2 < loam_slot_count(pixel); slot_2++) {
        float weight = loam_weight(pixel, slot_2, 0, total);
        float contested = strongest < 1.0 ? weight : 0.0;
        [branch] if (contested > 0.0) {
            LoamLayer layer = loam_slot_layer(pixel, slot_2);
            layer.reads_surface = 0;
            LoamSample s = loam_layer_sample(layer, at, 0.0);
            float score = loam_height_score(s.height, weight, strongest, depth);
            best = max(best, contested > 0.0 ? score : -8.0);
            blurred += contested * layer.has_height * min(s.variance, 1.0);
            relief += contested * layer.has_height;
        }
    }
    float soften = strongest < 1.0 ? blurred / relief : 1.0;

    LoamSample by_height = loam_sample_zero();
    LoamSample by_weight = loam_sample_zero();
    float terms = 1e-20;
    [loop] for (int slot_3 = 0; slot_3 < loam_slot_count(pixel); slot_3++) {
        float weight = loam_weight(pixel, slot_3, 0, total);
        [branch] if (weight > 0.0) {
            LoamSample s = loam_layer_sample(loam_slot_layer(pixel, slot_3), at, 0.0);
            float score = loam_height_score(s.height, weight, strongest, depth);
            float term = weight > 0.0 ? loam_height_term(score, best, depth) : 0.0;
            by_height = loam_sample_add(by_height, s, term);
            by_weight = loam_sample_add(by_weight, s, weight * soften);
            terms += term;
            loam_slot_share(pixel, slot_3, term);
        }
    }
    float per_term = (1.0 - soften) / terms;
    loam_scale_shares(pixel, per_term);
    for (int slot_4 = 0; slot_4 < loam_slot_count(pixel); slot_4++) {
        loam_slot_share(pixel, slot_4, loam_weight(pixel, slot_4, 0, total) * soften);
    }
    return loam_sample_add(by_weight, by_height, per_term);
}

// ---- Methods: heightlerp ------------------------------------------------------------------------

// Unreal Engine's HeightLerp, after community ports of it. Each layer is laid over the blend of
// those before it, with its opacity as the phase. One layer sample per painted layer.

// The plain alpha: the upper layer fills the lower one's cracks first.
float loam_heightlerp_alpha(float height_below, float phase) {
    return loam_saturate(2.0 * phase - height_below);
}

// The alpha with contrast.
float loam_heightlerp_contrast(float alpha, float contrast) {
    return loam_saturate((alpha - 0.5) * (1.0 + 2.0 * contrast) + 0.5);
}

LoamSample loam_blend_heightlerp(LoamBlend blend, int pixel, LoamPoint at) {
    float total = loam_total_weight(pixel, 0);
    float so_far = 0.0;
    LoamSample sum = loam_sample_zero();
    [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        float weight = loam_weight(pixel, slot, 0, total);
        so_far += weight;
        float plain = loam_heightlerp_alpha(loam_saturate(sum.height), weight / max(so_far, 1e-30));
        float alpha = loam_heightlerp_contrast(plain, blend.contrast);
        [branch] if (alpha > 0.0) {
            LoamSample s = loam_layer_sample(loam_slot_layer(pixel, slot), at, 0.0);
            sum = loam_sample_add(loam_sample_scale(sum, 1.0 - alpha), s, alpha);
            loam_scale_shares(pixel, 1.0 - alpha);
            loam_slot_share(pixel, slot, alpha);
        }
    }
    return sum;
}

// ---- Methods: landscape -------------------------------------------------------------------------

// Unreal Engine's LandscapeLayerBlend. Layers in weight and height mode are normalised together,
// then those in alpha mode are laid over them in order. Where every term is 0 Unreal shows black;
// Loam shows the weights. One layer sample per painted layer.

// A height-mode layer's share before normalising.
float loam_landscape_term(float weight, float height) {
    return loam_saturate(2.0 * weight - 1.0 + height);
}

LoamSample loam_blend_landscape(int pixel, LoamPoint at) {
    float total = loam_total_weight(pixel, 0);
    float below = 0.0; // the weight that is not in alpha mode
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        if (loam_slot_layer(pixel, slot).mode != LOAM_MODE_ALPHA) {
            below += loam_weight(pixel, slot, 0, total);
        }
    }

    LoamSample sum = loam_sample_zero();
    float terms = 0.0;
    // Laying alpha layers over in order leaves each with just its weight, so they are summed apart.
    LoamSample over = loam_sample_zero();
    [loop] for (int slot_2 = 0; slot_2 < loam_slot_count(pixel); slot_2++) {
        float weight = loam_weight(pixel, slot_2, 0, total);
        [branch] if (weight > 0.0) {
            LoamLayer layer = loam_slot_layer(pixel, slot_2);
            LoamSample s = loam_layer_sample(layer, at, 0.0);
            if (layer.mode == LOAM_MODE_ALPHA) {
                over = loam_sample_add(over, s, weight);
            } else {
                float term = weight / max(below, 1e-30);
                if (layer.mode == LOAM_MODE_HEIGHT) {
                    // The trace of weight decides only where every other term is 0.
                    term = loam_landscape_term(term, s.height) + term * 1e-8;
                }
                sum = loam_sample_add(sum, s, term);
                terms += term;
                loam_slot_share(pixel, slot_2, term);
            }
        }
    }
    float per_term = below / max(terms, 1e-30);
    loam_scale_shares(pixel, per_term);
    for (int slot_3 = 0; slot_3 < loam_slot_count(pixel); slot_3++) {
        if (loam_slot_layer(pixel, slot_3).mode == LOAM_MODE_ALPHA) {
            loam_slot_share(pixel, slot_3, loam_weight(pixel, slot_3, 0, total));
        }
    }
    return loam_sample_add(over, sum, per_term);
}

// ---- Methods: laplacian -------------------------------------------------------------------------

// Wronski, "GPU-Friendly Laplacian Texture Blending", JCGT 14(1), 2025: each frequency band is
// blended with a mask as soft as the band is coarse. Loam regroups the sum by mip,
//     M_0 C_0 + (M_1 - M_0) C_1 + ... + (M_n - M_(n-1)) C_n,
// which holds for any number of layers and needs a sample only where two mask levels differ. Bands
// finer than the pixel have equal masks, and so drop out by themselves with distance.
// One layer sample away from edges; up to 1 + bands per layer on them.
LoamSample loam_blend_laplacian(LoamBlend blend, int pixel, LoamPoint at) {
    LoamSample sum = loam_sample_zero();
    float footprint = 0.0;
    float finer_total = 0.0;
    [loop] for (int band = 0; band <= blend.bands; band++) {
        float total = loam_total_weight(pixel, band);
        [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            float change = loam_weight(pixel, slot, band, total);
            if (band == 0) {
                loam_slot_share(pixel, slot, change);
            } else {
                change -= loam_weight(pixel, slot, band - 1, finer_total);
            }
            [branch] if (change != 0.0) {
                LoamSample s = loam_layer_sample(loam_slot_layer(pixel, slot), at, footprint);
                sum = loam_sample_add(sum, s, change);
            }
        }
        finer_total = total;
        footprint = loam_next_band(blend, footprint);
    }
    return loam_clamp_bands(blend, sum);
}

// The same for exactly two slots. What one gains in a band the other loses, so a band is one test,
// and a GPU has both of its reads under way at once. Two layer samples for band 0 and for each band
// whose mask differs from the one before.
LoamSample loam_blend_laplacian_pair(LoamBlend blend, int pixel, LoamPoint at) {
    LoamSample sum = loam_sample_zero();
    float footprint = 0.0;
    float finer = 0.0;
    [loop] for (int band = 0; band <= blend.bands; band++) {
        float mask = loam_weight(pixel, 1, band, loam_total_weight(pixel, band));
        float second = mask - finer;
        float first = -second;
        if (band == 0) {
            first = 1.0 - second;
            loam_slot_share(pixel, 0, first);
            loam_slot_share(pixel, 1, second);
        }
        [branch] if (band == 0 || second != 0.0) {
            LoamSample a = loam_layer_sample(loam_slot_layer(pixel, 0), at, footprint);
            sum = loam_sample_add(sum, a, first);
            LoamSample b = loam_layer_sample(loam_slot_layer(pixel, 1), at, footprint);
            sum = loam_sample_add(sum, b, second);
        }
        finer = mask;
        footprint = loam_next_band(blend, footprint);
    }
    return loam_clamp_bands(blend, sum);
}

// ---- Methods: voxel -----------------------------------------------------------------------------

// The blend of the bvle-voxels engine: near an edge, the neighbour shows where it is taller than the
// face's own material by enough. Loam departs from it in three ways. A tall neighbour fades out at
// the zone's inner edge. Neither axis comes first. And edges widen as mips hide the heights, so
// distant ones do not shimmer.
//
// Band 0 holds the layers of the pixel's own face. Bands 1 and 2 hold those of its two neighbours,
// times the weights from loam_voxel_neighbours. One layer sample per layer in any band.

// How much of a neighbour shows, at a weight of 0 to 0.5.
float loam_voxel_alpha(float own_height, float height, float weight, float sharpness) {
    float bias = 0.5 - weight;
    float alpha = loam_saturate(((height - bias) - (own_height + bias)) * sharpness + 0.5);
    return alpha * min(weight * 20.0, 1.0);
}

// One neighbour's share. It is the mean of laying it over the other one and under it.
float loam_voxel_share(float alpha, float other_alpha) {
    return alpha * (1.0 - 0.5 * other_alpha);
}

// Adds a layer to a face. Its variance says how much of the face's relief the footprint hides.
LoamSample loam_voxel_add(LoamSample sum, LoamLayer layer, LoamSample term, float weight) {
    LoamSample s = loam_sample_add(sum, term, weight);
    s.variance += weight * layer.has_height * min(term.variance, 1.0);
    return s;
}

// Heights deviate by about 0.1, and a ramp of width w has the variance w^2 / 12.
float loam_voxel_contest(LoamBlend blend, LoamSample own, LoamSample other, float weight) {
    float hidden = 0.12 * (own.variance + other.variance);
    float sharpness = blend.sharpness / sqrt(1.0 + hidden * blend.sharpness * blend.sharpness);
    return loam_voxel_alpha(own.height, other.height, weight, sharpness);
}

LoamSample loam_blend_voxel(LoamBlend blend, int pixel, LoamPoint at) {
    float total = loam_total_weight(pixel, 0);
    float u_total = loam_total_weight(pixel, 1);
    float v_total = loam_total_weight(pixel, 2);
    float per_u = 1.0 / max(u_total, 1e-30);
    float per_v = 1.0 / max(v_total, 1e-30);
    LoamSample own = loam_sample_zero();
    LoamSample u = loam_sample_zero();
    LoamSample v = loam_sample_zero();
    [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        float in_own = loam_weight(pixel, slot, 0, total);
        float in_u = loam_slot_weight(pixel, slot, 1) * per_u;
        float in_v = loam_slot_weight(pixel, slot, 2) * per_v;
        [branch] if (in_own + in_u + in_v > 0.0) {
            LoamLayer layer = loam_slot_layer(pixel, slot);
            LoamSample s = loam_layer_sample(layer, at, 0.0);
            own = loam_voxel_add(own, layer, s, in_own);
            u = loam_voxel_add(u, layer, s, in_u);
            v = loam_voxel_add(v, layer, s, in_v);
        }
    }
    float u_alpha = loam_voxel_contest(blend, own, u, u_total);
    float v_alpha = loam_voxel_contest(blend, own, v, v_total);
    float own_share = (1.0 - u_alpha) * (1.0 - v_alpha);
    float u_share = loam_voxel_share(u_alpha, v_alpha);
    float v_share = loam_voxel_share(v_alpha, u_alpha);
    for (int slot_2 = 0; slot_2 < loam_slot_count(pixel); slot_2++) {
        loam_slot_share(pixel, slot_2, loam_weight(pixel, slot_2, 0, total) * own_share +
                loam_slot_weight(pixel, slot_2, 1) * per_u * u_share +
                loam_slot_weight(pixel, slot_2, 2) * per_v * v_share);
    }
    return loam_sample_add(loam_sample_add(loam_sample_scale(own, own_share), u, u_share), v,
            v_share);
}

// ---- Methods ------------------------------------------------------------------------------------

// Blends a pixel's layers with the method that `blend` names.
LoamSample loam_blend(LoamBlend blend, int pixel, LoamPoint at) {
    [branch] if (blend.method == LOAM_METHOD_LINEAR) {
        return loam_blend_linear(pixel, at);
    }
    [branch] if (blend.method == LOAM_METHOD_HEIGHT) {
        return loam_blend_height(blend, pixel, at);
    }
    [branch] if (blend.method == LOAM_METHOD_HEIGHTLERP) {
        return loam_blend_heightlerp(blend, pixel, at);
    }
    [branch] if (blend.method == LOAM_METHOD_LANDSCAPE) {
        return loam_blend_landscape(pixel, at);
    }
    [branch] if (blend.method == LOAM_METHOD_LAPLACIAN) {
        return loam_blend_laplacian(blend, pixel, at);
    }
    [branch] if (blend.method == LOAM_METHOD_VOXEL) {
        return loam_blend_voxel(blend, pixel, at);
    }
    [branch] if (blend.bands > 0) {
        return loam_blend_settle_bands(blend, pixel, at);
    }
    return loam_blend_settle(pixel, at);
}

// ---- Overlay ------------------------------------------------------------------------------------

// Internal: what lies over a blend: a colour map and puddles. Both ride on `settle`'s own pass, so
// under it they take no taps of the materials but the last layer's spread.

// What the rule program gives besides the weights.
struct LoamOverlay {
    float red; // of the colour map, sRGB
    float green;
    float blue;
    float water; // the part of the ground that is to be under it
};

// The mean colour of the layers that a colour map tints, part of the way through the slots.
struct LoamExpected {
    float red;
    float green;
    float blue;
    float tinted; // their share
    float rest;
    float patchy;
    float left;
};

LoamExpected loam_expected_begin(LoamSettling state) {
    LoamExpected mean;
    mean.red = 0.0;
    mean.green = 0.0;
    mean.blue = 0.0;
    mean.tinted = 0.0;
    mean.rest = state.total;
    mean.patchy = state.patchy;
    mean.left = 1.0;
    return mean;
}

// `settle` as the colour map's own pixels see it. Patches larger than those are its to tint, and
// finer ones keep their contrast.
LoamExpected loam_expected_slot(LoamBlend blend, int pixel, LoamPoint at, LoamSettling state,
        LoamExpected so_far, int slot) {
    LoamExpected mean = so_far;
    float weight = loam_slot_weight(pixel, slot, 0);
    mean.rest -= weight;
    float part = loam_settle_part(weight, so_far.rest, state.total);
    if (min(part, mean.left) > 0.0) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        mean.patchy -= weight * layer.patches;
        float strength = loam_settle_patches(layer, mean.patchy, mean.rest);
        part = loam_settle_patch(layer, at, part, strength, blend.map_texel);
        float tops = 1.6 * (1.0 - part);
        LoamSample s = loam_layer_mean(layer);
        float share = mean.left * part * layer.mapped;
        mean.red += share * (s.red + layer.lean_red * tops);
        mean.green += share * (s.green + layer.lean_green * tops);
        mean.blue += share * (s.blue + layer.lean_blue * tops);
        mean.tinted += share;
        mean.left *= 1.0 - part;
    }
    return mean;
}

float loam_overlay_gain(LoamBlend blend, float srgb, float mean, float tinted) {
    float light = srgb < 0.04045 ? srgb * 0.07739938 :
            exp2(2.4 * log2(srgb * 0.9478673 + 0.0521327));
    float gain = clamp(light * tinted / max(mean, 1e-12), 0.125, 8.0);
    return 1.0 + (gain - 1.0) * blend.map_amount;
}

// Has the layers multiplied by the colour map over their mean, so that it is met from afar and all
// their detail survives.
LoamSettling loam_overlay_tint(LoamBlend blend, LoamSettling begun, LoamExpected mean,
        LoamOverlay overlay) {
    LoamSettling state = begun;
    state.gain_red = loam_overlay_gain(blend, overlay.red, mean.red, mean.tinted);
    state.gain_green = loam_overlay_gain(blend, overlay.green, mean.green, mean.tinted);
    state.gain_blue = loam_overlay_gain(blend, overlay.blue, mean.blue, mean.tinted);
    return state;
}

// Gathers the water into puddles with slow noise, which lies in the plane of the world's first slot.
LoamSettling loam_overlay_rain(LoamBlend blend, LoamLayer first, LoamPoint at, LoamSettling begun,
        float water) {
    LoamSettling state = begun;
    state.water = water;
    if (blend.puddle_octaves > 0 && water * (1.0 - water) > 0.0) {
        LoamLayer layer = first;
        layer.patch_shift = blend.puddle_shift;
        layer.patch_scale = blend.puddle_scale;
        layer.patch_octaves = blend.puddle_octaves;
        layer.patch_seed = -1;
        LoamPatches noise = loam_layer_patches(layer, at, 0.0);
        state.water = loam_patch_part(water, noise, 0.9);
    }
    state.soaked = loam_saturate(state.water + 2.0 * water);
    return state;
}

// Water is flat, smooth, and darker and muddier with depth. Damp ground around it is darker and glossier.
LoamSettling loam_overlay_flood(LoamSettling settled) {
    LoamSettling state = settled;
    if (state.soaked > 0.0) {
        float onset = loam_saturate(state.soaked * 16.0);
        float damp = onset * loam_saturate(3.0 * state.under + 0.45 * state.soaked);
        float deep = loam_saturate(2.0 * state.under - 1.0);
        float dark = (1.0 - 0.42 * damp) * (1.0 - state.wet * (0.3 + 0.4 * deep));
        float murk = state.wet * (0.2 + 0.5 * deep);
        float dry = 1.0 - state.wet;
        state.sum.red = state.sum.red * dark * (1.0 - murk) + 0.034 * murk;
        state.sum.green = state.sum.green * dark * (1.0 - murk) + 0.03 * murk;
        state.sum.blue = state.sum.blue * dark * (1.0 - murk) + 0.022 * murk;
        state.sum.slope_x *= dry;
        state.sum.slope_y *= dry;
        state.sum.roughness = state.sum.roughness * (1.0 - 0.35 * damp) * dry + 0.04 * state.wet;
        state.sum.occlusion = state.sum.occlusion * dry + state.wet;
        state.sum.metalness *= dry;
        state.sum.height += 0.5 * state.reach * onset;
    }
    return state;
}

// Puts another method's result in the place of `settle`'s, which has found the puddles. The weights
// stand in for the shares.
LoamSettling loam_overlay_replace(int pixel, LoamSettling settled, LoamSample s) {
    float height = 0.0;
    float relief = 0.0;
    float mapped = 0.0;
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        float weight = loam_weight(pixel, slot, 0, settled.total);
        height += weight * loam_layer_mean(layer).height;
        relief += weight * layer.relief;
        mapped += weight * layer.mapped;
    }
    LoamSettling state = settled;
    state.sum = loam_settle_gain(settled, s, mapped);
    state.lift = (s.height - height) * relief;
    state.reach = 0.0;
    return state;
}

LoamSettling loam_overlay_begin(LoamBlend blend, int pixel, LoamPoint at, LoamLayer first,
        LoamOverlay overlay) {
    LoamSettling state = loam_overlay_rain(blend, first, at, loam_settle_begin(pixel),
            overlay.water);
    if (blend.map_amount > 0.0) {
        LoamExpected mean = loam_expected_begin(state);
        for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            mean = loam_expected_slot(blend, pixel, at, state, mean, slot);
        }
        state = loam_overlay_tint(blend, state, mean, overlay);
    }
    return state;
}

// Whether the method is plain `settle`, and not one that needs loam_overlay_replace.
bool loam_overlay_settles(LoamBlend blend) {
    return blend.method == LOAM_METHOD_SETTLE && blend.bands == 0;
}

// All of `settle`'s pass. Under another method it is made only where there is water.
LoamSettling loam_overlay_settle(LoamBlend blend, int pixel, LoamPoint at, LoamLayer first,
        LoamOverlay overlay) {
    LoamSettling state = loam_overlay_begin(blend, pixel, at, first, overlay);
    [branch] if (loam_overlay_settles(blend) || state.water > 0.0) {
        [loop] for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            state = loam_settle_slot(pixel, at, state, slot, false);
        }
    }
    if (!loam_overlay_settles(blend)) {
        loam_scale_shares(pixel, 0.0);
    }
    return state;
}

// ---- Debug --------------------------------------------------------------------------------------

// Debug views. Each gives a linear colour to show unlit. No taps.

static const int LOAM_DEBUG_NONE = 0;
static const int LOAM_DEBUG_WEIGHTS = 1;
static const int LOAM_DEBUG_SHARES = 2;
static const int LOAM_DEBUG_TRANSITIONS = 3;
static const int LOAM_DEBUG_ALTITUDE = 4;
static const int LOAM_DEBUG_SLOPE = 5;
static const int LOAM_DEBUG_MIP = 6;
static const int LOAM_DEBUG_LATTICE = 7;
static const int LOAM_DEBUG_TAPS = 8;
static const int LOAM_DEBUG_COLOR = 9;
static const int LOAM_DEBUG_NORMAL = 10;
static const int LOAM_DEBUG_ROUGHNESS = 11;
static const int LOAM_DEBUG_OCCLUSION = 12;
static const int LOAM_DEBUG_METALNESS = 13;
static const int LOAM_DEBUG_HEIGHT = 14;

// The linear colour that a screen shows as about these values.
LoamTexel loam_debug_shown(float red, float green, float blue) {
    LoamTexel c;
    c.r = red * (0.0125 + red * (0.6822 + red * 0.3053));
    c.g = green * (0.0125 + green * (0.6822 + green * 0.3053));
    c.b = blue * (0.0125 + blue * (0.6822 + blue * 0.3053));
    c.a = 1.0;
    return c;
}

LoamTexel loam_debug_hue(float turns, float light) {
    return loam_debug_shown(light * (0.58 + 0.42 * loam_sine(turns + 0.25)),
            light * (0.58 + 0.42 * loam_sine(turns - 0.0833)),
            light * (0.58 + 0.42 * loam_sine(turns - 0.4167)));
}

// A layer's own colour. Steps of the golden angle keep any number of them apart.
LoamTexel loam_debug_layer(int layer) {
    uint index = uint(layer);
    return loam_debug_hue(float(index) * 0.381966, 1.0 - 0.3 * float((index >> 2u) & 1u));
}

// The scale of every view that shows a number, for x from 0 to 1: dark blue, green, yellow, red.
// Draw a legend with it.
LoamTexel loam_debug_scale(float x) {
    float t = loam_saturate(x);
    return loam_debug_shown(clamp(1.5 - abs(4.0 * t - 3.0), 0.1, 0.95),
            clamp(1.5 - abs(4.0 * t - 2.0), 0.1, 0.9), clamp(1.5 - abs(4.0 * t - 1.0), 0.1, 0.9));
}

// The scale in `steps` flat bands.
LoamTexel loam_debug_bands(float x, float steps) {
    return loam_debug_scale((min(floor(x * steps), steps - 1.0) + 0.5) / steps);
}

// What the views need to know of a pixel besides its sample.
struct LoamDebug {
    LoamTexel weights; // the layers' colours, summed by weight; alpha sums the weights
    LoamTexel shares;
    float top_weight;
    float top_share;
    float top_layer; // the one with the largest share
    // The caller fills these in.
    float altitude; // 0 at the lowest ground to 1 at the highest
    float slope; // degrees
    float taps; // counted in the reads
};

LoamDebug loam_debug_begin() {
    float zero = 0.0;
    LoamDebug d;
    d.weights = loam_debug_shown(zero, zero, zero);
    d.weights.a = 1e-30;
    d.shares = d.weights;
    d.top_weight = zero;
    d.top_share = zero;
    d.top_layer = zero;
    d.altitude = zero;
    d.slope = zero;
    d.taps = zero;
    return d;
}

LoamTexel loam_debug_sum(LoamTexel sum, LoamTexel term, float weight) {
    LoamTexel c = sum;
    c.r += term.r * weight;
    c.g += term.g * weight;
    c.b += term.b * weight;
    c.a += weight;
    return c;
}

// Call it for each slot, after the blend.
LoamDebug loam_debug_add(LoamDebug so_far, int layer, float weight, float share) {
    LoamTexel color = loam_debug_layer(layer);
    LoamDebug d = so_far;
    d.weights = loam_debug_sum(d.weights, color, weight);
    d.shares = loam_debug_sum(d.shares, color, share);
    d.top_layer = share > d.top_share ? float(uint(layer)) : d.top_layer;
    d.top_weight = max(d.top_weight, weight);
    d.top_share = max(d.top_share, share);
    return d;
}

// Grey where one layer has all the weight, blue where several have some, and yellow where several
// show in one pixel.
LoamTexel loam_debug_transitions(LoamDebug d) {
    float zone = loam_saturate((1.0 - d.top_weight / d.weights.a) * 64.0);
    float mixed = loam_saturate((1.0 - d.top_share) * 3.0);
    return loam_debug_shown(0.3 - 0.2 * zone + 0.7 * mixed, 0.3 + 0.1 * zone + 0.5 * mixed,
            0.3 + 0.6 * zone * (1.0 - mixed));
}

// The layer as its squarest projection sees it.
LoamPlane loam_debug_plane(LoamLayer layer, LoamPoint at) {
    int axis = 0;
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        if (abs(at.normal_x) > abs(at.normal_y)) {
            axis = 1;
        }
        if (abs(at.normal_z) > max(abs(at.normal_x), abs(at.normal_y))) {
            axis = 2;
        }
    }
    return loam_plane(layer, at, axis, 0.0);
}

// Each tile in a colour of its own, darker towards its rim. Plain repeats make a chequerboard.
LoamTexel loam_debug_lattice(LoamLayer layer, LoamPlane plane) {
    if (layer.tiling == LOAM_TILING_REPEAT) {
        uint odd = (uint(int(floor(plane.tap.u))) + uint(int(floor(plane.tap.v))) + plane.whole_u +
                plane.whole_v) & 1u;
        return loam_debug_hue(0.1 + 0.5 * float(odd), 0.9);
    }
    LoamLattice lattice = loam_lattice(layer, plane);
    LoamVertex vertex = loam_lattice_vertex(layer, plane, lattice, lattice.first);
    float rim = lattice.second.weight * lattice.second.weight;
    return loam_debug_hue(loam_signed_byte(vertex.hash >> 12u), 1.0 - 0.6 * rim * rim);
}

// One channel of a sample, looking as it would in a baked file.
LoamTexel loam_debug_channel(int view, LoamSample s) {
    if (view == LOAM_DEBUG_NORMAL) {
        LoamTexel n = loam_sample_normal(s);
        return loam_debug_shown(n.r, n.g, n.b);
    }
    if (view == LOAM_DEBUG_ROUGHNESS) {
        return loam_debug_shown(s.roughness, s.roughness, s.roughness);
    }
    if (view == LOAM_DEBUG_OCCLUSION) {
        return loam_debug_shown(s.occlusion, s.occlusion, s.occlusion);
    }
    if (view == LOAM_DEBUG_METALNESS) {
        return loam_debug_shown(s.metalness, s.metalness, s.metalness);
    }
    if (view == LOAM_DEBUG_HEIGHT) {
        return loam_debug_shown(s.height, s.height, s.height);
    }
    LoamTexel c;
    c.r = s.red;
    c.g = s.green;
    c.b = s.blue;
    c.a = 1.0;
    return c;
}

// Any view; `layer` is the one that d.top_layer names. The bands are tenths of the altitude range,
// 10 degrees of slope up to 90, mips 0 to 11, and pairs of taps up to 24.
LoamTexel loam_debug(int view, LoamDebug d, LoamLayer layer, LoamPoint at, LoamSample s) {
    if (view == LOAM_DEBUG_WEIGHTS) {
        return loam_debug_sum(loam_debug_begin().weights, d.weights, 1.0 / d.weights.a);
    }
    if (view == LOAM_DEBUG_SHARES) {
        return d.shares;
    }
    if (view == LOAM_DEBUG_TRANSITIONS) {
        return loam_debug_transitions(d);
    }
    if (view == LOAM_DEBUG_ALTITUDE) {
        return loam_debug_bands(d.altitude, 10.0);
    }
    if (view == LOAM_DEBUG_SLOPE) {
        return loam_debug_bands(d.slope / 90.0, 9.0);
    }
    if (view == LOAM_DEBUG_MIP) {
        float lod = max(loam_debug_plane(layer, at).tap.lod, 0.0);
        return loam_debug_bands(lod / 12.0, 12.0);
    }
    if (view == LOAM_DEBUG_LATTICE) {
        return loam_debug_lattice(layer, loam_debug_plane(layer, at));
    }
    if (view == LOAM_DEBUG_TAPS) {
        return loam_debug_bands((d.taps + 0.5) / 24.0, 12.0);
    }
    return loam_debug_channel(view, s);
}

// ---- Seat ---------------------------------------------------------------------------------------

// Seats a prop in the ground: the prop is the firmest layer, its weight rises with its height, and
// the ground's layers settle into its cracks. No taps.

// A prop's surface at a pixel.
struct LoamProp {
    float3 color; // linear
    float3 normal; // a unit vector in the ground's space, with its normal map
    float3 orm;
    float2 rank; // red and green of its rank.png; (0.5, 0.111) cross-fades
};

// Internal: where to sample the ground's layers, triplanar. At the very foot that is as the ground
// itself does, so the two meet without a line. `ground` is its normal, and the height above it.
LoamPoint loam_seat_point(LoamPoint at, float4 ground, float reach) {
    float risen = loam_saturate(ground.w / (0.1 * reach));
    float3 facing = float3(at.normal_x, at.normal_y, at.normal_z) * risen +
            ground.xyz * (1.001 - risen);
    return loam_point(float3(at.x, at.y, at.z), float3(at.right_x, at.right_y, at.right_z),
            float3(at.down_x, at.down_y, at.down_z), facing);
}

// Internal: the normal that the soil is lit by, which turns from the ground's to the prop's.
float3 loam_seat_fillet(LoamPoint at, float4 ground, float reach) {
    float risen = loam_saturate(ground.w / reach);
    float turned = risen * (2.0 - risen);
    return normalize(float3(at.normal_x, at.normal_y, at.normal_z) * turned +
            ground.xyz * (1.001 - turned));
}

// Internal: `soil` is the ground's surface at loam_seat_point.
LoamProp loam_seat_blend(LoamProp prop, LoamProp soil, LoamPoint at, float4 ground, float reach) {
    float mean = prop.rank.x * 6.0 - 3.0;
    float variance = max(prop.rank.y * 9.0 - mean * mean, 0.0);
    float weight = loam_saturate(ground.w / reach * 1.1 - 0.1);
    float keep = loam_settle_keep(mean, variance, weight, 0.15);
    LoamPoint bent = loam_seat_point(at, ground, reach);
    float3 bumps = soil.normal - float3(bent.normal_x, bent.normal_y, bent.normal_z);
    LoamProp seated = prop;
    seated.color = prop.color * keep + soil.color * (1.0 - keep);
    seated.normal = normalize(prop.normal * keep +
            (loam_seat_fillet(at, ground, reach) + bumps) * (1.0 - keep));
    seated.orm = prop.orm * keep + soil.orm * (1.0 - keep);
    return seated;
}

#endif
