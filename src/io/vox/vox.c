/* Places the models of a .vox file by its scene graph. */
#include "base/input.h"
#include "base/watch.h"
#include "vox/chunks.h"

#include <loam/internal/readers.h>

struct loam_vox {
    const loam_context *context;
    loam_vox_info info;
    loam_voxel *voxels;
    size_t count;
};

/* The graph is walked twice: to count and check, and then, with `voxels` set, to place. */
typedef struct scene_walk {
    const vox_file *file;
    loam_voxel *voxels;
    uint64_t count;
    io_watch *watch; /* with `voxels` */
    int visits, instances, hidden;
    loam_error *error;
} scene_walk;

static vox_transform compose(const vox_transform *outer, const vox_transform *inner) {
    vox_transform both;
    for (int i = 0; i < 3; i++) {
        int from = outer->axis[i];
        both.axis[i] = inner->axis[from];
        both.sign[i] = outer->sign[i] * inner->sign[from];
        both.shift[i] = outer->sign[i] * inner->shift[from] + outer->shift[i];
    }
    return both;
}

/* A model in a scene turns about the grid corner at half its size, rounded down, as in ogt_vox. */
static loam_status place(scene_walk *walk, const vox_model *model, const vox_transform *transform) {
    int64_t origin[3];
    for (int i = 0; i < 3; i++) {
        int pivot = walk->file->has_graph ? model->size[transform->axis[i]] / 2 : 0;
        /* Mirrored, the cell from q to q + 1 lies from -q - 1 to -q. */
        origin[i] = transform->shift[i] + (transform->sign[i] > 0 ? -pivot : pivot - 1);
        if (LOAM_MAX(origin[i], -origin[i]) > LOAM_MAX_VOXEL_COORDINATE - 256)
            return loam_fail(walk->error, LOAM_ERROR_LIMIT,
                             "a model lies more than %d voxels from the origin",
                             LOAM_MAX_VOXEL_COORDINATE - 256);
    }
    for (size_t n = 0; walk->voxels && n < model->count; n++) {
        const uint8_t *voxel = model->voxels + 4 * n;
        int at[3];
        for (int i = 0; i < 3; i++)
            at[i] = (int)origin[i] + transform->sign[i] * voxel[transform->axis[i]];
        walk->voxels[walk->count + n] = (loam_voxel){{at[0], at[2], -at[1] - 1}, voxel[3]};
    }
    if (walk->voxels && !loam_io_watch_report(walk->watch, 1))
        return loam_io_watch_verdict(walk->watch, LOAM_OK, walk->error);
    walk->instances++;
    walk->count += model->count;
    if (walk->count > LOAM_MAX_VOX_VOXELS)
        return loam_fail(walk->error, LOAM_ERROR_LIMIT,
                         "the scene has more than %d voxels: hide or remove some of it",
                         LOAM_MAX_VOX_VOXELS);
    return LOAM_OK;
}

static loam_status visit(scene_walk *walk, int32_t id, const vox_transform *outer, bool hidden,
                         int depth) {
    const vox_node *node = loam_vox_node_find(walk->file, false, id);
    if (!node)
        return loam_invalid(walk->error, "the scene lacks its node %d: the file is damaged",
                            (int)id);
    if (depth == LOAM_MAX_VOX_DEPTH)
        return loam_fail(walk->error, LOAM_ERROR_LIMIT,
                         "the scene holds itself, or is more than %d nodes deep",
                         LOAM_MAX_VOX_DEPTH);
    if (++walk->visits > LOAM_MAX_VOX_NODES)
        return loam_fail(walk->error, LOAM_ERROR_LIMIT, "the scene has more than %d nodes",
                         LOAM_MAX_VOX_NODES);
    const vox_node *layer = loam_vox_node_find(walk->file, true, node->layer);
    hidden |= node->hidden || (layer && layer->hidden);
    vox_transform transform = compose(outer, &node->transform);
    for (size_t i = 0; i < node->count; i++) {
        int32_t child = loam_vox_int(node->children + 4 * i);
        if (node->kind != VOX_SHAPE)
            LOAM_TRY(visit(walk, child, &transform, hidden, depth + 1));
        else if (child < 0 || child >= walk->file->info.models)
            return loam_invalid(walk->error, "the scene lacks its model %d: the file is damaged",
                                (int)child);
        else if (hidden)
            walk->hidden++;
        else
            LOAM_TRY(place(walk, &walk->file->models[child], &transform));
    }
    return LOAM_OK;
}

static loam_status walk_scene(scene_walk *walk) {
    if (walk->file->has_graph)
        return visit(walk, 0, &VOX_IDENTITY, false, 0);
    return walk->file->info.models ? place(walk, walk->file->models, &VOX_IDENTITY) : LOAM_OK;
}

static loam_status build(loam_vox *vox, const vox_file *file, io_watch *watch, loam_error *error) {
    scene_walk count = {.file = file, .error = error};
    LOAM_TRY(walk_scene(&count));
    if (count.count == 0)
        return loam_invalid(error, count.hidden
                                       ? "every object is hidden: show some, and save again"
                                       : "it holds no voxels");
    vox->info = file->info;
    vox->info.struct_size = sizeof vox->info;
    vox->info.instances = count.instances;
    vox->info.hidden = count.hidden;
    vox->count = (size_t)count.count;
    vox->voxels = loam_context_allocate(vox->context, vox->count * sizeof *vox->voxels);
    if (!vox->voxels)
        return loam_fail(
            error, LOAM_ERROR_MEMORY,
            "out of memory: its %zu voxels need %zu MiB while they are placed; free some "
            "memory, or hide some of the scene",
            vox->count, (vox->count * sizeof *vox->voxels >> 20U) + 1);
    return walk_scene(
        &(scene_walk){.file = file, .voxels = vox->voxels, .watch = watch, .error = error});
}

static void report(const loam_vox *vox, const vox_file *file, const char *name,
                   const loam_notes *notes) {
    if (vox->info.version > 200)
        loam_io_note(notes, LOAM_NOTE_WARNING, "vox-version",
                     "%s: version %d is newer than 200, so some of it may be left out", name,
                     vox->info.version);
    if (vox->info.hidden)
        loam_io_note(notes, LOAM_NOTE_GUESS, "vox-hidden",
                     "%s: hidden objects are left out (%d); show them in the editor to keep them",
                     name, vox->info.hidden);
    if (file->animated || (!file->has_graph && vox->info.models > 1))
        loam_io_note(notes, LOAM_NOTE_GUESS, "vox-animated",
                     "%s: it is an animation; the first frame is used", name);
    if (!vox->info.has_palette)
        loam_io_note(notes, LOAM_NOTE_GUESS, "vox-palette",
                     "%s: it has no palette, so MagicaVoxel's default is used", name);
}

static loam_status parse(const loam_context *context, const char *name, const void *bytes,
                         size_t size, const loam_notes *notes, io_watch *watch, loam_vox **result,
                         loam_error *error) {
    *result = NULL;
    name = name ? name : "voxels";
    loam_vox *vox = loam_allocate_zeroed(context, 1, sizeof *vox);
    if (!vox)
        return loam_no_memory(error);
    vox->context = context;
    vox_file file = {.context = context};
    loam_status status = loam_vox_file_parse(&file, bytes, bytes ? size : 0, error);
    if (status == LOAM_OK)
        status = build(vox, &file, watch, error);
    if (status == LOAM_OK) {
        report(vox, &file, name, notes);
        *result = vox;
    } else {
        loam_error_prefix(error, "%s", name);
        loam_vox_destroy(vox);
    }
    loam_vox_file_release(&file);
    return status;
}

loam_status loam_vox_parse(const loam_context *context, const char *name, const void *bytes,
                           size_t size, const loam_notes *notes, loam_vox **vox,
                           loam_error *error) {
    return parse(context, name, bytes, size, notes, &(io_watch){.done = 0}, vox, error);
}

loam_status loam_vox_read(const loam_context *context, const char *path, const loam_notes *notes,
                          loam_vox **vox, loam_error *error) {
    return loam_vox_read_watched(context, path, notes, (loam_progress){0}, vox, error);
}

loam_status loam_vox_read_watched(const loam_context *context, const char *path,
                                  const loam_notes *notes, loam_progress progress, loam_vox **vox,
                                  loam_error *error) {
    *vox = NULL;
    char *bytes;
    io_input input;
    io_watch watch = {.hook = progress};
    LOAM_TRY(loam_io_input_open(context, path, &input, error));
    input.progress = (loam_progress){loam_io_watch_report, &watch};
    loam_status status = loam_io_input_load(context, &input, LOAM_MAX_VOX_BYTES, &bytes, error);
    loam_io_input_close(&input);
    if (status == LOAM_OK)
        status = parse(context, path, bytes, (size_t)input.size, notes, &watch, vox, error);
    else
        loam_error_prefix(error, "%s", path);
    loam_context_release(context, bytes);
    return status;
}

void loam_vox_destroy(loam_vox *vox) {
    if (!vox)
        return;
    loam_context_release(vox->context, vox->voxels);
    loam_context_release(vox->context, vox);
}

void loam_vox_voxels(const loam_vox *vox, loam_voxels_desc *voxels) {
    loam_voxels_desc desc = {sizeof desc, .voxels = vox->voxels, .voxel_count = vox->count};
    loam_desc_write(voxels, &desc, sizeof desc);
}

void loam_vox_describe(const loam_vox *vox, loam_vox_info *info) {
    loam_desc_write(info, &vox->info, sizeof vox->info);
}
