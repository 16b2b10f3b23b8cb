/* Which files the demo generates, and writing those that are not there yet. */
#include "blocks.h"
#include "boulder.h"
#include "demo.h"
#include "inputs.h"
#include "island.h"
#include "planet.h"
#include "swatch.h"

#include <loam/io/image.h>
#include <string.h>

typedef struct job job;

/* Files that one generator makes together. */
typedef struct source {
    loam_status (*make)(job *work);
    const char *names[MAP_COUNT];
    const material_kind *material;
    const char *text;
} source;

struct job {
    const source *what;
    const loam_context *context;
    loam_outputs *outputs;
    int size;
    const char *paths[MAP_COUNT]; /* NULL for a file that is kept */
    loam_error error;
    loam_status status;
};

static loam_status no_memory(job *work) {
    return loam_fail(&work->error, LOAM_ERROR_MEMORY, "out of memory; try a smaller --size");
}

/* Writes images whose pixels lie in `block`, and releases that. */
static loam_status write_images(job *work, const loam_image *images, int count, void *block) {
    loam_status status = block ? LOAM_OK : no_memory(work);
    for (int i = 0; i < count && status == LOAM_OK; i++)
        if (work->paths[i])
            status =
                loam_image_write(work->outputs, work->paths[i], &images[i], NULL, &work->error);
    loam_context_release(work->context, block);
    return status;
}

static loam_status make_material(job *work) {
    loam_image maps[MAP_COUNT];
    void *block = demo_make_material(work->context, work->what->material, work->size, maps);
    return write_images(work, maps, MAP_COUNT, block);
}

static loam_status make_island(job *work) {
    loam_image images[2];
    void *block = demo_make_island(work->context, work->size, &images[0], &images[1]);
    return write_images(work, images, 2, block);
}

static loam_status make_planet(job *work) {
    loam_image map = {NULL, 2 * work->size, work->size, 1, LOAM_U16, 0};
    map.pixels = loam_context_allocate(work->context, sizeof(uint16_t) * map.width * map.height);
    if (map.pixels)
        demo_make_planet(work->context, &map);
    return write_images(work, &map, 1, map.pixels);
}

/* A soft, wavy ramp from top to bottom. */
static loam_status make_drift(job *work) {
    enum {
        SIDE = 256
    };
    uint16_t *pixels = loam_context_allocate(work->context, sizeof *pixels * SIDE * SIDE);
    for (int y = 0; pixels && y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float u = (float)x / SIDE;
            float v = (float)y / SIDE;
            float depth = 1.25f * v - 0.1f + 0.13f * noise_fractal(u, v, 3, 2, 2, 0.4f, 161);
            pixels[y * SIDE + x] = (uint16_t)(65535.0f * saturate(depth));
        }
    }
    return write_images(work, &(loam_image){pixels, SIDE, SIDE, 1, LOAM_U16, 0}, 1, pixels);
}

/* Writes one file, and releases its bytes. */
static loam_status write_bytes(job *work, void *bytes, size_t size) {
    if (!bytes)
        return no_memory(work);
    loam_status status = loam_outputs_add(work->outputs, work->paths[0], bytes, size, &work->error);
    loam_context_release(work->context, bytes);
    return status;
}

static loam_status make_blocks(job *work) {
    size_t size = 0;
    uint8_t *bytes = demo_make_blocks(work->context, &size);
    return write_bytes(work, bytes, size);
}

static loam_status make_boulder(job *work) {
    size_t size = 0;
    char *text = demo_make_boulder(work->context, &size);
    return write_bytes(work, text, size);
}

static loam_status make_text(job *work) {
    const char *text = work->what->text;
    return loam_outputs_add(work->outputs, work->paths[0], text, strlen(text), &work->error);
}

#define MAP(name, role) "materials/" name "/" name "_" role ".png"
#define MATERIAL(name, kind)                                                                       \
    {                                                                                              \
        make_material,                                                                             \
            {MAP(name, "Color"), MAP(name, "NormalGL"), MAP(name, "Roughness"),                    \
             MAP(name, "AmbientOcclusion"), MAP(name, "Displacement")},                            \
            .material = &(kind)                                                                    \
    }

/* Neighbours take about as long as each other, since they are made at the same time. */
static const source sources[] = {
    {.make = make_island, .names = {"island.png", "island_path.png"}},
    MATERIAL("Cobbles", demo_cobbles),
    MATERIAL("Rock", demo_rock),
    {.make = make_planet, .names = {"planet.png"}},
    MATERIAL("Grass", demo_grass),
    MATERIAL("Soil", demo_soil),
    MATERIAL("Sand", demo_sand),
    MATERIAL("Snow", demo_snow),
    {.make = make_blocks, .names = {"blocks.vox"}},
    {.make = make_boulder, .names = {"boulder.obj"}},
    {.make = make_drift, .names = {"closeup_snow.png"}},
    {make_text, {"closeup.yaml"}, .text = demo_closeup_recipe},
    {make_text, {"island.yaml"}, .text = demo_island_recipe},
    {make_text, {"planet.yaml"}, .text = demo_planet_recipe},
    {make_text, {"blocks.yaml"}, .text = demo_blocks_recipe},
    {make_text, {"boulder.yaml"}, .text = demo_boulder_recipe},
};

const char *demo_path(const demo *run, const char *name) {
    size_t length = strlen(run->folder);
    bool closed = length == 0 || run->folder[length - 1] == '/';
    /* Paths become other commands' operands, where a leading dash would read as an option. */
    return tool_format(run->tool, "%s%s%s%s", run->folder[0] == '-' ? "./" : "", run->folder,
                       closed ? "" : "/", name);
}

static void run_job(void *data, int index) {
    job *work = (job *)data + index;
    work->status = work->what->make(work);
}

static loam_status run_jobs(tool_run *tool, job *jobs, int count) {
    int threads = loam_context_threads(tool->context);
    for (int first = 0; first < count; first += threads) {
        LOAM_TRY(tool_step(tool, "Generating", (double)first / count));
        int batch = LOAM_MIN(threads, count - first);
        loam_context_run(tool->context, batch, run_job, jobs + first);
        for (int i = first; i < first + batch; i++) {
            if (jobs[i].status != LOAM_OK) {
                *tool->error = jobs[i].error;
                return jobs[i].status;
            }
        }
    }
    return tool_step(tool, "Generating", 1.0);
}

/* Fills `jobs` with the sources that have a file to write, and returns how many there are. */
static int plan(const demo *run, bool replace, loam_outputs *outputs, job *jobs) {
    json_t *written = json_array();
    json_t *kept = json_array();
    int count = 0;
    for (int i = 0; i < LOAM_COUNT(sources); i++) {
        job work = {.what = &sources[i],
                    .context = run->tool->context,
                    .outputs = outputs,
                    .size = run->size};
        bool needed = false;
        for (int n = 0; n < MAP_COUNT && sources[i].names[n]; n++) {
            const char *path = demo_path(run, sources[i].names[n]);
            bool keep = !replace && loam_file_stat(path).kind != LOAM_FILE_MISSING;
            json_array_append_new(keep ? kept : written, tool_json_text(path));
            work.paths[n] = keep ? NULL : path;
            needed = needed || !keep;
        }
        if (needed)
            jobs[count++] = work;
    }
    if (json_array_size(kept) > 0)
        tool_note(run->tool, "using the %zu files already in %s as they are; --force replaces them",
                  json_array_size(kept), run->folder);
    json_object_set_new(run->tool->json, "written", written);
    json_object_set_new(run->tool->json, "kept", kept);
    return count;
}

loam_status demo_write_sources(const demo *run, bool replace) {
    tool_run *tool = run->tool;
    loam_outputs *outputs = NULL;
    LOAM_TRY(loam_folder_make(run->folder, tool->error));
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    job *jobs = tool_allocate(tool, LOAM_COUNT(sources), sizeof *jobs);
    loam_status status = run_jobs(tool, jobs, plan(run, replace, outputs, jobs));
    return tool_finish_outputs(tool, outputs, status);
}
