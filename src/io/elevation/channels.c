/* Which of an image's channels hold its altitudes, and how. */
#include "elevation/file.h"

#include <math.h>

#define PIECE_ROWS 64
#define MOST_SURVEYED (1 << 24) /* pixels */

static const char *const letters[] = {"r red 1", "g green 2", "b blue 3", "a alpha 4"};
static const char *const names[] = {"red", "green", "blue", "alpha"};

const char *loam_encoding_name(loam_encoding encoding) {
    static const char *const known[] = {"auto", "plain", "terrain-rgb", "terrarium", "rg"};
    return (unsigned)encoding < LOAM_COUNT(known) ? known[encoding] : NULL;
}

int loam_io_channel_number(const char *name) {
    for (int i = 0; i < LOAM_COUNT(letters); i++)
        if (loam_io_is_among(name, letters[i]))
            return i;
    return -1;
}

loam_status loam_io_channel_find(const char *name, int channels, int *index, loam_error *error) {
    *index = loam_io_channel_number(name);
    if (*index >= 0 && !loam_io_is_digit(name[0]))
        *index = loam_io_channel_index(&(loam_image){.channels = channels}, name[0]);
    if (*index >= 0 && *index < channels)
        return LOAM_OK;
    return loam_invalid(error, "has no channel '%.60s'; it has %s", name,
                        channels % 2 ? "r, g and b" : "r, g, b and a");
}

/* Reads all the channels of an area, a piece at a time, leaving out all but every `every`th row of
 * pieces. `visit` gets each piece's corner within the area. */
static loam_status walk(elevation_file *file, int x, int y, int columns, int rows, int every,
                        void (*visit)(void *user, int x, int y, const loam_image *piece),
                        void *user, loam_error *error) {
    loam_image buffer;
    LOAM_TRY(loam_image_allocate(file->context, LOAM_MIN(columns, file->block_columns),
                                 LOAM_MIN(rows, file->decode ? PIECE_ROWS : file->block_rows),
                                 file->channels, LOAM_F32, &buffer, error));
    loam_status status = LOAM_OK;
    for (int64_t top = 0; top < rows; top += (int64_t)every * buffer.height)
        for (int left = 0; left < columns && status == LOAM_OK; left += buffer.width) {
            loam_image piece = buffer;
            piece.width = LOAM_MIN(buffer.width, columns - left);
            piece.height = LOAM_MIN(buffer.height, rows - (int)top);
            status = file->read(file, x + left, y + (int)top, &piece, error);
            if (status == LOAM_OK)
                visit(user, left, (int)top, &piece);
        }
    loam_image_release(file->context, &buffer);
    return status;
}

static bool file_is_bytes(const elevation_file *file) {
    return file->number.kind == IO_UNSIGNED && file->number.bits <= 8;
}

typedef struct range {
    float least, most;
} range;

static void widen(range *of, float value) {
    of->least = value < of->least ? value : of->least;
    of->most = value > of->most ? value : of->most;
}

typedef struct survey {
    const elevation_file *file;
    range ranges[4];
    range hidden; /* of the first channel where alpha is 0 */
    range red;    /* where the pixel is neither black nor transparent */
    double pixels, faint, colored;
    /* Where red steps by one between neighbours, and how often green then jumps the other way, as
     * the lower digit of one number does. */
    double red_steps, carries;
    double travel[2]; /* the sums of red's and of green's steps */
} survey;

static void survey_piece(void *user, int x, int y, const loam_image *piece) {
    (void)x, (void)y;
    survey *found = user;
    int channels = piece->channels;
    for (int row = 0; row < piece->height; row++)
        for (int i = 0; i < piece->width; i++) {
            const float *pixel = (const float *)io_row(piece, row) + (size_t)i * (size_t)channels;
            for (int c = 0; c < channels; c++)
                widen(&found->ranges[c], pixel[c]);
            float alpha = found->file->has_alpha ? pixel[channels - 1] : 1;
            found->pixels++;
            found->faint += alpha > 0 && alpha < found->ranges[channels - 1].most;
            if (alpha <= 0)
                widen(&found->hidden, pixel[0]);
            if (alpha <= 0 || channels < 3 || pixel[0] + pixel[1] + pixel[2] == 0)
                continue;
            widen(&found->red, pixel[0]);
            /* Lossy formats tint a grey picture slightly. */
            float slack = file_is_bytes(found->file) ? 2 : 0;
            found->colored +=
                fabsf(pixel[0] - pixel[1]) > slack || fabsf(pixel[0] - pixel[2]) > slack;
            for (int axis = 0; axis < 2; axis++) {
                if ((axis ? row : i) == 0)
                    continue;
                const float *before = pixel - (axis ? (size_t)piece->width : 1) * (size_t)channels;
                float step = pixel[0] - before[0];
                found->travel[0] += fabsf(step);
                found->travel[1] += fabsf(pixel[1] - before[1]);
                found->red_steps += fabsf(step) == 1;
                found->carries += fabsf(step) == 1 && step * (pixel[1] - before[1]) < -64;
            }
        }
}

static bool varies(range of) {
    return of.most > of.least;
}

/* On Earth, Terrain-RGB's red is 0 to 2 and Terrarium's 85 to 163. */
static loam_encoding guess_encoding(const survey *found) {
    if (!file_is_bytes(found->file) || found->colored == 0)
        return LOAM_ENCODING_PLAIN;
    /* On rough ground the lower digit is noise. */
    bool noise = found->travel[1] > fmax(120 * found->colored, 8 * found->travel[0]);
    bool digits = found->carries > found->red_steps / 2 || (noise && found->red_steps > 0);
    bool level = !varies(found->red),
         low_varies = varies(found->ranges[1]) || varies(found->ranges[2]);
    bool sea = found->red.most == 128 && found->ranges[1].most + found->ranges[2].most == 0;
    if (found->red.most <= 2 && found->ranges[1].most > 8 &&
        (digits || (level && found->red.most > 0)))
        return LOAM_ENCODING_TERRAIN_RGB;
    if (found->red.least >= 85 && found->red.most <= 163 &&
        (digits || (level && (low_varies || sea))))
        return LOAM_ENCODING_TERRARIUM;
    return digits && found->red_steps >= 16 ? LOAM_ENCODING_RG : LOAM_ENCODING_PLAIN;
}

static void guess_index(elevation_file *file, const survey *found, const loam_notes *notes) {
    channel_choice *choice = &file->choice;
    for (int c = file->channels - 1; c > 0 && !varies(found->ranges[0]); c--)
        if (varies(found->ranges[c]) && !(choice->alpha_marks_voids && c == file->channels - 1))
            choice->index = c;
    int varying = varies(found->ranges[0]) + varies(found->ranges[1]) + varies(found->ranges[2]);
    choice->colored = found->colored > 0 && varying > 1;
    if (choice->index > 0)
        loam_io_note(
            notes, LOAM_NOTE_GUESS, "channel",
            "%s: its first channel is flat, so `channel: %d` (%s) is taken as the height",
            file->input.path, choice->index + 1,
            names[file->has_alpha && choice->index == file->channels - 1 ? 3 : choice->index]);
    else if (choice->colored)
        loam_io_note(
            notes, LOAM_NOTE_GUESS, "channel",
            "%s: its channels differ, and red is taken as the height; set `channel` or "
            "`encoding` if that is wrong, and if it is a coloured map, find its elevations",
            file->input.path);
}

/* Outside a GeoTIFF, an alpha may as well be another map. It marks voids if it is all or nothing,
 * and hides nothing but one value. */
static loam_status guess(elevation_file *file, const loam_elevation_desc *desc, loam_error *error) {
    const range empty = {INFINITY, -INFINITY};
    survey found = {file, {empty, empty, empty, empty}, empty, .red = empty};
    int every = (int)(1 + (int64_t)file->columns * file->rows / MOST_SURVEYED);
    LOAM_TRY(walk(file, 0, 0, file->columns, file->rows, every, survey_piece, &found, error));
    channel_choice *choice = &file->choice;
    choice->alpha_marks_voids =
        file->has_alpha && !desc->has_nodata && choice->index < file->channels - 1 &&
        (file->ground.spacing[0] > 0 || (!varies(found.hidden) && found.faint < found.pixels / 20 &&
                                         found.ranges[file->channels - 1].most > 0));
    if (desc->channel || file->named)
        return LOAM_OK;
    file->blank = !varies(found.ranges[0]) && !varies(found.ranges[1]) && !varies(found.ranges[2]);
    if (desc->encoding == LOAM_ENCODING_AUTO)
        choice->encoding = guess_encoding(&found);
    if (choice->encoding == LOAM_ENCODING_PLAIN)
        guess_index(file, &found, &desc->notes);
    else if (desc->encoding == LOAM_ENCODING_AUTO)
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "encoding",
            "%s: its colours are the digits of one number, and are read as `encoding: %s`; "
            "`encoding: plain` reads red alone",
            file->input.path, loam_encoding_name(choice->encoding));
    return LOAM_OK;
}

loam_status loam_io_channels_choose(elevation_file *file, const loam_elevation_desc *desc,
                                    const elevation_file *like, loam_error *error) {
    channel_choice *choice = &file->choice;
    if (file->weights)
        return LOAM_OK;
    *choice = (channel_choice){.encoding = LOAM_MAX(desc->encoding, LOAM_ENCODING_PLAIN)};
    if (desc->channel && !file->named)
        LOAM_TRY(loam_io_channel_find(desc->channel, file->channels, &choice->index, error));
    if (like) {
        *choice = like->choice;
        /* Encoders drop the alpha of a tile that is opaque, and the colour of one that is grey. */
        choice->index = LOAM_MIN(choice->index, file->channels - 1);
        choice->alpha_marks_voids =
            file->has_alpha && !desc->has_nodata && (choice->alpha_marks_voids || !like->has_alpha);
    } else if (file->channels > 1) {
        LOAM_TRY(guess(file, desc, error));
    }
    if (choice->encoding == LOAM_ENCODING_PLAIN)
        return LOAM_OK;
    if (!file_is_bytes(file) || (file->channels < 3 && !like))
        return loam_invalid(error,
                            "`encoding: %s` is for images with 8 bits of red, green and blue",
                            loam_encoding_name(choice->encoding));
    bool metres = choice->encoding != LOAM_ENCODING_RG;
    file->number = metres ? (io_number){IO_FLOAT, 32} : (io_number){IO_UNSIGNED, 16};
    if (metres) {
        file->unit = 1;
        file->base = 0;
    }
    return LOAM_OK;
}

/* The formulas are Mapbox's and Mapzen's. Black is below any ground in both, and marks a void. */
static float value_of(const channel_choice *choice, const float *pixel, int channels) {
    double red = pixel[0], green = pixel[channels > 2], blue = pixel[channels > 2 ? 2 : 0];
    double digits = 65536 * red + 256 * green + blue;
    if (choice->alpha_marks_voids && pixel[channels - 1] <= 0)
        return NAN;
    switch (choice->encoding) {
    case LOAM_ENCODING_PLAIN:
        return pixel[choice->index];
    case LOAM_ENCODING_TERRAIN_RGB:
        return digits > 0 ? (float)(digits / 10 - 10000) : NAN;
    case LOAM_ENCODING_TERRARIUM:
        return digits > 0 ? (float)(digits / 256 - 32768) : NAN;
    case LOAM_ENCODING_RG:
        return (float)(256 * red + green);
    default:
        return (float)(red + 2 * green + 4 * blue + 8 * pixel[channels - 1]);
    }
}

typedef struct combining {
    const channel_choice *choice;
    const loam_image *window;
} combining;

static void combine_piece(void *user, int x, int y, const loam_image *piece) {
    const combining *into = user;
    for (int row = 0; row < piece->height; row++) {
        const float *pixel = io_row(piece, row);
        float *values = (float *)io_row(into->window, y + row) + x;
        for (int i = 0; i < piece->width; i++, pixel += piece->channels)
            values[i] = value_of(into->choice, pixel, piece->channels);
    }
}

loam_status loam_io_channels_read(elevation_file *file, int x, int y, const loam_image *window,
                                  loam_error *error) {
    const channel_choice *choice = &file->choice;
    bool first_alone = choice->encoding == LOAM_ENCODING_PLAIN
                           ? choice->index == 0
                           : !choice->encoding && file->channels == 1;
    if (first_alone && !choice->alpha_marks_voids)
        return file->read(file, x, y, window, error);
    return walk(file, x, y, window->width, window->height, 1, combine_piece,
                &(combining){choice, window}, error);
}
