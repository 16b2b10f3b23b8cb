/* The course of an export: checks, the grid, each tile, the materials, and the two texts. */
#include "base/outputs.h"
#include "export/job.h"

#include <stdio.h>
#include <string.h>

loam_status loam_export_scratch(export_job *job, int width, int height, int channels,
                                loam_type type, loam_image *image) {
    if (job->scratch_count == EXPORT_MAX_SCRATCH)
        return loam_no_memory(job->error);
    LOAM_TRY(loam_image_allocate(job->context, width, height, channels, type, image, job->error));
    job->scratch[job->scratch_count++] = *image;
    return LOAM_OK;
}

void loam_export_advance(export_job *job, double stage) {
    while (job->scratch_count > 0)
        loam_image_release(job->context, &job->scratch[--job->scratch_count]);
    job->done += job->stage;
    job->stage = stage;
}

loam_status loam_export_step(export_job *job, double done) {
    const loam_progress *progress = &job->desc.progress;
    if (progress->report &&
        !progress->report(progress->user, LOAM_MIN(job->done + job->stage * done, 1)))
        return loam_cancelled(job->error);
    return LOAM_OK;
}

static bool report(void *job, double done) {
    return loam_export_step(job, done) == LOAM_OK;
}

loam_progress loam_export_progress(export_job *job) {
    return (loam_progress){report, job};
}

/* The tiles, the packed textures and the material take equal parts of the progress. */
static double stages(const export_job *job) {
    return 1 + (job->target->packings != NULL) + (job->target->write_material != NULL);
}

/* The engine's own shader will blend the layers. */
static bool is_weights_only(const export_job *job) {
    return job->target->packings && !job->target->write_material;
}

static loam_status check_format(export_job *job) {
    if (!job->target->formats)
        return job->desc.format ? loam_invalid(job->error, "%s has its own formats: give none",
                                               job->target->name)
                                : LOAM_OK;
    loam_format format = job->desc.format ? job->desc.format : LOAM_FORMAT_PNG;
    job->desc.format = format;
    if (loam_format_name(format) && (job->target->formats >> format & 1))
        return LOAM_OK;
    char names[128] = "";
    for (loam_format each = LOAM_FORMAT_PNG; loam_format_name(each); each++)
        if (job->target->formats >> each & 1)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                     names[0] ? ", " : "", loam_format_name(each));
    return loam_invalid(job->error, "the format for %s is one of: %s", job->target->name, names);
}

static loam_status check(export_job *job) {
    const loam_export_desc *desc = &job->desc;
    if (!desc->recipe)
        return loam_invalid(job->error, "an export needs a recipe");
    job->target = loam_export_target_find(desc->target);
    if (!job->target)
        return loam_invalid(job->error, "there is no such target: see loam_export_target_name");
    if (desc->indexed && job->target != loam_export_target_find("splat"))
        return loam_invalid(job->error, "index maps are for the target splat");
    if (desc->material && !job->target->write_material)
        return loam_invalid(job->error, "only godot and terrain3d carry Loam's material: for the "
                                        "others, make it with `loam shader`");
    if (desc->texture_size < 0 || desc->texture_size > LOAM_MAX_EXPORT_SIDE)
        return loam_fail(job->error, LOAM_ERROR_LIMIT, "the texture size is %d: give 1 to %d",
                         desc->texture_size, LOAM_MAX_EXPORT_SIDE);
    LOAM_TRY(check_format(job));

    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(desc->recipe, &world);
    const char *file = loam_io_recipe_path(desc->recipe);
    job->title = file ? file : "the recipe";
    job->world = loam_recipe_world(desc->recipe);
    job->layer_count = world.layer_count;
    job->surface.struct_size = sizeof job->surface;
    loam_surface_describe(world.surface, &job->surface);
    if (job->surface.kind == LOAM_SURFACE_MESH)
        LOAM_TRY(loam_export_check_prop(job));
    else if (job->surface.kind != LOAM_SURFACE_TERRAIN && job->surface.kind != LOAM_SURFACE_CANVAS)
        return loam_invalid(job->error,
                            "only a mesh, a terrain or a canvas can be exported; planets and "
                            "voxels reach an engine through `loam shader` or `loam bake`");
    if (is_weights_only(job) && (world.color_map || (world.puddles && world.puddles->amount > 0)))
        loam_io_note(
            &desc->notes, LOAM_NOTE_GUESS, "export-overlays",
            "a colour map and puddles show in Loam's own shader and in baked maps, and not "
            "where an engine's shader blends the layers");
    job->lowest = job->surface.lowest;
    job->range = job->surface.highest > job->lowest ? job->surface.highest - job->lowest : 1;
    return LOAM_OK;
}

static loam_status begin_manifest(export_job *job) {
    const export_grid *grid = &job->grid;
    const double *region = job->desc.region;
    json_t *head = job->manifest = json_pack(
        "{s:i, s:s, s:[f,f], s:[], s:[]}", "loam_export", LOAM_EXPORT_VERSION, "target",
        job->target->name, "altitude", job->lowest, job->lowest + job->range, "layers", "files");
    if (head && job->surface.kind != LOAM_SURFACE_MESH)
        loam_export_record(job, head,
                           json_pack("{s:[f,f,f,f], s:[i,i], s:[i,i], s:[f,f]}", "region",
                                     region[0], region[1], region[2], region[3], "tiles",
                                     grid->tiles[0], grid->tiles[1], "samples", grid->side[0],
                                     grid->side[1], "spacing", loam_export_spacing(job, grid, 0),
                                     loam_export_spacing(job, grid, 1)));
    for (int i = 0; head && i < job->layer_count; i++)
        job->starved |=
            json_array_append_new(
                json_object_get(head, "layers"),
                json_pack("{s:s}", "name", loam_recipe_layer_name(job->desc.recipe, i))) != 0;
    return head && !job->starved ? LOAM_OK : loam_no_memory(job->error);
}

static loam_status write_tiles(export_job *job) {
    const int *tiles = job->grid.tiles;
    for (int i = 0; i < tiles[0] * tiles[1]; i++) {
        export_tile tile = {.at = {i % tiles[0], i / tiles[0]}};
        if (job->desc.tile)
            snprintf(tile.suffix, sizeof tile.suffix, "_x%d_y%d", tile.at[0], tile.at[1]);
        loam_export_advance(job, 1 / stages(job) / (tiles[0] * tiles[1]));
        LOAM_TRY(job->target->write_tile(job, &tile));
        LOAM_TRY(loam_export_masks(job, loam_export_bake(job, &job->grid, &tile), tile.suffix));
    }
    return LOAM_OK;
}

static loam_status write_steps(export_job *job) {
    const export_grid *grid = &job->grid;
    LOAM_TRY(loam_export_open(job, LOAM_EXPORT_STEPS, &job->steps));
    loam_export_say(job, "%.8g x %.8g m, of a world from %.7g to %.7g m high, as ",
                    job->desc.region[2], job->desc.region[3], job->surface.lowest,
                    job->surface.highest);
    if (job->desc.tile)
        loam_export_say(job, "%d x %d tiles of ", grid->tiles[0], grid->tiles[1]);
    loam_export_say(job, "%d x %d samples, %.4g m apart.\n", grid->side[0], grid->side[1],
                    loam_export_spacing(job, grid, job->long_axis));
    if (job->desc.tile)
        loam_export_say(job, "Names end in _x<X>_y<Y>, counted east and south from 0. Neighbours "
                             "share a row.\n");
    loam_export_report_slots(job);
    loam_export_say(job, "\n");
    LOAM_TRY(job->target->explain(job));
    if (is_weights_only(job))
        loam_export_say(job, "\nThe maps hold weights, which a stock shader blends its own way. "
                             "For Loam's\nblend, tiling and macro variation, use `loam shader`.\n");
    return loam_output_close(job->steps, job->error);
}

static loam_status write_material(export_job *job) {
    loam_shader_desc settings = {0};
    if (job->desc.material)
        LOAM_TRY(loam_desc_read(&settings, sizeof settings, job->desc.material, "loam_shader_desc",
                                job->error));
    loam_export_advance(job, 1 / stages(job));
    return job->target->write_material(job, settings);
}

static loam_status write_manifest(export_job *job) {
    loam_output *output;
    LOAM_TRY(loam_export_open(job, LOAM_EXPORT_MANIFEST, &output));
    return loam_io_write_json(output, job->starved ? NULL : job->manifest, JSON_REAL_PRECISION(12),
                              job->error);
}

static loam_status write_prop(export_job *job) {
    LOAM_TRY(begin_manifest(job));
    loam_export_advance(job, 1 / stages(job));
    LOAM_TRY(job->target->write_prop(job));
    int side = job->desc.texture_size ? job->desc.texture_size : EXPORT_USUAL_TEXTURE_SIZE;
    loam_bake_desc uvs = {.struct_size = sizeof uvs,
                          .view = {.columns = side, .rows = side},
                          .rect = {0, 0, side, side},
                          .season = job->desc.season};
    LOAM_TRY(loam_export_masks(job, uvs, ""));
    if (job->target->write_material)
        LOAM_TRY(write_material(job));
    LOAM_TRY(loam_export_open(job, LOAM_EXPORT_STEPS, &job->steps));
    LOAM_TRY(job->target->explain_prop(job));
    LOAM_TRY(loam_output_close(job->steps, job->error));
    LOAM_TRY(write_manifest(job));
    return loam_export_step(job, 1);
}

static loam_status run(export_job *job) {
    LOAM_TRY(check(job));
    if (job->surface.kind == LOAM_SURFACE_MESH)
        return write_prop(job);
    LOAM_TRY(loam_export_choose_grid(job));
    LOAM_TRY(begin_manifest(job));
    LOAM_TRY(write_tiles(job));
    if (job->target->packings) {
        LOAM_TRY(loam_export_note_detail(job));
        LOAM_TRY(loam_export_textures(job, 1 / stages(job)));
    }
    if (job->target->write_material)
        LOAM_TRY(write_material(job));
    LOAM_TRY(write_steps(job));
    LOAM_TRY(write_manifest(job));
    return loam_export_step(job, 1);
}

loam_status loam_export_write(loam_outputs *outputs, const loam_export_desc *desc,
                              loam_error *error) {
    if (!outputs)
        return loam_invalid(error, "an export needs a set of outputs");
    export_job job = {
        .context = loam_io_outputs_context(outputs), .outputs = outputs, .error = error};
    LOAM_TRY(loam_desc_read(&job.desc, sizeof job.desc, desc, "loam_export_desc", error));
    loam_status status = run(&job);
    loam_export_advance(&job, 0);
    loam_image_release(job.context, &job.slots.north);
    loam_image_release(job.context, &job.slots.west);
    loam_world_destroy(job.painting);
    json_decref(job.manifest);
    return status;
}
