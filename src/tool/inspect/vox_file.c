/* Voxel files: their size, and the colour indices that a recipe's layers can name. */
#include "inspect/inspect.h"

#include <loam/io/vox.h>

static void describe(tool_run *tool, const char *path, const loam_vox_info *file,
                     const loam_voxels_info *voxels) {
    const int *size = voxels->bounds.size;
    uint64_t total = 0;
    for (int i = 1; i < 256; i++)
        total += voxels->counts[i];
    inspect_line(tool, "%s: %llu voxels (version %d; models: %d, placements: %d)", path,
                 (unsigned long long)total, file->version, file->models, file->instances);
    inspect_line(tool, "  size       %d east, %d north, %d up", size[0], size[2], size[1]);
    json_t *palette = json_array();
    for (int i = 1; i < 256; i++) {
        if (!voxels->counts[i])
            continue;
        const uint8_t *rgb = file->palette[i];
        const char *color = tool_format(tool, "#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
        inspect_line(tool, "  palette %3d  %s  %8llu voxels%s", i, color,
                     (unsigned long long)voxels->counts[i],
                     file->shown_as[i] == i
                         ? ""
                         : tool_format(tool, ", %d in the editor", file->shown_as[i]));
        json_array_append_new(palette, json_pack("{s:i, s:s, s:I}", "index", i, "color", color,
                                                 "voxels", (json_int_t)voxels->counts[i]));
    }
    inspect_add(tool->json, json_pack("{s:i, s:i, s:i, s:I, s:[i, i, i], s:o}", "version",
                                      file->version, "models", file->models, "instances",
                                      file->instances, "voxels", (json_int_t)total, "size", size[0],
                                      size[2], size[1], "palette", palette));
}

loam_status inspect_voxels(tool_run *tool, const char *path) {
    loam_notes notes = inspect_notes(tool);
    loam_vox *vox = NULL;
    LOAM_TRY(loam_vox_read_watched(tool->context, path, &notes,
                                   tool_progress(tool, "reading", 0, 1), &vox, tool->error));
    loam_vox_info file = {.struct_size = sizeof file};
    loam_voxels_desc desc = {.struct_size = sizeof desc};
    loam_voxels_info voxels = {.struct_size = sizeof voxels};
    loam_vox_describe(vox, &file);
    loam_vox_voxels(vox, &desc);
    desc.progress = tool_progress(tool, "reading", 0, 1);
    loam_surface *surface = NULL;
    loam_status status = loam_voxels_create(tool->context, &desc, &surface, tool->error);
    if (status == LOAM_OK)
        status = loam_voxels_describe(surface, &voxels, tool->error);
    if (status == LOAM_OK)
        describe(tool, path, &file, &voxels);
    loam_surface_destroy(surface);
    loam_vox_destroy(vox);
    return status;
}
