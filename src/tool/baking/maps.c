#include "baking/maps.h"

#include "baking/preview.h"
#include "inputs.h"

#include <loam/internal/split.h>
#include <loam/io/upkeep.h>
#include <loam/io/values.h>

#include <stdio.h>
#include <string.h>

/* A band is large enough to keep every thread and a GPU busy, and small beside one material. */
#define BAND_BYTES (32 << 20)
#define BLOCK_RATIO 0.25
#define DEFLATE_DENSEST 1032
#define BAND_STEP 64 /* rows: whole blocks of the evaluator */

static const char *const kind_names[] = {"color",   "normal", "orm",     "height", "shares",
                                         "weights", "masks",  "preview", "puddles"};

static const struct {
    int channels;
    loam_type type;
    loam_content content;
    unsigned source; /* the materials' maps, one of which it needs */
} kinds[MAP_KIND_COUNT] = {
    [MAP_COLOR] = {3, LOAM_U8, LOAM_CONTENT_COLOR, 0},
    [MAP_NORMAL] = {3, LOAM_U8, LOAM_CONTENT_NORMAL, LOAM_MAP_NORMAL},
    [MAP_ORM] = {3, LOAM_U8, LOAM_CONTENT_DATA,
                 LOAM_MAP_OCCLUSION | LOAM_MAP_ROUGHNESS | LOAM_MAP_METALNESS},
    [MAP_HEIGHT] = {1, LOAM_U16, LOAM_CONTENT_DATA, LOAM_MAP_HEIGHT},
    [MAP_SHARE] = {1, LOAM_U16, LOAM_CONTENT_DATA, 0},
    [MAP_WEIGHT] = {1, LOAM_U16, LOAM_CONTENT_DATA, 0},
    [MAP_MASK] = {1, LOAM_U16, LOAM_CONTENT_DATA, 0},
    [MAP_PUDDLES] = {1, LOAM_U16, LOAM_CONTENT_DATA, 0},
    [MAP_PREVIEW] = {3, LOAM_U8, LOAM_CONTENT_COLOR, 0},
    [MAP_FIELD] = {1, LOAM_U16, LOAM_CONTENT_DATA, 0},
};

/* One band's pixels. */
typedef struct band {
    loam_image single[MAP_KIND_COUNT];
    loam_image shares[LOAM_MAX_LAYERS], weights[LOAM_MAX_LAYERS], masks[LOAM_MAX_LAYERS];
    loam_image fields[MAPS_MAX_FIELDS], scaled[MAPS_MAX_FIELDS];
    loam_image ground_normal;
} band;

typedef struct open_file {
    loam_image_writer *writer;
    const loam_image *rows;
    loam_status status;
    loam_error error;
} open_file;

static bool is_per_layer(map_kind kind) {
    return kind == MAP_SHARE || kind == MAP_WEIGHT || kind == MAP_MASK;
}

static int count_of(const maps *set, map_kind kind) {
    return kind == MAP_MASK ? set->mask_count : is_per_layer(kind) ? set->layer_count : 1;
}

static loam_image *image_of(band *pixels, map_kind kind, int layer) {
    if (kind == MAP_FIELD)
        return &pixels->scaled[layer];
    if (kind == MAP_MASK)
        return &pixels->masks[layer];
    if (is_per_layer(kind))
        return kind == MAP_SHARE ? &pixels->shares[layer] : &pixels->weights[layer];
    return &pixels->single[kind];
}

/* Leaves `wanted` alone if --only was not given. The fields' bits start at MAP_FIELD. */
static loam_status read_only(tool_run *tool, unsigned *wanted) {
    const char *names[MAP_FIELD + MAPS_MAX_FIELDS + 1] = {NULL};
    for (int i = 0; i < MAP_FIELD + MAPS_MAX_FIELDS; i++)
        names[i] = i < MAP_FIELD ? kind_names[i] : loam_field_name((loam_field)(i - MAP_FIELD));
    const char *text = tool_text(tool, "only", NULL);
    if (text)
        *wanted = 0;
    while (text) {
        int length = (int)strcspn(text, ","), kind;
        if (loam_choice_parse(tool_format(tool, "%.*s", length, text), names, &kind, tool->error) !=
            LOAM_OK) {
            loam_error_prefix(tool->error, "--only");
            tool_mark_usage(tool);
            return LOAM_ERROR_INVALID;
        }
        *wanted |= 1u << kind;
        text = text[length] ? text + length + 1 : NULL;
    }
    return LOAM_OK;
}

loam_status maps_check_options(tool_run *tool) {
    loam_image_file_desc format;
    unsigned wanted = 0;
    LOAM_TRY(tool_read_format(tool, &format));
    const char *folder = tool_text(tool, "output", ".");
    if (loam_format_writable(loam_format_find(loam_path_extension(folder))) &&
        loam_file_stat(folder).kind != LOAM_FILE_FOLDER)
        return tool_usage(tool,
                          "-o %s: name a folder, which gets color.png and the other maps; end it "
                          "with / if that is one",
                          folder);
    return read_only(tool, &wanted);
}

/* Under these two methods a layer covers just its weight, which costs less to find. */
static bool is_faithful(loam_method method) {
    return method == LOAM_METHOD_SETTLE || method == LOAM_METHOD_LINEAR;
}

bool maps_need_only_weights(tool_run *tool, loam_method method) {
    unsigned wanted = 0;
    return read_only(tool, &wanted) == LOAM_OK && wanted == 1u << MAP_WEIGHT &&
           !tool_given(tool, "save-shares") && is_faithful(method);
}

unsigned maps_fields(tool_run *tool) {
    unsigned wanted = 0;
    return read_only(tool, &wanted) == LOAM_OK ? wanted >> MAP_FIELD : 0;
}

static loam_status list_fields(maps *set, const loam_world *world) {
    tool_run *tool = set->tool;
    json_t *listed = json_array();
    json_object_set_new(tool->json, "fields", listed);
    for (loam_field field = 0; set->fields >> field; field++) {
        if (!(set->fields >> field & 1))
            continue;
        loam_field_info info = {.struct_size = sizeof info};
        loam_condition condition;
        LOAM_TRY(loam_world_field_condition(world, field, &condition, tool->error));
        LOAM_TRY(loam_world_field(world, field, &info, tool->error));
        const char *name = loam_field_name(field), *unit = loam_field_unit(field);
        set->ranges[field][0] = info.lowest;
        set->ranges[field][1] = info.highest;
        set->files[set->file_count++] = (map_file){name, MAP_FIELD, (int)field};
        tool_say(tool, "%s: black is %.6g and white %.6g%s%s", name, info.lowest, info.highest,
                 *unit ? " " : "", unit);
        json_array_append_new(listed, json_pack("{s:s, s:s, s:[ff]}", "name", name, "unit", unit,
                                                "range", info.lowest, info.highest));
    }
    return LOAM_OK;
}

static void scale_field(const band *pixels, int field, const double range[2]) {
    const loam_image *from = &pixels->fields[field];
    double scale = UINT16_MAX / LOAM_MAX(range[1] - range[0], 1e-30);
    for (size_t i = 0; i < (size_t)from->width * from->height; i++) {
        double value = (((const float *)from->pixels)[i] - range[0]) * scale + 0.5;
        ((uint16_t *)pixels->scaled[field].pixels)[i] = value > 0 ? LOAM_MIN(value, UINT16_MAX) : 0;
    }
}

static void list_files(maps *set, unsigned wanted, const char *const *names) {
    set->files = tool_allocate(set->tool, MAP_FIELD + MAPS_MAX_FIELDS + 3 * LOAM_MAX_LAYERS,
                               sizeof *set->files);
    for (map_kind kind = 0; kind < MAP_FIELD; kind++) {
        for (int i = 0; i < count_of(set, kind) && (wanted >> kind & 1); i++) {
            const char *name = kind_names[kind];
            if (kind == MAP_SHARE)
                name = tool_format(set->tool, "share_%d", i);
            else if (kind == MAP_WEIGHT)
                name = tool_format(set->tool, "weight_%s", names[i]);
            else if (kind == MAP_MASK)
                name = tool_format(set->tool, "mask_%s", loam_recipe_mask_name(set->recipe, i));
            set->files[set->file_count++] = (map_file){name, kind, i};
        }
    }
}

bool maps_is_name(const char *name) {
    for (map_kind kind = 0; kind < MAP_FIELD; kind++)
        if (!is_per_layer(kind) && strcmp(name, kind_names[kind]) == 0)
            return true;
    for (loam_field field = 0; loam_field_name(field); field++)
        if (strcmp(name, loam_field_name(field)) == 0)
            return true;
    return strncmp(name, "share_", strlen("share_")) == 0 ||
           strncmp(name, "mask_", strlen("mask_")) == 0 ||
           strncmp(name, "weight_", strlen("weight_")) == 0;
}

loam_status maps_open(tool_run *tool, const maps_desc *desc, maps *set) {
    loam_world_info world = {.struct_size = sizeof world};
    loam_world_describe(desc->world, &world);
    *set = (maps){.tool = tool,
                  .folder = tool_text(tool, "output", "."),
                  .level = tool_int(tool, "lod", 0),
                  .season = (float)tool_number(tool, "season", 0),
                  .surface = world.surface,
                  .layer_count = world.layer_count,
                  .recipe = desc->recipe,
                  .measured = MAP_KIND_COUNT,
                  .pixels_due = desc->pixels};
    LOAM_TRY(tool_read_format(tool, &set->format));
    unsigned wanted = desc->kinds, present = 0;
    LOAM_TRY(read_only(tool, &wanted));
    if (tool_given(tool, "save-shares"))
        wanted |= 1u << MAP_SHARE;
    for (map_kind kind = 0; kind < MAP_FIELD; kind++)
        if (!kinds[kind].source || (world.maps & kinds[kind].source))
            present |= 1u << kind;
    while (desc->recipe && loam_recipe_mask_name(desc->recipe, set->mask_count))
        set->mask_count++;
    if (set->mask_count == 0 && wanted == 1u << MAP_MASK)
        return tool_fail(tool, "--only masks: give a recipe that has `masks`");
    present &= ~((unsigned)(set->mask_count == 0) << MAP_MASK);
    set->fields = wanted >> MAP_FIELD;
    if (set->fields && !desc->measure)
        return tool_usage(tool, "--only: fields are those of a recipe's surface: use `loam bake`");
    wanted &= present;
    if (!wanted && !set->fields)
        return tool_fail(tool, "no material has the maps that --only asks for");
    list_files(set, wanted, desc->names);
    if (set->fields)
        LOAM_TRY(list_fields(set, desc->world));

    set->baked = wanted;
    if (wanted >> MAP_PREVIEW & 1)
        set->baked |= present & (1u << MAP_COLOR | 1u << MAP_NORMAL | 1u << MAP_ORM);
    if (desc->measure) {
        bool faithful = is_faithful(world.method);
        set->measured = faithful && !(wanted >> MAP_SHARE & 1) ? MAP_WEIGHT : MAP_SHARE;
        set->baked |= 1u << set->measured;
    }
    return tool_baker_create(tool, desc->world, desc->pixels, desc->repeatable, &set->baker);
}

void maps_close(maps *set) {
    if (set->baker)
        tool_baker_destroy(set->baker);
    if (set->memory)
        loam_context_release(set->tool->context, set->memory);
    set->baker = NULL;
    set->memory = NULL;
}

loam_rect maps_extent(const maps *set, const loam_view *view) {
    return (loam_rect){0, 0, LOAM_MAX(1, view->columns >> set->level),
                       LOAM_MAX(1, view->rows >> set->level)};
}

loam_status maps_path(const char *folder, const char *name, const char *suffix, loam_format format,
                      loam_path *path, loam_error *error) {
    char file[256];
    snprintf(file, sizeof file, "%s%s.%s", name, suffix, loam_format_extension(format));
    return loam_path_join(folder, file, path, error);
}

static void place(loam_image *image, loam_image shape, char *memory, size_t *used) {
    size_t sample = (size_t)1 << shape.type;
    *image = shape;
    image->pixels = memory ? memory + *used : NULL;
    *used += ((size_t)shape.width * shape.height * shape.channels * sample + 63) / 64 * 64;
}

/* Lays a band's images out in `memory`, which may be NULL. Returns the bytes that they take. */
static size_t lay_out(const maps *set, int width, int rows, char *memory, band *pixels) {
    size_t used = 0;
    for (map_kind kind = 0; kind < MAP_FIELD; kind++) {
        loam_image shape = {NULL, width, rows, kinds[kind].channels, kinds[kind].type, 0};
        for (int i = 0; i < count_of(set, kind) && (set->baked >> kind & 1); i++)
            place(image_of(pixels, kind, i), shape, memory, &used);
    }
    for (int i = 0; set->fields >> i; i++) {
        if (set->fields >> i & 1) {
            place(&pixels->fields[i], (loam_image){NULL, width, rows, 1, LOAM_F32, 0}, memory,
                  &used);
            place(&pixels->scaled[i], (loam_image){NULL, width, rows, 1, LOAM_U16, 0}, memory,
                  &used);
        }
    }
    if (set->baked >> MAP_PREVIEW & 1)
        place(&pixels->ground_normal, (loam_image){NULL, width, rows, 3, LOAM_F32, 0}, memory,
              &used);
    return used;
}

static loam_status reserve_band(maps *set, loam_rect rect, band *pixels, int *rows) {
    size_t fit = BAND_BYTES / LOAM_MAX(1, lay_out(set, rect.width, 1, NULL, pixels));
    fit = fit >= BAND_STEP ? fit / BAND_STEP * BAND_STEP : LOAM_MAX(fit, BAND_STEP / 8);
    *rows = (int)LOAM_MIN(fit, (size_t)rect.height);
    size_t size = lay_out(set, rect.width, *rows, NULL, pixels);
    if (size <= set->memory_size)
        return LOAM_OK;
    loam_context_release(set->tool->context, set->memory);
    set->memory = loam_context_allocate(set->tool->context, size);
    set->memory_size = set->memory ? size : 0;
    return set->memory ? LOAM_OK : tool_no_memory(set->tool);
}

typedef struct band_work {
    maps *set;
    band *pixels;
    open_file *files;
} band_work;

/* A task for each file, and then one for each layer that is measured. */
static void finish_band(void *data, int index) {
    const band_work *work = data;
    if (index < work->set->file_count) {
        open_file *file = &work->files[index];
        const map_file *map = &work->set->files[index];
        if (map->kind == MAP_FIELD)
            scale_field(work->pixels, map->layer, work->set->ranges[map->layer]);
        file->status = loam_image_writer_add(file->writer, file->rows, &file->error);
        return;
    }
    int layer = index - work->set->file_count;
    const loam_image *image = image_of(work->pixels, work->set->measured, layer);
    const uint16_t *values = image->pixels;
    uint64_t sum = 0;
    for (size_t i = 0, count = (size_t)image->width * image->height; i < count; i++)
        sum += values[i];
    work->set->sums[layer] += (double)sum / UINT16_MAX;
}

static loam_status write_band(const band_work *work, const loam_view *view, loam_rect rect) {
    maps *set = work->set;
    band *pixels = work->pixels;
    tool_run *tool = set->tool;
    double count = (double)rect.width * rect.height, due = LOAM_MAX(set->pixels_due, 1);
    lay_out(set, rect.width, rect.height, set->memory, pixels);
    loam_bake_desc desc = {.struct_size = sizeof desc,
                           .view = *view,
                           .level = set->level,
                           .rect = rect,
                           .season = set->season,
                           .color = pixels->single[MAP_COLOR],
                           .normal = pixels->single[MAP_NORMAL],
                           .orm = pixels->single[MAP_ORM],
                           .height = pixels->single[MAP_HEIGHT],
                           .puddles = pixels->single[MAP_PUDDLES],
                           .shares = pixels->shares[0].pixels ? pixels->shares : NULL,
                           .weights = pixels->weights[0].pixels ? pixels->weights : NULL,
                           .ground_normal = pixels->ground_normal,
                           .fields = pixels->fields,
                           .field_count = set->fields ? MAPS_MAX_FIELDS : 0,
                           .progress = tool_progress(tool, "baking", set->pixels_done / due,
                                                     (set->pixels_done + count) / due)};
    LOAM_TRY(tool_baker_bake(set->baker, &desc));
    for (int i = 0; i < set->mask_count && (set->baked >> MAP_MASK & 1); i++)
        LOAM_TRY(loam_recipe_bake_mask(set->recipe, i, &desc, &pixels->masks[i], tool->error));
    if (set->baked >> MAP_PREVIEW & 1)
        LOAM_TRY(
            preview_light(tool, set->baker, &desc, set->surface, &pixels->single[MAP_PREVIEW]));
    int measured = set->measured == MAP_KIND_COUNT ? 0 : set->layer_count;
    loam_context_run(tool->context, set->file_count + measured, finish_band, (void *)work);
    for (int i = 0; i < set->file_count; i++) {
        if (work->files[i].status != LOAM_OK) {
            *tool->error = work->files[i].error;
            return work->files[i].status;
        }
    }
    set->summed_pixels += count;
    set->pixels_done += count;
    return tool_step(tool, "baking", set->pixels_done / due);
}

static loam_status write_files(const band_work *work, loam_outputs *outputs, const loam_view *view,
                               loam_rect rect, const char *suffix) {
    maps *set = work->set;
    loam_error *error = set->tool->error;
    for (int i = 0; i < set->file_count; i++) {
        const map_file *file = &set->files[i];
        loam_image shape = {
            NULL, rect.width, rect.height, kinds[file->kind].channels, kinds[file->kind].type, 0};
        loam_image_file_desc format = set->format;
        format.content = kinds[file->kind].content;
        loam_path path;
        LOAM_TRY(maps_path(set->folder, file->name, suffix, format.format, &path, error));
        LOAM_TRY(loam_image_writer_create(outputs, path.text, &shape, &format,
                                          &work->files[i].writer, error));
        work->files[i].rows = image_of(work->pixels, file->kind, file->layer);
    }
    int rows;
    LOAM_TRY(reserve_band(set, rect, work->pixels, &rows));
    for (int y = 0; y < rect.height; y += rows) {
        loam_rect part = {rect.x, rect.y + y, rect.width, LOAM_MIN(rows, rect.height - y)};
        LOAM_TRY(write_band(work, view, part));
    }
    return LOAM_OK;
}

/* The fewest bytes that a byte of pixels can become. */
static double least_ratio(const loam_image_file_desc *format) {
    bool texture = format->format == LOAM_FORMAT_DDS || format->format == LOAM_FORMAT_KTX2;
    if (!format->compress && (texture || format->format == LOAM_FORMAT_TIFF))
        return 1;
    return texture ? BLOCK_RATIO : 1.0 / DEFLATE_DENSEST;
}

loam_status maps_check_size(const maps *set, loam_rect largest) {
    tool_run *tool = set->tool;
    if (largest.width > MAPS_MAX_SIDE || largest.height > MAPS_MAX_SIDE)
        return tool_fail(tool,
                         "%d x %d is too large for one file, whose sides are at most %d pixels: "
                         "`loam bake --tile` splits it",
                         largest.width, largest.height, MAPS_MAX_SIDE);
    if (least_ratio(&set->format) == BLOCK_RATIO && (largest.width % 4 || largest.height % 4))
        tool_warn(tool,
                  "Direct3D and WebGPU take only whole blocks, so they will refuse compressed maps "
                  "of %d x %d: give sides that are multiples of 4",
                  largest.width, largest.height);
    if (set->pixels_due > MAPS_MAX_PIXELS)
        return tool_fail(tool,
                         "that is %.3g pixels, and the limit for one run is %.3g: lower --size, or "
                         "split the bake with --tile and --shard",
                         set->pixels_due, MAPS_MAX_PIXELS);
    /* What an earlier run wrote takes no more room. */
    if (tool_given(tool, "resume"))
        return LOAM_OK;
    double bytes = 0, space = (double)loam_folder_space(set->folder);
    for (int i = 0; i < set->file_count; i++) {
        map_kind kind = set->files[i].kind;
        bytes += set->pixels_due * (kinds[kind].channels << kinds[kind].type);
    }
    double least = bytes * least_ratio(&set->format);
    if (least > space)
        return tool_fail(tool,
                         "%s: the maps need at least %.1f MB, and the disk has %.1f MB free: make "
                         "room, lower --size, or write fewer maps with --only",
                         set->folder, least / 1e6, space / 1e6);
    if (bytes > space)
        tool_warn(tool,
                  "%s: the maps may not fit: they are %.1f MB before compression, and the "
                  "disk has %.1f MB free",
                  set->folder, bytes / 1e6, space / 1e6);
    return LOAM_OK;
}

loam_status maps_write(maps *set, loam_outputs *outputs, const loam_view *view, loam_rect rect,
                       const char *suffix) {
    const loam_context *context = set->tool->context;
    size_t size = (size_t)set->file_count * sizeof(open_file);
    band pixels = {0};
    band_work work = {set, &pixels, loam_context_allocate(context, size)};
    if (!work.files)
        return tool_no_memory(set->tool);
    memset(work.files, 0, size);
    loam_status status = write_files(&work, outputs, view, rect, suffix);
    for (int i = 0; i < set->file_count; i++)
        loam_image_writer_destroy(work.files[i].writer);
    loam_context_release(context, work.files);
    return status;
}

double maps_coverage(const maps *set, int layer) {
    return set->summed_pixels > 0 ? set->sums[layer] / set->summed_pixels : 0;
}

void maps_report(const maps *set, const loam_view *view, const char *const *suffixes) {
    tool_run *tool = set->tool;
    loam_rect extent = maps_extent(set, view);
    const char *backend = set->baker ? tool_baker_name(set->baker) : "cpu", *list = "";
    json_t *names = json_array(), *files = json_array();
    for (int i = 0; i < set->file_count; i++) {
        const map_file *file = &set->files[i];
        json_array_append_new(names, tool_json_text(file->name));
        if (file->layer == 0 || !is_per_layer(file->kind))
            list = tool_format(tool, "%s%s%s", list, i ? ", " : "",
                               is_per_layer(file->kind) ? kind_names[file->kind] : file->name);
        loam_path path;
        for (const char *const *suffix = suffixes; suffix && *suffix; suffix++)
            if (maps_path(set->folder, file->name, *suffix, set->format.format, &path, NULL) ==
                LOAM_OK)
                json_array_append_new(files, tool_json_text(path.text));
    }
    json_object_update_new(tool->json,
                           json_pack("{s:o, s:i, s:i, s:s, s:o}", "folder",
                                     tool_json_text(set->folder), "width", extent.width, "height",
                                     extent.height, "backend", backend, "maps", names));
    if (suffixes)
        json_object_set(tool->json, "files", files);
    json_decref(files);
    tool_say(tool, "%s: %s (%d x %d, %s, %s)", set->folder, list, extent.width, extent.height,
             loam_format_name(set->format.format), backend);
}
