/* Codes are those of the EPSG registry. Loam carries no copy of it, so where a file leaves its
 * units to a code, the commonest codes and the system's name must do. */
#include "elevation/geokeys.h"

#include "elevation/file.h"

#include <math.h>
#include <string.h>

enum {
    TAG_KEYS = 34735,
    TAG_KEY_NUMBERS = 34736,
    TAG_KEY_TEXTS = 34737,
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_ANGULAR_UNIT = 2054,
    KEY_SEMI_MAJOR_AXIS = 2057,
    KEY_PROJECTION = 3072,
    KEY_METHOD = 3075,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_STANDARD_PARALLEL = 3078,
    KEY_ORIGIN_LONGITUDE = 3080,
    KEY_FALSE_EASTING = 3082,
    KEY_FALSE_NORTHING = 3083,
    KEY_CENTER_LONGITUDE = 3088,
    KEY_CENTER_LATITUDE = 3089,
    KEY_ORIGIN_SCALE = 3092,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099,
    MODEL_GEOGRAPHIC = 2,
    RASTER_POINT = 2,
    METHOD_ROBINSON = 23,
    METHOD_VAN_DER_GRINTEN = 25,
    USER_DEFINED = 32767
};

typedef struct coded_size {
    int code;
    double size;
} coded_size;

/* Each ends with the size of any other code. */
static const coded_size lengths[] = {{9001, 1},    {9002, FOOT}, {9003, SURVEY_FOOT},
                                     {9036, 1000}, {1033, 0.01}, {1025, 0.001},
                                     {0, 0}};
static const coded_size angles[] = {
    {9101, 180 / LOAM_PI}, {9103, 1.0 / 60}, {9104, 1.0 / 3600}, {9105, 0.9}, {0, 1}};
static const coded_size vertical_systems[] = {{5702, SURVEY_FOOT}, {6360, SURVEY_FOOT},
                                              {8052, SURVEY_FOOT}, {10919, SURVEY_FOOT},
                                              {6130, FOOT},        {6131, FOOT},
                                              {6132, FOOT},        {8050, FOOT},
                                              {8228, FOOT},        {0, 1}};

static double size_of(int code, const coded_size *table) {
    while (table->code && table->code != code)
        table++;
    return table->size;
}

const void *loam_io_tag_values(TIFF *tiff, uint32_t tag, TIFFDataType type, size_t *count) {
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    void *values = NULL;
    uint32_t wide = 0;
    uint16_t narrow = 0;
    /* How the count comes back depends on whether the program has taught libtiff the tag. */
    if (!field || TIFFFieldDataType(field) != type)
        values = NULL;
    else if (!TIFFFieldPassCount(field) && type == TIFF_ASCII)
        wide = TIFFGetField(tiff, tag, &values) && values ? (uint32_t)strlen(values) : 0;
    else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, &wide, &values);
    else if (TIFFFieldPassCount(field))
        TIFFGetField(tiff, tag, &narrow, &values);
    *count = values ? wide + narrow : 0;
    return values;
}

/* libtiff ends every text with a zero. */
const char *loam_io_tag_text(TIFF *tiff, uint32_t tag) {
    size_t count = 0;
    const char *text = loam_io_tag_values(tiff, tag, TIFF_ASCII, &count);
    return count ? text : "";
}

/* A key is four shorts: its number, the tag that holds its value or 0, a count, and the value or
 * its index in that tag. Four of header come first. */
static const uint16_t *find_key(TIFF *tiff, int key, int tag) {
    size_t count = 0;
    const uint16_t *keys = loam_io_tag_values(tiff, TAG_KEYS, TIFF_SHORT, &count);
    for (size_t i = 4; i + 4 <= count; i += 4)
        if (keys[i] == key && keys[i + 1] == tag)
            return &keys[i + 3];
    return NULL;
}

/* These give 0 for a key that is absent. */
static int key_code(TIFF *tiff, int key) {
    const uint16_t *code = find_key(tiff, key, 0);
    return code ? *code : 0;
}

static double key_number(TIFF *tiff, int key) {
    size_t count = 0;
    const double *numbers = loam_io_tag_values(tiff, TAG_KEY_NUMBERS, TIFF_DOUBLE, &count);
    const uint16_t *index = find_key(tiff, key, TAG_KEY_NUMBERS);
    return index && *index < count && fabs(numbers[*index]) < 1e9 ? numbers[*index] : 0;
}

static double key_length(TIFF *tiff, int key) {
    double length = key_number(tiff, key);
    return length > 1e-6 ? length : 0;
}

/* `parallel` gets the latitude at which the projection is true to scale. */
static geo_projection projection_by_code(int code, double *parallel) {
    static const struct {
        int first, last;
        geo_projection kind;
        double parallel;
    } ranges[] = {{3857, 3857, GEO_MERCATOR, 0},        {3785, 3785, GEO_MERCATOR, 0},
                  {3395, 3395, GEO_MERCATOR, 0},        {3832, 3832, GEO_MERCATOR, 0},
                  {3994, 3994, GEO_MERCATOR, 41},       {4087, 4088, GEO_EQUIRECTANGULAR, 0},
                  {3786, 3786, GEO_EQUIRECTANGULAR, 0}, {32662, 32663, GEO_EQUIRECTANGULAR, 0},
                  {6933, 6933, GEO_EQUAL_AREA, 30},     {3410, 3410, GEO_EQUAL_AREA, 30},
                  {3975, 3975, GEO_EQUAL_AREA, 30},     {32601, 32660, GEO_UTM_NORTH, 0},
                  {32701, 32760, GEO_UTM_SOUTH, 0},     {26901, 26923, GEO_UTM_NORTH, 0},
                  {25828, 25838, GEO_UTM_NORTH, 0}};
    for (int i = 0; i < LOAM_COUNT(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last) {
            *parallel = ranges[i].parallel;
            return ranges[i].kind;
        }
    return GEO_OTHER;
}

/* A file without a code gives GeoTIFF's number for the method or, if it is Esri's, a name. */
static geo_projection projection_by_method(TIFF *tiff) {
    static const struct {
        int method;
        const char *name;
        geo_projection kind;
    } methods[] = {{7, "Web_Mercator", GEO_MERCATOR},
                   {7, "PROJECTION[\"Mercator", GEO_MERCATOR},
                   {17, "PROJECTION[\"Equidistant_Cylindrical", GEO_EQUIRECTANGULAR},
                   {17, "PROJECTION[\"Plate_Carree", GEO_EQUIRECTANGULAR},
                   {28, "PROJECTION[\"Cylindrical_Equal_Area", GEO_EQUAL_AREA},
                   {20, "PROJECTION[\"Miller_Cylindrical", GEO_MILLER},
                   {24, "PROJECTION[\"Sinusoidal", GEO_SINUSOIDAL}};
    for (int i = 0; i < LOAM_COUNT(methods); i++)
        if (key_code(tiff, KEY_METHOD) == methods[i].method ||
            strstr(loam_io_tag_text(tiff, TAG_KEY_TEXTS), methods[i].name))
            return methods[i].kind;
    return GEO_OTHER;
}

static const char *find_distortion(TIFF *tiff) {
    int method = key_code(tiff, KEY_METHOD);
    if (method == METHOD_ROBINSON || method == METHOD_VAN_DER_GRINTEN)
        return method == METHOD_ROBINSON ? "Robinson" : "Van_der_Grinten";
    return loam_io_world_projection(loam_io_tag_text(tiff, TAG_KEY_TEXTS));
}

static void find_projection(TIFF *tiff, geo_keys *keys) {
    double parallel = key_number(tiff, KEY_STANDARD_PARALLEL);
    keys->projection = key_code(tiff, KEY_MODEL) == MODEL_GEOGRAPHIC
                           ? GEO_NONE
                           : projection_by_code(key_code(tiff, KEY_PROJECTION), &parallel);
    if (keys->projection == GEO_OTHER)
        keys->projection = projection_by_method(tiff);
    if (keys->projection == GEO_OTHER)
        keys->distortion = find_distortion(tiff);
    double scale = key_length(tiff, KEY_ORIGIN_SCALE);
    keys->equator_scale =
        fmax(parallel == 0 && scale > 0 ? scale : cos(parallel * LOAM_PI / 180), 1e-3);
    if (keys->projection == GEO_EQUIRECTANGULAR)
        keys->origin_latitude = key_number(tiff, KEY_CENTER_LATITUDE);
    keys->origin_longitude = key_number(tiff, KEY_CENTER_LONGITUDE);
    if (keys->origin_longitude == 0)
        keys->origin_longitude = key_number(tiff, KEY_ORIGIN_LONGITUDE);
    keys->false_origin[0] = key_number(tiff, KEY_FALSE_EASTING);
    keys->false_origin[1] = key_number(tiff, KEY_FALSE_NORTHING);
}

/* A name runs like "NAD83 / California zone 5 (ftUS) + NAVD88 height". */
static double unit_in_name(const char *name) {
    const char *feet = strstr(name, "(ft"), *vertical = strstr(name, " + ");
    if (!feet || feet > name + strcspn(name, "|") || (vertical && feet > vertical))
        return 0;
    return strncmp(feet, "(ftUS)", 6) == 0 ? SURVEY_FOOT : FOOT;
}

static double find_ground_unit(TIFF *tiff, geo_projection projection) {
    if (projection == GEO_NONE)
        return size_of(key_code(tiff, KEY_ANGULAR_UNIT), angles);
    int unit = key_code(tiff, KEY_LINEAR_UNIT);
    if (unit == USER_DEFINED)
        return key_length(tiff, KEY_LINEAR_UNIT_SIZE);
    if (unit)
        return size_of(unit, lengths);
    return projection == GEO_OTHER ? unit_in_name(loam_io_tag_text(tiff, TAG_KEY_TEXTS)) : 1;
}

geo_keys loam_io_geo_keys(TIFF *tiff) {
    int vertical = key_code(tiff, KEY_VERTICAL_SYSTEM);
    double radius = key_length(tiff, KEY_SEMI_MAJOR_AXIS);
    geo_keys keys = {.has_model = key_code(tiff, KEY_MODEL) != 0,
                     .pixel_is_point = key_code(tiff, KEY_RASTER) == RASTER_POINT,
                     .radius = fabs(radius / EQUATOR_RADIUS - 1) > 0.01 ? radius : 0,
                     .has_vertical = vertical != 0,
                     .vertical_unit = size_of(key_code(tiff, KEY_VERTICAL_UNIT), lengths)};
    find_projection(tiff, &keys);
    keys.system = key_code(tiff, KEY_PROJECTION) % USER_DEFINED;
    keys.ground_unit = find_ground_unit(tiff, keys.projection);
    if (keys.vertical_unit == 0 && vertical && vertical != USER_DEFINED)
        keys.vertical_unit = size_of(vertical, vertical_systems);
    return keys;
}
