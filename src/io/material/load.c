/* Materials are first looked up in the cache, all at once. Those that are not there are then
 * decoded and prepared, each on all threads, so that the peak of memory does not depend on their
 * number. */
#include "base/watch.h"
#include "material/disk_cache.h"
#include "material/folder.h"
#include "material/material_files.h"

#include <loam/internal/context.h>
#include <loam/internal/materials.h>
#include <loam/io/upkeep.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MEBIBYTE 1048576.0
/* An entry has the mips up to this width whatever was needed, so that it serves most later jobs. */
#define LEAST_CACHED_WIDTH 1024
/* Two materials at once keep the threads busy while one waits for its largest file. One that needs
 * more than this is prepared alone. */
#define MOST_PAIRED_BYTES (400 * MEBIBYTE)
#define STEPS 1000   /* of one material's progress */
#define DECODING 600 /* of those */

extern const char loam_io_sources_digest[];

typedef struct loading loading;

typedef struct material_job {
    loading *all;
    loam_material_request *request;
    loam_material_files *files; /* while it is still to be prepared */
    cache_entry entry;
    bool cached; /* it has a key, and its notes fit */
    loam_material_desc outline;
    double decoded_bytes;
    int steps; /* done */
} material_job;

struct loading {
    const loam_context *context;
    const loam_material_batch *batch;
    material_job *jobs;
    io_watch watch;
    atomic_int steps, next;
};

static bool advance(material_job *job, int steps) {
    loading *all = job->all;
    int done = atomic_fetch_add(&all->steps, steps - job->steps) + steps - job->steps;
    job->steps = steps;
    return loam_io_watch_report(&all->watch, (double)done / STEPS / all->batch->count);
}

static bool keep_going(void *user, double done) {
    (void)done;
    loading *all = user;
    return loam_io_watch_report(&all->watch,
                                (double)atomic_load(&all->steps) / STEPS / all->batch->count);
}

static bool report_preparation(void *job, double done) {
    return advance(job, DECODING + (int)(done * (STEPS - DECODING)));
}

/* A note is kept as its kind, the role whose file it names first, its code and the rest of its
 * text, since the same maps may be found under other names. */
static void record_note(void *user, const loam_note *note) {
    material_job *job = user;
    int role = 0;
    const char *text = note->text;
    for (; role < LOAM_ROLE_COUNT && text == note->text; role++) {
        const char *path = loam_io_material_files_path(job->files, (loam_role)role);
        if (path && strncmp(text, path, strlen(path)) == 0 && text[strlen(path)] == ':')
            text += strlen(path);
    }
    cache_notes *notes = &job->entry.notes;
    size_t room = sizeof notes->text - notes->size;
    size_t size = (size_t)snprintf(notes->text + notes->size, room, "%c%c%s%c%s", '0' + note->kind,
                                   text == note->text ? '-' : '0' + role - 1, note->code, 0, text);
    job->cached &= size < room;
    notes->size += size < room ? (uint32_t)size + 1 : 0;
    const loam_notes *theirs = &job->request->source.notes;
    if (theirs->report)
        theirs->report(theirs->user, note);
}

static void repeat_notes(material_job *job) {
    cache_notes *notes = &job->entry.notes;
    notes->text[sizeof notes->text - 1] = '\0';
    const char *end = notes->text + LOAM_MIN(notes->size, sizeof notes->text);
    for (const char *at = notes->text, *text; at < end && strlen(at) > 2;
         at = text + strlen(text) + 1) {
        if ((text = at + strlen(at) + 1) >= end)
            break;
        const char *path = loam_io_material_files_path(job->files, (loam_role)(at[1] - '0'));
        loam_io_note(&job->request->source.notes, (loam_note_kind)(at[0] - '0'), at + 2, "%s%s",
                     path ? path : "", text);
    }
}

static void set_blend(const loading *all, loam_material_desc *desc) {
    desc->mip_filter = loam_blend_mip_filter(all->batch->blend);
    desc->no_ranks = !loam_blend_needs_ranks(all->batch->blend);
}

/* A file that cannot be read is left for its decoding to report. */
static bool find_key(material_job *job) {
    loam_material_desc desc = {0};
    set_blend(job->all, &desc);
    char settings[128];
    int size = snprintf(settings, sizeof settings, "%s %s %d %d", loam_version(),
                        loam_io_sources_digest, desc.mip_filter, desc.no_ranks);
    job->entry.key = loam_digest(0, settings, (size_t)size);
    return loam_io_material_files_digest(job->files, &job->request->source, job->entry.progress,
                                         &job->entry.key, NULL) == LOAM_OK;
}

static loam_status look_up(material_job *job) {
    loading *all = job->all;
    loam_material_request *request = job->request;
    loam_error *error = &request->error;
    LOAM_TRY(loam_io_material_files_plan(all->context, &request->source, &job->files, error));
    loam_io_material_files_tell(job->files, &(io_sources){request->opened, request->user});
    bool has_files = false;
    for (int role = 0; role < LOAM_ROLE_COUNT; role++)
        has_files |= loam_io_material_files_path(job->files, (loam_role)role) != NULL;
    job->entry =
        (cache_entry){all->context, all->batch->cache, .needed_width = request->needed_width,
                      .progress = {keep_going, all}};
    bool texels = request->needed_width != LOAM_NO_TEXELS;
    job->cached = all->batch->cache.folder && has_files && texels && find_key(job);
    if (job->cached && (request->material = loam_io_cache_find(&job->entry))) {
        repeat_notes(job);
        return LOAM_OK;
    }
    LOAM_TRY(loam_io_material_files_outline(job->files, &request->source, &job->outline,
                                            &job->decoded_bytes, error));
    job->outline.no_texels = true;
    set_blend(all, &job->outline);
    return texels ? LOAM_OK
                  : loam_material_create(all->context, &job->outline, &request->material, error);
}

static void finish(material_job *job) {
    loam_material_files_destroy(job->files);
    job->files = NULL;
    advance(job, STEPS);
}

static void look_up_job(void *data, int index) {
    loading *all = data;
    material_job *job = &all->jobs[index];
    *job = (material_job){all, &all->batch->requests[index], .files = NULL};
    if (!keep_going(all, 0) || look_up(job) != LOAM_OK || job->request->material)
        finish(job);
}

static int cached_width(const material_job *job) {
    int needed = job->request->needed_width;
    return needed > 0 ? LOAM_MAX(needed, LEAST_CACHED_WIDTH) : 0;
}

/* About what is kept: four bytes a plane, and a third more for the mips. */
static double prepared_bytes(const material_job *job, int needed_width) {
    const loam_material_desc *maps = &job->outline;
    int planes =
        3 + (maps->height.image.pixels != NULL) +
        (maps->normal.pixels || maps->roughness.image.pixels || maps->occlusion.image.pixels);
    double bytes = 16.0 / 3 * planes * maps->color.width * maps->color.height;
    for (int width = maps->color.width; needed_width > 0 && (width /= 2) >= needed_width;)
        bytes /= 4;
    return bytes;
}

static double peak_bytes(const material_job *job, int needed_width) {
    return job->decoded_bytes + 6.0 * job->outline.color.width * job->outline.color.height +
           prepared_bytes(job, needed_width);
}

static void explain_memory(const material_job *job, int needed_width, bool stored) {
    const loam_material_files_desc *source = &job->request->source;
    const char *name = loam_io_material_files_path(job->files, LOAM_ROLE_COLOR);
    loam_error_set(
        &job->request->error, LOAM_ERROR_MEMORY,
        "%.400s: out of memory: preparing its %d x %d maps takes about %.0f MiB, of which %.0f MiB "
        "are then kept; %s",
        source->source ? source->source : name, job->outline.color.width, job->outline.color.height,
        ceil(peak_bytes(job, needed_width) / MEBIBYTE),
        ceil(prepared_bytes(job, needed_width) / MEBIBYTE),
        stored ? "free some memory, or download it at a smaller size"
               : "download it at a smaller size, or give the cache room on disk (LOAM_CACHE), so "
                 "that prepared materials need not stay in memory");
}

static loam_status decode_and_prepare(material_job *job, int needed_width) {
    loam_material_request *request = job->request;
    loam_material_files_desc source = request->source;
    source.notes = (loam_notes){record_note, job};
    LOAM_TRY(
        loam_io_material_files_decode(job->files, &source, job->entry.progress, &request->error));
    loam_material_desc desc = {.struct_size = sizeof desc};
    loam_material_files_describe(job->files, &desc);
    set_blend(job->all, &desc);
    desc.needed_width = needed_width;
    desc.progress = (loam_progress){report_preparation, job};
    return loam_material_create(job->all->context, &desc, &request->material, &request->error);
}

/* The key is of the bytes as they were before the decoding. */
static void check_unchanged(void *job, const char *path, uint64_t stamp) {
    ((material_job *)job)->cached &= loam_io_file_stamp(path) == stamp;
}

static void prepare(material_job *job) {
    loam_material_request *request = job->request;
    loam_output *output = NULL;
    loam_outputs *outputs =
        job->cached ? loam_io_cache_begin(&job->entry,
                                          (uint64_t)prepared_bytes(job, cached_width(job)), &output)
                    : NULL;
    int needed_width = outputs ? cached_width(job) : request->needed_width;
    if (decode_and_prepare(job, needed_width) == LOAM_ERROR_MEMORY)
        explain_memory(job, needed_width, outputs != NULL);
    loam_io_material_files_tell(job->files, &(io_sources){check_unchanged, job});
    finish(job);
    if (!outputs || !request->material || !job->cached) {
        loam_outputs_destroy(outputs);
        return;
    }
    loam_material *mapped = loam_io_cache_add(&job->entry, outputs, output, request->material);
    if (mapped) {
        loam_material_destroy(request->material);
        request->material = mapped;
    }
}

/* A material takes over the memory of the one before it, if that was of the same size. */
static void prepare_in_turn(loading *all, bool alone) {
    double last = 0;
    loam_context_begin_reuse(all->context);
    for (int i; (i = atomic_fetch_add(&all->next, 1)) < all->batch->count;) {
        material_job *job = &all->jobs[i];
        double bytes = peak_bytes(job, cached_width(job));
        if (!job->files || (alone && bytes <= MOST_PAIRED_BYTES) || !keep_going(all, 0))
            continue;
        if (bytes != last) {
            loam_context_end_reuse(all->context);
            loam_context_begin_reuse(all->context);
        }
        last = bytes;
        prepare(job);
    }
    loam_context_end_reuse(all->context);
}

static void prepare_pairs(void *all, int lane) {
    (void)lane;
    prepare_in_turn(all, false);
}

loam_status loam_materials_load(const loam_context *context, const loam_material_batch *batch,
                                loam_error *error) {
    loading all = {context, batch,
                   loam_allocate_zeroed(context, (size_t)batch->count, sizeof *all.jobs),
                   .watch = {.hook = batch->progress}};
    if (!all.jobs)
        return loam_no_memory(error);
    loam_context_run(context, batch->count, look_up_job, &all);
    prepare_in_turn(&all, true);
    atomic_store(&all.next, 0);
    loam_context_run(context, 2, prepare_pairs, &all);
    for (int i = 0; i < batch->count; i++)
        loam_material_files_destroy(all.jobs[i].files);
    loam_context_release(context, all.jobs);
    return loam_io_watch_verdict(&all.watch, LOAM_OK, error);
}
