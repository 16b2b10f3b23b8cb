/* The tags and keys of OGC GeoTIFF 1.1, and what they say of a file's units and projection. */
#ifndef LOAM_IO_ELEVATION_GEOKEYS_H
#define LOAM_IO_ELEVATION_GEOKEYS_H

#include "image/tiff.h"

#define EQUATOR_RADIUS 6378137.0

typedef enum geo_projection {
    GEO_OTHER,
    GEO_NONE,     /* longitude and latitude */
    GEO_MERCATOR, /* in these five, latitude follows from the northing alone */
    GEO_EQUIRECTANGULAR,
    GEO_EQUAL_AREA,
    GEO_MILLER,
    GEO_SINUSOIDAL,
    GEO_UTM_NORTH,
    GEO_UTM_SOUTH
} geo_projection;

typedef struct geo_keys {
    bool has_model; /* whether they say if the file is projected */
    geo_projection projection;
    const char
        *distortion; /* under GEO_OTHER: its name, if it is known to be far from true scale */
    int system;      /* the projection's EPSG code, or 0 */
    /* Of those five: its scale along the equator, the latitude and longitude of its
     * origin in degrees, and that point's coordinates in the ground's unit. */
    double equator_scale, origin_latitude, origin_longitude, false_origin[2];
    bool pixel_is_point;  /* else the tie point is a pixel's corner */
    double ground_unit;   /* metres, or degrees under GEO_NONE; 0 if not known */
    double radius;        /* metres, of a world that is not the Earth; else 0 */
    bool has_vertical;    /* whether they name a system for altitudes */
    double vertical_unit; /* metres; 0 if not known */
} geo_keys;

geo_keys loam_io_geo_keys(TIFF *tiff);
/* A tag's values and their count; NULL if there are none of that type. */
const void *loam_io_tag_values(TIFF *tiff, uint32_t tag, TIFFDataType type, size_t *count);
/* Empty if there is none. */
const char *loam_io_tag_text(TIFF *tiff, uint32_t tag);

#define FOOT 0.3048
#define SURVEY_FOOT (1200.0 / 3937)

#endif
