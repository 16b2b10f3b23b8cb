/* Files of bare samples. What the caller leaves open is settled by trying each reading that fits
 * the file's size: ground is smooth, and a wrong reading of it is not. */
#include "elevation/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RUN 1024 /* samples read at once */

typedef struct layout {
    io_number number;
    bool big_endian;
    int64_t columns, rows;
} layout;

static const io_number numbers[] = {
    {IO_UNSIGNED, 16}, {IO_SIGNED, 16},   {IO_FLOAT, 32},  {IO_UNSIGNED, 8}, /* these are guessed */
    {IO_SIGNED, 8},    {IO_UNSIGNED, 32}, {IO_SIGNED, 32}, {IO_FLOAT, 16},   {IO_FLOAT, 64}};
#define GUESSED_NUMBERS 4

static loam_status read_run(const elevation_file *file, const layout *shape, int64_t x, int64_t y,
                            int count, float *values, loam_error *error) {
    uint8_t bytes[RUN * sizeof(double)];
    size_t size = (size_t)shape->number.bits / 8;
    uint64_t at = file->offset + (uint64_t)(y * shape->columns + x) * size;
    LOAM_TRY(loam_io_input_read(&file->input, at, bytes, (size_t)count * size, error));
    loam_io_numbers_read(shape->number, shape->big_endian, bytes, size, count, values, 1);
    return LOAM_OK;
}

static loam_status read_window(elevation_file *file, int x, int y, const loam_image *window,
                               loam_error *error) {
    layout shape = {file->number, file->big_endian, file->columns, file->rows};
    for (int row = 0; row < window->height; row++)
        for (int done = 0; done < window->width; done += RUN)
            LOAM_TRY(read_run(file, &shape, x + done, y + row, LOAM_MIN(RUN, window->width - done),
                              (float *)io_row(window, row) + done, error));
    return LOAM_OK;
}

void loam_io_raw_attach(elevation_file *file) {
    file->block_columns = LOAM_MIN(file->columns, RUN);
    file->block_rows = LOAM_MIN(file->rows, 64);
    file->read = read_window;
}

/* The mean step between neighbours over the values' deviation, on some rows: near 0 for ground,
 * and over 1 for noise. `step` gets the mean step itself. */
static double roughness(const elevation_file *file, const layout *shape, double *step) {
    int count = (int)LOAM_MIN(shape->columns, RUN);
    double steps = 0, sum = 0, squares = 0, used = 0, absurd = 0;
    float row[RUN], below[RUN];
    for (int64_t y = 0; y + 1 < shape->rows; y += shape->rows / 16 + 1) {
        int64_t x = (shape->columns - count) / 2;
        if (read_run(file, shape, x, y, count, row, NULL) != LOAM_OK ||
            read_run(file, shape, x, y + 1, count, below, NULL) != LOAM_OK)
            break;
        for (int i = 0; i + 1 < count; i++) {
            double value = row[i], size = fabs(value);
            double change = fabs(row[i + 1] - value) + fabs(below[i] - value);
            if (shape->number.kind == IO_FLOAT &&
                (!(change < 1e7) || size > 1e7 || (size > 0 && size < 1e-20))) {
                absurd++;
                continue;
            }
            steps += change / 2;
            sum += value;
            squares += value * value;
            used++;
        }
    }
    *step = absurd > used ? INFINITY : steps / fmax(used, 1);
    double variance = used > 0 ? squares / used - sum * sum / (used * used) : 0;
    return (variance > 0 ? *step / sqrt(variance) : *step) + absurd / fmax(absurd + used, 1);
}

static loam_status parse_type(const char *type, layout *shape, loam_error *error) {
    static const char *const orders[] = {"", "le", "be"};
    for (int i = 0; i < LOAM_COUNT(numbers); i++)
        for (int order = 0; order < LOAM_COUNT(orders); order++) {
            char name[16];
            snprintf(name, sizeof name, "%s%s", loam_io_number_name(numbers[i]), orders[order]);
            if (loam_io_same_word(type, name)) {
                *shape = (layout){.number = numbers[i], .big_endian = order == 2};
                return LOAM_OK;
            }
        }
    return loam_invalid(error,
                        "\"%.40s\" is not a raw type: use uint8, int8, or uint16, int16, uint32, "
                        "int32, float16, float32 or float64 followed by le or be",
                        type);
}

/* The type that the extension promises, or NULL. */
static const char *named_type(const char *path) {
    static const char *const types[][2] = {
        {"r8", "uint8"}, {"r16", "uint16"}, {"r32", "float32"}, {"f32", "float32"}};
    for (int i = 0; i < LOAM_COUNT(types); i++)
        if (loam_path_has_extension(path, types[i][0]))
            return types[i][1];
    return NULL;
}

/* Sets the size, `aspect` times as wide as deep unless the caller gave it, if that fits the bytes.
 */
static bool fit(const loam_raw_layout *given, uint64_t bytes, int aspect, layout *shape) {
    int64_t size = shape->number.bits / 8, count = (int64_t)bytes / size;
    shape->columns = given->columns;
    shape->rows = given->rows;
    if (!shape->columns && !shape->rows)
        shape->rows = llround(sqrt((double)count / aspect));
    if (!shape->rows && shape->columns)
        shape->rows = count / shape->columns;
    if (!shape->columns)
        shape->columns = given->rows ? count / given->rows : shape->rows * aspect;
    return count > 0 && shape->columns * shape->rows == count && count * size == (int64_t)bytes;
}

static loam_status no_fit(const loam_raw_layout *given, uint64_t bytes, io_number number,
                          loam_error *error) {
    long long size = number.bits / 8, count = ((long long)bytes + size - 1) / size;
    long long side = llround(sqrt((double)count)), spare = (long long)bytes - side * side * size;
    char wanted[120] = "which is no square", shapes[300] = "";
    if (given->columns && given->rows)
        snprintf(wanted, sizeof wanted, "but %d x %d samples need %lld", given->columns,
                 given->rows, (long long)given->columns * given->rows * size);
    size_t length = 0;
    int listed = 0;
    for (long long rows = (long long)sqrt((double)count); rows > 1 && listed < 3; rows--)
        if (count % rows == 0 && count / rows <= 8 * rows && (rows != side || spare == 0)) {
            length += (size_t)snprintf(shapes + length, sizeof shapes - length, "%s%lld x %lld%s",
                                       listed++ ? "; " : "", count / rows, rows,
                                       (long long)bytes % size ? ", cut short" : "");
        }
    if (spare)
        snprintf(shapes + length, sizeof shapes - length, "%s%lld x %lld %s %lld byte%s",
                 listed ? "; " : "", side, side,
                 spare > 0 ? "after a header of" : "but for a missing", spare > 0 ? spare : -spare,
                 spare * spare == 1 ? "" : "s");
    return loam_invalid(
        error,
        "has %llu bytes%s, %s. As %s, likely shapes are: %s. Give its layout, as in "
        "`raw: {size: [W, H], type: uint16le, offset: 0}`, or copy it again",
        (unsigned long long)bytes, given->offset ? " after its header" : "", wanted,
        loam_io_number_name(number), shapes[0] ? shapes : "1 x 1");
}

static loam_status choose_layout(const elevation_file *file, const loam_elevation_desc *desc,
                                 layout *best, loam_error *error) {
    const char *type = desc->raw.type ? desc->raw.type : named_type(file->input.path);
    layout shape = {.number = numbers[0]};
    if (type)
        LOAM_TRY(parse_type(type, &shape, error));
    io_number likeliest = shape.number;
    uint64_t bytes = file->input.size - file->offset;
    double least = INFINITY, least_step = INFINITY, step = 0;
    bool found = false;
    for (int i = 0; i < (type ? 1 : GUESSED_NUMBERS); i++)
        for (int k = 0; k < 2; k++) {
            if (!type)
                shape.number = numbers[i];
            /* Maps of whole planets are twice as wide as they are deep. */
            if (!fit(&desc->raw, bytes, (k == 1) != desc->planet ? 2 : 1, &shape))
                continue;
            /* The more usual reading comes first, and yields only to one that is much better. */
            double rough = roughness(file, &shape, &step);
            /* Negative values read as unsigned widen the deviation as much as the steps. */
            bool twin = found && best->number.bits == shape.number.bits && best->rows == shape.rows;
            if (!found || (twin ? step < 0.7 * least_step : rough < 0.7 * least)) {
                least_step = step;
                *best = shape;
                least = rough;
            }
            found = true;
        }
    return found ? LOAM_OK : no_fit(&desc->raw, bytes, likeliest, error);
}

static const char *order_name(const layout *shape) {
    if (shape->number.bits == 8)
        return "";
    return shape->big_endian ? "be" : "le";
}

static void report(const elevation_file *file, const loam_elevation_desc *desc,
                   const layout *shape) {
    const char *path = file->input.path, *type = loam_io_number_name(shape->number);
    char offset[40] = "";
    if (file->offset)
        snprintf(offset, sizeof offset, ", offset: %llu", (unsigned long long)file->offset);
    if (!desc->raw.type || !desc->raw.columns || !desc->raw.rows)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "raw-layout",
                     "%s: %s; read as `raw: {size: [%d, %d], type: %s%s%s}`, %s first; set "
                     "`raw` or `flip` if that is wrong",
                     path, file->offset ? "is bare samples" : "has no header", file->columns,
                     file->rows, type, order_name(shape), offset, desc->flip ? "south" : "north");
    layout swapped = *shape;
    swapped.big_endian = !shape->big_endian;
    double step = 0, swapped_step = 0;
    double rough = roughness(file, shape, &step), other = roughness(file, &swapped, &swapped_step);
    /* Low values in the wrong order are smooth still, but 256 times as far apart. */
    bool spread = shape->number.kind != IO_FLOAT && swapped_step * 16 < step;
    if (other * 3 < rough || spread)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "byte-order",
                     "%s: is far smoother in the other byte order; set `raw: {type: %s%s}`", path,
                     type, order_name(&swapped));
    else if (rough > 0.7 && !file->weights && (!desc->raw.type || !desc->raw.columns))
        loam_io_note(
            &desc->notes, LOAM_NOTE_WARNING, "raw-noise",
            "%s: read so, it is noise rather than ground; give its size and type in `raw`, "
            "from any .hdr or .txt that came with it",
            path);
}

/* Programs that dump an array often put its columns and rows first, as 32-bit numbers. Returns the
 * size of such a header, having set the size that it gives; else 0. */
static uint64_t read_own_size(const io_input *input, loam_raw_layout *found) {
    uint8_t head[8];
    float sides[2];
    if (loam_io_input_read(input, 0, head, sizeof head, NULL) != LOAM_OK)
        return 0;
    loam_io_numbers_read((io_number){IO_UNSIGNED, 32}, false, head, 4, 2, sides, 1);
    uint64_t count = (uint64_t)sides[0] * (uint64_t)sides[1];
    if (fminf(sides[0], sides[1]) < 16 || fmaxf(sides[0], sides[1]) > LOAM_MAX_TERRAIN_SIDE)
        return 0;
    uint64_t size = input->size / count, header = input->size % count;
    if ((size != 1 && size != 2 && size != 4) || header < sizeof head || header > 64)
        return 0;
    found->columns = (int)sides[0];
    found->rows = (int)sides[1];
    return header;
}

loam_status loam_io_raw_open(elevation_file *file, const loam_elevation_desc *desc,
                             loam_error *error) {
    const loam_raw_layout *given = &desc->raw;
    if (given->columns < 0 || given->rows < 0)
        return loam_invalid(error, "the raw size cannot be negative");
    if (given->offset >= file->input.size)
        return loam_invalid(error, "has %llu bytes, and so no samples%s",
                            (unsigned long long)file->input.size,
                            given->offset ? " after its header" : "");
    file->offset = given->offset;
    loam_elevation_desc sized = *desc;
    if (!given->offset && !given->columns && !given->rows)
        file->offset = read_own_size(&file->input, &sized.raw);
    layout shape = {0};
    if (LOAM_MAX(given->columns, given->rows) <= LOAM_MAX_TERRAIN_SIDE)
        LOAM_TRY(choose_layout(file, &sized, &shape, error));
    if (!shape.rows || LOAM_MAX(shape.columns, shape.rows) > LOAM_MAX_TERRAIN_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "a file of bare samples may have up to %d samples a side",
                         LOAM_MAX_TERRAIN_SIDE);
    file->format = "raw";
    file->number = shape.number;
    file->big_endian = shape.big_endian;
    file->columns = (int)shape.columns;
    file->rows = (int)shape.rows;
    double step = 0;
    roughness(file, &shape, &step);
    file->blank = step == 0 && (!given->type || !given->columns);
    loam_io_raw_attach(file);
    report(file, desc, &shape);
    return LOAM_OK;
}
