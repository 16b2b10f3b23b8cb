/* Picks an elevation file's reader. Images, which cannot be read by window, are read here. */
#include "elevation/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Many programs mark voids with a float near the end of its range, and round it differently in
 * their tags. What is left can be summed without overflow. */
#define ABSURD 1e30F

static bool is_named_raw(const char *path) {
    return loam_io_is_among(loam_path_extension(path), "hgt r8 r16 r32 f32 raw img");
}

bool loam_path_is_elevation(const char *path) {
    return is_named_raw(path) || loam_io_is_among(loam_path_extension(path), "ter asc");
}

bool loam_io_sidecar_find(const elevation_file *like, const char *path, loam_path *sidecar) {
    int stem = (int)(loam_path_extension(path) - path), length = LOAM_MAX_PATH;
    if (strcmp(like->format, "asc") == 0)
        length = snprintf(sidecar->text, LOAM_MAX_PATH, "%.*sprj", stem, path);
    else if (loam_io_is_among(like->format, "tiff geotiff"))
        length = snprintf(sidecar->text, LOAM_MAX_PATH, "%s.msk", path);
    return length < LOAM_MAX_PATH && loam_file_stat(sidecar->text).kind == LOAM_FILE_REGULAR;
}

static loam_status read_decoded(elevation_file *file, int x, int y, const loam_image *window,
                                loam_error *error) {
    const loam_image *image = &file->decoded;
    if (!image->pixels)
        LOAM_TRY(file->decode(file, error));
    size_t pixel = io_pixel_size(image), sample = io_sample_size(image->type);
    io_number number = {image->type == LOAM_F32 ? IO_FLOAT : IO_UNSIGNED, 8 * (int)sample};
    for (int row = 0; row < window->height; row++)
        loam_io_numbers_read(number, io_machine_is_big_endian(),
                             (const char *)io_row(image, y + row) + (size_t)x * pixel,
                             window->channels > 1 ? sample : pixel,
                             window->width * window->channels, io_row(window, row), 1);
    return LOAM_OK;
}

void loam_io_decoded_attach(elevation_file *file,
                            loam_status (*decode)(elevation_file *file, loam_error *error)) {
    file->block_columns = file->columns;
    file->block_rows = file->rows;
    file->decode = decode;
    file->read = read_decoded;
}

static loam_status decode_picture(elevation_file *file, loam_error *error) {
    io_decoding decoding = {
        .context = file->context, .input = &file->input, .wanted = file->wanted};
    LOAM_TRY(loam_io_decode(&decoding, error));
    loam_image *image = &decoding.image;
    if (image->width != file->columns || image->height != file->rows ||
        image->channels != file->channels) {
        loam_image_release(file->context, image);
        return loam_fail(error, LOAM_ERROR_IO, IO_CHANGED);
    }
    file->decoded = *image;
    return LOAM_OK;
}

static loam_status open_picture(elevation_file *file, const loam_elevation_desc *desc,
                                loam_error *error) {
    bool by_name = desc->channel && loam_io_channel_number(desc->channel) < 0;
    if (!desc->channel)
        file->wanted = file->weights ? "mask" : IO_HEIGHT_CHANNELS;
    else if (by_name)
        file->wanted = desc->channel;
    io_decoding decoding = {.context = file->context,
                            .input = &file->input,
                            .header_only = true,
                            .wanted = file->wanted};
    LOAM_TRY(loam_io_decode(&decoding, error));
    if (by_name && !decoding.named)
        return loam_invalid(error, "has no channel '%.60s'; it has %s", desc->channel,
                            decoding.all_channels[0] ? decoding.all_channels : "r, g, b or a");
    if (!desc->channel && decoding.passed_over)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "channel",
                     "%s: of its channels (%s), `channel: %s` is read", file->input.path,
                     decoding.all_channels, decoding.first_channel);
    file->named = decoding.named;
    file->format = loam_format_name(decoding.format);
    file->number = decoding.number;
    file->columns = decoding.image.width;
    file->rows = decoding.image.height;
    file->channels = decoding.image.channels;
    file->has_alpha = io_has_alpha(&decoding.image);
    loam_io_decoded_attach(file, decode_picture);
    return LOAM_OK;
}

static loam_status open_image(elevation_file *file, const loam_elevation_desc *desc,
                              loam_format format, loam_error *error) {
#ifdef LOAM_WITHOUT_TIFF
    (void)format;
#else
    if (format == LOAM_FORMAT_TIFF) {
        LOAM_TRY(loam_io_geotiff_open(file, desc, error));
        /* Weights are the pixels as a viewer shows them; the tags add directions and voids. */
        if (!file->weights)
            return LOAM_OK;
    }
#endif
    return open_picture(file, desc, error);
}

static loam_status open_like(elevation_file *file, const elevation_file *like, loam_error *error) {
    if (file->input.size != like->input.size)
        return loam_invalid(error, "has %llu bytes, but the first tile has %llu",
                            (unsigned long long)file->input.size,
                            (unsigned long long)like->input.size);
    io_input input = file->input;
    *file = *like;
    file->input = input;
    return LOAM_OK;
}

static loam_status open_bare(elevation_file *file, const loam_elevation_desc *desc,
                             const elevation_file *like, loam_error *error) {
    if (!desc->raw.offset)
        LOAM_TRY(loam_io_foreign_check(&file->input, true, error));
    if (like && strcmp(like->format, "raw") == 0)
        return open_like(file, like, error);
    return loam_path_has_extension(file->input.path, "hgt") ? loam_io_hgt_open(file, desc, error)
                                                            : loam_io_raw_open(file, desc, error);
}

static loam_status open_format(elevation_file *file, const loam_elevation_desc *desc,
                               const elevation_file *like, loam_error *error) {
    const io_input *input = &file->input;
    bool described = desc->raw.columns || desc->raw.rows || desc->raw.type || desc->raw.offset;
    bool named_image = loam_format_find(loam_path_extension(input->path)) != LOAM_FORMAT_AUTO;
    /* Raw samples can begin with any format's signature. */
    if (is_named_raw(input->path) || (described && !named_image))
        return open_bare(file, desc, like, error);
    if (described)
        return loam_invalid(error, "is an image with a header of its own, so leave `raw` out");
    loam_format format = loam_io_format_of(input);
    if (format != LOAM_FORMAT_AUTO || named_image)
        return open_image(file, desc, format, error);
    if (loam_io_input_starts(input, "TERRAGENTERRAIN ", 16))
        return loam_io_terragen_open(file, error);
    if (loam_io_is_ascii_grid(input))
        return loam_io_ascii_grid_open(file, desc, error);
    if (loam_path_has_extension(input->path, "bin"))
        return open_bare(file, desc, like, error);
    LOAM_TRY(loam_io_foreign_check(input, false, error));
    return loam_invalid(error,
                        "is not a PNG, TIFF, EXR, .hgt, Terragen, ESRI ASCII or raw file; convert "
                        "it to GeoTIFF or, if it is bare samples, describe them with `raw`");
}

static loam_status check_like(const elevation_file *file, const elevation_file *like,
                              loam_error *error) {
    if (file->columns != like->columns || file->rows != like->rows)
        return loam_invalid(error,
                            "has %d x %d samples, but the first tile has %d x %d; export tiles of "
                            "one size, or join them with `gdalwarp`",
                            file->columns, file->rows, like->columns, like->rows);
    /* Editors save a tile of few values in fewer bits, and those are read as 8. */
    if (file->number.kind != like->number.kind ||
        LOAM_MAX(file->number.bits, 8) != LOAM_MAX(like->number.bits, 8) ||
        file->block_columns != like->block_columns || file->block_rows != like->block_rows ||
        file->south_first != like->south_first || file->east_first != like->east_first)
        return loam_invalid(error,
                            "is stored differently from the first tile; save all tiles alike");
    if (file->unit != like->unit || file->base != like->base)
        return loam_invalid(error,
                            "has another unit, scale or offset than the first tile; "
                            "`gdal_translate -unscale -ot Float32` gives each its true values");
    return LOAM_OK;
}

/* Gives an error its true cause and the file's name. */
static loam_status conclude(const elevation_file *file, loam_status status, loam_error *error) {
    status = loam_io_input_verdict(&file->input, status, error);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", file->input.path);
    return status;
}

loam_status loam_io_elevation_file_open(const loam_context *context, const char *path,
                                        const loam_elevation_desc *desc, bool weights,
                                        const elevation_file *like, elevation_file *file,
                                        loam_error *error) {
    *file = (elevation_file){.context = context,
                             .weights = weights,
                             .channels = 1,
                             .south_first = desc->flip,
                             .east_first = desc->mirror};
    LOAM_TRY(loam_io_input_open(context, path, &file->input, error));
    file->input.progress = desc->progress;
    loam_elevation_desc ours = *desc;
    if (like)
        ours.notes = (loam_notes){0};
    loam_status status = open_format(file, &ours, like, error);
    if (status == LOAM_OK)
        status = loam_io_channels_choose(file, &ours, like, error);
    if (status == LOAM_OK && like)
        status = check_like(file, like, error);
    if (desc->has_nodata) {
        file->has_nodata = true;
        file->nodata = (float)desc->nodata;
    }
    return conclude(file, status, error);
}

void loam_io_elevation_file_close(elevation_file *file) {
#ifndef LOAM_WITHOUT_TIFF
    loam_io_tiff_close(&file->tiff);
    loam_io_tiff_close(&file->valid);
#endif
    if (file->decoded.pixels)
        loam_image_release(file->context, &file->decoded);
    loam_io_input_close(&file->valid_input);
    loam_io_input_close(&file->input);
}

loam_status loam_io_elevation_file_read(elevation_file *file, int x, int y,
                                        const loam_image *window, loam_error *error) {
    loam_status status = loam_io_channels_read(file, x, y, window, error);
#ifndef LOAM_WITHOUT_TIFF
    if (status == LOAM_OK && file->valid.stream.tiff)
        status = loam_io_geotiff_mask(file, x, y, window, error);
#endif
    LOAM_TRY(conclude(file, status, error));
    const float nodata = file->has_nodata ? file->nodata : NAN;
    for (int row = 0; row < window->height; row++) {
        float *values = io_row(window, row);
        for (int i = 0; i < window->width; i++)
            values[i] = values[i] == nodata || fabsf(values[i]) > ABSURD ? NAN : values[i];
    }
    return LOAM_OK;
}

static float white_of(loam_type type) {
    return type == LOAM_F32 ? 1.0F : type == LOAM_U8 ? UINT8_MAX : UINT16_MAX;
}

/* Bare samples as an image of their own depth. */
static loam_status gather(elevation_file *file, loam_error *error) {
    loam_type type = file->number.bits == 8 ? LOAM_U8 : LOAM_U16;
    if (file->number.kind != IO_UNSIGNED || file->number.bits > 16)
        type = LOAM_F32;
    loam_image row, *image = &file->decoded;
    LOAM_TRY(loam_image_allocate(file->context, file->columns, file->rows, 1, type, image, error));
    LOAM_TRY(loam_image_allocate(file->context, file->columns, 1, 1, LOAM_F32, &row, error));
    loam_status status = LOAM_OK;
    for (int y = 0; y < file->rows && (status = file->read(file, 0, y, &row, error)) == LOAM_OK;
         y++)
        for (size_t x = 0; x < (size_t)row.width; x++)
            io_set_sample(io_row(image, y), type, x, ((float *)row.pixels)[x] / white_of(type));
    loam_image_release(file->context, &row);
    return status;
}

/* As in GDAL, a pixel of several colours is a void only if each of them is. One colour that
 * was asked for is left alone, since a colour map's white is snow as often as not. */
static void clear_nodata(const elevation_file *file, const loam_image *image) {
    if (!file->has_nodata && image->type != LOAM_F32)
        return;
    float nodata = file->has_nodata ? file->nodata / white_of(image->type) : NAN;
    size_t channels = (size_t)image->channels, colors = channels - io_has_alpha(image);
    size_t count = (size_t)image->width * (size_t)image->height * channels;
    for (size_t at = 0; at < count && (colors == 1 || file->wanted); at += channels) {
        bool empty = true;
        for (size_t c = 0; c < colors && empty; c++) {
            float value = io_sample(image->pixels, image->type, at + c);
            empty = value == nodata || (!(fabsf(value) <= ABSURD) && file->ground.spacing[0] > 0);
        }
        for (size_t c = 0; c < colors && empty; c++)
            io_set_sample(image->pixels, image->type, at + c, 0);
    }
}

#ifndef LOAM_WITHOUT_TIFF
static loam_status clear_masked(elevation_file *file, const loam_image *image, loam_error *error) {
    loam_image band;
    LOAM_TRY(loam_image_allocate(file->context, image->width,
                                 LOAM_MIN(file->valid.block_height, image->height), 1, LOAM_F32,
                                 &band, error));
    loam_status status = LOAM_OK;
    for (int top = 0; top < image->height && status == LOAM_OK; top += band.height) {
        loam_image valid = io_rows(&band, 0, LOAM_MIN(band.height, image->height - top));
        status = loam_io_tiff_read(&file->valid, 0, top, &valid, error);
        size_t count = (size_t)valid.width * (size_t)valid.height, size = io_pixel_size(image);
        for (size_t i = 0; i < count && status == LOAM_OK; i++)
            if (!(((const float *)valid.pixels)[i] > 0))
                memset((char *)io_row(image, top) + i * size, 0, size);
    }
    loam_image_release(file->context, &band);
    return status;
}
#endif

loam_status loam_io_elevation_file_take(elevation_file *file, loam_image *image,
                                        loam_error *error) {
    loam_status status = LOAM_OK;
    if (!file->decoded.pixels)
        status = file->decode ? file->decode(file, error) : gather(file, error);
    *image = file->decoded;
    file->decoded = (loam_image){0};
#ifndef LOAM_WITHOUT_TIFF
    if (status == LOAM_OK && file->valid.stream.tiff && file->tiff.orientation <= 1)
        status = clear_masked(file, image, error);
#endif
    LOAM_TRY(conclude(file, status, error));
    clear_nodata(file, image);
    static const int orientations[2][2] = {{1, 2}, {4, 3}};
    io_decoding turning = {.context = file->context,
                           .orientation = orientations[file->south_first][file->east_first],
                           .image = *image};
    status = loam_io_orient(&turning, error);
    *image = turning.image;
    return status;
}
