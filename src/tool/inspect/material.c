/* Materials: which file gave each map, and what will look wrong. */
#include "inspect/inspect.h"
#include "inspect/measure.h"

#include <math.h>

#define MOST_GRAIN 0.7 /* scanned grass reaches 0.5 */
#define MOST_TILT 3.0  /* degrees */

bool inspect_tiling(tool_run *tool, const char *path, const loam_channel *channel) {
    bool sides = measure_seam(channel, 0) > MEASURE_MOST_SEAM,
         ends = measure_seam(channel, 1) > MEASURE_MOST_SEAM;
    if (sides || ends)
        inspect_find(tool, LOAM_NOTE_WARNING, "not-tileable",
                     "%s: does not tile: its %s edges do not meet, so lines will show; use the "
                     "seamless edition, or offset it by half in an editor and heal the seam",
                     path,
                     !ends    ? "left and right"
                     : !sides ? "top and bottom"
                              : "opposite");
    return !sides && !ends;
}

double inspect_tilt(tool_run *tool, const char *path, const loam_image *normal) {
    double tilt = measure_tilt(normal);
    if (tilt > MOST_TILT)
        inspect_find(tool, LOAM_NOTE_WARNING, "normal-tilt",
                     "%s: its mean normal has a tilt of %.1f degrees, which shows under a low sun; "
                     "`rotate: true` levels it, or export it again without gamma",
                     path, tilt);
    return tilt;
}

static loam_map_source source_of(const loam_material_files *files, loam_role role) {
    loam_map_source source = {.struct_size = sizeof source};
    loam_material_files_source(files, role, &source);
    return source;
}

static void list_maps(tool_run *tool, const loam_material_files *files,
                      const loam_material_desc *desc, json_t *json) {
    const loam_image *images[LOAM_ROLE_COUNT] = {&desc->color,           &desc->normal,
                                                 &desc->roughness.image, &desc->occlusion.image,
                                                 &desc->metalness.image, &desc->height.image};
    json_t *maps = json_object(), *sources = json_object();
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++) {
        loam_map_source source = source_of(files, role);
        const char *name = loam_role_name(role), *detail = "";
        if (!source.path) {
            inspect_line(tool, "  %-10s %s", name,
                         role == LOAM_ROLE_COLOR ? "flat"
                         : images[role]->pixels  ? "derived from the height"
                                                 : "none");
            continue;
        }
        const loam_image *image = images[role];
        if (role == LOAM_ROLE_NORMAL)
            detail = desc->normal_directx ? ", DirectX" : ", OpenGL";
        else if (source.channel && image->channels > 1)
            detail = tool_format(tool, ", channel %c", source.channel);
        inspect_line(tool, "  %-10s %s (%d x %d, %d bits%s%s)", name, source.name, image->width,
                     image->height, source.bits, detail, source.invert ? ", inverted" : "");
        json_object_set_new(maps, name, tool_json_text(source.name));
        json_object_set_new(sources, name,
                            json_pack("{s:i, s:i, s:i, s:s#, s:b}", "width", image->width, "height",
                                      image->height, "bits", source.bits, "channel",
                                      source.channel ? &source.channel : "rgb",
                                      source.channel ? 1 : 3, "invert", source.invert));
    }
    inspect_add(json, json_pack("{s:i, s:i, s:o, s:o}", "width", desc->color.width, "height",
                                desc->color.height, "maps", maps, "sources", sources));
}

static void check_height(tool_run *tool, const loam_map_source *source,
                         const loam_material_desc *desc, const loam_normal_fit *fit, json_t *json,
                         inspect_height *height) {
    map_statistics found = measure_statistics(&desc->height);
    height->mean = found.mean;
    height->deviation = found.deviation;
    height->usable = found.deviation > (source->bits <= 8 ? 1.0 / 255 : 1.0 / 4096);
    inspect_line(tool, "  height has a mean of %.3f and a deviation of %.3f", found.mean,
                 found.deviation);
    inspect_add(json, json_pack("{s:o, s:o}", "height_mean", inspect_number(found.mean),
                                "height_deviation", inspect_number(found.deviation)));
    if (!height->usable) {
        inspect_find(
            tool, LOAM_NOTE_WARNING, "height-flat",
            "%s: the height is flat, so it cannot shape an edge; name another height map, or "
            "set the material's `height: none` to go by its normal map or colour",
            source->path);
        return;
    }
    if (found.grain > MOST_GRAIN)
        inspect_find(
            tool, LOAM_NOTE_WARNING, "height-noisy",
            "%s: the height is noisy from texel to texel, so edges will be speckled; blur it, "
            "or raise the layer's `softness`",
            source->path);
    /* Cracks are what occlusion darkens. */
    bool by_normal = fabs(fit->across) >= 0.15;
    if (by_normal ? fit->across < 0
                  : desc->occlusion.image.pixels &&
                        measure_correlation(&desc->height, &desc->occlusion) < -0.3)
        inspect_find(
            tool, LOAM_NOTE_WARNING, "height-inverted",
            "%s: the height looks inverted against the %s map, so snow would lie on the tops; "
            "switch the layer's `invert_height`",
            source->path, by_normal ? "normal" : "occlusion");
}

static void check_normal(tool_run *tool, const char *path, const loam_material_desc *desc,
                         const loam_normal_fit *fit, json_t *json) {
    loam_convention shown = loam_normal_convention(fit);
    bool directx = shown == LOAM_CONVENTION_DIRECTX;
    if (shown != LOAM_CONVENTION_AUTO && directx != desc->normal_directx)
        inspect_find(
            tool, LOAM_NOTE_WARNING, "normal-wrong-convention",
            "%s: is read as %s, but its slopes fit the %s convention, so bumps will look like "
            "dents; rename it, or set the material's `convention: %s`",
            path, directx ? "OpenGL" : "DirectX", directx ? "DirectX" : "OpenGL",
            directx ? "directx" : "opengl");
    inspect_add(json, json_pack("{s:s, s:f}", "normal_convention",
                                desc->normal_directx ? "directx" : "opengl", "normal_tilt",
                                inspect_tilt(tool, path, &desc->normal)));
}

loam_status inspect_maps(tool_run *tool, const loam_material_files_desc *source, const char *name,
                         bool inverted, json_t *json, inspect_height *height) {
    loam_material_files_desc reading = *source;
    reading.notes = inspect_notes(tool);
    loam_material_files *files = NULL;
    LOAM_TRY(loam_material_files_read_watched(
        tool->context, &reading, tool_progress(tool, "reading", 0, 1), &files, tool->error));
    loam_material_desc desc = {.struct_size = sizeof desc};
    loam_material_files_describe(files, &desc);
    desc.height.invert = desc.height.invert != inverted;
    list_maps(tool, files, &desc, json);

    *height = (inspect_height){.name = name};
    loam_map_source color = source_of(files, LOAM_ROLE_COLOR);
    loam_map_source relief = source_of(files, LOAM_ROLE_HEIGHT);
    loam_map_source normal = source_of(files, LOAM_ROLE_NORMAL);
    loam_normal_fit fit = loam_normal_measure(&desc.normal, &desc.height);
    if (relief.path)
        check_height(tool, &relief, &desc, &fit, json, height);
    else
        inspect_find(tool, LOAM_NOTE_GUESS, "height-missing",
                     "%s: has no height map, so `settle` %s", name,
                     normal.path  ? "goes by its normal map"
                     : color.path ? "goes by its colour"
                                  : "cross-fades it");
    if (normal.path)
        check_normal(tool, normal.path, &desc, &fit, json);
    loam_channel green = {desc.color, desc.color.channels >= 3, false};
    bool tiles = (!color.path || inspect_tiling(tool, color.path, &green)) &&
                 (!relief.path || inspect_tiling(tool, relief.path, &desc.height));
    json_object_set_new(json, "tileable", json_boolean(tiles));
    loam_material_files_destroy(files);
    return LOAM_OK;
}

void inspect_height_scales(tool_run *tool, const inspect_height *heights, int count,
                           loam_note_kind kind) {
    const inspect_height *a = NULL, *b = NULL;
    double worst = 1;
    for (const inspect_height *i = heights; i < heights + count; i++)
        for (const inspect_height *j = heights; j < heights + count && i->usable; j++) {
            /* A gap of 0.2 is the default depth of the `height` method. */
            double gap =
                j->usable ? fmax((i->mean - j->mean) / 0.2, i->deviation / j->deviation / 3) : 0;
            if (gap > worst) {
                worst = gap;
                a = i;
                b = j;
            }
        }
    if (a && b)
        inspect_find(
            tool, kind, "height-scales",
            "%s and %s have heights on different scales (%.2f +/- %.2f and %.2f +/- %.2f), so "
            "`height`, `heightlerp` and `landscape` cover more or less than is painted; set "
            "`match_heights: true`, or use `settle`, which is unaffected",
            a->name, b->name, a->mean, a->deviation, b->mean, b->deviation);
}

loam_status inspect_material(tool_run *tool, const char *path) {
    loam_material_files_desc source = {.struct_size = sizeof source, .source = path};
    inspect_height height;
    bool named = !loam_path_is_folder(path) || loam_folder_is_material(tool->context, path);
    inspect_line(tool, named ? "%s: a material" : "%s: no file's name says that it is a colour map",
                 path);
    loam_status status = inspect_maps(tool, &source, path, false, tool->json, &height);
    if (status != LOAM_ERROR_INVALID || named)
        return status;
    loam_error cause = *tool->error;
    return tool_fail(tool, "%s. For a heightmap or a recipe, name the file itself", cause.message);
}
