/* The text of a first recipe. Thresholds are percentiles, so one set of rules suits any terrain. */
#include "init/init.h"

#include <math.h>
#include <string.h>

#define MAX_OF_A_KIND 3
#define COMMENT_COLUMN 28

typedef struct writing {
    const init_project *project;
    tool_run *tool;
    const char *text;
    const char *margin; /* "# " while a layer is commented out */
    int laid;
    double patch; /* metres across the blobs of noise that roughen an edge */
} writing;

/* YAML takes some characters past ASCII for line ends, and a recipe takes \ for a separator. */
bool init_is_nameable(const char *path) {
    static const char *const refused[] = {"\\",           "\x7f",         "\xe2\x80\xa8",
                                          "\xe2\x80\xa9", "\xef\xbb\xbf", "\xef\xbf\xbe",
                                          "\xef\xbf\xbf"};
    json_t *valid = json_string(path);
    bool fit = valid != NULL;
    json_decref(valid);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fit = fit && *at >= ' ' && !(*at == 0xC2 && at[1] < 0xA0);
    for (int i = 0; i < TOOL_COUNT(refused); i++)
        fit = fit && !strstr(path, refused[i]);
    return fit;
}

/* Between single quotes, only the quote itself means anything. */
static const char *quoted(tool_run *tool, const char *text) {
    char *result = tool_allocate(tool, 2 * strlen(text) + 3, 1), *to = result;
    *to++ = '\'';
    for (; *text; *to++ = *text++)
        if (*text == '\'')
            *to++ = '\'';
    *to = '\'';
    return result;
}

/* `comment` may be NULL. */
static void put(writing *out, int indent, const char *comment, const char *line) {
    const char *margin = line[0] ? out->margin : "";
    const char *start = tool_format(out->tool, "%*s%s%*s%s", TOOL_MIN(indent, 2), "", margin,
                                    TOOL_MAX(indent - 2, 0), "", line);
    out->text = tool_format(out->tool, "%s%-*s%s%s\n", out->text, comment ? COMMENT_COLUMN - 2 : 0,
                            start, comment ? "  # " : "", comment ? comment : "");
}

#define PUT(out, indent, comment, ...)                                                             \
    put(out, indent, comment, tool_format((out)->tool, __VA_ARGS__))

/* The reader guesses an altitude only for files whose black is 0 m. */
static double white_altitude(const loam_elevation_info *ground) {
    double white = strcmp(ground->type, "uint8") == 0    ? UINT8_MAX
                   : strcmp(ground->type, "uint16") == 0 ? UINT16_MAX
                                                         : 1;
    return ground->most > 0 ? ground->highest / ground->most * white : 1;
}

static void put_terrain(writing *out) {
    const loam_elevation_desc *asked = &out->project->asked;
    const loam_elevation_info *ground = &out->project->ground;
    put(out, 0, NULL, "terrain:");
    PUT(out, 2, NULL, "heightmap: %s", quoted(out->tool, out->project->heightmap));
    if (ground->encoding != LOAM_ENCODING_PLAIN)
        PUT(out, 2, "a guess; plain reads red alone", "encoding: %s",
            loam_encoding_name(ground->encoding));
    if (ground->terraced)
        put(out, 2, "8 bits would leave terraces", "smooth: true");
    if (asked->flip)
        put(out, 2, "a guess: its first row is the southernmost", "flip: true");
    if (ground->flipped_tiles)
        put(out, 2, "a guess: y runs north", "flip_tiles: true");
    if (asked->raw.columns || asked->raw.type || asked->raw.offset)
        put(out, 2, NULL, "raw:");
    if (asked->raw.columns)
        PUT(out, 4, NULL, "size: [%d, %d]", asked->raw.columns, asked->raw.rows);
    if (asked->raw.type)
        PUT(out, 4, NULL, "type: %s", quoted(out->tool, asked->raw.type));
    if (asked->raw.offset)
        PUT(out, 4, NULL, "offset: %d", (int)asked->raw.offset);
    if (ground->guessed_width || asked->width > 0)
        PUT(out, 2,
            ground->guessed_width ? "a guess: metres, west to east" : "metres, west to east",
            "width: %.10g", ground->width);
    if (asked->has_altitude)
        PUT(out, 2, "metres at black and at white", "altitude: [%.10g, %.10g]", asked->altitude[0],
            asked->altitude[1]);
    else if (ground->guessed_altitude)
        PUT(out, 2, "a guess: metres at black and at white", "altitude: [0, %.6g]",
            white_altitude(ground));
}

/* The sea is the lowest and flattest ground, so the land has only the top percentiles. These turn a
 * width and a threshold among the land's into the whole map's. */
static double width_on_land(const writing *out, double width) {
    return fmax(round(width * out->project->land), 1);
}

static double on_land(const writing *out, double percentile) {
    return 100 - width_on_land(out, 100 - percentile);
}

static void put_soil(writing *out, bool ruled) {
    put(out, 4, out->laid ? NULL : "metres per texture", "repeat: 3");
    put(out, 4, out->laid ? NULL : "slow changes of colour, for the view from afar",
        "macro_tint: 0.3");
    put(out, 4, out->laid ? NULL : "and a larger copy of the texture", "far_amount: 0.5");
    put(out, 4, NULL, "far_scale: 16");
    if (ruled)
        put(out, 4, NULL, "where:");
}

static void put_grass(writing *out, bool ruled) {
    put(out, 4, NULL, "repeat: 2.5");
    put(out, 4, NULL, "macro_tint: 0.35");
    put(out, 4, NULL, "far_amount: 0.55");
    put(out, 4, NULL, "far_scale: 16");
    if (!ruled)
        return;
    put(out, 4, "conditions multiply; p85 is higher than 85% of the ground", "where:");
    PUT(out, 6, NULL, "altitude: {below: p%g, fade: 10%%, breakup: 25%%, size: %g}",
        on_land(out, 85), 2 * out->patch);
    PUT(out, 6, "thin on crests", "cavity: {above: p15, fade: p9, breakup: p26, size: %g}",
        out->patch);
}

static void put_rock(writing *out, bool ruled) {
    put(out, 4, NULL, "repeat: 10");
    put(out, 4, "no stretching on cliffs", "projection: triplanar");
    put(out, 4, "softer layers settle into its cracks", "firmness: 2");
    put(out, 4, NULL, "macro_tint: 0.35");
    put(out, 4, NULL, "far_amount: 0.6");
    put(out, 4, NULL, "far_scale: 16");
    if (!ruled)
        return;
    put(out, 4, NULL, "where:");
    PUT(out, 6, NULL, "slope: {above: p%g, fade: p%g, breakup: p%g, size: %g}", on_land(out, 75),
        width_on_land(out, 10), width_on_land(out, 26), out->patch);
}

static void put_sand(writing *out, bool ruled) {
    const loam_elevation_info *ground = &out->project->ground;
    put(out, 4, NULL, "repeat: 3");
    put(out, 4, NULL, "macro_tint: 0.15");
    if (!ruled)
        return;
    bool shore = ground->lowest < 0 && ground->highest > 0;
    if (!shore)
        put(out, 4, NULL, "amount: 0.8");
    put(out, 4, NULL, "where:");
    if (shore) {
        double beach = fmin(ground->highest / 40, 5);
        PUT(out, 6, "the shore", "altitude: {below: %.2g, fade: %.2g, breakup: %.2g, size: %g}",
            beach, beach / 2, beach / 4, out->patch);
        return;
    }
    PUT(out, 6, "stream beds", "flow: {above: p97, fade: p3, breakup: p4, size: %g}", out->patch);
    put(out, 6, NULL, "slope: {below: p30, fade: p30}");
}

static void put_snow(writing *out, bool ruled) {
    put(out, 4, NULL, "repeat: 5");
    if (!ruled)
        return;
    put(out, 4, "--season 1 brings the snow line down", "where:");
    PUT(out, 6, NULL, "altitude: {above: p%g, fade: 3%%, breakup: 10%%, size: %g, season: -35%%}",
        on_land(out, 92), 2 * out->patch);
    PUT(out, 6, NULL, "slope: {below: p%g, fade: p%g, breakup: p%g, size: %g}", on_land(out, 78),
        width_on_land(out, 9), width_on_land(out, 30), out->patch);
}

static void put_built(writing *out, bool ruled) {
    put(out, 4, NULL, "repeat: 2.5");
    put(out, 4, "shuffled tiles would cut through stones", "tiling: repeat");
    put(out, 4, NULL, "firmness: 3");
    if (ruled)
        put(out, 4, "white where it lies", "mask: 'path.png'");
}

static void (*const put_settings[INIT_KIND_COUNT])(writing *out, bool ruled) = {
    put_soil, put_grass, put_rock, put_sand, put_snow, put_built, put_built};

static void put_material(writing *out, const init_material *material) {
    /* A folder's name must not read as a colour. */
    bool hashed = material->source[0] == '#' && !material->flat;
    const char *source =
        quoted(out->tool, tool_format(out->tool, "%s%s", hashed ? "./" : "", material->source));
    const char *maps =
        material->color ? tool_format(out->tool, ", color: %s", quoted(out->tool, material->color))
                        : "";
    for (loam_role role = LOAM_ROLE_NORMAL; role < LOAM_ROLE_COUNT; role++)
        if (role == LOAM_ROLE_NORMAL && material->lacks_normal)
            maps = tool_format(out->tool, "%s, normal: height", maps);
        else if (material->omitted >> role & 1U)
            maps = tool_format(out->tool, "%s, %s: none", maps, loam_role_name(role));
    if (maps[0])
        PUT(out, 4, NULL, "material: {source: %s%s}", source, maps);
    else
        PUT(out, 4, NULL, "material: %s", source);
}

/* Takes a material's mean colour `part` of the way to `aim`, in sRGB. More blue would turn grass's
 * pale specks pink. */
static void put_tint(writing *out, const init_material *material, const double aim[3], double part,
                     const char *comment) {
    static const double most[3] = {1.4, 1.5, 1.55};
    double tint[3];
    for (int k = 0; k < 3; k++)
        tint[k] = fmin(fmax(pow(aim[k] / fmax(material->mean[k], 0.02), 2.2 * part), 0.4),
                       material->kind == INIT_GRASS && k == 2 ? 1.35 : most[k]);
    PUT(out, 4, comment, "tint: [%.2f, %.2f, %.2f]", tint[0], tint[1], tint[2]);
}

static bool is_lush(const init_material *material) {
    return material->kind == INIT_GRASS && !material->flat &&
           material->mean[1] > 1.1 * material->mean[0];
}

/* A lawn's green or a quarry's red looks right in a swatch, and like plastic over a whole hill. */
static void put_calmer(writing *out, const init_material *material) {
    static const double aims[][3] = {[INIT_SOIL] = {0.37, 0.31, 0.23},
                                     [INIT_GRASS] = {0.28, 0.33, 0.16},
                                     [INIT_ROCK] = {0.41, 0.37, 0.3}};
    bool red = (material->kind == INIT_SOIL || material->kind == INIT_ROCK) &&
               material->mean[0] > 1.3 * material->mean[1];
    if (!red && !is_lush(material))
        return;
    put_tint(out, material, aims[material->kind], 0.85,
             "calmer; remove it for the map's own colour");
    if (!out->margin[0])
        tool_note(out->tool, "%s: tinted, as a whole landscape of its %s would glare",
                  material->color ? material->color : material->source, red ? "red" : "green");
}

/* A second look for a lone grass, on the slopes that face the sun. */
static void put_dry_grass(writing *out, const init_material *grass) {
    static const double straw[3] = {0.39, 0.38, 0.2};
    put(out, 0, NULL, "");
    put(out, 2, NULL, "- name: dry grass");
    put_material(out, grass);
    put_tint(out, grass, straw, 0.9, NULL);
    put(out, 4, NULL, "repeat: 3");
    put(out, 4, NULL, "macro_tint: 0.3");
    put(out, 4, NULL, "far_amount: 0.55");
    put(out, 4, NULL, "far_scale: 16");
    put(out, 4, NULL, "where:");
    PUT(out, 6, NULL, "aspect: {toward: south, below: 60, fade: 30, breakup: 80, size: %g}",
        2 * out->patch);
    PUT(out, 6, NULL, "cavity: {between: [p10, p70], fade: p10, breakup: p20, size: %g}",
        out->patch);
}

/* A set of tiles is laid as the heightmap's is. */
static const char *picture(const writing *out, const init_file *file) {
    const char *path = quoted(out->tool, init_tiles_path(out->project, file->path));
    if (file->tiled && out->project->ground.flipped_tiles)
        return tool_format(out->tool, "{file: %s, flip_tiles: true}", path);
    return path;
}

/* `number` counts the materials of one kind, from 0. */
static void put_layer(writing *out, const init_material *material, int number) {
    bool painted = out->project->painted_count > 0, masked = out->laid > 0 && material->mask;
    bool ruled = out->laid > 0 && !painted && !masked;
    if (out->laid > 0)
        put(out, 0, NULL, "");
    const char *comment = painted      ? (out->laid ? NULL : "one layer for each channel, in order")
                          : !out->laid ? "the first layer lies everywhere"
                          : out->laid == 1 ? "each later one is laid over those before it"
                                           : NULL;
    PUT(out, 2, out->margin[0] ? NULL : comment, "- name: %s%s", init_kind_name(material->kind),
        number ? tool_format(out->tool, " %d", number + 1) : "");
    put_material(out, material);
    put_calmer(out, material);
    put_settings[material->kind](out, ruled);
    if (masked) {
        PUT(out, 4, "white where it lies", "mask: %s", picture(out, material->mask));
        material->mask->used = true;
        tool_note(out->tool, "%s: taken as the mask for %s", material->mask->path,
                  init_kind_name(material->kind));
    }
    if (ruled && number && material->kind < INIT_PAVING)
        PUT(out, 6, "in patches", "noise: {above: 0.55, fade: 0.1, size: %g, seed: %d}",
            6 * out->patch, out->laid);
    out->laid++;
}

static int count_kind(const init_project *project, init_kind kind, int before) {
    int count = 0;
    for (int i = 0; i < before; i++)
        count += project->materials[i].kind == kind;
    return count;
}

/* What lies where nothing else does. */
static int choose_base(const init_project *project) {
    static const init_kind order[] = {INIT_SOIL, INIT_GRASS,  INIT_SAND, INIT_ROCK,
                                      INIT_SNOW, INIT_PAVING, INIT_WALL};
    /* One with a mask is taken only if no other natural ground is left. */
    for (int masked = 0; masked < 2; masked++)
        for (int k = 0; k < TOOL_COUNT(order) && (masked || order[k] < INIT_SNOW); k++)
            for (int i = 0; i < project->material_count; i++)
                if (project->materials[i].kind == order[k] &&
                    (masked || !project->materials[i].mask))
                    return i;
    return 0;
}

/* Why a material is only offered in a comment; NULL if it is laid. */
static const char *reason_to_spare(const init_material *material, int number) {
    if (material->mask)
        return NULL;
    if (material->kind >= INIT_PAVING)
        return "it needs a painted mask";
    return number < MAX_OF_A_KIND ? NULL : "there are enough of its kind";
}

static void put_layers(writing *out, int base, bool spare) {
    const init_project *project = out->project;
    for (init_kind kind = 0; kind < INIT_KIND_COUNT; kind++)
        for (int i = 0; i < project->material_count; i++) {
            const init_material *material = &project->materials[i];
            int number = count_kind(project, kind, i);
            const char *reason = i == base ? NULL : reason_to_spare(material, number);
            if (material->kind != kind || spare != (reason != NULL))
                continue;
            if (spare)
                tool_note(out->tool, "%s: left in a comment, as %s",
                          material->color ? material->color : material->source, reason);
            out->margin = spare ? "# " : "";
            if (i != base)
                put_layer(out, material, number);
            out->margin = "";
            if (is_lush(material) && !material->mask &&
                count_kind(project, kind, project->material_count) == 1)
                put_dry_grass(out, material);
        }
}

static void put_ruled(writing *out) {
    put(out, 0, NULL, "\nlayers:");
    int base = choose_base(out->project);
    put_layer(out, &out->project->materials[base], 0);
    put_layers(out, base, false);
    put_layers(out, base, true);
}

static void put_painted(writing *out) {
    const init_project *project = out->project;
    put(out, 0, NULL, "\nsplat:");
    const char *files = "";
    for (int i = 0; i < project->splat_count; i++)
        files = tool_format(out->tool, "%s%s%s", files, i ? ", " : "",
                            quoted(out->tool, init_tiles_path(project, project->splats[i]->path)));
    PUT(out, 2, NULL, "files: [%s]", files);
    if (project->splat_flipped)
        put(out, 2, "a guess: its first row is the southernmost", "flip: true");
    if (project->splats[0]->tiled && project->ground.flipped_tiles)
        put(out, 2, NULL, "flip_tiles: true");
    put(out, 0, NULL, "\nlayers:");
    for (int i = 0; i < project->material_count; i++) {
        const init_material *material = &project->materials[i];
        out->margin = i < project->painted_count ? "" : "# ";
        if (out->margin[0])
            tool_note(out->tool, "%s: left in a comment, as no channel is left for it",
                      material->color ? material->color : material->source);
        put_layer(out, material, count_kind(project, material->kind, i));
    }
    out->margin = "";
}

static void put_color_map(writing *out) {
    const init_file *map = out->project->color_map;
    if (!map)
        return;
    tool_note(out->tool, "%s: taken as the terrain's colour map, so it is no material", map->path);
}

const char *init_recipe(const init_project *project) {
    const loam_elevation_info *ground = &project->ground;
    double patch = fmax(4 * ground->width / fmax(ground->columns - 1, 1), ground->width / 300);
    double digit = pow(10, floor(log10(patch)));
    writing out = {project, project->tool, "", "", .patch = round(patch / digit) * digit};
    put(&out, 0, NULL, "# A first recipe. Change it and save while `loam view` shows it.");
    put(&out, 0, NULL, "loam: 1");
    put_terrain(&out);
    put_color_map(&out);
    if (project->painted_count > 0)
        put_painted(&out);
    else
        put_ruled(&out);
    put(&out, 0, NULL, "");
    put(&out, 0, "or linear, height, laplacian", "blend: {method: settle}");
    return out.text;
}
