/* `loam bake`: a recipe's world as maps, whole or in tiles. */
#include "baking/advice.h"
#include "baking/fingerprint.h"
#include "baking/leftovers.h"
#include "baking/tiles.h"
#include "inputs.h"
#include "unused_flags.h"

#include <loam/internal/coverage.h>
#include <loam/io/values.h>

#include <math.h>
#include <string.h>

#define DEFAULT_SIZE 2048
#define DEFAULT_FACE_SIZE 1024
#define MAX_SHARDS 1000000
/* Samples. A bake passes over the ground once, so it gains nothing by holding more. */
#define WINDOW_ABOVE (1 << 23)

static const tool_option options[] = {
    {"size", OPTION_SIZE, "W", "pixels wide, or WxH; 2048 if not given, 1024 for a cube face",
     .least = 1, .most = LOAM_MAX_VIEW_SIDE},
    {"region", OPTION_NUMBERS, "X,Y,W,H", "a part only, in metres from the north-west corner",
     .least = -1e12, .most = 1e12, .count = 4},
    {"equirectangular", OPTION_SWITCH, .help = "a planet as one map, not as six cube faces"},
    {"tile", OPTION_INT, "N", "write tiles of N x N pixels, and a manifest", .least = 1,
     .most = MAPS_MAX_SIDE},
    {"shard", OPTION_TEXT, "I/N", .help = "bake every Nth tile from tile I, counted from 0"},
    {"resume", OPTION_SWITCH, .help = "redo only tiles that are missing, damaged or out of date"},
    MAPS_OPTION_SHARES,
    MAPS_OPTION_ONLY,
    {0},
};

typedef struct bake_job {
    tool_run *tool;
    const char *folder;
    int shard, shard_count;
    bool streamed; /* tile by tile, with a manifest */
    loam_recipe *recipe;
    loam_surface_info surface;
    bool no_texels; /* its materials were not read */
    loam_outputs *outputs;
    loam_view view;
    manifest plan;
    uint64_t earlier_job; /* of the manifest in the folder; 0 if there is none */
    maps set;
    int baked; /* tiles */
} bake_job;

static loam_status read_shard(bake_job *job) {
    tool_run *tool = job->tool;
    const char *text = tool_text(tool, "shard", "0/1"), *rest;
    double index, count;
    if (loam_number_parse(text, &index, &rest, NULL) != LOAM_OK || *rest != '/' ||
        loam_number_parse(rest + 1, &count, NULL, NULL) != LOAM_OK || index != floor(index) ||
        count != floor(count) || count < 1 || count > MAX_SHARDS)
        return tool_usage(tool, "--shard: '%s' is not of the form I/N, such as 0/4", text);
    if (index < 0 || index >= count)
        return tool_usage(tool, "--shard: shards count from 0, so I runs from 0 to %.0f",
                          count - 1);
    job->shard = (int)index;
    job->shard_count = (int)count;
    return LOAM_OK;
}

static loam_status check_options(bake_job *job) {
    tool_run *tool = job->tool;
    const double *region;
    if (tool_numbers(tool, "region", &region) && (region[2] <= 0 || region[3] <= 0))
        return tool_usage(tool, "--region: the width and the height must be above 0");
    if (tool_given(tool, "shard") && !tool_given(tool, "tile"))
        return tool_usage(tool, "--shard needs --tile N, since shards are sets of tiles");
    job->streamed = tool_given(tool, "tile") || tool_given(tool, "resume");
    LOAM_TRY(read_shard(job));
    return maps_check_options(tool);
}

typedef struct picture {
    bool cube;
    double columns, rows;
} picture;

static picture choose_picture(const tool_run *tool, const loam_surface_info *surface) {
    const double *region, *size;
    bool part = tool_numbers(tool, "region", &region) > 0;
    bool cube =
        surface->kind == LOAM_SURFACE_PLANET && !part && !tool_given(tool, "equirectangular");
    double shape = part ? region[3] / region[2] : surface->depth / surface->width;
    int given = tool_numbers(tool, "size", &size);
    double columns = cube ? DEFAULT_FACE_SIZE : round(DEFAULT_SIZE / fmax(1, shape / 2));
    columns = fmax(1, given ? size[0] : columns);
    return (picture){cube, columns,
                     given == 2 ? size[1] : fmax(1, round(columns * (cube ? 1 : shape)))};
}

static double smallest_pixel(void *user, const loam_surface *ground, const loam_blend_desc *blend) {
    bake_job *job = user;
    job->no_texels = maps_need_only_weights(job->tool, blend->method);
    if (job->no_texels)
        return INFINITY;
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_surface_describe(ground, &surface);
    if (surface.kind > LOAM_SURFACE_VOXELS)
        return 0;
    picture size = choose_picture(job->tool, &surface);
    const double *region = (const double[]){0, 0, surface.width, surface.depth}, *part;
    if (tool_numbers(job->tool, "region", &part))
        region = part;
    int level = tool_int(job->tool, "lod", 0);
    double pixel = fmin(region[2] / fmax(ldexp(size.columns, -level), 1),
                        region[3] / fmax(ldexp(size.rows, -level), 1));
    /* A planet's pixels shrink towards a face's corners, and its sides are seen at a slant. */
    return surface.kind == LOAM_SURFACE_PLANET ? pixel / 64 : pixel;
}

static loam_status load(bake_job *job) {
    tool_run *tool = job->tool;
    loam_recipe_desc desc = tool_recipe_desc(tool, tool->operands[0]);
    desc.window_above = WINDOW_ABOVE;
    desc.smallest_pixel = smallest_pixel;
    desc.pixel_user = job;
    desc.fields = maps_fields(tool);
    if (!job->streamed)
        return loam_recipe_load(tool->context, &desc, &job->recipe, tool->error);
    manifest earlier;
    bool found;
    loam_status status = tiles_read_manifest(tool, job->folder, &earlier, &found);
    if (status == LOAM_OK)
        status =
            fingerprint_load(tool, &desc, found ? &earlier : NULL, &job->recipe, &job->plan.world);
    job->earlier_job = found ? earlier.job : 0;
    manifest_release(&earlier);
    return status;
}

static loam_status choose_region(bake_job *job, const double *region) {
    double width = job->surface.width, depth = job->surface.depth;
    double east = region[0] + region[2], south = region[1] + region[3];
    if (region[0] >= width || region[1] >= depth || east <= 0 || south <= 0)
        return tool_fail(job->tool,
                         "--region lies off the surface, which is %.10g x %.10g m; X and Y count "
                         "east and south from its north-west corner",
                         width, depth);
    if (region[0] < 0 || region[1] < 0 || east > width * (1 + 1e-6) || south > depth * (1 + 1e-6))
        tool_warn(job->tool, "--region reaches past the surface, which is %.10g x %.10g m", width,
                  depth);
    job->view =
        (loam_view){.x = region[0], .y = region[1], .width = region[2], .height = region[3]};
    return LOAM_OK;
}

static loam_status choose_view(bake_job *job) {
    tool_run *tool = job->tool;
    const double *region;
    if (job->surface.kind != LOAM_SURFACE_PLANET && tool_given(tool, "equirectangular"))
        return tool_usage(tool, "--equirectangular is for planets");
    if (tool_numbers(tool, "region", &region))
        LOAM_TRY(choose_region(job, region));
    picture size = choose_picture(tool, &job->surface);
    double columns = size.columns, rows = size.rows;
    job->plan.cube = size.cube;
    if (job->plan.cube && rows != columns)
        return tool_usage(tool, "--size: cube faces are square; --equirectangular gives one map");
    if (rows > LOAM_MAX_VIEW_SIDE)
        return tool_fail(tool, "the picture would be %.10g pixels high; the limit is %d", rows,
                         LOAM_MAX_VIEW_SIDE);
    job->view.columns = (int)columns;
    job->view.rows = (int)rows;
    return LOAM_OK;
}

static loam_status open_maps(bake_job *job, const loam_world_desc *world) {
    tool_run *tool = job->tool;
    manifest *plan = &job->plan;
    const char **names = tool_allocate(tool, (size_t)world->layer_count, sizeof *names);
    for (int i = 0; i < world->layer_count; i++)
        names[i] = loam_recipe_layer_name(job->recipe, i);
    double pixels = (double)job->view.columns * job->view.rows * (plan->cube ? 6 : 1);
    maps_desc desc = {.world = loam_recipe_world(job->recipe),
                      .recipe = job->recipe,
                      .names = names,
                      .kinds =
                          MAPS_OF_MATERIALS | 1u << MAP_WEIGHT | 1u << MAP_MASK | 1u << MAP_PREVIEW,
                      .pixels = ldexp(pixels, -2 * tool_int(tool, "lod", 0)) / job->shard_count,
                      .repeatable = job->streamed,
                      .measure = true};
    LOAM_TRY(maps_open(tool, &desc, &job->set));
    loam_rect extent = maps_extent(&job->set, &job->view);
    plan->width = extent.width;
    plan->height = extent.height;
    plan->tile = tool_int(tool, "tile", 0);
    plan->format = job->set.format.format;
    for (; plan->map_count < job->set.file_count; plan->map_count++)
        plan->maps[plan->map_count] = job->set.files[plan->map_count].name;
    plan->survey.struct_size = sizeof plan->survey;
    loam_recipe_get_survey(job->recipe, &plan->survey);
    plan->job = fingerprint_job(plan, &job->set, &job->view);
    if (manifest_tile_count(plan) > MANIFEST_MAX_TILES)
        return tool_fail(tool, "that is %.0f tiles, and the limit is %d: give a larger --tile",
                         (double)manifest_tile_count(plan), MANIFEST_MAX_TILES);
    return maps_check_size(&job->set, tiles_at(plan, 0).rect);
}

static loam_status write_tile(bake_job *job, const bake_tile *tile) {
    loam_view view = job->view;
    view.face = tile->face;
    job->baked++;
    return maps_write(&job->set, job->outputs, &view, tile->rect, tile->suffix);
}

/* All of the files appear together, or none. */
static loam_status write_whole(bake_job *job) {
    const char *suffixes[7] = {0};
    for (int i = 0; i < manifest_tile_count(&job->plan); i++) {
        bake_tile tile = tiles_at(&job->plan, i);
        LOAM_TRY(write_tile(job, &tile));
        suffixes[i] = tool_format(job->tool, "%s", tile.suffix);
    }
    LOAM_TRY(loam_outputs_commit(job->outputs, job->tool->error));
    maps_report(&job->set, &job->view, suffixes);
    return LOAM_OK;
}

static loam_status write_tiles(bake_job *job) {
    tool_run *tool = job->tool;
    maps *set = &job->set;
    int count = (int)manifest_tile_count(&job->plan), kept = 0;
    if (job->earlier_job && job->earlier_job != job->plan.job &&
        (job->shard_count > 1 || tool_given(tool, "resume")))
        tool_note(tool,
                  "%s: was last baked from another recipe, other files or other flags, so those "
                  "tiles are out of date",
                  job->folder);
    if (job->shard_count == 1)
        LOAM_TRY(tiles_sweep(tool, job->folder));
    LOAM_TRY(tiles_write_manifest(tool, job->outputs, job->folder, &job->plan));
    for (int i = job->shard; i < count; i += job->shard_count) {
        bake_tile tile = tiles_at(&job->plan, i);
        if (tool_given(tool, "resume") &&
            tiles_check(tool->context, job->folder, &job->plan, &tile) == TILE_DONE) {
            kept++;
            set->pixels_done += (double)tile.rect.width * tile.rect.height;
            LOAM_TRY(tool_step(tool, "checking", set->pixels_done / set->pixels_due));
            continue;
        }
        LOAM_TRY(write_tile(job, &tile));
        LOAM_TRY(loam_outputs_commit(job->outputs, tool->error));
        LOAM_TRY(tiles_record(tool, job->outputs, job->folder, &job->plan, &tile));
    }
    tool_say(tool, "tiles: %d baked, %d kept, of %d in all", job->baked, kept, count);
    json_object_set_new(
        tool->json, "tiles",
        json_pack("{s:i, s:i, s:i}", "total", count, "baked", job->baked, "kept", kept));
    maps_report(set, &job->view, NULL);
    return LOAM_OK;
}

static void report_altitude(const bake_job *job) {
    const loam_surface_info *surface = &job->surface;
    if (surface->kind != LOAM_SURFACE_CANVAS)
        tool_say(job->tool, "altitude: %.6g to %.6g m", surface->lowest, surface->highest);
    json_object_set_new(job->tool->json, "altitude",
                        json_pack("[f, f]", surface->lowest, surface->highest));
}

/* Pixels give the coverage where this run baked them all and they are of one size. */
static loam_status report_coverage(const bake_job *job) {
    tool_run *tool = job->tool;
    const maps *set = &job->set;
    bool part = tool_given(tool, "region");
    bool measured = job->baked == manifest_tile_count(&job->plan) &&
                    (part || (job->surface.kind != LOAM_SURFACE_PLANET &&
                              job->surface.kind != LOAM_SURFACE_MESH));
    double whole[LOAM_MAX_LAYERS] = {0};
    if (part || !measured)
        LOAM_TRY(loam_world_coverage_watched(loam_recipe_world(job->recipe), set->season,
                                             tool_progress(tool, "measuring", 0, 1), whole,
                                             tool->error));
    tool_say(tool, "coverage of the %s:", part && measured ? "region" : "surface");
    json_t *layers = json_array();
    json_object_set_new(tool->json, "layers", layers);
    for (int i = 0; i < set->layer_count; i++) {
        const char *name = loam_recipe_layer_name(job->recipe, i);
        double coverage = measured ? maps_coverage(set, i) : whole[i];
        tool_say(tool, "  %5.1f%%  %s", 100 * coverage, name);
        json_array_append_new(
            layers, json_pack("{s:o, s:f}", "name", tool_json_text(name), "coverage", coverage));
    }
    /* Seen from above, voxels hide their sides. */
    for (int i = 0; i < set->layer_count && job->surface.kind != LOAM_SURFACE_VOXELS; i++)
        if (whole[i] == 0 && maps_coverage(set, i) == 0)
            tool_warn(tool,
                      "the layer '%s' never shows: its conditions hold nowhere, or later layers "
                      "cover it",
                      loam_recipe_layer_name(job->recipe, i));
    return LOAM_OK;
}

static loam_status bake(bake_job *job) {
    tool_run *tool = job->tool;
    LOAM_TRY(check_options(job));
    LOAM_TRY(load(job));
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(job->recipe, &world);
    job->surface.struct_size = sizeof job->surface;
    loam_surface_describe(world.surface, &job->surface);
    tool_warn_of_unused_flags(tool, &world, job->recipe);
    if (!job->no_texels)
        advise_on_world(tool, &world, loam_recipe_world(job->recipe));
    report_altitude(job);
    LOAM_TRY(choose_view(job));
    LOAM_TRY(open_maps(job, &world));
    LOAM_TRY(tool_recipe_outputs(tool, job->recipe, &job->outputs));
    LOAM_TRY(job->streamed ? write_tiles(job) : write_whole(job));
    int side = job->plan.tile;
    leftovers_warn(&job->set, side ? (job->plan.width - 1) / side + 1 : 0,
                   side ? (job->plan.height - 1) / side + 1 : 0, job->plan.cube);
    return report_coverage(job);
}

static loam_status run(tool_run *tool) {
    bake_job job = {.tool = tool, .folder = tool_text(tool, "output", ".")};
    loam_status status = bake(&job);
    maps_close(&job.set);
    loam_outputs_destroy(job.outputs);
    loam_recipe_destroy(job.recipe);
    return status;
}

const tool_command command_bake = {
    .name = "bake",
    .order = 60,
    .summary = "bake a recipe to PBR maps, weights and a lit preview",
    .usage = "RECIPE [--size W] [--region X,Y,W,H] [--tile N] [--shard I/N] [--resume] -o DIR",
    .about = "North is up. Normals are in tangent space, without the ground's own slope. A\n"
             "planet gives six cube faces, and a mesh maps in its UVs. Flags for the blend and\n"
             "the layers override the recipe.\n",
    .examples = "loam bake valley.yaml --size 4096 -o baked\n"
                "loam bake valley.yaml --region 7200,3100,40,40 -o close-up\n"
                "loam bake valley.yaml --size 1024 --only preview --season 1 -o winter\n"
                "loam bake valley.yaml --size 65536 --tile 4096 --shard 0/8 --resume -o tiles\n",
    .operand = "a recipe",
    .least_operands = 1,
    .most_operands = 1,
    .shared = TOOL_OUTPUT | TOOL_BACKEND | TOOL_FORMAT | TOOL_LOD | TOOL_SEASON | TOOL_BLEND_FLAGS |
              TOOL_LAYER_FLAGS | TOOL_SLOPES | TOOL_VOXELS,
    .options = options,
    .run = run,
};
