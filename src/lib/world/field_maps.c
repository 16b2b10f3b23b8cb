/* A world's fields by themselves: as maps in a bake, and for debug views. */
#include "base/image.h"
#include "rules/fields.h"
#include "world/outputs.h"

#include <loam/internal/split.h>
#include <loam/parameters.h>

loam_status loam_world_field_condition(const loam_world *world, loam_field field,
                                       loam_condition *condition, loam_error *error) {
    const loam_field_kind *kind = loam_field_kind_of(field);
    const loam_program *program = &world->rules.program;
    if (!kind)
        return loam_invalid(error, "field is %d, which is no loam_field", (int)field);
    *condition = loam_condition_default();
    bool ruled = false;
    for (const loam_step *step = program->steps; step < program->steps + program->count; step++)
        for (int k = step->condition_count - 1; k >= 0; k--)
            if (step->conditions[k].field == field) {
                *condition = step->conditions[k];
                ruled = true;
            }
    condition->field = field;
    condition->above = condition->below = condition->fade = (loam_quantity){0};
    condition->season = condition->breakup = (loam_quantity){0};
    condition->curve_count = 0;
    condition->join = LOAM_JOIN_ALL;
    if (!ruled && !loam_field_stands_alone(kind))
        return loam_invalid(error, "no rule has a %s to show: add one to a layer", kind->name);
    if (kind->map && field != LOAM_FIELD_CAVITY &&
        world->rules.surface->info.kind == LOAM_SURFACE_MESH)
        return loam_invalid(error, "a mesh has no %s: use cavity or altitude", kind->name);
    if (!ruled && kind->map && !world->rules.maps[field].image.pixels)
        return loam_invalid(
            error, "no rule needs %s, so it has no map: add it to the world's fields", kind->name);
    return LOAM_OK;
}

loam_status loam_write_fields(const loam_plan *plan, const loam_block *block,
                              const loam_sites *sites, loam_arena *arena, loam_error *error) {
    const loam_rules *rules = &plan->world->rules;
    for (loam_field field = 0; (int)field < plan->desc.field_count; field++) {
        if (!plan->desc.fields[field].pixels)
            continue;
        loam_arena_mark mark = arena->top;
        loam_condition condition;
        loam_ground ground;
        loam_field_query query = {rules, &condition, sites, &ground, arena, .error = error};
        const float *values;
        LOAM_TRY(loam_world_field_condition(plan->world, field, &condition, error));
        LOAM_TRY(loam_ground_measure(rules->surface, sites, loam_field_kind_of(field)->measures,
                                     &ground, arena, error));
        LOAM_TRY(loam_field_read(&query, &values));
        loam_write_plane(&plan->desc.fields[field], block, sites, values);
        arena->top = mark;
    }
    return LOAM_OK;
}
