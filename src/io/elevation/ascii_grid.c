/* ESRI's ASCII grid (.asc): lines of a key and a value, then the samples from the north-west. */
#include "elevation/file.h"

#include <loam/io/values.h>

#include <math.h>
#include <string.h>

#define WORD_SIZE 72
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct words {
    const io_input *input;
    uint64_t at; /* of the buffer */
    size_t next, size;
    loam_status status;
    loam_error *error;
    char buffer[16384];
} words;

/* -1 at the end. */
static int next_byte(words *from) {
    if (from->next == from->size) {
        from->at += from->size;
        from->next = from->size = 0;
        if (from->status == LOAM_OK)
            from->status = loam_io_input_take(from->input, from->at, from->buffer,
                                              sizeof from->buffer, &from->size, from->error);
    }
    return from->status == LOAM_OK && from->next < from->size
               ? (unsigned char)from->buffer[from->next++]
               : -1;
}

/* False at the end. A comma is a decimal mark, as ArcGIS writes it in much of Europe. */
static bool next_word(words *from, char word[WORD_SIZE]) {
    int c = 0, length = 0;
    while (c >= 0 && c <= ' ')
        c = next_byte(from);
    for (; c > ' '; c = length < WORD_SIZE - 1 ? next_byte(from) : 0)
        word[length++] = (char)(c == ',' ? '.' : c);
    word[length] = 0;
    return length > 0;
}

static bool read_number(const char *word, double *value) {
    *value = NAN;
    return loam_number_parse(word, value, NULL, NULL) == LOAM_OK ||
           loam_io_is_among(word, "nan -nan inf -inf null *");
}

enum {
    COLUMNS,
    ROWS,
    WEST_EDGE,
    SOUTH_EDGE,
    WEST,
    SOUTH,
    CELL,
    CELL_EAST,
    CELL_SOUTH,
    NODATA,
    KEY_COUNT
};

static int find_key(const char *word) {
    static const char *const keys[KEY_COUNT] = {
        "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
        "yllcenter", "cellsize", "dx",        "dy",        "nodata_value nodata"};
    int key = 0;
    while (key < KEY_COUNT && !loam_io_is_among(word, keys[key]))
        key++;
    return key;
}

static uint64_t start_of(const io_input *input) {
    return loam_io_input_starts(input, BYTE_ORDER_MARK, 3) ? 3 : 0;
}

bool loam_io_is_ascii_grid(const io_input *input) {
    words from = {input, .at = start_of(input)};
    char word[WORD_SIZE];
    return next_word(&from, word) && find_key(word) < KEY_COUNT;
}

static loam_status parse_samples(elevation_file *file, loam_error *error) {
    words from = {&file->input, .at = file->offset, .error = error};
    size_t count = (size_t)file->columns * (size_t)file->rows, done = 0;
    char word[WORD_SIZE];
    for (double value = 0; done < count && next_word(&from, word); done++) {
        if (!read_number(word, &value))
            return loam_invalid(error,
                                "sample %zu of row %zu is not a number; export the grid again",
                                done % (size_t)file->columns + 1, done / (size_t)file->columns + 1);
        ((float *)file->decoded.pixels)[done] = fabs(value) < 1e38 ? (float)value : NAN;
    }
    bool more = done == count && next_word(&from, word);
    LOAM_TRY(from.status);
    if (done < count || more)
        return loam_invalid(error,
                            "has %s than the %d x %d samples that its header gives; copy or "
                            "export it again",
                            more ? "more" : "fewer", file->columns, file->rows);
    return LOAM_OK;
}

static loam_status decode(elevation_file *file, loam_error *error) {
    LOAM_TRY(loam_image_allocate(file->context, file->columns, file->rows, 1, LOAM_F32,
                                 &file->decoded, error));
    loam_status status = parse_samples(file, error);
    if (status != LOAM_OK)
        loam_image_release(file->context, &file->decoded);
    return status;
}

/* A key that is absent stays NaN. */
static loam_status read_header(elevation_file *file, double values[KEY_COUNT], loam_error *error) {
    words from = {&file->input, .at = start_of(&file->input), .error = error};
    char word[WORD_SIZE];
    for (int key = 0; key < KEY_COUNT; key++)
        values[key] = NAN;
    for (int key = 0; next_word(&from, word) && (key = find_key(word)) < KEY_COUNT;) {
        if (!next_word(&from, word) || !read_number(word, &values[key]))
            return loam_invalid(error,
                                "a value in the grid's header is not a number; export it again");
        file->offset = from.at + from.next;
    }
    return from.status;
}

/* The .prj beside a grid is well-known text, whose last unit is the coordinates', or ArcInfo's
 * older list. Returns that unit in metres, 1 for degrees, or 0 if nothing says. */
static double read_unit(const elevation_file *file, bool *degrees, const char **distortion) {
    loam_path beside;
    char *text = NULL;
    if (!loam_io_sidecar_find(file, file->input.path, &beside) ||
        loam_file_read(file->context, beside.text, 1 << 16, &text, NULL, NULL) != LOAM_OK)
        return 0;
    const char *last = NULL, *rest = NULL;
    for (const char *at = text; (at = strstr(at, "UNIT[")) && (at = strchr(at, ','));)
        last = at + 1;
    double unit = 0;
    if (strncmp(text, "GEOGC", 5) == 0 || strstr(text, " GEOGRAPHIC"))
        unit = *degrees = true;
    else if (strncmp(text, "PROJCS", 6) == 0 && last && !strstr(text, "VERT") &&
             loam_number_parse(last, &unit, &rest, NULL) == LOAM_OK)
        *degrees = false;
    *distortion = loam_io_world_projection(text);
    loam_context_release(file->context, text);
    return unit > 1e-3 && unit < 1e4 ? unit : 0;
}

/* The file names no units, but no survey of the ground has cells of under a centimetre. */
static void find_ground(elevation_file *file, const double values[KEY_COUNT],
                        const loam_elevation_desc *desc) {
    double east = isnan(values[CELL]) ? values[CELL_EAST] : values[CELL];
    double south = isnan(values[CELL]) ? values[CELL_SOUTH] : values[CELL];
    if (!(fmin(east, south) > 1e-12 && east + south < 1e9))
        return;
    double west = isnan(values[WEST]) ? values[WEST_EDGE] + east / 2 : values[WEST];
    double north = (isnan(values[SOUTH]) ? values[SOUTH_EDGE] + south / 2 : values[SOUTH]) +
                   south * (file->rows - 1);
    bool degrees = (east < 0.01 || desc->planet) && fabs(north) <= 90 && fabs(west) <= 360;
    const char *distortion = NULL;
    double unit = read_unit(file, &degrees, &distortion), stretch = unit > 0 ? unit : 1;
    bool placed = isfinite(west + north);
    degrees = degrees && placed;
    file->ground = (ground){{east * stretch, south * stretch},
                            degrees,
                            .place = {west / east, -north / south},
                            .cell = {placed * east, placed * south},
                            .distortion = distortion};
    if (degrees) {
        file->ground.north = north;
        file->ground.north_step = -south;
    }
    if (desc->width == 0 && desc->depth == 0 && !desc->planet && !file->weights)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "ground-unit",
                     "%s: its cell size is taken as %g %s%s, and its values as metres; set `width` "
                     "or `scale` if that is wrong",
                     file->input.path, east * stretch, degrees ? "degrees" : "metres",
                     unit > 0 ? ", by its .prj" : "");
}

loam_status loam_io_ascii_grid_open(elevation_file *file, const loam_elevation_desc *desc,
                                    loam_error *error) {
    double values[KEY_COUNT];
    LOAM_TRY(read_header(file, values, error));
    double columns = values[COLUMNS], rows = values[ROWS];
    if (!(columns >= 1 && rows >= 1) || columns != floor(columns) || rows != floor(rows))
        return loam_invalid(error, "the grid's header needs whole numbers as ncols and nrows");
    if (fmax(columns, rows) > LOAM_MAX_IMAGE_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "has %g x %g samples; the limit is %d a side, or more as GeoTIFF", columns,
                         rows, LOAM_MAX_IMAGE_SIDE);
    if (2 * columns * rows > (double)file->input.size)
        return loam_invalid(error, "the file is too short for its %g x %g samples; copy it again",
                            columns, rows);
    file->format = "asc";
    file->number = (io_number){IO_FLOAT, 32};
    file->columns = (int)columns;
    file->rows = (int)rows;
    file->unit = 1;
    file->has_nodata = fabs(values[NODATA]) < 1e38;
    file->nodata = file->has_nodata ? (float)values[NODATA] : 0;
    find_ground(file, values, desc);
    loam_io_decoded_attach(file, decode);
    return LOAM_OK;
}
