/* One image: a texture, a mask or a splat map. */
#include "inspect/inspect.h"

#include <ctype.h>
#include <loam/io/splat.h>
#include <math.h>
#include <string.h>

static bool names_a_map(const char *path, loam_role first, loam_role last) {
    for (loam_role role = first; role <= last; role++)
        if (loam_path_has_role(path, role))
            return true;
    return false;
}

/* Editors often save a grey heightmap with three equal channels. */
static bool is_grey(tool_run *tool, const char *path) {
    loam_image image;
    if (loam_image_read_watched(tool->context, path, tool_progress(tool, "reading", 0, 1), &image,
                                NULL, NULL) != LOAM_OK)
        return false;
    float *rows = tool_allocate(tool, 2 * (size_t)image.width, sizeof *rows);
    bool grey = true;
    for (int y = 0; y < image.height && grey; y++) {
        loam_channel_read_row(&(loam_channel){image, 0, false}, y, rows);
        for (int c = 1; c < image.channels; c++) {
            bool alpha = c == image.channels - 1 && image.channels % 2 == 0;
            loam_channel_read_row(&(loam_channel){image, c, false}, y, rows + image.width);
            for (int x = 0; x < image.width; x++)
                grey = grey && rows[image.width + x] == (alpha ? 1 : rows[x]);
        }
    }
    loam_image_release(tool->context, &image);
    return grey;
}

bool inspect_holds_altitudes(tool_run *tool, const char *path, loam_encoding *encoding) {
    loam_elevation_desc desc = {sizeof desc, path,
                                .progress = tool_progress(tool, "reading", 0, 1)};
    loam_elevation_info found = {.struct_size = sizeof found};
    loam_elevation *elevation;
    if (loam_elevation_open(tool->context, &desc, &elevation, NULL) != LOAM_OK)
        return false;
    loam_elevation_describe(elevation, &found);
    loam_elevation_destroy(elevation);
    *encoding = found.encoding;
    if (found.colored || found.encoding != LOAM_ENCODING_PLAIN)
        return !found.colored;
    /* Terrain tools often leave green and blue empty, and a GIS adds an alpha. */
    return found.georeferenced || (found.least < found.most && !found.terraced) ||
           is_grey(tool, path);
}

bool inspect_is_heightmap(tool_run *tool, const char *path) {
    loam_image_info info = {.struct_size = sizeof info};
    loam_status status = loam_image_read(tool->context, path, NULL, &info, NULL);
    if (status != LOAM_OK)
        return status == LOAM_ERROR_LIMIT; /* only terrains are that large */
    loam_path folder;
    if (names_a_map(path, LOAM_ROLE_COLOR, LOAM_ROLE_METALNESS) ||
        (loam_path_has_role(path, LOAM_ROLE_HEIGHT) &&
         loam_path_folder(path, &folder, NULL) == LOAM_OK &&
         loam_folder_is_material(tool->context, folder.text)))
        return false;
    loam_encoding encoding;
    return info.channels == 1 || inspect_holds_altitudes(tool, path, &encoding);
}

/* In the file's own units, without NaN or infinity; NaN if that leaves nothing. */
static void find_range(tool_run *tool, const loam_channel *channel, double range[2]) {
    const loam_image *image = &channel->image;
    float *row = tool_allocate(tool, (size_t)image->width, sizeof *row);
    float least = INFINITY, most = -INFINITY;
    for (int y = 0; y < image->height; y++) {
        loam_channel_read_row(channel, y, row);
        for (int x = 0; x < image->width; x++)
            if (isfinite(row[x])) {
                least = LOAM_MIN(least, row[x]);
                most = LOAM_MAX(most, row[x]);
            }
    }
    double white = image->type == LOAM_U8 ? UINT8_MAX : UINT16_MAX;
    range[0] = image->type == LOAM_F32 ? least : round(least * white);
    range[1] = image->type == LOAM_F32 ? most : round(most * white);
    if (least > most)
        range[0] = range[1] = NAN;
}

static void list_ranges(tool_run *tool, const loam_image *image) {
    static const char *const names[][4] = {{"grey", "alpha"}, {"red", "green", "blue", "alpha"}};
    json_t *ranges = json_array();
    for (int c = 0; c < image->channels; c++) {
        double range[2];
        find_range(tool, &(loam_channel){*image, c, false}, range);
        inspect_line(tool, "  %-6s %g to %g", names[image->channels > 2][c], range[0], range[1]);
        json_array_append_new(
            ranges, json_pack("[o, o]", inspect_number(range[0]), inspect_number(range[1])));
        if (c == 0)
            inspect_add(tool->json, json_pack("{s:o, s:o}", "min", inspect_number(range[0]), "max",
                                              inspect_number(range[1])));
    }
    json_object_set_new(tool->json, "ranges", ranges);
}

static void check_texture(tool_run *tool, const char *path, const loam_image *image) {
    loam_channel green = {*image, image->channels >= 3, false};
    json_object_set_new(tool->json, "tileable", json_boolean(inspect_tiling(tool, path, &green)));
    if (!loam_path_has_role(path, LOAM_ROLE_NORMAL) || image->channels < 3)
        return;
    json_object_set_new(tool->json, "normal_tilt", json_real(inspect_tilt(tool, path, image)));
    loam_normal_fit fit = loam_normal_measure(image, NULL);
    loam_convention convention = loam_normal_convention(&fit);
    if (convention == LOAM_CONVENTION_AUTO)
        return;
    bool directx = convention == LOAM_CONVENTION_DIRECTX;
    inspect_line(tool, "  its slopes fit %s normals", directx ? "DirectX" : "OpenGL");
    json_object_set_new(tool->json, "normal_convention",
                        json_string(directx ? "directx" : "opengl"));
}

static loam_status check_splat(tool_run *tool, const char *path) {
    loam_splat_desc desc = {sizeof desc, &path, 1, .notes = inspect_notes(tool)};
    loam_splat *splat = NULL;
    LOAM_TRY(loam_splat_read(tool->context, &desc, &splat, tool->error));
    int count = 0;
    loam_splat_channels(splat, &count);
    inspect_line(tool, "  as a splat map, it has %d weights", count);
    inspect_add(tool->json, json_pack("{s:i, s:I}", "weights", count, "empty_texels",
                                      (json_int_t)loam_splat_empty_texels(splat)));
    loam_splat_destroy(splat);
    return LOAM_OK;
}

static loam_status describe(tool_run *tool, const char *path, bool texture) {
    loam_image image;
    loam_image_info info = {.struct_size = sizeof info};
    LOAM_TRY(loam_image_read_watched(tool->context, path, tool_progress(tool, "reading", 0, 1),
                                     &image, &info, tool->error));
    inspect_line(tool, "%s: an image (%s, %d x %d, %d bits)", path, loam_format_name(info.format),
                 info.width, info.height, info.bits);
    inspect_add(tool->json, json_pack("{s:s, s:i, s:i, s:i, s:i}", "format",
                                      loam_format_name(info.format), "width", info.width, "height",
                                      info.height, "channels", info.channels, "bits", info.bits));
    list_ranges(tool, &image);
    if (texture)
        check_texture(tool, path, &image);
    loam_image_release(tool->context, &image);
    return LOAM_OK;
}

loam_status inspect_image(tool_run *tool, const char *path) {
    return describe(tool, path, true);
}

bool inspect_is_splat(tool_run *tool, const char *path) {
    char *name = tool_format(tool, "%s", loam_path_name(path));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return strstr(name, "splat") && loam_format_find(loam_path_extension(path)) != LOAM_FORMAT_AUTO;
}

loam_status inspect_splat(tool_run *tool, const char *path) {
    LOAM_TRY(describe(tool, path, false));
    return check_splat(tool, path);
}
