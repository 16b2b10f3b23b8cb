/* Heightmaps. Their reader gives most of the warnings, since every command should. */
#include "inspect/inspect.h"

#include <string.h>

void inspect_elevation(tool_run *tool, const char *path, const loam_elevation *elevation,
                       json_t *json) {
    loam_elevation_info info = {.struct_size = sizeof info};
    loam_elevation_describe(elevation, &info);
    inspect_line(tool, "%s: a heightmap (%s, %d x %d, %s%s)", path, info.format, info.columns,
                 info.rows, info.type,
                 info.file_count > 1 ? tool_format(tool, ", %d tiles", info.file_count) : "");
    if (info.encoding != LOAM_ENCODING_PLAIN)
        inspect_line(tool, "  encoding   %s", loam_encoding_name(info.encoding));
    json_object_set_new(json, "encoding", json_string(loam_encoding_name(info.encoding)));
    inspect_line(tool, "  values     %g to %g", info.least, info.most);
    inspect_line(tool, "  altitude   %g to %g m%s", info.lowest, info.highest,
                 info.guessed_altitude ? " (guessed)" : "");
    if (info.width > 0)
        inspect_line(tool, "  ground     %.7g x %.7g m%s", info.width, info.depth,
                     info.guessed_width ? " (guessed)" : "");
    inspect_line(tool, "  voids      %llu", (unsigned long long)info.voids);
    inspect_add(json, json_pack("{s:s, s:s, s:i, s:i, s:o, s:o, s:I, s:i}", "format", info.format,
                                "type", info.type, "width", info.columns, "height", info.rows,
                                "min", inspect_number(info.least), "max", inspect_number(info.most),
                                "voids", (json_int_t)info.voids, "files", info.file_count));
    inspect_add(json, json_pack("{s:[o, o], s:[o, o], s:b, s:b, s:b}", "altitude",
                                inspect_number(info.lowest), inspect_number(info.highest), "ground",
                                inspect_number(info.width), inspect_number(info.depth),
                                "georeferenced", info.georeferenced, "guessed_altitude",
                                info.guessed_altitude, "guessed_ground", info.guessed_width));
    if (info.least == info.most)
        inspect_find(tool, LOAM_NOTE_WARNING, "heightmap-flat",
                     "%s: is flat, so rules on altitude and slope have nothing to follow; if it "
                     "should not be, export it again, normalised",
                     path);
}

loam_status inspect_open_heightmap(tool_run *tool, loam_elevation_desc *desc,
                                   loam_elevation **elevation) {
    desc->progress = tool_progress(tool, "reading", 0, 1);
    desc->raw.type = tool_text(tool, "raw-type", NULL);
    desc->raw.offset = (uint64_t)tool_int(tool, "raw-offset", 0);
    const double *size = NULL;
    int given = tool_numbers(tool, "raw-size", &size);
    if (given) {
        desc->raw.columns = (int)size[0];
        desc->raw.rows = (int)size[given - 1];
    }
    loam_status status = loam_elevation_open(tool->context, desc, elevation, tool->error);
    if (status == LOAM_ERROR_INVALID && strstr(tool->error->message, "`raw")) {
        loam_error cause = *tool->error;
        return tool_fail(tool, "%s. Here, `raw` is --raw-size, --raw-type and --raw-offset",
                         cause.message);
    }
    return status;
}

loam_status inspect_heightmap(tool_run *tool, const char *path) {
    loam_elevation_desc desc = {
        .struct_size = sizeof desc, .path = path, .notes = inspect_notes(tool)};
    loam_elevation *elevation = NULL;
    LOAM_TRY(inspect_open_heightmap(tool, &desc, &elevation));
    inspect_elevation(tool, path, elevation, tool->json);
    loam_elevation_destroy(elevation);
    return LOAM_OK;
}
