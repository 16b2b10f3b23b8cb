/* TIFF heightmaps, with the tags of OGC GeoTIFF 1.1 and of GDAL where they have them. */
#include "elevation/file.h"
#include "elevation/geokeys.h"

#include <loam/io/values.h>

#include <math.h>
#include <string.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINT = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_METADATA = 42112,
    TAG_NODATA = 42113
};

#define METRES_PER_DEGREE 110900.0 /* of northing, near enough for rules on latitude */

/* The step east and south from pixel to pixel, and the coordinates of the first one's corner. */
static bool read_placement(TIFF *tiff, double step[2], double corner[2]) {
    size_t count = 0;
    const double *matrix = loam_io_tag_values(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    if (count >= 16) {
        step[0] = copysign(hypot(matrix[0], matrix[4]), matrix[0]);
        step[1] = copysign(hypot(matrix[1], matrix[5]), -matrix[5]);
        corner[0] = matrix[3];
        corner[1] = matrix[7];
    } else {
        const double *scale = loam_io_tag_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &count);
        if (count < 2)
            return false;
        step[0] = scale[0];
        step[1] = scale[1];
        const double *tie = loam_io_tag_values(tiff, TAG_TIE_POINT, TIFF_DOUBLE, &count);
        corner[0] = count >= 6 ? tie[3] - tie[0] * step[0] : 0;
        corner[1] = count >= 6 ? tie[4] + tie[1] * step[1] : 0;
    }
    return isnormal(step[0]) && isnormal(step[1]) && isfinite(corner[0] + corner[1]);
}

static double radius_of(const geo_keys *keys) {
    return keys->radius > 0 ? keys->radius : EQUATOR_RADIUS;
}

/* The latitude in radians at a northing in metres, and what a metre east and a metre north on the
 * map measure on the ground there. The formulas are the sphere's, from Snyder's "Map Projections:
 * A Working Manual" (1987). */
static double unproject(const geo_keys *keys, double northing, double metres[2]) {
    double y = northing / radius_of(keys), scale = keys->equator_scale;
    double latitude =
        LOAM_CLAMP(y + keys->origin_latitude * LOAM_PI / 180, -LOAM_PI / 2, LOAM_PI / 2);
    metres[1] = 1;
    if (keys->projection == GEO_MERCATOR) {
        latitude = atan(sinh(y / scale));
        metres[1] = cos(latitude) / scale;
    } else if (keys->projection == GEO_EQUAL_AREA) {
        latitude = asin(LOAM_CLAMP(y * scale, -0.999999, 0.999999));
        metres[1] = scale / cos(latitude);
    } else if (keys->projection == GEO_MILLER) {
        latitude = 1.25 * atan(sinh(0.8 * y));
        metres[1] = cos(0.8 * latitude);
    }
    metres[0] = keys->projection == GEO_SINUSOIDAL ? 1 : fmax(cos(latitude), 1e-9) / scale;
    return latitude;
}

/* `north` is the northing of the northernmost samples, in metres. */
static void find_latitudes(const geo_keys *keys, double north, int rows, ground *place) {
    geo_projection projection = keys->projection;
    if (projection == GEO_UTM_NORTH || projection == GEO_UTM_SOUTH) {
        place->north = (north - (projection == GEO_UTM_SOUTH ? 1e7 : 0)) / METRES_PER_DEGREE;
        place->north_step = -place->spacing[1] / METRES_PER_DEGREE;
    } else if (projection != GEO_OTHER) {
        double span = place->spacing[1] * (rows - 1), metres[2];
        north -= keys->false_origin[1] * keys->ground_unit;
        place->north = unproject(keys, north, metres) * 180 / LOAM_PI;
        double south = unproject(keys, north - span, metres) * 180 / LOAM_PI;
        place->north_step = (south - place->north) / LOAM_MAX(rows - 1, 1);
        unproject(keys, north - span / 2, metres);
        place->spacing[0] *= metres[0];
        place->spacing[1] *= metres[1];
    }
}

static void read_ground(elevation_file *file, const geo_keys *keys,
                        const loam_elevation_desc *desc) {
    double step[2], corner[2];
    if (!read_placement(file->tiff.stream.tiff, step, corner))
        return;
    file->format = "geotiff";
    file->east_first = file->east_first != (step[0] < 0);
    file->south_first = file->south_first != (step[1] < 0);
    double size[2] = {fabs(step[0]), fabs(step[1])}, half = keys->pixel_is_point ? 0 : 0.5;
    /* No survey of the ground has pixels of under a centimetre. */
    bool degrees = keys->projection == GEO_NONE || (!keys->has_model && size[0] < 0.01);
    if (keys->ground_unit == 0 && desc->width == 0 && desc->depth == 0 && !desc->planet &&
        !file->weights)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "ground-unit",
                     "%s: its pixel size, %g, has no unit that Loam knows and is taken as %s; set "
                     "`width` if that is wrong",
                     file->input.path, size[0], degrees ? "degrees" : "metres");
    double unit = keys->ground_unit > 0 ? keys->ground_unit : 1;
    double west = corner[0] + step[0] * (half + (step[0] < 0 ? file->columns - 1 : 0));
    double north = corner[1] - step[1] * (half + (step[1] < 0 ? file->rows - 1 : 0));
    ground *place = &file->ground;
    *place = (ground){{size[0] * unit, size[1] * unit}, degrees,
                      .radius = keys->radius,           .place = {west / size[0], -north / size[1]},
                      .cell = {size[0], size[1]},       .system = keys->system};
    place->distortion = keys->distortion;
    /* A whole map with an odd count of columns has its first one on its edge. */
    double edge = (west - (file->columns % 2 ? 0 : size[0] / 2)) * unit;
    place->has_west = keys->projection == GEO_NONE || keys->projection == GEO_EQUIRECTANGULAR;
    place->west =
        degrees ? edge
                : keys->origin_longitude + (edge - keys->false_origin[0] * unit) * 180 /
                                               (LOAM_PI * radius_of(keys) * keys->equator_scale);
    if (degrees) {
        place->north = north * unit;
        place->north_step = -place->spacing[1];
    } else {
        find_latitudes(keys, north * unit, file->rows, place);
    }
}

/* Leaves `value` alone unless the text starts with a number that a float holds. */
static bool read_number(const char *text, double *value) {
    const char *rest = NULL;
    double number = 0;
    if (loam_number_parse(text + strspn(text, " "), &number, &rest, NULL) != LOAM_OK ||
        fabs(number) >= 1e38)
        return false;
    *value = number;
    return true;
}

/* GDAL keeps a band's scale and offset as <Item name="SCALE" sample="0" role="scale">0.1</Item>. */
static bool read_item(const char *metadata, const char *role, double *value) {
    const char *found = strstr(metadata, role);
    return found && read_number(found + strlen(role), value);
}

/* GDAL's name for the unit is free text. Returns metres, or 0. */
static double read_unit_name(const char *metadata) {
    static const char role[] = "sample=\"0\" role=\"unittype\">";
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},
                 {"metre", 1},
                 {"metres", 1},
                 {"meter", 1},
                 {"meters", 1},
                 {"ft", FOOT},
                 {"foot", FOOT},
                 {"feet", FOOT},
                 {"ftUS", SURVEY_FOOT},
                 {"US survey foot", SURVEY_FOOT},
                 {"cm", 0.01},
                 {"km", 1000}};
    const char *found = strstr(metadata, role);
    char name[16] = "";
    if (found) {
        found += strlen(role);
        memcpy(name, found, LOAM_MIN(strcspn(found, "<"), sizeof name - 1));
    }
    for (int i = 0; i < LOAM_COUNT(units); i++)
        if (loam_io_same_word(name, units[i].name))
            return units[i].metres;
    return 0;
}

/* Under a vertical system, the pixel scale and the tie point have a third axis for the values. */
static void read_vertical_placement(TIFF *tiff, double *scale, double *offset) {
    size_t count = 0, tie_count = 0;
    const double *steps = loam_io_tag_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &count);
    const double *tie = loam_io_tag_values(tiff, TAG_TIE_POINT, TIFF_DOUBLE, &tie_count);
    if (count >= 3 && tie_count >= 6 && isnormal(steps[2]) &&
        isfinite(tie[5] - tie[2] * steps[2])) {
        *scale = steps[2];
        *offset = tie[5] - tie[2] * steps[2];
    }
}

static void read_altitudes(elevation_file *file, const geo_keys *keys,
                           const loam_elevation_desc *desc) {
    TIFF *tiff = file->tiff.stream.tiff;
    const char *metadata = loam_io_tag_text(tiff, TAG_METADATA);
    double scale = 1, offset = 0, metres = read_unit_name(metadata);
    if (keys->has_vertical)
        read_vertical_placement(tiff, &scale, &offset);
    read_item(metadata, "sample=\"0\" role=\"scale\">", &scale);
    read_item(metadata, "sample=\"0\" role=\"offset\">", &offset);
    if (metres == 0)
        metres = keys->vertical_unit;
    bool scaled = scale != 0 && (scale != 1 || offset != 0);
    if (metres == 0 && !scaled && file->ground.spacing[0] == 0)
        return;
    bool in_feet = keys->ground_unit == FOOT || keys->ground_unit == SURVEY_FOOT;
    if (metres == 0 && in_feet && !desc->has_altitude && desc->scale == 0)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "altitude",
                     "%s: its ground is in feet, but its altitudes have no unit and are taken as "
                     "metres; set `scale: %g` if they are feet too",
                     file->input.path, FOOT * (scaled ? scale : 1));
    metres = metres > 0 ? metres : 1;
    file->unit = scaled ? metres * scale : metres;
    file->base = scaled ? metres * offset : 0;
    /* Measurements are the samples themselves, however the file would have them shown. */
    file->tiff.white_is_zero = false;
    file->tiff.palette[0] = NULL;
}

static void read_nodata(elevation_file *file) {
    const char *text = loam_io_tag_text(file->tiff.stream.tiff, TAG_NODATA);
    double nodata = 0;
    file->has_nodata = read_number(text, &nodata);
    file->nodata = (float)nodata;
    file->tiff.absent = text[0] ? NAN : 0;
}

static void report_directions(const elevation_file *file, const loam_notes *notes) {
    size_t count = 0, scale_count = 0;
    TIFF *tiff = file->tiff.stream.tiff;
    const double *matrix = loam_io_tag_values(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    const double *scale = loam_io_tag_values(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    double degrees = count >= 16 ? atan2(fabs(matrix[4]), fabs(matrix[0])) * 180 / LOAM_PI : 0;
    if (count < 16 && scale_count >= 2 && scale[1] < 0 && file->south_first)
        loam_io_note(
            notes, LOAM_NOTE_GUESS, "row-order",
            "%s: its negative pixel height puts the south first, but GDAL takes that for a "
            "slip and shows the north first; set `flip: true` for the same",
            file->input.path);
    if (degrees > 0.5)
        loam_io_note(notes, LOAM_NOTE_WARNING, "not-north-up",
                     "%s: its rows run %.0f degrees away from east but are read as running east, "
                     "so compass directions will be wrong; `gdalwarp` makes a copy with north up",
                     file->input.path, degrees);
}

/* Georeferencing describes the pixels as they are stored, so it overrules the orientation tag. */
static loam_status read_orientation(elevation_file *file, const loam_notes *notes,
                                    loam_error *error) {
    int code = file->tiff.orientation;
    if (file->ground.spacing[0] > 0)
        report_directions(file, notes);
    if (file->ground.spacing[0] > 0 || file->weights)
        return LOAM_OK;
    if (code > ORIENTATION_BOTLEFT)
        return loam_invalid(error, "its orientation tag says that it is stored turned on its side; "
                                   "open it in an editor and save it upright");
    file->south_first ^= code == ORIENTATION_BOTRIGHT || code == ORIENTATION_BOTLEFT;
    file->east_first ^= code == ORIENTATION_BOTRIGHT || code == ORIENTATION_TOPRIGHT;
    return LOAM_OK;
}

/* GDAL keeps a mask of the valid pixels as a further image in the file, or beside it as .msk. */
static loam_status open_mask(elevation_file *file, loam_error *error) {
    if (!TIFFLastDirectory(file->tiff.stream.tiff))
        LOAM_TRY(loam_io_tiff_open_mask(file->context, &file->input, file->columns, file->rows,
                                        &file->valid, error));
    loam_path beside;
    if (file->valid.stream.tiff || !loam_io_sidecar_find(file, file->input.path, &beside))
        return LOAM_OK;
    LOAM_TRY(loam_io_input_open(file->context, beside.text, &file->valid_input, error));
    file->valid_input.path = NULL;
    if (loam_io_tiff_open(file->context, &file->valid_input, &file->valid, error) != LOAM_OK ||
        file->valid.width != file->columns || file->valid.height != file->rows)
        return loam_invalid(error, "the mask beside it, in a .msk file, is damaged or of another "
                                   "size; remove it, or export both again");
    return LOAM_OK;
}

loam_status loam_io_geotiff_mask(elevation_file *file, int x, int y, const loam_image *window,
                                 loam_error *error) {
    int left = x % file->valid.block_width, top = y % file->valid.block_height;
    loam_image valid;
    LOAM_TRY(loam_image_allocate(file->context, left + window->width, top + window->height, 1,
                                 LOAM_F32, &valid, error));
    loam_status status = loam_io_tiff_read(&file->valid, x - left, y - top, &valid, error);
    for (int row = 0; row < window->height && status == LOAM_OK; row++) {
        const float *flags = (const float *)io_row(&valid, top + row) + left;
        float *values = io_row(window, row);
        for (int i = 0; i < window->width; i++)
            values[i] = flags[i] > 0 ? values[i] : NAN;
    }
    loam_image_release(file->context, &valid);
    return status;
}

static loam_status read_window(elevation_file *file, int x, int y, const loam_image *window,
                               loam_error *error) {
    return loam_io_tiff_read(&file->tiff, x, y, window, error);
}

loam_status loam_io_geotiff_open(elevation_file *file, const loam_elevation_desc *desc,
                                 loam_error *error) {
    tiff_reader *tiff = &file->tiff;
    LOAM_TRY(loam_io_tiff_open(file->context, &file->input, tiff, error));
    file->format = "tiff";
    file->number = tiff->number;
    file->columns = tiff->width;
    file->rows = tiff->height;
    file->channels = tiff->palette[0] ? 1 : tiff->channels;
    file->has_alpha = file->channels > 1 && loam_io_tiff_has_alpha(tiff);
    /* Thin strips and small tiles are taken several at a time. */
    int64_t together = 65536 / ((int64_t)tiff->block_width * tiff->block_height);
    file->block_columns = LOAM_MIN(tiff->block_width, tiff->width);
    file->block_rows = (int)LOAM_MIN(tiff->block_height * LOAM_MAX(together, 1), tiff->height);
    file->read = read_window;
    geo_keys keys = loam_io_geo_keys(tiff->stream.tiff);
    read_ground(file, &keys, desc);
    read_nodata(file);
    if (!file->weights)
        read_altitudes(file, &keys, desc);
    if (!desc->has_nodata)
        LOAM_TRY(open_mask(file, error));
    return read_orientation(file, &desc->notes, error);
}
