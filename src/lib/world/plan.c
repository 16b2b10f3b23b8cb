#include "world/plan.h"

#include "base/image.h"
#include "world/assemble.h"
#include "world/outputs.h"
#include "world/overlays.h"

#include <math.h>

enum {
    BLOCK_SIDE = 64,
    MOST_LEVEL = 30
};

static loam_status check_view(loam_view *view, const loam_surface_info *surface,
                              loam_error *error) {
    if (view->columns < 1 || view->rows < 1)
        return loam_invalid(error, "the view is %d x %d pixels: it needs at least one",
                            view->columns, view->rows);
    if (view->columns > LOAM_MAX_VIEW_SIDE || view->rows > LOAM_MAX_VIEW_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "the view is %d x %d pixels, and the limit is %d a side", view->columns,
                         view->rows, LOAM_MAX_VIEW_SIDE);
    if ((unsigned)view->face > LOAM_FACE_NZ)
        return loam_invalid(error, "face is %d, which is no loam_face", (int)view->face);
    if (view->face != LOAM_FACE_MAP && surface->kind != LOAM_SURFACE_PLANET)
        return loam_invalid(error, "only a planet has cube faces: use LOAM_FACE_MAP");
    if (!(fabs(view->x) <= LOAM_MAX_METRES && fabs(view->y) <= LOAM_MAX_METRES))
        return loam_invalid(error, "the view's corner is not a finite place");
    if (view->width == 0 && view->height == 0) {
        view->width = view->face == LOAM_FACE_MAP ? surface->width : surface->depth;
        view->height = surface->depth;
    }
    LOAM_TRY(loam_metres_check(view->width, "the view's width", error));
    return loam_metres_check(view->height, "the view's height", error);
}

static loam_status check_rect(loam_rect *rect, const int size[2], loam_error *error) {
    if (rect->x == 0 && rect->y == 0 && rect->width == 0 && rect->height == 0)
        *rect = (loam_rect){0, 0, size[0], size[1]};
    if (rect->width < 1 || rect->height < 1)
        return loam_invalid(error, "the rectangle is %d x %d pixels: it needs at least one",
                            rect->width, rect->height);
    const int64_t most = LOAM_MAX_VIEW_SIDE + LOAM_MAX_VIEW_SIDE / 4;
    if (rect->x < -most / 2 || rect->y < -most / 2 || (int64_t)rect->x + rect->width > most ||
        (int64_t)rect->y + rect->height > most)
        return loam_fail(error, LOAM_ERROR_LIMIT, "the rectangle reaches too far outside the view");
    return LOAM_OK;
}

/* `channels` has a bit for each count that is allowed. */
static loam_status check_output(loam_image *image, const char *name, loam_rect rect, loam_type type,
                                unsigned channels, loam_error *error) {
    static const char *const types[] = {"LOAM_U8", "LOAM_U16", "LOAM_F32"};
    if (!image->pixels)
        return LOAM_OK;
    LOAM_TRY(loam_image_check(image, name, error));
    if (image->width != rect.width || image->height != rect.height)
        return loam_invalid(error, "%s is %d x %d pixels, but the rectangle is %d x %d", name,
                            image->width, image->height, rect.width, rect.height);
    if (image->type != type || !(channels >> image->channels & 1))
        return loam_invalid(error, "%s must be %s with %s", name, types[type],
                            channels == 2   ? "1 channel"
                            : channels == 8 ? "3 channels"
                                            : "3 or 4 channels");
    return LOAM_OK;
}

static loam_status check_outputs(loam_plan *plan, loam_error *error) {
    loam_bake_desc *desc = &plan->desc;
    const unsigned grey = 1 << 1, three = 1 << 3, rgb = three | 1 << 4;
    const struct {
        loam_image *image;
        const char *name;
        loam_type type;
        unsigned channels, maps;
    } all[] = {{&desc->color, "color", LOAM_U8, rgb, LOAM_MAP_COLOR},
               {&desc->normal, "normal", LOAM_U8, rgb, LOAM_MAP_NORMAL},
               {&desc->orm, "orm", LOAM_U8, rgb,
                LOAM_MAP_OCCLUSION | LOAM_MAP_ROUGHNESS | LOAM_MAP_METALNESS},
               {&desc->height, "height", LOAM_U16, grey, LOAM_MAP_HEIGHT},
               {&desc->displacement, "displacement", LOAM_F32, grey, LOAM_MAP_HEIGHT},
               {&desc->puddles, "puddles", LOAM_U16, grey, LOAM_MAP_COLOR},
               {&desc->altitude, "altitude", LOAM_F32, grey, 0},
               {&desc->ground_normal, "ground_normal", LOAM_F32, three, 0}};
    for (int k = 0; k < LOAM_COUNT(all); k++) {
        LOAM_TRY(check_output(all[k].image, all[k].name, desc->rect, all[k].type, all[k].channels,
                              error));
        plan->maps |= all[k].image->pixels ? all[k].maps : 0;
    }
    for (int k = 0; k < plan->world->info.layer_count; k++) {
        loam_image share = desc->shares ? desc->shares[k] : (loam_image){0};
        loam_image weight = desc->weights ? desc->weights[k] : (loam_image){0};
        LOAM_TRY(check_output(&share, "a share", desc->rect, LOAM_U16, grey, error));
        LOAM_TRY(check_output(&weight, "a weight", desc->rect, LOAM_U16, grey, error));
    }
    if (desc->field_count > 0 && !desc->fields)
        return loam_invalid(error, "field_count is %d: give that many images", desc->field_count);
    for (int k = 0; k < desc->field_count; k++) {
        loam_image field = desc->fields[k];
        LOAM_TRY(check_output(&field, "a field", desc->rect, LOAM_F32, grey, error));
    }
    plan->blends = plan->maps != 0 || desc->shares;
    return LOAM_OK;
}

loam_status loam_plan_init(loam_plan *plan, const loam_world *world, const loam_bake_desc *desc,
                           loam_error *error) {
    if (!world)
        return loam_invalid(error, "the world is NULL");
    *plan = (loam_plan){.world = world, .side = BLOCK_SIDE};
    loam_bake_desc *ours = &plan->desc;
    LOAM_TRY(loam_desc_read(ours, sizeof *ours, desc, "loam_bake_desc", error));
    LOAM_TRY(check_view(&ours->view, &world->info.surface->info, error));
    if (ours->level < 0 || ours->level > MOST_LEVEL)
        return loam_invalid(error, "level is %d: give 0 to %d", ours->level, MOST_LEVEL);
    LOAM_TRY(loam_season_check(ours->season, error));
    plan->size[0] = LOAM_MAX(ours->view.columns >> ours->level, 1);
    plan->size[1] = LOAM_MAX(ours->view.rows >> ours->level, 1);
    plan->pixel[0] = ours->view.width / plan->size[0];
    plan->pixel[1] = ours->view.height / plan->size[1];
    LOAM_TRY(check_rect(&ours->rect, plan->size, error));
    LOAM_TRY(check_outputs(plan, error));

    /* Mips of the weights need a margin around each block, which a larger block wastes less of. */
    if (world->desc.method == LOAM_METHOD_LAPLACIAN &&
        world->desc.mask_levels == LOAM_MASK_LEVELS_MIP)
        plan->side = LOAM_CLAMP(8 << world->desc.levels, BLOCK_SIDE, 4 * BLOCK_SIDE);
    const int first[2] = {ours->rect.x, ours->rect.y},
              size[2] = {ours->rect.width, ours->rect.height};
    for (int k = 0; k < 2; k++) {
        plan->first[k] = loam_floor_divide(first[k], plan->side);
        plan->count[k] = loam_floor_divide(first[k] + size[k] - 1, plan->side) - plan->first[k] + 1;
    }
    plan->block_count = (int64_t)plan->count[0] * plan->count[1];
    return LOAM_OK;
}

loam_status loam_plan_block(const loam_plan *plan, int64_t index, loam_arena *arena,
                            loam_block *block, loam_error *error) {
    const loam_world *world = plan->world;
    const loam_bake_desc *desc = &plan->desc;
    const loam_rect *rect = &desc->rect;
    int left = (plan->first[0] + (int)(index % plan->count[0])) * plan->side;
    int top = (plan->first[1] + (int)(index / plan->count[0])) * plan->side;
    loam_rect pixels = {.x = LOAM_MAX(left, rect->x), .y = LOAM_MAX(top, rect->y)};
    pixels.width = LOAM_MIN(left + plan->side, rect->x + rect->width) - pixels.x;
    pixels.height = LOAM_MIN(top + plan->side, rect->y + rect->height) - pixels.y;
    *block = (loam_block){.x = pixels.x - rect->x,
                          .y = pixels.y - rect->y,
                          .first = {pixels.x - left, pixels.y - top}};

    loam_pixel_grid grid = {
        {pixels.x, pixels.y}, {plan->size[0], plan->size[1]}, {desc->view.x, desc->view.y}};
    loam_sites sites = {.face = desc->view.face, .spacing = {plan->pixel[0], plan->pixel[1]}};
    double corner[2] = {desc->view.x + left * plan->pixel[0], desc->view.y + top * plan->pixel[1]};
    world->info.surface->ops->anchor(world->info.surface, sites.face, corner, sites.anchor);
    if (!loam_sites_of_pixels(&sites, grid.corner, pixels, arena))
        return loam_no_memory(error);
    LOAM_TRY(loam_sites_find(world->info.surface, &sites, arena, error));
    LOAM_TRY(loam_write_ground(plan, block, &sites, arena, error));
    LOAM_TRY(loam_write_fields(plan, block, &sites, arena, error));
    if (!plan->blends && !desc->weights)
        return LOAM_OK;

    loam_bands bands;
    LOAM_TRY(loam_bands_weigh(world, &sites, &grid, desc->season, &bands, arena, error));
    if (desc->weights)
        LOAM_TRY(loam_write_weights(plan, block, &sites, &bands, arena, error));
    loam_clear_shares(plan, block, &sites);
    if (!plan->blends)
        return LOAM_OK;
    LOAM_TRY(loam_overlays_weigh(world, &sites, desc->season, &block->overlay, arena, error));
    return loam_block_assemble(world, &sites, &bands, block, arena, error);
}
