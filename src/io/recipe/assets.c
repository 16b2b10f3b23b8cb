#include "recipe/assets.h"

#include "base/watch.h"
#include "elevation/elevation.h"
#include "splat/weights.h"

#include <loam/internal/materials.h>
#include <loam/io/values.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SURFACE_SHARE 0.2 /* of the progress */

typedef struct asset_loader asset_loader;
typedef loam_status (*asset_reader)(asset_loader *loader, const void *source, recipe_asset *asset,
                                    loam_error *error);

/* One asset, and how to get it if no earlier recipe has it. */
typedef struct asset_job {
    recipe_asset *asset;
    const recipe_node *node; /* to blame */
    const char *path;        /* the first that it opens; may be NULL */
    asset_reader read;       /* NULL for a material */
    const void *source;
    int needed_width; /* of a material */
    bool ready;       /* it is shared, or has been read */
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
    io_watch watch;
    loam_status batch_status;
};

static bool report_surface(void *loader, double done) {
    return loam_io_watch_report(&((asset_loader *)loader)->watch, SURFACE_SHARE * done);
}

static bool keep_going(void *loader, double done) {
    (void)done;
    return report_surface(loader, 0);
}

/* The last part is left for the survey. */
static bool report_materials(void *user, double done) {
    asset_loader *loader = user;
    double end = loader->assets->count / (loader->assets->count + 1.0);
    return loam_io_watch_report(&loader->watch, end - (1 - done) * (end - SURFACE_SHARE));
}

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
            return loam_fail(error, LOAM_ERROR_IO, "%s: " IO_CHANGED, path);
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

static loam_status read_surface(asset_loader *loader, const void *source, recipe_asset *asset,
                                loam_error *error) {
    recipe_opening opening = {loader->context,          {keep_note, asset},
                              loader->desc->survey,     loader->desc->window_above,
                              {report_surface, loader}, {add_file, asset}};
    recipe_ground *ground = &asset->ground;
    asset->surface_type = loader->plan->surface;
    /* The surface's job comes first. */
    const char *path = loader->jobs[0].path;
    uint64_t stamp = path ? loam_io_file_stamp(path) : 0;
    LOAM_TRY(asset->surface_type->open(&opening, source, ground, error));
    if (ground->file)
        add_file(asset, ground->file, path ? stamp : loam_io_file_stamp(ground->file));
    if (ground->elevation)
        loam_io_elevation_tell(ground->elevation, &(io_sources){add_file, asset});
    return LOAM_OK;
}

/* The heightmap that the mask or splat maps of `node` are fitted to, or NULL. */
static const char *heightmap_under(const asset_loader *loader, const recipe_node *node) {
    const recipe_node *surface = loader->plan->surface_node;
    bool stretch = false;
    const recipe_node *given = loam_node_find(node, "stretch");
    if (given)
        loam_bool_parse(given->text, &stretch, NULL);
    return !stretch && !loam_node_find(node, "region") && loam_node_find(surface, "heightmap")
               ? loader->jobs[0].path
               : NULL;
}

static loam_status read_mask(asset_loader *loader, const void *source, recipe_asset *asset,
                             loam_error *error) {
    const plan_mask *mask = source;
    weights_use use = {{add_file, asset}, heightmap_under(loader, mask->node)};
    loam_elevation_desc desc = mask->file;
    desc.notes = (loam_notes){keep_note, asset};
    desc.progress = (loam_progress){keep_going, loader};
    return loam_io_mask_open(loader->context, &desc, &use, &asset->mask, error);
}

static loam_status read_splat(asset_loader *loader, const void *source, recipe_asset *asset,
                              loam_error *error) {
    loam_splat_desc desc = *(const loam_splat_desc *)source;
    desc.notes = (loam_notes){keep_note, asset};
    loam_elevation_desc layout = desc.layout ? *desc.layout : (loam_elevation_desc){0};
    layout.struct_size = sizeof layout;
    layout.progress = (loam_progress){keep_going, loader};
    desc.layout = &layout;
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
        job.ready = true;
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

/* Texels across a material, at which a pixel of `pixel` metres sees all that it can. */
static double width_for(const loam_layer_desc *layer, double pixel) {
    double width = layer->repeat / pixel;
    /* The larger copy shows from 256 pixels to a texture on. Its scale is rounded to a power of 2.
     */
    if (layer->far_amount > 0)
        width = fmax(width, fmin(width, 256) * 2 * fmax(layer->far_scale, 1));
    return ceil(1.05 * width);
}

static bool same_material(const plan_layer *a, const plan_layer *b) {
    if (a->material_node->kind == RECIPE_SCALAR && b->material_node->kind == RECIPE_SCALAR)
        return strcmp(a->material.source, b->material.source) == 0;
    return a->material_node->hash == b->material_node->hash;
}

/* Layers share a material whatever their scales, so it serves the one that needs most. */
static int needed_width(const asset_loader *loader, const plan_layer *layer, double pixel) {
    if (isinf(pixel))
        return LOAM_NO_TEXELS;
    const recipe_plan *plan = loader->plan;
    double width = LOAM_MAX(loader->desc->texture_size, 0);
    for (int i = 0; pixel > 0 && i < plan->layer_count; i++)
        if (same_material(layer, &plan->sources[i]))
            width = fmax(width, width_for(&plan->layers[i], pixel));
    return width < LOAM_MAX_IMAGE_SIDE ? (int)width : 0;
}

/* A blend that asks of the materials what the recipe does. Puddles need ranks, as `settle` does. */
static loam_blend_desc blend_for_materials(const recipe_plan *plan) {
    loam_blend_desc blend = plan->blend;
    blend.mip_filter = loam_blend_mip_filter(&blend);
    blend.method = plan->puddles.struct_size ? LOAM_METHOD_SETTLE : blend.method;
    return blend;
}

static recipe_asset *want_material(asset_loader *loader, const plan_layer *layer, double pixel) {
    const recipe_plan *plan = loader->plan;
    const char *source = layer->material.source;
    bool plain = layer->material_node->kind == RECIPE_SCALAR;
    asset_job job = {.node = layer->material_node,
                     .path = source,
                     .source = &layer->material,
                     .needed_width = needed_width(loader, layer, pixel)};
    loam_blend_desc blend = blend_for_materials(plan);
    const char *key = loam_store_format(plan->parser.store, "material %d %d %d %" PRIx64 " %s",
                                        blend.mip_filter, loam_blend_needs_ranks(&blend),
                                        job.needed_width, plain ? 0 : layer->material_node->hash,
                                        plain ? source : plan->parser.folder);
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

/* All but the surface. Returns false if memory ran out. */
static bool want_rest(asset_loader *loader, double pixel) {
    recipe_plan *plan = loader->plan;
    for (int i = 0; i < plan->layer_count; i++)
        if (!(plan->sources[i].asset = want_material(loader, &plan->sources[i], pixel)))
            return false;
    for (plan_mask *mask = plan->masks; mask; mask = mask->next)
        if (!want_mask(loader, mask))
            return false;
    return !plan->splat_node || (loader->assets->splat = want_splat(loader));
}

static void end_job(asset_job *job, loam_status status, const loam_error *error) {
    job->status = status;
    if (status != LOAM_OK && (job->error = loam_store_take(&job->asset->store, 1, sizeof *error)))
        *job->error = *error;
}

static bool is_new_material(const asset_job *job) {
    return !job->read && !job->ready;
}

static loam_status read_materials(asset_loader *loader) {
    asset_job *end = loader->jobs + loader->assets->count;
    loam_blend_desc blend = blend_for_materials(loader->plan);
    loam_material_batch batch = {loam_allocate_zeroed(loader->context,
                                                      (size_t)loader->assets->count,
                                                      sizeof *batch.requests),
                                 0,
                                 &blend,
                                 loader->desc->cache,
                                 {report_materials, loader}};
    if (!batch.requests)
        return LOAM_ERROR_MEMORY;
    for (const asset_job *job = loader->jobs; job < end; job++) {
        if (!is_new_material(job))
            continue;
        loam_material_request *request = &batch.requests[batch.count++];
        *request = (loam_material_request){*(const loam_material_files_desc *)job->source,
                                           job->needed_width, add_file, .user = job->asset};
        request->source.notes = (loam_notes){keep_note, job->asset};
        if (job->path && loam_file_stat(job->path).kind == LOAM_FILE_FOLDER)
            add_path(job->asset, job->path, loam_io_file_stamp(job->path), true);
    }
    loam_status status = batch.count ? loam_materials_load(loader->context, &batch, NULL) : LOAM_OK;
    const loam_material_request *request = batch.requests;
    for (asset_job *job = loader->jobs; job < end; job++) {
        if (!is_new_material(job))
            continue;
        job->asset->material = request->material;
        end_job(job, request->error.status, &request->error);
        request++;
    }
    loam_context_release(loader->context, batch.requests);
    return status;
}

/* The materials together are one more job, after the others. */
static void run_job(void *data, int index) {
    asset_loader *loader = data;
    if (index == loader->assets->count) {
        loader->batch_status = read_materials(loader);
        return;
    }
    asset_job *job = &loader->jobs[index];
    if (!job->read || job->ready || !keep_going(loader, 0))
        return;
    loam_error error = {0};
    end_job(job, job->read(loader, job->source, job->asset, &error), &error);
    job->ready = true;
}

static loam_status report_job(const asset_loader *loader, const asset_job *job) {
    const recipe_parser *parser = &loader->plan->parser;
    const loam_notes *notes = &loader->desc->notes;
    if (job->asset->out_of_memory || (job->status != LOAM_OK && !job->error))
        return loam_no_memory(parser->error);
    if (job->status == LOAM_OK) {
        for (const asset_note *kept = job->asset->notes; kept && notes->report; kept = kept->next)
            notes->report(notes->user, &kept->note);
        return LOAM_OK;
    }
    loam_error_set(parser->error, job->status, "%s%s", job->error->message,
                   job->path ? loam_hint_for_path(parser, job->path) : "");
    return loam_node_blame(parser, job->node, job->status);
}

loam_status loam_assets_load(recipe_assets *assets, recipe_plan *plan, const loam_recipe_desc *desc,
                             const recipe_assets *previous) {
    asset_loader loader = {plan->parser.store->context,      plan, desc, previous, .assets = assets,
                           .watch = {.hook = desc->progress}};
    loam_error *error = plan->parser.error;
    size_t most = (size_t)plan->layer_count + (size_t)plan->mask_count + 2;
    assets->all = loam_store_take(plan->parser.store, most, sizeof(recipe_asset *));
    loader.jobs = loam_store_take(plan->parser.store, most, sizeof *loader.jobs);
    if (!assets->all || !loader.jobs || !(assets->surface = want_surface(&loader)))
        return loam_no_memory(error);
    double pixel = 0;
    if (desc->smallest_pixel) {
        run_job(&loader, 0);
        LOAM_TRY(loam_io_watch_verdict(&loader.watch, LOAM_OK, error));
        if (loader.jobs[0].status != LOAM_OK)
            return report_job(&loader, &loader.jobs[0]);
        pixel =
            desc->smallest_pixel(desc->pixel_user, assets->surface->ground.surface, &plan->blend);
    }
    if (!want_rest(&loader, pixel))
        return loam_no_memory(error);
    loam_context_run(loader.context, assets->count + 1, run_job, &loader);
    report_materials(&loader, 1);
    LOAM_TRY(loam_io_watch_verdict(&loader.watch, LOAM_OK, error));
    if (loader.batch_status != LOAM_OK)
        return loam_no_memory(error);
    for (int i = 0; i < assets->count; i++)
        LOAM_TRY(report_job(&loader, &loader.jobs[i]));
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
