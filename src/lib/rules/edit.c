#include "rules/edit.h"

#include <stdatomic.h>
#include <string.h>

enum {
    HEADER = 64,     /* bytes from a result to its data */
    GROUND_REACH = 4 /* samples: interpolation, and a difference for the slope */
};

typedef struct result {
    atomic_int references;
    /* A patched plane holds on to the one that it was copied from. Once no world uses that one, the
     * next patch brings it up to date by copying `patched` alone, so the two take turns. */
    _Atomic(struct result *) spare;
    loam_rect patched;
} result;

typedef struct loam_link {
    uint64_t key;
    result *result;
    bool wanted, current; /* by this world; with its changes in it */
    struct loam_link *next;
} loam_link;

static void *data_of(result *kept) {
    return (char *)kept + HEADER;
}

static result *make_result(const loam_edit *edit, size_t size) {
    result *made = loam_context_allocate(edit->memory->context, HEADER + size + LOAM_OVERREAD);
    if (made)
        *made = (result){.references = 1};
    return made;
}

static void release(const loam_edit *edit, result *kept) {
    while (kept && atomic_fetch_sub(&kept->references, 1) == 1) {
        result *spare = kept->spare;
        loam_context_release(edit->memory->context, kept);
        kept = spare;
    }
}

static loam_link *add_link(loam_edit *edit, uint64_t key) {
    loam_link *link = LOAM_TAKE(edit->memory, loam_link, 1);
    if (link) {
        *link = (loam_link){.key = key, .next = edit->kept};
        edit->kept = link;
    }
    return link;
}

static loam_link *find_link(const loam_edit *edit, uint64_t key) {
    loam_link *link = edit->kept;
    while (link && (link->key != key || !link->result))
        link = link->next;
    return link;
}

void *loam_edit_find(loam_edit *edit, uint64_t key) {
    loam_link *link = find_link(edit, key);
    if (link)
        link->wanted = true;
    return link ? data_of(link->result) : NULL;
}

void *loam_edit_add(loam_edit *edit, uint64_t key, size_t size) {
    loam_link *link = add_link(edit, key);
    if (!link || !(link->result = make_result(edit, size)))
        return NULL;
    link->wanted = link->current = true;
    return data_of(link->result);
}

void loam_edit_release(loam_edit *edit, bool all) {
    for (loam_link *link = edit->kept; link; link = link->next) {
        if (all || !link->wanted) {
            release(edit, link->result);
            link->result = NULL;
        }
    }
}

uint64_t loam_edit_mask_key(const loam_edit *edit, const loam_channel *mask) {
    const loam_image *image = &mask->image;
    for (const loam_link *link = edit->kept; link && image->pixels; link = link->next)
        if (link->result && data_of(link->result) == image->pixels)
            return link->key;
    return LOAM_KEY(loam_hash_bytes(0, &image->pixels, sizeof image->pixels), image->width,
                    image->height, image->channels, image->type, (double)image->stride, mask->index,
                    mask->invert);
}

static loam_rect clip(const double least[2], const double most[2], int width, int height) {
    double x = fmax(least[0], 0), y = fmax(least[1], 0);
    double across = fmin(most[0], width) - x, down = fmin(most[1], height) - y;
    return across > 0 && down > 0 ? (loam_rect){(int)x, (int)y, (int)across, (int)down}
                                  : (loam_rect){0};
}

loam_rect loam_edit_grow(const loam_edit *edit, loam_rect rect, const int by[2], int width,
                         int height) {
    double least[] = {rect.x - by[0], rect.y - by[1]};
    double most[] = {(double)rect.x + rect.width + by[0], (double)rect.y + rect.height + by[1]};
    if (loam_surface_edges(edit->surface) != LOAM_EDGES_CLAMP &&
        (least[0] < 0 || least[1] < 0 || most[0] > width || most[1] > height)) {
        least[0] = 0;
        most[0] = width;
    }
    return clip(least, most, width, height);
}

loam_rect loam_edit_changed(const loam_edit *edit, const loam_image *mask) {
    const loam_surface_info *info = &edit->surface->info;
    double least[] = {INFINITY, INFINITY}, most[] = {-INFINITY, -INFINITY};
    for (int i = 0; i < edit->change_count; i++) {
        loam_rect rect = edit->changes[i].rect;
        if (edit->changes[i].pixels != (mask ? mask->pixels : NULL) || !rect.width || !rect.height)
            continue;
        for (int k = 0; k < 2; k++) {
            double first = k ? rect.y : rect.x;
            if (!mask && info->kind == LOAM_SURFACE_VOXELS)
                first -= round(info->origin[k] / info->spacing);
            least[k] = fmin(least[k], first);
            most[k] = fmax(most[k], first + (k ? rect.height : rect.width));
        }
    }
    return clip(least, most, mask ? mask->width : info->columns, mask ? mask->height : info->rows);
}

void loam_edit_touch(loam_edit *edit, loam_rect texels, int width, int height, int reach) {
    if (texels.width == 0)
        return;
    const loam_surface_info *info = &edit->surface->info;
    loam_rect rect = loam_edit_grow(edit, texels, (int[]){reach, reach}, width, height);
    edit->least[0] = fmin(edit->least[0], info->width * rect.x / width);
    edit->least[1] = fmin(edit->least[1], info->depth * rect.y / height);
    edit->most[0] = fmax(edit->most[0], info->width * (rect.x + rect.width) / width);
    edit->most[1] = fmax(edit->most[1], info->depth * (rect.y + rect.height) / height);
}

/* `from` holds the texels of `window`. */
static void copy_rect(const float *from, loam_rect window, loam_raster to, loam_rect rect) {
    for (ptrdiff_t y = rect.y; y < rect.y + rect.height; y++)
        memcpy(to.values + y * to.width + rect.x,
               from + (y - window.y) * window.width + (rect.x - window.x),
               (size_t)rect.width * sizeof *from);
}

static bool copy_plane(const loam_edit *edit, loam_link *link, loam_raster *plane) {
    result *old = link->result, *made = atomic_exchange(&old->spare, NULL);
    loam_rect whole = {0, 0, plane->width, plane->height}, stale = old->patched;
    if (!made || made->references > 1) {
        release(edit, made);
        stale = whole;
        if (!(made = make_result(edit, loam_raster_count(*plane) * sizeof(float))))
            return false;
    }
    plane->values = data_of(made);
    copy_rect(data_of(old), whole, *plane, stale);
    made->spare = old;
    link->result = made;
    return link->current = true;
}

loam_status loam_edit_patch(loam_edit *edit, loam_plane_job *job, loam_rect changed,
                            loam_error *error) {
    if (changed.width == 0)
        return LOAM_OK;
    int width = job->plane.width, height = job->plane.height;
    loam_rect patched = loam_edit_grow(edit, changed, job->reach, width, height);
    /* Even if it is patched already, since each use of a mask may have a region of its own. */
    loam_edit_touch(edit, patched, width, height, LOAM_MASK_REACH);
    loam_link *link = find_link(edit, job->key);
    if (link->current)
        return LOAM_OK;
    loam_rect window = loam_edit_grow(edit, patched, job->reach, width, height);
    loam_edges edges = window.width == width ? loam_surface_edges(edit->surface) : LOAM_EDGES_CLAMP;
    loam_arena scratch = {.context = edit->memory->context, .progress = &edit->progress};
    loam_raster part;
    loam_status status = loam_raster_take(&part, window.width, window.height, &scratch) &&
                                 copy_plane(edit, link, &job->plane)
                             ? job->make(job->data, window, part, edges, &scratch, error)
                             : loam_no_memory(error);
    if (status == LOAM_OK) {
        copy_rect(part.values, window, job->plane, patched);
        link->result->patched = patched;
    }
    loam_arena_release(&scratch);
    return status;
}

/* A stage may have several loops, which each count from 0. */
static bool report(void *user, double done) {
    loam_edit *edit = user;
    edit->done = fmax(edit->done, edit->stage[0] + (edit->stage[1] - edit->stage[0]) * done);
    edit->cancelled |= edit->report.report && !edit->report.report(edit->report.user, edit->done);
    return !edit->cancelled;
}

void loam_edit_stage(loam_edit *edit, double until) {
    edit->stage[0] = edit->stage[1];
    edit->stage[1] = until;
}

loam_status loam_edit_begin(loam_edit *edit, const loam_edit *before, const loam_world_desc *desc,
                            loam_arena *memory, loam_error *error) {
    *edit = (loam_edit){.memory = memory,
                        .surface = desc->surface,
                        .changes = desc->changes,
                        .change_count = desc->change_count,
                        .least = {INFINITY, INFINITY},
                        .most = {-INFINITY, -INFINITY},
                        .report = desc->progress,
                        .progress = {report, edit}};
    const loam_surface_info *info = &desc->surface->info;
    loam_edit_touch(edit, loam_edit_changed(edit, NULL), info->columns, info->rows, GROUND_REACH);
    for (const loam_link *old = before ? before->kept : NULL; old; old = old->next) {
        if (!old->result)
            continue;
        loam_link *link = add_link(edit, old->key);
        if (!link)
            return loam_no_memory(error);
        link->result = old->result;
        atomic_fetch_add(&old->result->references, 1);
    }
    return LOAM_OK;
}
