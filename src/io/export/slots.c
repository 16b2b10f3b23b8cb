/* The strongest few layers of each sample. Sorting them by weight would swap two slots wherever
 * their weights cross, which a filtered weight map shows as a seam. Instead, each patch of samples
 * with one set of layers gets its slots as a whole, to agree with as much of its border as it can.
 * Some seams must remain: around a point where three layers meet, two slots cannot all agree. */
#include "export/job.h"

#include <string.h>

#define PASSES 3
#define NOTICEABLE 0.05  /* of all weight, when it is dropped */
#define SHARED UINT8_MAX /* the pass of a sample that an earlier tile has settled */

typedef struct slot_sample {
    uint8_t *layers, *weights; /* a slot is idle where its weight is 0 */
} slot_sample;

typedef struct slot_tile {
    int width, height, count;
    uint8_t *layers, *weights;
    uint8_t *passes; /* of each sample: the last that reached it */
    uint32_t *patch;
} slot_tile;

/* The weight that stays in its slot across a patch's border if the layer in one slot takes another.
 */
typedef uint64_t slot_gains[EXPORT_MAX_SLOTS][EXPORT_MAX_SLOTS];

static slot_sample sample_at(const slot_tile *tile, uint32_t at) {
    size_t first = (size_t)at * (size_t)tile->count;
    return (slot_sample){tile->layers + first, tile->weights + first};
}

/* Strongest first, with ties in list order. Returns how many have any weight. */
static int find_strongest(const uint8_t *weights, int layer_count, int most, int *found) {
    int count = 0;
    for (int layer = 0; layer < layer_count; layer++) {
        if (!weights[layer] || (count == most && weights[layer] <= weights[found[most - 1]]))
            continue;
        int at = count < most ? count++ : most - 1;
        for (; at > 0 && weights[found[at - 1]] < weights[layer]; at--)
            found[at] = found[at - 1];
        found[at] = layer;
    }
    return count;
}

static void keep_strongest(export_job *job, const uint8_t *all, slot_sample here) {
    export_slots *slots = &job->slots;
    int chosen[EXPORT_MAX_SLOTS] = {0}, dropped = UINT8_MAX;
    int count = find_strongest(all, job->layer_count, slots->count, chosen);
    uint16_t kept[EXPORT_MAX_SLOTS] = {0};
    for (int k = 0; k < slots->count; k++) {
        /* With a slot for every layer, each has its own. */
        bool own = job->layer_count <= slots->count;
        here.layers[k] = (uint8_t)(own ? k % job->layer_count : chosen[k]);
        kept[k] = k < (own ? job->layer_count : count) ? all[here.layers[k]] : 0;
        dropped -= kept[k];
    }
    loam_export_quantise(kept, slots->count, here.weights);
    for (int layer = 0; layer < job->layer_count; layer++)
        slots->had[layer] += all[layer];
    for (int k = 0; k < slots->count; k++)
        slots->kept[here.layers[k]] += here.weights[k];
    slots->samples++;
    slots->dropped += dropped / 255.0;
    slots->worst = LOAM_MAX(slots->worst, dropped / 255.0);
}

/* Returns -1 if the layer does not show there. */
static int slot_of(slot_sample sample, int count, int layer) {
    for (int slot = 0; slot < count; slot++)
        if (sample.weights[slot] && sample.layers[slot] == layer)
            return slot;
    return -1;
}

static bool same_layers(slot_sample a, slot_sample b, int count) {
    int surplus = 0;
    for (int slot = 0; slot < count; slot++) {
        if (a.weights[slot] && slot_of(b, count, a.layers[slot]) < 0)
            return false;
        surplus += (b.weights[slot] > 0) - (a.weights[slot] > 0);
    }
    return surplus == 0;
}

static int find_neighbours(const slot_tile *tile, uint32_t at, uint32_t found[4]) {
    uint32_t width = (uint32_t)tile->width, x = at % width;
    int count = 0;
    if (x > 0)
        found[count++] = at - 1;
    if (at >= width)
        found[count++] = at - width;
    if (x + 1 < width)
        found[count++] = at + 1;
    if (at + width < width * (uint32_t)tile->height)
        found[count++] = at + width;
    return count;
}

static void add_border(slot_sample first, slot_sample inner, slot_sample outer, int count,
                       slot_gains gains) {
    for (int from = 0; from < count; from++) {
        int to = first.weights[from] ? slot_of(outer, count, first.layers[from]) : -1;
        int here = slot_of(inner, count, first.layers[from]);
        if (to >= 0 && here >= 0)
            gains[from][to] += 8 * (uint64_t)LOAM_MIN(inner.weights[here], outer.weights[to]);
    }
}

/* Floods the patch from `start`, and returns its size. Slots in `gains` are those of `start`. */
static size_t find_patch(const slot_tile *tile, uint32_t start, uint8_t pass, slot_gains gains) {
    slot_sample first = sample_at(tile, start);
    size_t size = 1;
    tile->patch[0] = start;
    tile->passes[start] = pass;
    for (size_t i = 0; i < size; i++) {
        uint32_t around[4];
        for (int k = find_neighbours(tile, tile->patch[i], around) - 1; k >= 0; k--) {
            slot_sample other = sample_at(tile, around[k]);
            uint8_t *reached = &tile->passes[around[k]];
            if (*reached == SHARED || !same_layers(first, other, tile->count)) {
                if (*reached)
                    add_border(first, sample_at(tile, tile->patch[i]), other, tile->count, gains);
            } else if (*reached != pass) {
                *reached = pass;
                tile->patch[size++] = around[k];
            }
        }
    }
    return size;
}

/* Tries every way to put the layers from slot `from` on into the slots that are not `taken`. */
static uint64_t best_order(slot_gains gains, int count, int from, unsigned taken, int *order) {
    uint64_t best = 0;
    for (int to = 0; from < count && to < count; to++) {
        if (taken >> to & 1)
            continue;
        int rest[EXPORT_MAX_SLOTS] = {0};
        uint64_t gain =
            1 + gains[from][to] + best_order(gains, count, from + 1, taken | 1U << to, rest);
        if (gain > best) {
            best = gain;
            memcpy(order + from, rest + from, (size_t)(count - from) * sizeof *rest);
            order[from] = to;
        }
    }
    return best;
}

static void assign_patch(const slot_tile *tile, uint32_t start, uint8_t pass) {
    int count = tile->count, order[EXPORT_MAX_SLOTS] = {0}, layers[EXPORT_MAX_SLOTS];
    slot_gains gains = {{0}};
    slot_sample first = sample_at(tile, start);
    size_t size = find_patch(tile, start, pass, gains);
    /* Where the border says nothing, a layer starts in the same slot everywhere. */
    for (int slot = 0; slot < count; slot++)
        gains[slot][first.layers[slot] % count] += first.weights[slot] > 0;
    best_order(gains, count, 0, 0, order);
    for (int slot = 0; slot < count; slot++)
        layers[slot] = first.weights[slot] ? first.layers[slot] : -1;
    for (size_t i = 0; i < size; i++) {
        slot_sample here = sample_at(tile, tile->patch[i]);
        uint8_t weights[EXPORT_MAX_SLOTS] = {0};
        for (int slot = 0; slot < count; slot++) {
            int old = slot_of(here, count, layers[slot]);
            weights[order[slot]] = old < 0 ? 0 : here.weights[old];
        }
        for (int slot = 0; slot < count; slot++)
            here.layers[order[slot]] = (uint8_t)LOAM_MAX(layers[slot], 0);
        memcpy(here.weights, weights, (size_t)count);
    }
}

/* A filter brings a neighbour's weight into an idle slot, which should name that neighbour's layer.
 */
static void name_idle_slots(const slot_tile *tile, uint32_t at) {
    slot_sample here = sample_at(tile, at);
    int x = (int)(at % (uint32_t)tile->width), y = (int)(at / (uint32_t)tile->width);
    for (int slot = 0; slot < tile->count; slot++) {
        int most = 0;
        for (int j = LOAM_MAX(y - 1, 0);
             !here.weights[slot] && j <= LOAM_MIN(y + 1, tile->height - 1); j++)
            for (int i = LOAM_MAX(x - 1, 0); i <= LOAM_MIN(x + 1, tile->width - 1); i++) {
                slot_sample other = sample_at(tile, (uint32_t)(j * tile->width + i));
                if (other.weights[slot] > most) {
                    most = other.weights[slot];
                    here.layers[slot] = other.layers[slot];
                }
            }
    }
}

static loam_status assign_slots(export_job *job, const slot_tile *tile) {
    uint32_t size = (uint32_t)tile->width * (uint32_t)tile->height;
    for (uint8_t pass = 1; pass <= PASSES; pass++) {
        LOAM_TRY(loam_export_step(job, 0.8 + 0.2 * pass / (PASSES + 1)));
        for (uint32_t at = 0; at < size; at++)
            if (tile->passes[at] < pass)
                assign_patch(tile, at, pass);
    }
    for (uint32_t at = 0; at < size; at++)
        if (tile->passes[at] != SHARED)
            name_idle_slots(tile, at);
    return LOAM_OK;
}

/* Copies a line of samples, `step` apart, to or from an edge. An edge has the layers in its first
 * row and their weights in its second. */
static void share(const slot_tile *tile, const loam_image *edge, int place, int start, int step,
                  int length, bool take) {
    size_t count = (size_t)tile->count;
    for (int i = 0; i < length; i++) {
        uint32_t at = (uint32_t)(start + i * step);
        slot_sample here = sample_at(tile, at);
        for (int row = 0; row < 2; row++) {
            uint8_t *kept = (uint8_t *)io_row(edge, row) + (size_t)(place + i) * count;
            uint8_t *ours = row ? here.weights : here.layers;
            memcpy(take ? ours : kept, take ? kept : ours, count);
        }
        tile->passes[at] = SHARED;
    }
}

loam_status loam_export_slots(export_job *job, const export_tile *tile, int count,
                              loam_image *layers, loam_image *weights) {
    export_slots *slots = &job->slots;
    int width = job->grid.side[0], height = job->grid.side[1], left = tile->at[0] * width;
    if (!slots->count) {
        slots->count = count;
        LOAM_TRY(loam_image_allocate(job->context, width * job->grid.tiles[0], 2, count, LOAM_U8,
                                     &slots->north, job->error));
        LOAM_TRY(
            loam_image_allocate(job->context, height, 2, count, LOAM_U8, &slots->west, job->error));
    }
    loam_image all, passes, patch;
    LOAM_TRY(loam_export_weights(job, &job->grid, tile, &all));
    LOAM_TRY(loam_export_scratch(job, width, height, count, LOAM_U8, layers));
    LOAM_TRY(loam_export_scratch(job, width, height, count, LOAM_U8, weights));
    LOAM_TRY(loam_export_scratch(job, width, height, 1, LOAM_U8, &passes));
    LOAM_TRY(loam_export_scratch(job, width, height, 4, LOAM_U8, &patch));
    slot_tile ours = {width,           height,        count,       layers->pixels,
                      weights->pixels, passes.pixels, patch.pixels};
    for (uint32_t at = 0; at < (uint32_t)width * (uint32_t)height; at++) {
        ours.passes[at] = 0;
        keep_strongest(job, (const uint8_t *)all.pixels + (size_t)at * (size_t)job->layer_count,
                       sample_at(&ours, at));
    }
    if (job->layer_count <= count)
        return LOAM_OK;
    if (tile->at[1] > 0)
        share(&ours, &slots->north, left, 0, 1, width, true);
    if (tile->at[0] > 0)
        share(&ours, &slots->west, 0, 0, width, height, true);
    LOAM_TRY(assign_slots(job, &ours));
    share(&ours, &slots->north, left, (height - 1) * width, 1, width, false);
    share(&ours, &slots->west, 0, width - 1, width, height, false);
    return LOAM_OK;
}

static void warn_of_loss(export_job *job, double mean) {
    const export_slots *slots = &job->slots;
    int worst = 0;
    for (int i = 1; i < job->layer_count; i++)
        if (slots->had[i] - slots->kept[i] > slots->had[worst] - slots->kept[worst])
            worst = i;
    double percent = 100 / (UINT8_MAX * slots->samples);
    loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-dropped",
                 "%s: a sample holds %d layers, which drops %.0f%% of all weight, and '%s' covers "
                 "%.1f%% in place of %.1f%%: %s",
                 job->title, slots->count, 100 * mean,
                 loam_recipe_layer_name(job->desc.recipe, worst), percent * slots->kept[worst],
                 percent * slots->had[worst],
                 job->target->write_material
                     ? "give the last layers `over: true`, so that they lie on top by their rules"
                     : "leave out --indexed, or narrow the fades");
}

void loam_export_report_slots(export_job *job) {
    const export_slots *slots = &job->slots;
    if (!slots->count)
        return;
    double mean = slots->dropped / slots->samples;
    if (mean > NOTICEABLE)
        warn_of_loss(job, mean);
    loam_export_say(job,
                    "A sample holds %d layers: that dropped %.2f%% of all weight, and %.0f%% at "
                    "the worst sample.\n",
                    slots->count, 100 * mean, 100 * slots->worst);
    loam_export_record(job, job->manifest,
                       json_pack("{s:i, s:{s:f, s:f}}", "slots", slots->count, "dropped", "mean",
                                 mean, "worst", slots->worst));
}
