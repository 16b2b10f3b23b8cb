/* A layer that is narrower than the samples are apart keeps its area, but comes out wide and
 * faint. */
#include "export/job.h"

#include <loam/strokes.h>

#include <math.h>

/* Metres across a line's band, the blobs of a noise, or two texels of a mask. */
static double detail_of(const export_job *job, const loam_condition *it) {
    const loam_image *mask = &it->mask.image;
    if (it->field == LOAM_FIELD_NOISE)
        return it->size;
    if (it->field == LOAM_FIELD_MASK && mask->pixels)
        return 2 * (it->region[2] > 0 ? it->region[2] : job->surface.width) / mask->width;
    if (it->field != LOAM_FIELD_LINE || it->below.unit == LOAM_UNIT_UNSET)
        return INFINITY;
    return it->above.unit == LOAM_UNIT_UNSET ? 2 * it->below.value
                                             : it->below.value - it->above.value;
}

static loam_status find_detail(export_job *job, const loam_world_desc *world, int index,
                               double *finest) {
    loam_layer_desc layer = {.struct_size = sizeof layer};
    LOAM_TRY(loam_world_layer(loam_recipe_world(job->desc.recipe), index, &layer, job->error));
    loam_condition paint = {.field = LOAM_FIELD_MASK, .mask = world->layers[index].paint};
    paint.region[2] = world->layers[index].paint_region[2];
    *finest = detail_of(job, &paint);
    for (int k = 0; k < layer.condition_count; k++)
        *finest = fmin(*finest, detail_of(job, &layer.conditions[k]));
    for (int k = 0; k < world->stroke_count; k++)
        if (world->strokes[k].layer == index && !world->strokes[k].erase)
            *finest = fmin(*finest, 2 * world->strokes[k].radius);
    return LOAM_OK;
}

loam_status loam_export_note_detail(export_job *job) {
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(job->desc.recipe, &world);
    double texel =
        fmax(loam_export_spacing(job, &job->grid, 0), loam_export_spacing(job, &job->grid, 1));
    for (int i = 0; i < job->layer_count; i++) {
        double finest;
        LOAM_TRY(find_detail(job, &world, i, &finest));
        /* With a margin, since a mask of the heightmap's size is a sample wider than its cells. */
        if (finest < 1.5 * texel && job->painted_index[i] >= 0)
            loam_io_note(&job->desc.notes, LOAM_NOTE_GUESS, "export-detail",
                         "%s: a texel of the weights is %.3g m, which blurs its detail of %.3g m: "
                         "give a larger size or a region, or %s",
                         world.layers[i].name, texel, finest,
                         job->target->write_material ? "give it `over: true` to keep its rule live"
                                                     : "draw it with `loam shader --weights live`");
    }
    return LOAM_OK;
}
