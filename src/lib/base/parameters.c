/* The one table of every parameter's name, range, default and help. */
#include "base/parameters.h"

#include <string.h>

#include "base/choices.inc"

#define ROW(field, type, count, least, most, choices, help, ...)                                   \
    { #field, help, type, count, offsetof(DESC, field), least, most, {__VA_ARGS__ }, choices }
#define FLOAT(field, least, most, preset, help)                                                    \
    ROW(field, LOAM_PARAMETER_FLOAT, 1, least, most, NULL, help, preset)
#define PAIR(field, least, most, first, second, help)                                              \
    ROW(field, LOAM_PARAMETER_FLOAT, 2, least, most, NULL, help, first, second)
#define INT(field, least, most, preset, help)                                                      \
    ROW(field, LOAM_PARAMETER_INT, 1, least, most, NULL, help, preset)
#define BOOL(field, help) ROW(field, LOAM_PARAMETER_BOOL, 1, 0, 1, NULL, help, 0)
#define CHOICE(field, preset, help)                                                                \
    ROW(field, LOAM_PARAMETER_CHOICE, 1, 0, LOAM_COUNT(field##_names) - 2, field##_names, help,    \
        preset)

#define DESC loam_layer_desc
static const loam_parameter layer_parameters[] = {
    FLOAT(amount, 0, 1, 1, "how much of the layer lies where its conditions hold"),
    FLOAT(cover, 0, 1, -1, "solve the first condition's threshold to cover this much ground"),
    FLOAT(repeat, 1e-4, 1e9, 4, "metres per texture"),
    FLOAT(rotation, -360, 360, 0, "turn the texture, in degrees anticlockwise"),
    PAIR(offset, -1e4, 1e4, 0, 0, "move the texture right and down, in textures"),
    CHOICE(tiling, LOAM_TILING_HISTOGRAM, "how the texture fills the surface"),
    BOOL(rotate, "turn each tile at random"),
    INT(seed, 0, INT32_MAX, 0, "picks another arrangement of tiles"),
    CHOICE(projection, LOAM_PROJECTION_PLANAR,
           "triplanar keeps cliffs from stretching; the rest are for meshes"),
    ROW(filter, LOAM_PARAMETER_CHOICE, 1, 0, LOAM_COUNT(mag_filter_names) - 2, mag_filter_names,
        "nearest keeps the texels of pixel art square", LOAM_MAG_FILTER_LINEAR),
    FLOAT(hue, -180, 180, 0, "turn the colour, in degrees from red towards green"),
    FLOAT(saturation, 0, 4, 1, "0 makes the colour grey, and 2 twice as vivid"),
    ROW(tint, LOAM_PARAMETER_COLOR, 3, 0, 16, NULL, "multiplies the colour", 1, 1, 1),
    PAIR(roughness, 0, 1, 0, 1, "what the roughness map's black and white become"),
    FLOAT(normal_strength, 0, 16, 1, "scales the normal map's slopes"),
    BOOL(invert_height, "swap the height map's tops and cracks"),
    FLOAT(height_amplitude, 0, 16, 1, "scales the height about its middle"),
    FLOAT(softness, 0, 1, -1, "settle: this layer's own softness"),
    FLOAT(firmness, -1e6, 1e6, 0, "settle: the firmer layer's relief draws the edge"),
    FLOAT(patches, 0, 1, -1, "settle: how patchy this layer's own edges are"),
    FLOAT(patch_size, 1e-4, 1e9, 0, "settle: metres across this layer's own patches"),
    FLOAT(thickness, 0, 1e6, 0, "settle: metres that it stands over other layers, for a lip"),
    BOOL(aligned, "settle: lie exactly on the earlier layer of the same material"),
    CHOICE(mode, LOAM_MODE_HEIGHT, "landscape: how the layer takes part"),
    FLOAT(macro_tint, 0, 1, 0, "strength of slow changes in colour"),
    FLOAT(macro_roughness, 0, 1, 0, "strength of slow changes in roughness"),
    FLOAT(macro_size, 1e-4, 1e9, 0, "metres across the slow changes; 32 repeats if not given"),
    FLOAT(far_amount, 0, 1, 0, "how much of a larger copy of the texture shows from afar"),
    FLOAT(far_scale, 2, 1024, 8, "how many times larger that copy is"),
    BOOL(crisp, "voxels: its faces do not blend with their neighbours"),
    BOOL(over, "lay it over the painted layers by its rule; it takes no splat channel"),
};
#undef DESC

#define DESC loam_blend_desc
static const loam_parameter blend_parameters[] = {
    CHOICE(method, LOAM_METHOD_SETTLE, "how weights become shares"),
    FLOAT(softness, 0, 1, 0.05, "settle: width of an edge up close"),
    FLOAT(patches, 0, 1, 0, "settle: break soft weights up into patches, for the view from afar"),
    FLOAT(patch_size, 1e-4, 1e9, 30, "settle: metres across the largest patches"),
    FLOAT(depth, 0, 2, 0.2, "height: how far below the best score a layer still shows"),
    BOOL(match_heights, "bring all heights to one mean and spread"),
    FLOAT(contrast, 0, 100, 0, "heightlerp: sharpens the edge"),
    INT(levels, 0, LOAM_MAX_BLEND_LEVELS, -1,
        "Laplacian bands; 4 for laplacian and 0 for settle if not given"),
    BOOL(skip_levels, "laplacian: use every second mip, for fewer taps"),
    CHOICE(mask_levels, LOAM_MASK_LEVELS_AUTO,
           "laplacian: the mask's own mips, or a soft mask steepened"),
    CHOICE(mip_filter, LOAM_MIP_FILTER_AUTO,
           "how mips are made; auto is wide for laplacian, else box"),
    FLOAT(feather, 0, 1e9, 0, "widen the edges of masks to this many pixels (metres in a recipe)"),
    FLOAT(zone, 0, 0.5, 0.25, "voxels: how far a neighbour reaches into a face, in voxels"),
    FLOAT(corner, 0, 1, 0.8, "voxel: how far along an edge a neighbour starts to weaken"),
    FLOAT(sharpness, 0, 1000, 16, "voxel: how steeply a difference in height decides"),
};
#undef DESC

#define DESC loam_condition
static const loam_parameter condition_parameters[] = {
    FLOAT(size, 1e-4, 1e9, 0, "metres across the largest blobs of noise and breakup"),
    INT(seed, 0, INT32_MAX, 0, "picks another noise"),
    FLOAT(toward, -360, 360, 0, "aspect: the direction faced, in degrees clockwise from north"),
    BOOL(uphill, "near: measure only up the slope"),
};
#undef DESC

static const struct {
    const char *type;
    size_t size;
    const loam_parameter *parameters;
    int count;
} kinds[] = {
    {"loam_layer_desc", sizeof(loam_layer_desc), layer_parameters, LOAM_COUNT(layer_parameters)},
    {"loam_blend_desc", sizeof(loam_blend_desc), blend_parameters, LOAM_COUNT(blend_parameters)},
    {"loam_condition", sizeof(loam_condition), condition_parameters,
     LOAM_COUNT(condition_parameters)},
};

const loam_parameter *loam_parameters(loam_desc_kind kind, int index) {
    if ((unsigned)kind >= (unsigned)LOAM_COUNT(kinds) || index < 0 || index >= kinds[kind].count)
        return NULL;
    return &kinds[kind].parameters[index];
}

const char *loam_method_name(loam_method method) {
    return (unsigned)method < (unsigned)LOAM_COUNT(method_names) ? method_names[method] : NULL;
}

const char *loam_tiling_name(loam_tiling tiling) {
    return (unsigned)tiling < (unsigned)LOAM_COUNT(tiling_names) ? tiling_names[tiling] : NULL;
}

static bool is_float(const loam_parameter *parameter) {
    return parameter->type == LOAM_PARAMETER_FLOAT || parameter->type == LOAM_PARAMETER_COLOR;
}

void loam_desc_init(loam_desc_kind kind, void *desc, size_t size) {
    memset(desc, 0, size);
    memcpy(desc, &size, sizeof size);
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(kind, i)); i++) {
        if (parameter->offset >= size || parameter->type == LOAM_PARAMETER_BOOL)
            continue;
        void *field = (char *)desc + parameter->offset;
        for (int k = 0; k < parameter->count; k++) {
            if (is_float(parameter))
                ((float *)field)[k] = (float)parameter->preset[k];
            else
                ((int *)field)[k] = (int)parameter->preset[k];
        }
    }
}

loam_status loam_parameter_check(const loam_parameter *parameter, double value, loam_error *error) {
    /* A bound such as 1e-4 has to hold for the float nearest to it, too. */
    double least = LOAM_MIN(parameter->least, (double)(float)parameter->least);
    if (value >= least && value <= parameter->most)
        return LOAM_OK;
    return loam_invalid(error, "%s is %g: give a value from %.10g to %.10g", parameter->name, value,
                        parameter->least, parameter->most);
}

loam_status loam_parameters_read(loam_desc_kind kind, void *ours, const void *theirs,
                                 loam_error *error) {
    loam_desc_init(kind, ours, kinds[kind].size);
    LOAM_TRY(loam_desc_read(ours, kinds[kind].size, theirs, kinds[kind].type, error));
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(kind, i)); i++) {
        const void *field = (const char *)ours + parameter->offset;
        for (int k = 0; k < parameter->count && parameter->type != LOAM_PARAMETER_BOOL; k++) {
            double value =
                is_float(parameter) ? (double)((const float *)field)[k] : ((const int *)field)[k];
            bool automatic = parameter->preset[k] < parameter->least && value <= 0 &&
                             (value < 0) == (parameter->preset[k] < 0);
            if (!automatic)
                LOAM_TRY(loam_parameter_check(parameter, value, error));
        }
    }
    return LOAM_OK;
}
