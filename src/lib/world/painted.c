/* A world with strokes is a copy of the surveyed one, which it holds on to. It owns only its
 * strokes and its program. */
#include "rules/program.h"
#include "rules/strokes.h"
#include "world/world.h"

static loam_status lay_strokes(loam_world *made, const loam_stroke *strokes, int count,
                               loam_error *error) {
    for (int i = 0; i < count; i++) {
        loam_status status =
            loam_strokes_add(&made->rules, &made->rules.strokes, loam_desc_at(strokes, i), error);
        if (status != LOAM_OK && count > 1)
            loam_error_prefix(error, "stroke %d of %d", i + 1, count);
        LOAM_TRY(status);
    }
    return loam_rules_compile(&made->rules, &made->memory, error);
}

loam_status loam_world_paint(const loam_world *world, const loam_stroke *strokes, int count,
                             loam_world **painted, loam_error *error) {
    if (count < 0 || (count > 0 && !strokes))
        return loam_invalid(error, "stroke_count is %d: give that many strokes", count);
    loam_world *made = loam_context_allocate(world->context, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    *made = *world;
    made->surveyed = world->surveyed ? world->surveyed : (loam_world *)world;
    made->memory = (loam_arena){.context = world->context};
    atomic_fetch_add(made->copies, 1);
    loam_strokes_hold(made->rules.strokes);
    loam_status status = lay_strokes(made, strokes, count, error);
    if (status == LOAM_OK)
        *painted = made;
    else
        loam_world_destroy(made);
    return status;
}

void loam_world_compare_strokes(loam_world *world, const loam_world *before) {
    double least[] = {INFINITY, INFINITY}, most[] = {-INFINITY, -INFINITY};
    loam_strokes_compare(world->rules.strokes, before->rules.strokes, least, most);
    loam_world_mark_changed(world, least, most);
}

loam_status loam_world_stroke(const loam_world *world, const loam_stroke *stroke,
                              loam_world **painted, loam_error *error) {
    if (painted)
        *painted = NULL;
    if (!world || !stroke || !painted)
        return loam_invalid(error,
                            "loam_world_stroke needs a world, a stroke and a place for the result");
    LOAM_TRY(loam_world_paint(world, stroke, 1, painted, error));
    loam_world_info *info = &(*painted)->info;
    memset(info->changed, 0, sizeof info->changed);
    memset(info->weights_changed, 0, sizeof info->weights_changed);
    loam_world_compare_strokes(*painted, world);
    return LOAM_OK;
}
