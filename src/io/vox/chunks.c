/* The chunks of a .vox file, after ephtracy's "MagicaVoxel .vox File Format" and its extension. */
#include "vox/chunks.h"

#include <stdlib.h>
#include <string.h>

/* Reading past the end gives zeros and sets `bad`, so a chunk is checked once, when it is done. */
typedef struct cursor {
    const uint8_t *at;
    size_t left;
    bool bad;
} cursor;

static cursor take(cursor *from, uint64_t size) {
    from->bad |= size > from->left;
    if (from->bad)
        return (cursor){.bad = true};
    cursor part = {from->at, (size_t)size, false};
    from->at += size;
    from->left -= size;
    return part;
}

static int32_t take_int(cursor *from) {
    cursor part = take(from, 4);
    return part.bad ? 0 : loam_vox_int(part.at);
}

static bool says(cursor text, const char *word) {
    return !text.bad && text.left == strlen(word) && memcmp(text.at, word, text.left) == 0;
}

/* Just `count` whole numbers, with spaces between them. */
static bool read_numbers(cursor text, int count, int64_t *numbers) {
    char copy[64] = "";
    if (text.bad || text.left >= sizeof copy)
        return false;
    memcpy(copy, text.at, text.left);
    char *at = copy;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtoll(at, &end, 10);
        if (end == at || numbers[i] < INT32_MIN || numbers[i] > INT32_MAX)
            return false;
        at = end;
    }
    return at[strspn(at, " ")] == '\0';
}

static bool read_rotation(cursor text, vox_transform *transform) {
    int64_t number;
    if (!read_numbers(text, 1, &number))
        return false;
    int bits = (uint8_t)number;
    int *axis = transform->axis;
    axis[0] = bits & 3;
    axis[1] = bits >> 2 & 3;
    axis[2] = 3 - axis[0] - axis[1];
    for (int i = 0; i < 3; i++)
        transform->sign[i] = bits >> (4 + i) & 1 ? -1 : 1;
    return axis[0] < 3 && axis[1] < 3 && axis[0] != axis[1];
}

static void take_attributes(cursor *from, vox_node *node) {
    for (uint32_t pairs = (uint32_t)take_int(from); pairs > 0 && !from->bad; pairs--) {
        cursor key = take(from, (uint32_t)take_int(from));
        cursor value = take(from, (uint32_t)take_int(from));
        if (says(key, "_hidden"))
            node->hidden = says(value, "1");
        else if (says(key, "_t"))
            from->bad |= !read_numbers(value, 3, node->transform.shift);
        else if (says(key, "_r"))
            from->bad |= !read_rotation(value, &node->transform);
    }
}

static loam_status add_node(vox_file *file, cursor id, cursor *content, loam_error *error) {
    vox_node node = {.id = take_int(content), .layer = -1, .transform = VOX_IDENTITY, .count = 1};
    take_attributes(content, &node);
    if (says(id, "nTRN")) {
        node.children = take(content, 4).at;
        take_int(content); /* reserved */
        node.layer = take_int(content);
        int32_t frames = take_int(content);
        file->animated |= frames > 1;
        if (frames > 0)
            take_attributes(content, &node);
    } else if (says(id, "nGRP")) {
        node.count = (uint32_t)take_int(content);
        node.children = take(content, 4 * (uint64_t)node.count).at;
    } else if (says(id, "nSHP")) {
        int32_t frames = take_int(content);
        file->animated |= frames > 1;
        node.kind = VOX_SHAPE;
        node.count = frames > 0;
        node.children = take(content, 4 * node.count).at;
    } else {
        node.kind = VOX_LAYER;
    }
    file->has_graph |= node.kind != VOX_LAYER;
    if (file->node_count == LOAM_MAX_VOX_NODES)
        return loam_fail(error, LOAM_ERROR_LIMIT, "the scene has more than %d nodes",
                         LOAM_MAX_VOX_NODES);
    vox_node *nodes = loam_io_grow(file->context, file->nodes, file->node_count,
                                   &file->node_capacity, sizeof node);
    if (!nodes)
        return loam_no_memory(error);
    file->nodes = nodes;
    nodes[file->node_count++] = node;
    return LOAM_OK;
}

/* `model` has the size from the chunk before, which each model needs afresh. */
static loam_status add_model(vox_file *file, vox_model *model, cursor *content, loam_error *error) {
    if (model->size[0] < 0)
        return loam_invalid(error, "a model's XYZI chunk has no SIZE chunk before it");
    if (file->info.models == LOAM_MAX_VOX_NODES)
        return loam_fail(error, LOAM_ERROR_LIMIT, "it has more than %d models", LOAM_MAX_VOX_NODES);
    model->count = (uint32_t)take_int(content);
    model->voxels = take(content, 4 * (uint64_t)model->count).at;
    vox_model *models = loam_io_grow(file->context, file->models, file->info.models,
                                     &file->model_capacity, sizeof *model);
    if (!models)
        return loam_no_memory(error);
    file->models = models;
    models[file->info.models++] = *model;
    model->size[0] = -1;
    return LOAM_OK;
}

/* The 6 x 6 x 6 colour cube without black, then ramps of red, green, blue and grey. */
static void default_palette(uint8_t palette[256][4]) {
    static const uint8_t ramp[] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    for (int i = 0; i < 255; i++) {
        const int cube[] = {i / 36, i / 6 % 6, i % 6};
        int hue = (i - 215) / 10;
        for (int k = 0; k < 3; k++)
            palette[i + 1][k] = i < 215                ? (uint8_t)(255 - 51 * cube[k])
                                : hue == k || hue == 3 ? ramp[(i - 215) % 10]
                                                       : 0;
        palette[i + 1][3] = 255;
    }
}

static loam_status read_chunk(vox_file *file, cursor id, cursor *content, vox_model *model,
                              loam_error *error) {
    if (says(id, "XYZI"))
        return add_model(file, model, content, error);
    if (says(id, "nTRN") || says(id, "nGRP") || says(id, "nSHP") || says(id, "LAYR"))
        return add_node(file, id, content, error);
    if (says(id, "SIZE")) {
        for (int k = 0; k < 3; k++) {
            model->size[k] = take_int(content);
            content->bad |= model->size[k] < 0;
        }
    } else if (says(id, "RGBA")) {
        /* Entry i is colour index i + 1. */
        cursor colors = take(content, 255 * sizeof file->info.palette[0]);
        if (!colors.bad)
            memcpy((uint8_t *)file->info.palette + 4, colors.at, colors.left);
        file->info.has_palette = true;
    } else if (says(id, "IMAP")) {
        /* Reordering the palette in the editor changes no voxel and no colour, only this. */
        cursor order = take(content, 256);
        for (int i = 0; i < 255 && !order.bad; i++)
            file->info.shown_as[order.at[i]] = (uint8_t)(i + 1);
    }
    return LOAM_OK;
}

static int compare_nodes(const void *first, const void *second) {
    const vox_node *a = first, *b = second;
    int layers = (a->kind == VOX_LAYER) - (b->kind == VOX_LAYER);
    return layers ? layers : (a->id > b->id) - (a->id < b->id);
}

const vox_node *loam_vox_node_find(const vox_file *file, bool layer, int32_t id) {
    vox_node key = {.kind = layer ? VOX_LAYER : VOX_BRANCH, .id = id};
    return bsearch(&key, file->nodes, (size_t)file->node_count, sizeof key, compare_nodes);
}

static loam_status sort_nodes(vox_file *file, loam_error *error) {
    if (file->node_count > 0)
        qsort(file->nodes, (size_t)file->node_count, sizeof *file->nodes, compare_nodes);
    for (int i = 1; i < file->node_count; i++)
        if (compare_nodes(&file->nodes[i - 1], &file->nodes[i]) == 0)
            return loam_invalid(error,
                                "two nodes of the scene have the number %d: the file is damaged",
                                (int)file->nodes[i].id);
    return LOAM_OK;
}

loam_status loam_vox_file_parse(vox_file *file, const uint8_t *bytes, size_t size,
                                loam_error *error) {
    cursor rest = {bytes, size, false};
    if (!says(take(&rest, 4), "VOX "))
        return loam_invalid(error, "this is not a MagicaVoxel file: it does not start with 'VOX '");
    file->info.version = take_int(&rest);
    bool has_main = says(take(&rest, 4), "MAIN");
    uint32_t own_size = (uint32_t)take_int(&rest);
    uint32_t children_size = (uint32_t)take_int(&rest);
    if (!has_main)
        return loam_invalid(error, "the MAIN chunk is missing: the file is damaged");
    take(&rest, own_size);
    cursor chunks = take(&rest, children_size);
    if (chunks.bad)
        return loam_invalid(error, "the file is cut short: it has %zu of its %.0f bytes", size,
                            20.0 + own_size + children_size);

    default_palette(file->info.palette);
    for (int i = 0; i < 256; i++)
        file->info.shown_as[i] = (uint8_t)i;
    vox_model model = {.size = {-1}};
    while (chunks.left > 0) {
        size_t offset = (size_t)(chunks.at - bytes);
        cursor id = take(&chunks, 4);
        own_size = (uint32_t)take_int(&chunks);
        children_size = (uint32_t)take_int(&chunks);
        cursor content = take(&chunks, own_size);
        take(&chunks, children_size);
        if (!chunks.bad)
            LOAM_TRY(read_chunk(file, id, &content, &model, error));
        if (chunks.bad || content.bad)
            return loam_invalid(error, "the chunk at byte %zu is damaged: save the file again",
                                offset);
    }
    return sort_nodes(file, error);
}

void loam_vox_file_release(vox_file *file) {
    loam_context_release(file->context, file->models);
    loam_context_release(file->context, file->nodes);
}
