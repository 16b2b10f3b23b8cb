#include "elevation/metres.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* With only one of them known, the altitude range is guessed at this part of the width, which
 * gives a typical generated heightmap the slopes of real hills. */
#define RELIEF 0.125
#define PLANET_RELIEF 10000.0
#define MOST_METRES 1e12

static bool is_length(double value) {
    return value >= 0 && value <= MOST_METRES;
}

loam_status loam_io_metres_check(const loam_elevation_desc *desc, loam_error *error) {
    if (desc->has_altitude && desc->scale != 0)
        return loam_invalid(error, "%s: give `altitude` or `scale`, not both", desc->path);
    if (!is_length(desc->width) || !is_length(desc->depth))
        return loam_invalid(error, "%s: width and depth must be 0 to %g metres", desc->path,
                            MOST_METRES);
    if (!is_length(fabs(desc->scale)) ||
        (desc->has_altitude &&
         (!is_length(fabs(desc->altitude[0])) || !is_length(fabs(desc->altitude[1])))))
        return loam_invalid(error, "%s: altitude and scale must be within %g of 0", desc->path,
                            MOST_METRES);
    return LOAM_OK;
}

/* The value of white, if the file runs from black to white; 0 if it holds measurements. */
static double white_of(const elevation_file *file, const loam_elevation_info *info) {
    if (file->number.kind == IO_UNSIGNED && file->number.bits <= 16)
        return file->number.bits == 16 ? UINT16_MAX : UINT8_MAX;
    /* Filters overshoot a little. */
    return file->number.kind == IO_FLOAT && info->least > -0.05 && info->most < 1.05 ? 1 : 0;
}

static void find_ground(const loam_elevation_desc *desc, const ground *place,
                        loam_elevation_info *info, elevation_scale *scale) {
    scale->latitude[0] = LOAM_CLAMP(place->north, -90, 90);
    scale->latitude[1] = LOAM_CLAMP(place->north + place->north_step * (info->rows - 1), -90, 90);
    double spacing[2] = {place->spacing[0], place->spacing[1]};
    double middle = (scale->latitude[0] + scale->latitude[1]) * LOAM_PI / 360;
    if (place->degrees && place->radius > 0) {
        spacing[0] *= place->radius * LOAM_PI / 180 * cos(middle);
        spacing[1] *= place->radius * LOAM_PI / 180;
    } else if (place->degrees) {
        /* The lengths of a degree on the WGS 84 ellipsoid, at the middle latitude. */
        spacing[0] *= 111412.84 * cos(middle) - 93.5 * cos(3 * middle);
        spacing[1] *= 111132.92 - 559.82 * cos(2 * middle);
    }
    info->georeferenced = spacing[0] > 0;
    if (desc->planet)
        return;
    double width = LOAM_MAX(info->columns - 1, 1) * (info->georeferenced ? spacing[0] : 1);
    double depth = LOAM_MAX(info->rows - 1, 1) * (info->georeferenced ? spacing[1] : 1);
    double stretch = desc->depth > 0 ? desc->depth / depth : 1;
    info->width = desc->width > 0 ? desc->width : width * stretch;
    info->depth = desc->depth > 0 ? desc->depth : depth * (info->width / width);
    info->guessed_width = !info->georeferenced && desc->width == 0 && desc->depth == 0;
}

static void check_projection(const loam_elevation_desc *desc, const ground *place) {
    if (place->distortion && (desc->planet || (desc->width == 0 && desc->depth == 0)))
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "projection",
                     "%s: its projection, %s, stretches the ground but is taken as true to scale; "
                     "convert it with `gdalwarp -t_srs EPSG:4326`%s",
                     desc->path, place->distortion,
                     desc->planet ? "" : ", or set `width` and `depth`");
}

static void find_gain(const loam_elevation_desc *desc, const elevation_file *file,
                      loam_elevation_info *info, elevation_scale *scale) {
    double white = white_of(file, info);
    scale->gain = 1;
    if (desc->has_altitude) {
        double black = white > 0 ? 0 : info->least, span = white > 0 ? white : info->most - black;
        scale->gain = span > 0 ? (desc->altitude[1] - desc->altitude[0]) / span : 0;
        scale->bias = desc->altitude[0] - black * scale->gain;
        if (white == 0)
            loam_io_note(
                &desc->notes, LOAM_NOTE_GUESS, "altitude",
                "%s: has no black or white, so `altitude` stretches its own range, %g to %g; "
                "leave it out if those are metres",
                desc->path, info->least, info->most);
    } else if (desc->scale != 0 || file->unit != 0) {
        scale->gain = desc->scale != 0 ? desc->scale : file->unit;
        scale->bias = desc->scale != 0 ? 0 : file->base;
    } else if (white > 0) {
        double top = desc->planet ? PLANET_RELIEF : RELIEF * info->width;
        scale->gain = top / white;
        info->guessed_altitude = true;
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "altitude",
            "%s: does not say how high it is; taken as `altitude: [0, %g]`, in metres at black "
            "and at white",
            desc->path, top);
    } else {
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "altitude",
                     "%s: its values, %g to %g, are taken as metres; set `scale` if they are not",
                     desc->path, info->least, info->most);
    }
}

void loam_io_metres_check_beside(const loam_context *context, const loam_elevation_desc *desc,
                                 const char *path) {
    loam_path beside;
    char *text = NULL;
    if (desc->has_altitude || desc->scale != 0 ||
        snprintf(beside.text, LOAM_MAX_PATH, "%s.aux.xml", path) >= LOAM_MAX_PATH ||
        loam_file_read(context, beside.text, 1 << 20, &text, NULL, NULL) != LOAM_OK)
        return;
    if (strstr(text, "<Scale>") || strstr(text, "<Offset>"))
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "heightmap-aux",
                     "%s: has a scale or an offset for the altitudes, which Loam does not read; "
                     "`gdal_translate -unscale -ot Float32` makes a GeoTIFF with them applied",
                     beside.text);
    loam_context_release(context, text);
}

elevation_scale loam_io_metres_find(const loam_elevation_desc *desc, const elevation_file *file,
                                    loam_elevation_info *info) {
    elevation_scale scale = {0};
    find_ground(desc, &file->ground, info, &scale);
    check_projection(desc, &file->ground);
    find_gain(desc, file, info, &scale);
    /* As floats, so that they bound the altitudes exactly. */
    float a = (float)(info->least * scale.gain + scale.bias);
    float b = (float)(info->most * scale.gain + scale.bias);
    info->lowest = LOAM_MIN(a, b);
    info->highest = LOAM_MAX(a, b);
    if (info->guessed_width) {
        /* Engines default to a metre a sample; high ground needs more room than that. */
        double spacing = fmax(round((info->highest - info->lowest) / RELIEF / info->width), 1);
        info->width *= spacing;
        info->depth *= spacing;
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "width",
            "%s: does not say how wide it is; taken as `width: %.0f`, in metres from west to east",
            desc->path, info->width);
    }
    return scale;
}
