#include "recipe/assets.h"

#include "elevation/elevation.h"
#include "material/folder.h"
#include "splat/weights.h"

#include <loam/io/values.h>

#include <inttypes.h>
#include <string.h>

typedef struct asset_loader asset_loader;
typedef loam_status (*asset_reader)(const asset_loader *loader, const void *source,
                                    recipe_asset *asset, loam_error *error);

/* One asset, and how to get it if no earlier recipe has it. */
typedef struct asset_job {
    recipe_asset *asset;
    const recipe_node *node; /* to blame */
    const char *path;        /* the first that it opens; may be NULL */
    asset_reader read;       /* NULL if the asset is shared */
    const void *source;
    loam_status status;
    loam_error *error; /* if it failed */
} asset_job;

struct asset_loader {
    const loam_context *context;
    recipe_plan *plan;
    const loam_recipe_desc *desc;
    const recipe_assets *previous;
    recipe_assets *assets;
    asset_job *jobs;
    atomic_int finished;
    atomic_bool reporting, stopped;
};

uint64_t loam_file_stamp(uint64_t stamp, const char *path) {
    uint64_t now = loam_io_file_stamp(path);
    return loam_hash_bytes(stamp, &now, sizeof now);
}

uint64_t loam_asset_stamp(const recipe_asset *asset) {
    uint64_t stamp = 0;
    for (const asset_file *file = asset->files; file; file = file->next)
        stamp = loam_file_stamp(stamp, file->path);
    return stamp;
}

/* The first of its files that was saved after the reading began, or NULL. */
static const char *find_changed(const recipe_asset *asset, bool folders_too) {
    for (const asset_file *file = asset->files; file; file = file->next)
        if ((folders_too || !file->is_folder) && file->stamp != loam_io_file_stamp(file->path))
            return file->path;
    return NULL;
}

loam_status loam_assets_check(const recipe_assets *assets, loam_error *error) {
    for (int i = 0; i < assets->count; i++) {
        const char *path = find_changed(assets->all[i], false);
        if (path)
            return io_fail(error, LOAM_ERROR_IO, "%s: " IO_CHANGED, path);
    }
    return LOAM_OK;
}

static void add_path(recipe_asset *asset, const char *path, uint64_t stamp, bool is_folder) {
    asset_file *file = loam_store_take(&asset->store, 1, sizeof *file);
    const char *copy = loam_store_format(&asset->store, "%s", path);
    asset->out_of_memory |= !file || !copy;
    if (!file || !copy)
        return;
    *file = (asset_file){copy, stamp, is_folder, NULL};
    *asset->files_end = file;
    asset->files_end = &file->next;
}

static void add_file(void *asset, const char *path, uint64_t stamp) {
    add_path(asset, path, stamp, false);
}

/* Notes are kept, to be passed on in order and on the caller's thread. */
static void keep_note(void *user, const loam_note *note) {
    recipe_asset *asset = user;
    asset_note *kept = loam_store_take(&asset->store, 1, sizeof *kept);
    const char *code = loam_store_format(&asset->store, "%s", note->code);
    const char *text = loam_store_format(&asset->store, "%s", note->text);
    asset->out_of_memory |= !kept || !code || !text;
    if (!kept || !code || !text)
        return;
    *kept = (asset_note){{note->kind, code, text}, NULL};
    *asset->notes_end = kept;
    asset->notes_end = &kept->next;
}

static loam_status read_surface(const asset_loader *loader, const void *source, recipe_asset *asset,
                                loam_error *error) {
    recipe_opening opening = {
        loader->context, {keep_note, asset}, loader->desc->survey, loader->desc->window_above};
    recipe_ground *ground = &asset->ground;
    asset->surface_type = loader->plan->surface;
    /* The surface's job comes first. */
    const char *path = loader->jobs[0].path;
    uint64_t stamp = path ? loam_io_file_stamp(path) : 0;
    IO_TRY(asset->surface_type->open(&opening, source, ground, error));
    if (ground->file)
        add_file(asset, ground->file, path ? stamp : loam_io_file_stamp(ground->file));
    if (ground->elevation)
        loam_io_elevation_tell(ground->elevation, &(io_sources){add_file, asset});
    return LOAM_OK;
}

static loam_status read_material(const asset_loader *loader, const void *source,
                                 recipe_asset *asset, loam_error *error) {
    loam_material_files_desc wanted = *(const loam_material_files_desc *)source;
    wanted.notes = (loam_notes){keep_note, asset};
    loam_material_files *files;
    if (wanted.source && loam_file_stat(wanted.source).kind == LOAM_FILE_FOLDER)
        add_path(asset, wanted.source, loam_io_file_stamp(wanted.source), true);
    IO_TRY(loam_material_files_read(loader->context, &wanted, &files, error));
    loam_io_material_files_tell(files, &(io_sources){add_file, asset});
    loam_material_desc desc = {.struct_size = sizeof desc};
    loam_material_files_describe(files, &desc);
    desc.mip_filter = loam_blend_mip_filter(&loader->plan->blend);
    desc.no_ranks = !loam_blend_needs_ranks(&loader->plan->blend);
    loam_status status = loam_material_create(loader->context, &desc, &asset->material, error);
    loam_material_files_destroy(files);
    return status;
}

/* The heightmap that the mask or splat maps of `node` are fitted to, or NULL. */
static const char *heightmap_under(const asset_loader *loader, const recipe_node *node) {
    const recipe_node *surface = loader->plan->surface_node;
    bool stretch = false;
    const recipe_node *given = loam_node_find(node, "stretch");
    if (given)
        loam_bool_parse(given->text, &stretch, NULL);
    return !stretch && loam_node_find(surface, "heightmap") ? loader->jobs[0].path : NULL;
}

static loam_status read_mask(const asset_loader *loader, const void *source, recipe_asset *asset,
                             loam_error *error) {
    const plan_mask *mask = source;
    weights_use use = {{add_file, asset}, heightmap_under(loader, mask->node)};
    loam_elevation_desc desc = mask->file;
    desc.notes = (loam_notes){keep_note, asset};
    return loam_io_mask_open(loader->context, &desc, &use, &asset->mask, error);
}

static loam_status read_splat(const asset_loader *loader, const void *source, recipe_asset *asset,
                              loam_error *error) {
    loam_splat_desc desc = *(const loam_splat_desc *)source;
    desc.notes = (loam_notes){keep_note, asset};
    weights_use use = {{add_file, asset}, heightmap_under(loader, loader->plan->splat_node)};
    return loam_io_splat_read(loader->context, &desc, &use, &asset->splat, error);
}

static recipe_asset *find_asset(const recipe_assets *assets, const char *key) {
    for (int i = 0; assets && i < assets->count; i++)
        if (strcmp(assets->all[i]->key, key) == 0)
            return assets->all[i];
    return NULL;
}

/* Finds the asset of that key, or adds one for `job` to fill. NULL, as `key` may be, if memory ran
 * out. */
static recipe_asset *want(asset_loader *loader, const char *key, asset_job job) {
    if (!key)
        return NULL;
    recipe_asset *asset = find_asset(loader->assets, key);
    if (asset)
        return asset;
    asset = find_asset(loader->previous, key);
    if (asset && !find_changed(asset, true)) {
        job.read = NULL;
    } else {
        recipe_store store = {loader->context, NULL};
        asset = loam_store_take(&store, 1, sizeof *asset);
        if (!asset || !(asset->key = loam_store_format(&store, "%s", key))) {
            loam_store_release(&store);
            return NULL;
        }
        asset->store = store;
        asset->files_end = &asset->files;
        asset->notes_end = &asset->notes;
    }
    atomic_fetch_add(&asset->references, 1);
    job.asset = asset;
    loader->jobs[loader->assets->count] = job;
    return loader->assets->all[loader->assets->count++] = asset;
}

static recipe_asset *want_surface(asset_loader *loader) {
    const recipe_plan *plan = loader->plan;
    const loam_recipe_survey *survey = loader->desc->survey;
    /* A surface that reads the layers' keys depends on them too. */
    uint64_t hash = plan->surface_node->hash + loader->desc->window_above;
    for (int i = 0; plan->surface->parse_layer && i < plan->layer_count; i++)
        hash = loam_hash_bytes(hash, &plan->sources[i].node->hash, sizeof hash);
    if (survey) {
        double range[] = {survey->lowest, survey->highest};
        hash = loam_hash_bytes(hash, range, sizeof range);
    }
    const char *key = loam_store_format(plan->parser.store, "%s %" PRIx64 " %s", plan->surface->key,
                                        hash, plan->parser.folder);
    const recipe_node *heightmap = loam_node_find(plan->surface_node, "heightmap");
    asset_job job = {.node = heightmap ? heightmap : plan->surface_node,
                     .read = read_surface,
                     .source = plan->surface_plan};
    const recipe_node *file = heightmap ? heightmap : loam_node_find(plan->surface_node, "file");
    if (loam_node_path(&plan->parser, file, &job.path) != LOAM_OK)
        return NULL;
    return want(loader, key, job);
}

static recipe_asset *want_material(asset_loader *loader, const plan_layer *layer) {
    const recipe_plan *plan = loader->plan;
    const char *source = layer->material.source;
    bool plain = layer->material_node->kind == RECIPE_SCALAR;
    const char *key = loam_store_format(
        plan->parser.store, "material %d %d %" PRIx64 " %s", loam_blend_mip_filter(&plan->blend),
        loam_blend_needs_ranks(&plan->blend), plain ? 0 : layer->material_node->hash,
        plain ? source : plan->parser.folder);
    asset_job job = {.node = layer->material_node,
                     .path = source,
                     .read = read_material,
                     .source = &layer->material};
    return want(loader, key, job);
}

/* A map in a format that can say where it lies depends on where the heightmap does. */
static uint64_t ground_stamp(const asset_loader *loader, const char *path) {
    const char *heightmap = loader->jobs[0].path;
    if (!heightmap || !loam_io_is_among(loam_path_extension(path), "tif tiff asc hgt zip"))
        return 0;
    return loam_file_stamp(loam_hash_bytes(0, heightmap, strlen(heightmap)), heightmap);
}

static recipe_asset *want_mask(asset_loader *loader, plan_mask *mask) {
    /* Conditions that differ only in their thresholds share one mask. */
    uint64_t hash = ground_stamp(loader, mask->file.path);
    for (const char *const *key = loam_plan_mask_keys; *key; key++) {
        const recipe_node *node = loam_node_find(mask->node, *key);
        bool counts = node && strcmp(*key, "file") != 0 && strcmp(*key, "invert") != 0;
        hash = loam_hash_bytes(hash, counts ? &node->hash : &(uint64_t){0}, sizeof hash);
    }
    const char *path = mask->file.path;
    if (!mask->asset)
        mask->asset =
            want(loader,
                 loam_store_format(loader->plan->parser.store, "mask %" PRIx64 " %s", hash, path),
                 (asset_job){.node = mask->node, .path = path, .read = read_mask, .source = mask});
    return mask->asset;
}

static recipe_asset *want_splat(asset_loader *loader) {
    const recipe_plan *plan = loader->plan;
    const char *key = loam_store_format(
        plan->parser.store, "splat %" PRIx64 " %s",
        plan->splat_node->hash + ground_stamp(loader, plan->splat.paths[0]), plan->parser.folder);
    asset_job job = {.node = plan->splat_node,
                     .path = plan->splat.paths[0],
                     .read = read_splat,
                     .source = &plan->splat};
    return want(loader, key, job);
}

/* Returns false if memory ran out. */
static bool want_all(asset_loader *loader) {
    recipe_plan *plan = loader->plan;
    recipe_assets *assets = loader->assets;
    size_t most = (size_t)plan->layer_count + (size_t)plan->mask_count + 2;
    assets->all = loam_store_take(plan->parser.store, most, sizeof(recipe_asset *));
    loader->jobs = loam_store_take(plan->parser.store, most, sizeof *loader->jobs);
    if (!assets->all || !loader->jobs || !(assets->surface = want_surface(loader)))
        return false;
    for (int i = 0; i < plan->layer_count; i++)
        if (!(plan->sources[i].asset = want_material(loader, &plan->sources[i])))
            return false;
    for (plan_mask *mask = plan->masks; mask; mask = mask->next)
        if (!want_mask(loader, mask))
            return false;
    return !plan->splat_node || (assets->splat = want_splat(loader));
}

static void run_job(void *data, int index) {
    asset_loader *loader = data;
    asset_job *job = &loader->jobs[index];
    if (!job->read || atomic_load(&loader->stopped))
        return;
    loam_error error = {0};
    job->status = job->read(loader, job->source, job->asset, &error);
    if (job->status != LOAM_OK &&
        (job->error = loam_store_take(&job->asset->store, 1, sizeof error)))
        *job->error = error;

    const loam_progress *progress = &loader->desc->progress;
    int finished = atomic_fetch_add(&loader->finished, 1) + 1;
    if (!progress->report || atomic_exchange(&loader->reporting, true))
        return;
    if (!progress->report(progress->user, (double)finished / (loader->assets->count + 1)))
        atomic_store(&loader->stopped, true);
    atomic_store(&loader->reporting, false);
}

static loam_status report_job(const asset_loader *loader, const asset_job *job) {
    const recipe_parser *parser = &loader->plan->parser;
    const loam_notes *notes = &loader->desc->notes;
    if (job->asset->out_of_memory || (job->status != LOAM_OK && !job->error))
        return io_no_memory(parser->error);
    if (job->status == LOAM_OK) {
        for (const asset_note *kept = job->asset->notes; kept && notes->report; kept = kept->next)
            notes->report(notes->user, &kept->note);
        return LOAM_OK;
    }
    loam_io_error(parser->error, job->status, "%s%s", job->error->message,
                  job->path ? loam_hint_for_path(parser, job->path) : "");
    return loam_node_blame(parser, job->node, job->status);
}

loam_status loam_assets_load(recipe_assets *assets, recipe_plan *plan, const loam_recipe_desc *desc,
                             const recipe_assets *previous) {
    asset_loader loader = {plan->parser.store->context, plan, desc, previous, .assets = assets};
    if (!want_all(&loader))
        return io_no_memory(plan->parser.error);
    loam_context_run(loader.context, assets->count, run_job, &loader);
    if (atomic_load(&loader.stopped))
        return io_fail(plan->parser.error, LOAM_ERROR_CANCELLED, "cancelled");
    for (int i = 0; i < assets->count; i++)
        IO_TRY(report_job(&loader, &loader.jobs[i]));
    for (int i = 0; i < plan->layer_count; i++)
        plan->layers[i].material = plan->sources[i].asset->material;
    for (const plan_mask *mask = plan->masks; mask; mask = mask->next) {
        bool invert = mask->target->invert;
        *mask->target = mask->asset->mask;
        mask->target->invert ^= invert;
    }
    return loam_assets_check(assets, plan->parser.error);
}

static void release_asset(recipe_asset *asset) {
    if (atomic_fetch_sub(&asset->references, 1) > 1)
        return;
    recipe_store store = asset->store;
    loam_material_destroy(asset->material);
    loam_image_release(store.context, &asset->mask.image);
    loam_splat_destroy(asset->splat);
    loam_surface_destroy(asset->ground.surface);
    if (asset->ground.data && asset->surface_type->close)
        asset->surface_type->close(store.context, asset->ground.data);
    loam_elevation_destroy(asset->ground.elevation);
    loam_store_release(&store);
}

void loam_assets_release(recipe_assets *assets) {
    for (int i = 0; i < assets->count; i++)
        release_asset(assets->all[i]);
    assets->count = 0;
}
