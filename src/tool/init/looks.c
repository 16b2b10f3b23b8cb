/* How each kind of material looks and where it lies. Thresholds are percentiles, so one set of
 * rules suits any terrain. Fades are wide, since patches form where weights are between 0 and 1. */
#include "init/writing.h"

#include <math.h>

#define GAMMA 2.2
#define DEGREES (180 / LOAM_PI)

/* The sea is the lowest and flattest ground, so the land has only the top percentiles. These turn a
 * width and a threshold among the land's into the whole map's. */
static double width_on_land(const writing *out, double width) {
    return fmax(round(width * out->project->land), 1);
}

static double on_land(const writing *out, double percentile) {
    return 100 - width_on_land(out, 100 - percentile);
}

static bool has_shore(const writing *out) {
    return out->project->ground.lowest < 0 && out->project->ground.highest > 0;
}

/* A colour's brightness, and its angle and its distance from grey as `hue` and `saturation` have
 * them. */
typedef struct polar {
    double light[3], luma, hue, chroma;
} polar;

static polar polar_of(const double light[3]) {
    double x = light[0] - (light[1] + light[2]) / 2, y = (light[1] - light[2]) * sqrt(0.75);
    double luma = 0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2];
    return (polar){{light[0], light[1], light[2]}, luma, atan2(y, x), hypot(x, y) / luma};
}

static polar decode(const double srgb[3]) {
    double light[3];
    for (int k = 0; k < 3; k++)
        light[k] = pow(fmax(srgb[k], 0.02), GAMMA);
    return polar_of(light);
}

/* Hue and saturation do what they can, since a strong tint would turn pale specks garish. */
void init_put_color(writing *out, const init_material *material, const double aim[3],
                    const char *comment) {
    polar from = decode(material->mean), to = decode(aim);
    double hue = round(fmax(fmin(remainder((to.hue - from.hue) * DEGREES, 360), 45), -45));
    double saturation = round(20 * fmin(to.chroma / fmax(from.chroma, 1e-6), 1)) / 20;
    double turned[3], tint[3];
    for (int k = 0; k < 3; k++)
        turned[k] =
            1 + from.chroma * saturation * 2 / 3 * cos(from.hue + (hue - 120 * k) / DEGREES);
    double excess = polar_of(turned).luma - 1;
    for (int k = 0; k < 3; k++)
        tint[k] = fmin(to.light[k] / (from.luma * fmax(turned[k] - excess, 0.05)), 4);
    PUT(out, 4, comment, "hue: %g", hue + 0.0);
    PUT(out, 4, NULL, "saturation: %g", saturation);
    PUT(out, 4, NULL, "tint: [%.2f, %.2f, %.2f]", tint[0], tint[1], tint[2]);
}

static bool is_lush(const init_material *material) {
    return material->kind == INIT_GRASS && !material->flat &&
           material->mean[1] > 1.1 * material->mean[0];
}

/* What a material is brought to; NULL to leave it. A lawn's green, a quarry's red and a beach's
 * yellow look right in a swatch, and like plastic over a whole hill. */
static const double *calmer(const writing *out, const init_material *material) {
    static const double aims[][3] = {[INIT_SOIL] = {0.355, 0.32, 0.24},
                                     [INIT_GRASS] = {0.295, 0.335, 0.19},
                                     [INIT_ROCK] = {0.40, 0.38, 0.345},
                                     [INIT_SAND] = {0.49, 0.455, 0.39}};
    const init_project *project = out->project;
    if (material->kind == INIT_ROCK && project->class_count > 0)
        return project->cliff_color;
    bool red = (material->kind == INIT_SOIL || material->kind == INIT_ROCK) &&
               material->mean[0] > 1.3 * material->mean[1];
    bool bright = material->kind == INIT_SAND && material->mean[0] > 0.6 && !has_shore(out) &&
                  project->painted_count == 0 && !material->mask;
    return red || bright || is_lush(material) ? aims[material->kind] : NULL;
}

void init_put_calmer(writing *out, const init_material *material) {
    const double *aim = calmer(out, material);
    if (!aim)
        return;
    init_put_color(out, material, aim, "remove these three for the map's own colour");
    if (!out->margin[0] && out->project->class_count == 0)
        tool_note(out->tool, "%s: tinted, as a whole landscape of its own colour would glare",
                  material->color ? material->color : material->source);
}

static void put_distance(writing *out, double macro, double far) {
    if (!out->project->color_map)
        PUT(out, 4, out->laid ? NULL : "slow changes of colour, for the view from afar",
            "macro_tint: %g", macro);
    PUT(out, 4, out->laid ? NULL : "a larger copy of the texture, from afar", "far_amount: %g",
        far);
    PUT(out, 4, NULL, "far_scale: 16");
}

static void put_soil(writing *out, bool ruled) {
    PUT(out, 4, out->laid ? NULL : "metres per texture", "repeat: 3");
    put_distance(out, 0.25, 0.5);
    if (ruled)
        PUT(out, 4, NULL, "where:");
}

static void put_grass(writing *out, bool ruled) {
    PUT(out, 4, NULL, "repeat: 2.5");
    put_distance(out, 0.3, 0.55);
    if (!ruled)
        return;
    PUT(out, 4, NULL, "firmness: 0.5");
    PUT(out, 4, NULL, "softness: 0.25");
    PUT(out, 4, NULL, "patch_size: %g", out->patch / 5);
    PUT(out, 4, NULL, "amount: 0.72");
    PUT(out, 4, "conditions multiply; p88 is higher than 88% of the ground", "where:");
    PUT(out, 6, NULL, "altitude: {below: p%g, fade: 35%%}", on_land(out, 88));
    PUT(out, 6, "lush in hollows", "cavity: {above: p35, fade: p65}");
}

static void put_stone(writing *out, double repeat) {
    PUT(out, 4, NULL, "repeat: %g", repeat);
    PUT(out, 4, "no stretching on cliffs", "projection: triplanar");
    PUT(out, 4, "softer layers settle into its cracks", "firmness: 2");
    put_distance(out, 0.3, 0.6);
}

static void put_rock(writing *out, bool ruled) {
    put_stone(out, 7);
    if (!ruled)
        return;
    PUT(out, 4, NULL, "where:");
    PUT(out, 6, NULL, "slope: {above: p%g, fade: p%g}", on_land(out, 83), width_on_land(out, 28));
    PUT(out, 6, "gullies hold soil",
        "curvature: {above: p16, fade: p40, curve: [[0, 0.45], [1, 1]]}");
}

static void put_sand(writing *out, bool ruled) {
    PUT(out, 4, NULL, "repeat: 3");
    put_distance(out, 0.15, 0.3);
    if (!ruled)
        return;
    PUT(out, 4, "it stays in one piece", "patches: 0.75");
    if (!has_shore(out))
        PUT(out, 4, NULL, "amount: 0.8");
    PUT(out, 4, NULL, "where:");
    if (has_shore(out)) {
        double beach = fmin(out->project->ground.highest / 40, 5);
        PUT(out, 6, "the shore", "altitude: {below: %.2g, fade: %.2g}", beach, beach);
        return;
    }
    PUT(out, 6, "stream beds", "flow: {above: p97.5, fade: p3, joined: true}");
    PUT(out, 6, NULL, "slope: {below: p22, fade: p35}");
}

static void put_snow(writing *out, bool ruled) {
    PUT(out, 4, NULL, "repeat: 5");
    PUT(out, 4, "a lip at its edge", "thickness: 4cm");
    if (out->project->color_map)
        PUT(out, 4, NULL, "color_map: false");
    if (!ruled)
        return;
    PUT(out, 4, "--season 1 brings the snow line down", "where:");
    if (out->project->color_map)
        PUT(out, 6, "none in the picture's season",
            "altitude: {above: 108%%, fade: 14%%, season: -55%%}");
    else
        PUT(out, 6, NULL, "altitude: {above: p%g, fade: 12%%, season: -35%%}",
            on_land(out, out->gullies ? 90 : 87));
    /* Smooth summits are convex all over, and would stay bare. */
    PUT(out, 6, "it lasts in gullies", "curvature: {below: p66, fade: p36, season: p25%s}",
        out->gullies ? "" : ", curve: [[0, 0.3], [1, 1]]");
    PUT(out, 6, "and in the shade", "aspect: {toward: %s, above: 35, fade: 110, season: -80}",
        out->project->southern ? "north" : "south");
    PUT(out, 6, NULL, "slope: {below: p%g, fade: p%g}", on_land(out, 90), width_on_land(out, 16));
}

static void put_built(writing *out, bool ruled) {
    PUT(out, 4, NULL, "repeat: 2.5");
    PUT(out, 4, "shuffled tiles would cut through stones", "tiling: repeat");
    PUT(out, 4, NULL, "firmness: 3");
    PUT(out, 4, NULL, "patches: 0");
    if (out->project->color_map)
        PUT(out, 4, NULL, "color_map: false");
    if (ruled)
        PUT(out, 4, "white where it lies", "mask: 'path.png'");
}

void init_put_look(writing *out, init_kind kind, bool ruled) {
    static void (*const looks[INIT_KIND_COUNT])(writing * out, bool ruled) = {
        put_soil, put_grass, put_rock, put_sand, put_snow, put_built, put_built};
    looks[kind](out, ruled);
}

static void put_dry_grass(writing *out, const init_material *grass) {
    init_put_head(out, "dry grass", NULL, grass);
    init_put_color(out, grass, (const double[]){0.41, 0.395, 0.255}, NULL);
    PUT(out, 4, NULL, "repeat: 3");
    put_distance(out, 0.3, 0.55);
    PUT(out, 4, NULL, "amount: 0.78");
    PUT(out, 4, NULL, "where:");
    PUT(out, 6, NULL, "altitude: {below: p%g, fade: 30%%}", on_land(out, 97));
}

static void put_scrub(writing *out, const init_material *grass) {
    init_put_head(out, "scrub", NULL, grass);
    init_put_color(out, grass, (const double[]){0.225, 0.265, 0.155}, NULL);
    PUT(out, 4, NULL, "repeat: 3.5");
    put_distance(out, 0.35, 0.7);
    PUT(out, 4, NULL, "firmness: 1");
    PUT(out, 4, NULL, "softness: 0.35");
    PUT(out, 4, NULL, "patch_size: %g", out->patch / 3);
    PUT(out, 4, NULL, "amount: 0.85");
    PUT(out, 4, NULL, "where:");
    PUT(out, 6, NULL, "altitude: {below: p%g, fade: 35%%}", on_land(out, 80));
    PUT(out, 6, NULL, "curvature: {below: p65, fade: p70}");
    PUT(out, 6, "out of the sun", "aspect: {toward: %s, above: 70, fade: 220}",
        out->project->southern ? "north" : "south");
}

static void put_outcrops(writing *out, const init_material *rock) {
    init_put_head(out, "outcrops", NULL, rock);
    if (calmer(out, rock))
        init_put_color(out, rock, calmer(out, rock), NULL);
    put_stone(out, 5);
    PUT(out, 4, NULL, "patch_size: %g", out->patch / 3);
    PUT(out, 4, "loose stones between them", "patches: 0.85");
    PUT(out, 4, NULL, "amount: 0.65");
    PUT(out, 4, NULL, "where:");
    PUT(out, 6, "on crests", "curvature: {above: p80, fade: p36, curve: [[0, 0.08], [1, 1]]}");
    PUT(out, 6, NULL, "altitude: {above: p%g, fade: 60%%, curve: [[0, 0.45], [1, 1]]}",
        on_land(out, 70));
}

void init_put_variants(writing *out, const init_material *material, bool under) {
    if (is_lush(material) && under && out->laid > 0)
        put_dry_grass(out, material);
    else if (is_lush(material) && !under)
        put_scrub(out, material);
    else if (material->kind == INIT_ROCK && !material->flat && !under)
        put_outcrops(out, material);
    else
        return;
    out->laid++;
}

void init_put_puddles(writing *out) {
    const init_project *project = out->project;
    PUT(out, 0, NULL, "\npuddles:");
    PUT(out, 2, "the rain, from 0 to 1", "amount: %g",
        project->color_map || project->painted_count > 0 ? 0 : 0.15);
    PUT(out, 2, NULL, "where:");
    PUT(out, 4, NULL, "slope: {below: 3, fade: 4}");
    PUT(out, 4, NULL, "curvature: {below: 2, fade: 4}");
}
