/* The text of a first recipe. */
#include "init/writing.h"

#include <math.h>
#include <string.h>

#define MAX_OF_A_KIND 3
#define COMMENT_COLUMN 28
#define GULLIES_ABOVE 4.0 /* metres between samples */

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
    for (int i = 0; i < LOAM_COUNT(refused); i++)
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

void init_put(writing *out, int indent, const char *comment, const char *line) {
    const char *margin = line[0] ? out->margin : "";
    const char *start = tool_format(out->tool, "%*s%s%*s%s", LOAM_MIN(indent, 2), "", margin,
                                    LOAM_MAX(indent - 2, 0), "", line);
    out->text = tool_format(out->tool, "%s%-*s%s%s\n", out->text, comment ? COMMENT_COLUMN - 2 : 0,
                            start, comment ? "  # " : "", comment ? comment : "");
}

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
    init_put(out, 0, NULL, "terrain:");
    PUT(out, 2, NULL, "heightmap: %s", quoted(out->tool, out->project->heightmap));
    if (ground->encoding != LOAM_ENCODING_PLAIN)
        PUT(out, 2, "a guess; plain reads red alone", "encoding: %s",
            loam_encoding_name(ground->encoding));
    if (ground->terraced)
        init_put(out, 2, "8 bits would leave terraces", "smooth: true");
    if (asked->flip)
        init_put(out, 2, "a guess: its first row is the southernmost", "flip: true");
    if (ground->flipped_tiles)
        init_put(out, 2, "a guess: y runs north", "flip_tiles: true");
    if (asked->raw.columns || asked->raw.type || asked->raw.offset)
        init_put(out, 2, NULL, "raw:");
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
    if (out->gullies)
        init_put(out, 2, "ridges and gullies between its samples", "gullies: 1.2");
}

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

void init_put_head(writing *out, const char *name, const char *comment,
                   const init_material *material) {
    if (out->laid > 0)
        init_put(out, 0, NULL, "");
    PUT(out, 2, out->margin[0] ? NULL : comment, "- name: %s", name);
    put_material(out, material);
    if (out->project->class_count > 0 && out->laid >= out->project->class_count)
        init_put(out, 4, "laid over the classes", "over: true");
    else if (out->project->class_count == 0 && out->project->painted_count == 0 && out->laid > 0 &&
             material->kind >= INIT_SNOW)
        init_put(out, 4, "it keeps its rule over an engine's own painting", "over: true");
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
    const char *comment = painted      ? (out->laid ? NULL : "one layer for each channel, in order")
                          : !out->laid ? "the first layer lies everywhere"
                          : out->laid == 1 ? "each later one is laid over those before it"
                                           : NULL;
    const char *name = init_kind_name(material->kind);
    init_put_head(out, number ? tool_format(out->tool, "%s %d", name, number + 1) : name, comment,
                  material);
    init_put_calmer(out, material);
    init_put_look(out, material->kind, ruled);
    if (masked) {
        PUT(out, 4, "white where it lies", "mask: %s", picture(out, material->mask));
        material->mask->used = true;
        tool_note(out->tool, "%s: taken as the mask for %s", material->mask->path,
                  init_kind_name(material->kind));
    }
    if (ruled && number && material->kind < INIT_PAVING)
        PUT(out, 6, "in patches", "noise: {above: 0.55, fade: 0.3, size: %g, seed: %d}",
            20 * out->patch, out->laid);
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
        for (int k = 0; k < LOAM_COUNT(order) && (masked || order[k] < INIT_SNOW); k++)
            for (int i = 0; i < project->material_count; i++)
                if (project->materials[i].kind == order[k] &&
                    (masked || !project->materials[i].mask))
                    return i;
    return 0;
}

/* Why a material is only offered in a comment; NULL if it is laid. */
static const char *reason_to_spare(const init_project *project, const init_material *material,
                                   int number) {
    if (material->mask)
        return NULL;
    if (project->class_count > 0 && number > 0 && material->kind < INIT_PAVING)
        return "the colour map's classes take the first of each kind";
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
            const char *reason = i == base ? NULL : reason_to_spare(project, material, number);
            if (material->kind != kind || spare != (reason != NULL))
                continue;
            bool classed = kind != INIT_ROCK && kind != INIT_SNOW && !material->mask;
            if (project->class_count > 0 && classed && !spare)
                continue;
            if (spare)
                tool_note(out->tool, "%s: left in a comment, as %s",
                          material->color ? material->color : material->source, reason);
            bool varied =
                !material->mask && count_kind(project, kind, project->material_count) == 1;
            if (varied && i != base)
                init_put_variants(out, material, true);
            out->margin = spare ? "# " : "";
            if (i != base)
                put_layer(out, material, number);
            out->margin = "";
            if (varied)
                init_put_variants(out, material, false);
        }
}

static void put_ruled(writing *out) {
    init_put(out, 0, NULL, "\nlayers:");
    int base = choose_base(out->project);
    put_layer(out, &out->project->materials[base], 0);
    put_layers(out, base, false);
    put_layers(out, base, true);
}

static void put_painted(writing *out) {
    const init_project *project = out->project;
    init_put(out, 0, NULL, "\nsplat:");
    const char *files = "";
    for (int i = 0; i < project->splat_count; i++)
        files = tool_format(out->tool, "%s%s%s", files, i ? ", " : "",
                            quoted(out->tool, init_tiles_path(project, project->splats[i]->path)));
    PUT(out, 2, NULL, "files: [%s]", files);
    if (project->splat_flipped)
        init_put(out, 2, "a guess: its first row is the southernmost", "flip: true");
    if (project->splats[0]->tiled && project->ground.flipped_tiles)
        init_put(out, 2, NULL, "flip_tiles: true");
    init_put(out, 0, NULL, "\nlayers:");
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

/* Each class takes the first material of its kind, in the class's own colour. */
static void put_classified(writing *out) {
    const init_project *project = out->project;
    PUT(out, 0, "the colour map's classes", "splat: {files: %s, alpha: weight}",
        quoted(out->tool, project->class_file));
    init_put(out, 0, NULL, "\nlayers:");
    for (; out->laid < project->class_count; out->laid++) {
        const init_class *class = &project->classes[out->laid];
        const init_material *material = &project->materials[choose_base(project)];
        for (int i = project->material_count - 1; i >= 0; i--)
            material =
                project->materials[i].kind == class->kind ? &project->materials[i] : material;
        const char *name = tool_format(out->tool, "class %d", out->laid + 1);
        tool_note(out->tool, "%s: its %s is laid as %s", project->color_map->path, name,
                  material->color ? material->color : material->source);
        init_put_head(out, name, init_kind_name(class->kind), material);
        init_put_color(out, material, class->color, NULL);
        init_put_look(out, material->kind == INIT_SNOW ? INIT_SAND : material->kind, false);
        if (material->kind == INIT_GRASS) {
            PUT(out, 4, "clumps", "patch_size: %g", out->patch * 2 / 3);
            init_put(out, 4, NULL, "firmness: 1");
        }
    }
    put_layers(out, -1, false);
    put_layers(out, -1, true);
}

static void put_color_map(writing *out) {
    init_file *map = out->project->color_map;
    if (!map)
        return;
    map->used = true;
    tool_note(out->tool, "%s: taken as the terrain's colour map, so it is no material", map->path);
    PUT(out, 0, "met from afar", "color_map: %s", picture(out, map));
}

const char *init_recipe(const init_project *project) {
    const loam_elevation_info *ground = &project->ground;
    /* A small terrain has room only for small patches. */
    double patch = ground->width >= 500 ? 30 : ground->width >= 100 ? 12 : 3;
    writing out = {project, project->tool, "", "", .patch = patch};
    /* A fine or a painted heightmap has the shape that its maker wanted. */
    out.gullies = ground->width >= GULLIES_ABOVE * ground->columns && project->painted_count == 0;
    init_put(&out, 0, NULL, "# A first recipe. Change it and save while `loam view` shows it.");
    init_put(&out, 0, NULL, "loam: 1");
    put_terrain(&out);
    put_color_map(&out);
    if (project->painted_count > 0)
        put_painted(&out);
    else if (project->class_count > 0)
        put_classified(&out);
    else
        put_ruled(&out);
    init_put_puddles(&out);
    init_put(&out, 0, NULL, "");
    PUT(&out, 0, "soft weights break up into patches",
        "blend: {method: settle, patches: %g, patch_size: %g}",
        project->painted_count > 0 ? 0.8 : 0.94, patch);
    return out.text;
}
