/* Picks an elevation file's reader. Formats that cannot be read by window are read here. */
#include "elevation/file.h"

#include <math.h>
#include <string.h>

bool loam_path_is_elevation(const char *path) {
    static const char *const extensions[] = {"hgt", "r8", "r16", "r32", "f32", "raw", "img"};
    for (int i = 0; i < IO_COUNT(extensions); i++)
        if (loam_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

static loam_status read_picture(elevation_file *file, int x, int y, const loam_image *window,
                                loam_error *error) {
    io_decoding decoding = {.context = file->context, .input = &file->input};
    IO_TRY(loam_io_decode(&decoding, error));
    const loam_image *image = &decoding.image;
    bool same = image->width == file->columns && image->height == file->rows;
    io_number number = {image->type == LOAM_F32 ? IO_FLOAT : IO_UNSIGNED,
                        8 * (int)io_sample_size(image->type)};
    size_t pixel = io_pixel_size(image);
    for (int row = 0; row < window->height && same; row++)
        loam_io_numbers_read(number, io_machine_is_big_endian(),
                             (const char *)io_row(image, y + row) + (size_t)x * pixel, pixel,
                             window->width, io_row(window, row), 1);
    loam_image_release(file->context, &decoding.image);
    return same ? LOAM_OK : io_invalid(error, "changed while it was being read");
}

static loam_status open_picture(elevation_file *file, loam_error *error) {
    io_decoding decoding = {.context = file->context, .input = &file->input, .header_only = true};
    IO_TRY(loam_io_decode(&decoding, error));
    file->format = loam_format_name(decoding.format);
    file->number = decoding.number;
    file->block_columns = file->columns = decoding.image.width;
    file->block_rows = file->rows = decoding.image.height;
    file->read = read_picture;
    return LOAM_OK;
}

static loam_status open_like(elevation_file *file, const elevation_file *like, loam_error *error) {
    if (file->input.size != like->input.size)
        return io_invalid(error, "has %llu bytes, but the first tile has %llu",
                          (unsigned long long)file->input.size,
                          (unsigned long long)like->input.size);
    io_input input = file->input;
    *file = *like;
    file->input = input;
    return LOAM_OK;
}

/* These share the extension .img with bare samples. */
static bool is_erdas_imagine(const io_input *input) {
    static const char signature[] = "EHFA_HEADER_TAG";
    char head[sizeof signature];
    return loam_io_input_read(input, 0, head, sizeof head, NULL) == LOAM_OK &&
           memcmp(head, signature, sizeof head) == 0;
}

static loam_status open_format(elevation_file *file, const loam_elevation_desc *desc,
                               const elevation_file *like, loam_error *error) {
    const char *path = file->input.path;
    bool described = desc->raw.columns || desc->raw.rows || desc->raw.type || desc->raw.offset;
    bool named_image = loam_format_find(loam_path_extension(path)) != LOAM_FORMAT_AUTO;
    /* Raw samples can begin with any format's signature. */
    bool named_raw = loam_path_is_elevation(path) || (described && !named_image);
    loam_format format = named_raw ? LOAM_FORMAT_AUTO : loam_io_format_of(&file->input);
    if (format == LOAM_FORMAT_AUTO && !named_image) {
        if (!named_raw && !loam_path_has_extension(path, "bin"))
            return io_invalid(error,
                              "is not a PNG, TIFF, EXR, .hgt or raw heightmap; convert it to "
                              "GeoTIFF or, if it is bare samples, describe them with `raw`");
        if (is_erdas_imagine(&file->input))
            return io_invalid(error, "is an ERDAS IMAGINE file, not bare samples; "
                                     "`gdal_translate` converts it to GeoTIFF");
        if (like && strcmp(like->format, "raw") == 0)
            return open_like(file, like, error);
        return loam_path_has_extension(path, "hgt") ? loam_io_hgt_open(file, desc, error)
                                                    : loam_io_raw_open(file, desc, error);
    }
    if (described)
        return io_invalid(error, "is an image with a header of its own, so leave `raw` out");
#ifndef LOAM_WITHOUT_TIFF
    if (format == LOAM_FORMAT_TIFF)
        return loam_io_geotiff_open(file, desc, error);
#endif
    return open_picture(file, error);
}

static loam_status check_like(const elevation_file *file, const elevation_file *like,
                              loam_error *error) {
    if (file->columns != like->columns || file->rows != like->rows)
        return io_invalid(error, "has %d x %d samples, but the first tile has %d x %d",
                          file->columns, file->rows, like->columns, like->rows);
    if (file->number.kind != like->number.kind || file->number.bits != like->number.bits ||
        file->block_columns != like->block_columns || file->block_rows != like->block_rows ||
        file->south_first != like->south_first)
        return io_invalid(error, "is stored differently from the first tile; save all tiles alike");
    if (file->unit != like->unit || file->base != like->base)
        return io_invalid(error,
                          "has another unit, scale or offset than the first tile; "
                          "`gdal_translate -unscale -ot Float32` gives each its true values");
    return LOAM_OK;
}

loam_status loam_io_elevation_file_open(const loam_context *context, const char *path,
                                        const loam_elevation_desc *desc, const elevation_file *like,
                                        elevation_file *file, loam_error *error) {
    *file = (elevation_file){.context = context, .south_first = desc->flip};
    IO_TRY(loam_io_input_open(path, &file->input, error));
    loam_elevation_desc ours = *desc;
    if (like)
        ours.notes = (loam_notes){0};
    loam_status status = open_format(file, &ours, like, error);
    if (status == LOAM_OK && like)
        status = check_like(file, like, error);
    if (status != LOAM_OK)
        loam_io_prefix(error, path);
    if (desc->has_nodata) {
        file->has_nodata = true;
        file->nodata = (float)desc->nodata;
    }
    return status;
}

void loam_io_elevation_file_close(elevation_file *file) {
#ifndef LOAM_WITHOUT_TIFF
    loam_io_tiff_close(&file->tiff);
#endif
    loam_io_input_close(&file->input);
}

loam_status loam_io_elevation_file_read(elevation_file *file, int x, int y,
                                        const loam_image *window, loam_error *error) {
    loam_status status = file->read(file, x, y, window, error);
    if (status != LOAM_OK) {
        loam_io_prefix(error, file->input.path);
        return status;
    }
    /* Many programs mark voids with a float near the end of its range, and round it differently in
     * their tags. What is left can be summed without overflow. */
    const float absurd = 1e30F, nodata = file->has_nodata ? file->nodata : NAN;
    for (int row = 0; row < window->height; row++) {
        float *values = io_row(window, row);
        for (int i = 0; i < window->width; i++)
            values[i] = values[i] == nodata || fabsf(values[i]) > absurd ? NAN : values[i];
    }
    return LOAM_OK;
}
