#include "surface/voxel_grid.h"

#include <string.h>

loam_status loam_box_check(const loam_box *box, const char *name, loam_error *error) {
    for (int k = 0; k < 3; k++) {
        if (box->size[k] < 1)
            return loam_invalid(error, "%s is %d x %d x %d voxels: each side needs at least 1",
                                name, box->size[0], box->size[1], box->size[2]);
        if (box->corner[k] < -LOAM_MAX_VOXEL_COORDINATE ||
            (int64_t)box->corner[k] + box->size[k] > LOAM_MAX_VOXEL_COORDINATE)
            return loam_fail(error, LOAM_ERROR_LIMIT,
                             "%s reaches more than %d voxels from the origin", name,
                             LOAM_MAX_VOXEL_COORDINATE);
    }
    return LOAM_OK;
}

#define REPORT_VOXELS (1 << 16)

static loam_status report(const loam_voxels_desc *desc, double done, loam_error *error) {
    const loam_progress *hook = &desc->progress;
    return !hook->report || hook->report(hook->user, done) ? LOAM_OK : loam_cancelled(error);
}

/* The least corner and the greatest, past the last voxel. */
typedef struct extent {
    int64_t least[3], most[3];
} extent;

static loam_status include_box(extent *all, const loam_box *box, const char *name,
                               loam_error *error) {
    LOAM_TRY(loam_box_check(box, name, error));
    for (int k = 0; k < 3; k++) {
        all->least[k] = LOAM_MIN(all->least[k], box->corner[k]);
        all->most[k] = LOAM_MAX(all->most[k], box->corner[k] + box->size[k]);
    }
    return LOAM_OK;
}

static loam_status find_bounds(voxel_grid *grid, const voxel_grid *before,
                               const loam_voxels_desc *desc, loam_error *error) {
    if (desc->chunk_count < 0 || (desc->chunk_count && !desc->chunks) ||
        (desc->voxel_count && !desc->voxels))
        return loam_invalid(error, "chunks or voxels is NULL, or its count is negative");
    bool room = desc->room.size[0] || desc->room.size[1] || desc->room.size[2];
    if (!desc->read && !desc->chunk_count && !desc->voxel_count && !before && !room)
        return loam_invalid(error, "there are no voxels: give read, chunks or voxels");
    extent all = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    if (before)
        LOAM_TRY(include_box(&all, &before->bounds, "previous", error));
    if (room)
        LOAM_TRY(include_box(&all, &desc->room, "room", error));
    if (desc->read)
        LOAM_TRY(include_box(&all, &desc->bounds, "bounds", error));
    for (int i = 0; i < desc->chunk_count; i++) {
        if (!desc->chunks[i].values)
            return loam_invalid(error, "chunk %d has no values", i);
        LOAM_TRY(include_box(&all, &desc->chunks[i].box, "a chunk", error));
    }
    for (size_t i = 0; i < desc->voxel_count; i++) {
        const int *at = desc->voxels[i].position;
        if (i % REPORT_VOXELS == 0)
            LOAM_TRY(report(desc, 0, error));
        LOAM_TRY(
            include_box(&all, &(loam_box){{at[0], at[1], at[2]}, {1, 1, 1}}, "a voxel", error));
    }
    double bricks = 1, sides[3];
    for (int k = 0; k < 3; k++) {
        int64_t side = all.most[k] - all.least[k];
        sides[k] = (double)side;
        grid->bounds.corner[k] = (int)all.least[k];
        grid->bounds.size[k] = (int)LOAM_MIN(side, LOAM_MAX_VOXEL_SIDE);
        grid->bricks[k] = (grid->bounds.size[k] + BRICK_SIDE - 1) / BRICK_SIDE;
        bricks *= side > LOAM_MAX_VOXEL_SIDE ? 2.0 * LOAM_MAX_VOXEL_BRICKS : grid->bricks[k];
    }
    if (bricks > LOAM_MAX_VOXEL_BRICKS)
        return loam_fail(
            error, LOAM_ERROR_LIMIT,
            "the voxels span %.0f x %.0f x %.0f: the limits are %d a side and %d cubes "
            "of 16 in all; make a surface for each region",
            sides[0], sides[1], sides[2], LOAM_MAX_VOXEL_SIDE, LOAM_MAX_VOXEL_BRICKS);
    return LOAM_OK;
}

static voxel_node *hold(voxel_node *node) {
    atomic_fetch_add(&node->references, 1);
    return node;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static void release(const voxel_grid *grid, voxel_node *node, int level) {
    if (!node || atomic_fetch_sub(&node->references, 1) > 1)
        return;
    for (int i = 0; level > 0 && i < BRANCHES; i++)
        release(grid, node->branches[i], level - 1);
    loam_context_release(grid->context, node);
}

static voxel_node *make_node(const voxel_grid *grid) {
    voxel_node *node = loam_context_allocate(grid->context, sizeof *node);
    if (node)
        atomic_init(&node->references, 1);
    return node;
}

/* Replaces a shared node by a copy that may be written to. */
static loam_status own_node(const voxel_grid *grid, voxel_node **node, int level,
                            loam_error *error) {
    if ((*node)->references == 1)
        return LOAM_OK;
    voxel_node *own = make_node(grid);
    if (!own)
        return loam_no_memory(error);
    memcpy(own->values, (*node)->values, level > 0 ? sizeof own->branches : sizeof own->values);
    for (int i = 0; level > 0 && i < BRANCHES; i++)
        hold(own->branches[i]);
    release(grid, *node, level);
    *node = own;
    return LOAM_OK;
}

/* Where a cell's brick hangs, in a node that may be written to. */
static loam_status own_branch(voxel_grid *grid, const int cell[3], voxel_node ***branch,
                              loam_error *error) {
    int index = loam_grid_index(grid, cell[0], cell[1], cell[2]);
    *branch = &grid->root;
    for (int level = ROOT_LEVEL; level > 0; level--) {
        LOAM_TRY(own_node(grid, *branch, level, error));
        *branch = &(**branch)->branches[index >> 8 * (level - 1) & 255];
    }
    return LOAM_OK;
}

static bool is_plain(const voxel_grid *grid, const voxel_node *brick) {
    return brick == grid->plain[brick->values[0]];
}

static loam_status share_brick(voxel_grid *grid, uint8_t value, voxel_node **brick,
                               loam_error *error) {
    if (!grid->plain[value]) {
        if (!(grid->plain[value] = make_node(grid)))
            return loam_no_memory(error);
        memset(grid->plain[value]->values, value, BRICK_VOXELS);
    }
    grid->mixed -= *brick && !is_plain(grid, *brick);
    release(grid, *brick, 0);
    *brick = hold(grid->plain[value]);
    return LOAM_OK;
}

static loam_status own_brick(voxel_grid *grid, voxel_node **brick, loam_error *error) {
    grid->mixed += is_plain(grid, *brick);
    if (grid->mixed > LOAM_MAX_MIXED_BRICKS)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "more than %d cubes of 16 voxels hold several values: make a surface for "
                         "each region",
                         LOAM_MAX_MIXED_BRICKS);
    return own_node(grid, brick, 0, error);
}

/* Lays the cells from `least` up to `most`, which are in one brick and in the chunk. */
static loam_status lay_part(voxel_grid *grid, const loam_chunk *chunk, const int least[3],
                            const int most[3], loam_error *error) {
    voxel_node **brick;
    LOAM_TRY(own_branch(grid, least, &brick, error));
    uint8_t values[BRICK_VOXELS], kept = grid->digs ? 0 : 255;
    memcpy(values, (*brick)->values, BRICK_VOXELS);
    const uint8_t *first = chunk->values;
    for (int k = 0; k < 3; k++)
        first += (least[k] - (chunk->box.corner[k] - grid->bounds.corner[k])) * chunk->strides[k];
    for (int z = least[2]; z < most[2]; z++)
        for (int y = least[1]; y < most[1]; y++) {
            const uint8_t *row =
                first + (z - least[2]) * chunk->strides[2] + (y - least[1]) * chunk->strides[1];
            uint8_t *into = &values[loam_grid_offset(least[0], y, z)];
            for (int x = 0; x < most[0] - least[0]; x++)
                into[x] = row[x * chunk->strides[0]] ? row[x * chunk->strides[0]] : into[x] & kept;
        }
    if (memcmp(values, values + 1, BRICK_VOXELS - 1) == 0)
        return share_brick(grid, values[0], brick, error);
    LOAM_TRY(own_brick(grid, brick, error));
    memcpy((*brick)->values, values, BRICK_VOXELS);
    return LOAM_OK;
}

static void end_of_part(const int least[3], const int end[3], int most[3]) {
    for (int k = 0; k < 3; k++)
        most[k] = LOAM_MIN((least[k] / BRICK_SIDE + 1) * BRICK_SIDE, end[k]);
}

/* Steps through the parts of a box, in cells, that lie in one brick each. */
typedef struct part_walk {
    int first[3], end[3];
    int least[3], most[3];
} part_walk;

static part_walk first_part(const voxel_grid *grid, const loam_box *box) {
    part_walk walk;
    for (int k = 0; k < 3; k++) {
        walk.least[k] = walk.first[k] = box->corner[k] - grid->bounds.corner[k];
        walk.end[k] = walk.first[k] + box->size[k];
    }
    end_of_part(walk.least, walk.end, walk.most);
    return walk;
}

static bool next_part(part_walk *walk) {
    for (int k = 0; k < 3; k++) {
        bool more = walk->most[k] < walk->end[k];
        walk->least[k] = more ? walk->most[k] : walk->first[k];
        if (more) {
            end_of_part(walk->least, walk->end, walk->most);
            return true;
        }
    }
    return false;
}

static loam_box part_box(const voxel_grid *grid, const part_walk *walk) {
    loam_box box;
    for (int k = 0; k < 3; k++) {
        box.corner[k] = grid->bounds.corner[k] + walk->least[k];
        box.size[k] = walk->most[k] - walk->least[k];
    }
    return box;
}

static loam_status lay_chunk(voxel_grid *grid, loam_chunk chunk, const loam_voxels_desc *desc,
                             loam_error *error) {
    if (!chunk.strides[0] && !chunk.strides[1] && !chunk.strides[2]) {
        chunk.strides[0] = 1;
        chunk.strides[1] = chunk.box.size[0];
        chunk.strides[2] = (ptrdiff_t)chunk.box.size[0] * chunk.box.size[1];
    }
    part_walk walk = first_part(grid, &chunk.box);
    do {
        LOAM_TRY(report(desc, 0, error));
        LOAM_TRY(lay_part(grid, &chunk, walk.least, walk.most, error));
    } while (next_part(&walk));
    return LOAM_OK;
}

static loam_status lay_reads(voxel_grid *grid, const loam_voxels_desc *desc, loam_error *error) {
    part_walk walk = first_part(grid, &desc->bounds);
    do {
        uint8_t values[BRICK_VOXELS] = {0};
        loam_chunk chunk = {part_box(grid, &walk), .values = values};
        loam_error reason = {0};
        LOAM_TRY(loam_reader_result(desc->read(desc->user, &chunk.box, values, &reason), &reason,
                                    error));
        LOAM_TRY(lay_chunk(grid, chunk, desc, error));
    } while (next_part(&walk));
    return LOAM_OK;
}

static loam_status lay_voxel(voxel_grid *grid, const loam_voxel *voxel, loam_error *error) {
    int cell[3];
    for (int k = 0; k < 3; k++)
        cell[k] = voxel->position[k] - grid->bounds.corner[k];
    voxel_node **brick;
    LOAM_TRY(own_branch(grid, cell, &brick, error));
    LOAM_TRY(own_brick(grid, brick, error));
    (*brick)->values[loam_grid_offset(cell[0], cell[1], cell[2])] = voxel->value;
    return LOAM_OK;
}

/* Adds `sign` to `tops` for each column of the pile that starts with brick `index`. It goes down
 * once for all of them, so that air costs a step per brick. */
static void count_tops(voxel_grid *grid, const voxel_node *root, int index, int sign) {
    bool found[BRICK_SIDE * BRICK_SIDE] = {false};
    int missing = LOAM_COUNT(found);
    for (int up = grid->bricks[1] - 1; up >= 0 && missing > 0; up--) {
        const voxel_node *brick = loam_node_brick(root, index + up * grid->bricks[0]);
        for (int i = 0; brick != grid->plain[0] && i < LOAM_COUNT(found); i++) {
            for (int y = BRICK_SIDE - 1; y >= 0 && !found[i]; y--) {
                if (!brick->values[loam_grid_offset(i % BRICK_SIDE, y, i / BRICK_SIDE)])
                    continue;
                found[i] = true;
                missing--;
                grid->tops[up * BRICK_SIDE + y] += (uint64_t)sign;
            }
        }
    }
}

/* Takes a brick of the tree `old` out of the counts, and puts the grid's own in. A pile's tops are
 * counted along with the highest of its bricks that differs. */
static void recount_brick(voxel_grid *grid, const voxel_node *old, int index) {
    int step = grid->bricks[0], up = index / step % grid->bricks[1], above = 1;
    while (up + above < grid->bricks[1] && loam_node_brick(old, index + above * step) ==
                                               loam_node_brick(grid->root, index + above * step))
        above++;
    for (int sign = -1; sign <= 1; sign += 2) {
        const voxel_node *root = sign < 0 ? old : grid->root, *brick = loam_node_brick(root, index);
        int each = is_plain(grid, brick) ? BRICK_VOXELS : 1;
        for (int k = 0; k < BRICK_VOXELS; k += each)
            grid->counts[brick->values[k]] += (uint64_t)sign * (uint64_t)each;
        if (up + above == grid->bricks[1])
            count_tops(grid, root, index - up * step, sign);
    }
}

static loam_status recount(voxel_grid *grid, const voxel_node *old, const loam_voxels_desc *desc,
                           loam_error *error) {
    for (int index = 0; index < LOAM_MAX_VOXEL_BRICKS;) {
        const voxel_node *a = old, *b = grid->root;
        int span = LOAM_MAX_VOXEL_BRICKS;
        for (; span > 1 && a != b; a = a->branches[index / span % BRANCHES]) {
            span /= BRANCHES;
            b = b->branches[index / span % BRANCHES];
        }
        if (a != b) {
            LOAM_TRY(report(desc, 0.75, error));
            recount_brick(grid, old, index);
        }
        index += span;
    }
    grid->counts[0] = 0;
    return LOAM_OK;
}

static loam_status fill_with_air(voxel_grid *grid, loam_error *error) {
    voxel_node *below = NULL;
    LOAM_TRY(share_brick(grid, 0, &below, error));
    for (int level = 1; level <= ROOT_LEVEL; level++) {
        voxel_node *node = make_node(grid);
        for (int i = 0; node && i < BRANCHES; i++)
            node->branches[i] = hold(below);
        release(grid, below, level - 1);
        if (!(below = node))
            return loam_no_memory(error);
    }
    grid->root = below;
    return LOAM_OK;
}

/* Bricks count from the corner of the bounds, so other bounds need other bricks. */
static loam_status lay_grid(voxel_grid *grid, const voxel_grid *from, const loam_voxels_desc *desc,
                            loam_error *error) {
    part_walk walk = first_part(from, &from->bounds);
    do {
        const voxel_node *brick =
            loam_grid_brick(from, walk.least[0], walk.least[1], walk.least[2]);
        loam_chunk chunk = {
            part_box(from, &walk), brick->values, {1, BRICK_SIDE, BRICK_VOXELS / BRICK_SIDE}};
        if (brick != from->plain[0])
            LOAM_TRY(lay_chunk(grid, chunk, desc, error));
    } while (next_part(&walk));
    return LOAM_OK;
}

static loam_status lay_all(voxel_grid *grid, const voxel_grid *moved, const loam_voxels_desc *desc,
                           loam_error *error) {
    if (moved)
        LOAM_TRY(lay_grid(grid, moved, desc, error));
    if (desc->read)
        LOAM_TRY(lay_reads(grid, desc, error));
    for (int i = 0; i < desc->chunk_count; i++)
        LOAM_TRY(lay_chunk(grid, desc->chunks[i], desc, error));
    for (size_t i = 0; i < desc->voxel_count; i++) {
        if (i % REPORT_VOXELS == 0)
            LOAM_TRY(report(desc, 0.75 * (double)i / (double)desc->voxel_count, error));
        if (desc->voxels[i].value || grid->digs)
            LOAM_TRY(lay_voxel(grid, &desc->voxels[i], error));
    }
    return LOAM_OK;
}

loam_status loam_grid_init(voxel_grid *grid, const voxel_grid *before, const loam_voxels_desc *desc,
                           loam_error *error) {
    LOAM_TRY(find_bounds(grid, before, desc, error));
    size_t height = (size_t)grid->bounds.size[1];
    uint64_t *tops = loam_allocate_zeroed(grid->context, height, sizeof *tops);
    if (!tops)
        return loam_no_memory(error);
    bool shares = before && memcmp(&before->bounds, &grid->bounds, sizeof grid->bounds) == 0;
    if (shares) {
        *grid = *before;
        memcpy(tops, before->tops, height * sizeof *tops);
        hold(grid->root);
        for (int value = 0; value < 256; value++)
            grid->plain[value] = grid->plain[value] ? hold(grid->plain[value]) : NULL;
    }
    grid->tops = tops;
    grid->digs = before != NULL;
    if (!shares)
        LOAM_TRY(fill_with_air(grid, error));
    voxel_node *old = hold(grid->root);
    loam_status status = lay_all(grid, shares ? NULL : before, desc, error);
    if (status == LOAM_OK)
        status = recount(grid, old, desc, error);
    release(grid, old, ROOT_LEVEL);
    return status;
}

void loam_grid_release(voxel_grid *grid) {
    release(grid, grid->root, ROOT_LEVEL);
    for (int value = 0; value < 256; value++)
        release(grid, grid->plain[value], 0);
    loam_context_release(grid->context, grid->tops);
}

int loam_grid_drop(const voxel_grid *grid, int x, int y, int z) {
    const int *size = grid->bounds.size;
    if (x < 0 || x >= size[0] || z < 0 || z >= size[2])
        return -1;
    for (y = LOAM_MIN(y, size[1] - 1); y >= 0; y--) {
        const voxel_node *brick = loam_grid_brick(grid, x, y, z);
        if (brick == grid->plain[0])
            y -= y % BRICK_SIDE;
        else if (brick->values[loam_grid_offset(x, y, z)])
            return y;
    }
    return -1;
}

int loam_grid_ceiling(const voxel_grid *grid, int x, int z) {
    const int *size = grid->bounds.size;
    if (x < 0 || x >= grid->bricks[0] * BRICK_SIDE || z < 0 || z >= size[2])
        return -1;
    int y = grid->bricks[1] * BRICK_SIDE - 1;
    while (y >= 0 && loam_grid_brick(grid, x, y, z) == grid->plain[0])
        y -= BRICK_SIDE;
    return y;
}

void loam_grid_tops(const voxel_grid *grid, int tops[2]) {
    tops[0] = tops[1] = -1;
    for (int y = 0; y < grid->bounds.size[1]; y++) {
        tops[0] = grid->tops[y] && tops[0] < 0 ? y : tops[0];
        tops[1] = grid->tops[y] ? y : tops[1];
    }
}
