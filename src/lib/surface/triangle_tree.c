#include "surface/triangle_tree.h"

enum {
    LEAF = 8 /* the most items in one */
};

/* A node, and its range of the items. */
typedef struct branch {
    int node, first, end;
} branch;

static bool is_leaf(branch at) {
    return at.end - at.first <= LEAF;
}

static branch child(branch at, int side) {
    int middle = at.first + (at.end - at.first) / 2;
    return side ? (branch){2 * at.node + 1, middle, at.end}
                : (branch){2 * at.node, at.first, middle};
}

static const loam_bounds empty = {{INFINITY, INFINITY, INFINITY},
                                  {-INFINITY, -INFINITY, -INFINITY}};

static loam_bounds grow(loam_bounds box, loam_vec3 p) {
    return (loam_bounds){
        {LOAM_MIN(box.least.x, p.x), LOAM_MIN(box.least.y, p.y), LOAM_MIN(box.least.z, p.z)},
        {LOAM_MAX(box.most.x, p.x), LOAM_MAX(box.most.y, p.y), LOAM_MAX(box.most.z, p.z)}};
}

typedef struct centre {
    float place[3];
    uint32_t item;
} centre;

/* Hoare's selection: afterwards none before `middle` is greater than any from it on. Pivots are
 * drawn at random, since a grid's triangles come in runs that defeat any fixed choice. */
static void select_middle(centre *all, int first, int last, int middle, int axis) {
    for (uint32_t random = (uint32_t)middle; first < last;) {
        random = random * 1664525u + 1013904223u;
        float pivot =
            all[first + (int)((uint64_t)random * (uint32_t)(last - first + 1) >> 32)].place[axis];
        int low = first, high = last;
        while (low <= high) {
            while (all[low].place[axis] < pivot)
                low++;
            while (all[high].place[axis] > pivot)
                high--;
            if (low <= high) {
                centre swapped = all[low];
                all[low++] = all[high];
                all[high--] = swapped;
            }
        }
        last = middle <= high ? high : last;
        first = middle >= low ? low : middle <= high ? first : last;
    }
}

/* `cell` holds the branch's centres. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which is balanced */
static void build(const loam_triangle_tree *tree, centre *centres, branch at, loam_bounds cell) {
    loam_bounds box = empty;
    if (is_leaf(at)) {
        for (int i = at.first; i < at.end; i++) {
            loam_vec3 p[3];
            tree->corners(tree->owner, tree->items[i] = centres[i].item, p);
            box = grow(grow(grow(box, p[0]), p[1]), p[2]);
        }
        tree->boxes[at.node] = box;
        return;
    }
    loam_vec3 size = loam_vec3_sub(cell.most, cell.least);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    select_middle(centres, at.first, at.end - 1, child(at, 0).end, axis);
    for (int side = 0; side < 2; side++) {
        branch half = child(at, side);
        loam_bounds inner = empty;
        /* Some of the centres are enough to tell the longest side. */
        for (int i = half.first; i < half.end; i += 1 + (half.end - half.first) / 32)
            inner = grow(
                inner, (loam_vec3){centres[i].place[0], centres[i].place[1], centres[i].place[2]});
        build(tree, centres, half, inner);
        box = grow(grow(box, tree->boxes[half.node].least), tree->boxes[half.node].most);
    }
    tree->boxes[at.node] = box;
}

bool loam_tree_build(loam_triangle_tree *tree, loam_arena *memory, loam_arena *scratch) {
    size_t leaves = 1;
    while (leaves * LEAF < (size_t)tree->count)
        leaves *= 2;
    tree->boxes = LOAM_TAKE(memory, loam_bounds, 2 * leaves);
    loam_arena_mark mark = scratch->top;
    centre *centres = LOAM_TAKE(scratch, centre, tree->count);
    if (!tree->boxes || !centres)
        return false;
    loam_bounds cell = empty;
    for (int i = 0; i < tree->count; i++) {
        loam_vec3 p[3];
        tree->corners(tree->owner, tree->items[i], p);
        loam_vec3 sum = loam_vec3_add(loam_vec3_add(p[0], p[1], 1), p[2], 1);
        centres[i] = (centre){{sum.x, sum.y, sum.z}, tree->items[i]};
        cell = grow(cell, sum);
    }
    build(tree, centres, (branch){1, 0, tree->count}, cell);
    scratch->top = mark;
    return true;
}

void loam_tree_visit(const loam_triangle_tree *tree, loam_bounds box,
                     void (*visit)(void *data, uint32_t item), void *data) {
    branch stack[64] = {{1, 0, tree->count}};
    for (int depth = 1; depth > 0;) {
        branch at = stack[--depth];
        const loam_bounds *own = &tree->boxes[at.node];
        if (own->least.x > box.most.x || own->most.x < box.least.x || own->least.y > box.most.y ||
            own->most.y < box.least.y || own->least.z > box.most.z || own->most.z < box.least.z)
            continue;
        for (int i = at.first; is_leaf(at) && i < at.end; i++)
            visit(data, tree->items[i]);
        for (int side = 0; !is_leaf(at) && side < 2; side++)
            stack[depth++] = child(at, side);
    }
}

loam_nearest loam_tree_nearest_of(const loam_triangle_tree *tree, uint32_t item, loam_vec3 place) {
    loam_vec3 p[3];
    tree->corners(tree->owner, item, p);
    loam_vec3 b = loam_vec3_sub(p[1], p[0]), c = loam_vec3_sub(p[2], p[0]);
    loam_vec3 to = loam_vec3_sub(place, p[0]);
    double bb = loam_vec3_dot(b, b), bc = loam_vec3_dot(b, c), cc = loam_vec3_dot(c, c);
    double tb = loam_vec3_dot(to, b), tc = loam_vec3_dot(to, c), area = bb * cc - bc * bc;
    double s = cc * tb - bc * tc, t = bb * tc - bc * tb;
    if (area > 0 && s >= 0 && t >= 0 && s + t <= area) {
        s /= area;
        t /= area;
    } else {
        /* The nearest of a point on each edge. */
        double along = (tc - tb + bb - bc) / LOAM_MAX(bb - 2 * bc + cc, 1e-300), best = INFINITY;
        const double edges[3][2] = {{LOAM_CLAMP(tb / LOAM_MAX(bb, 1e-300), 0, 1), 0},
                                    {0, LOAM_CLAMP(tc / LOAM_MAX(cc, 1e-300), 0, 1)},
                                    {1 - LOAM_CLAMP(along, 0, 1), LOAM_CLAMP(along, 0, 1)}};
        for (int k = 0; k < 3; k++) {
            double u = edges[k][0], v = edges[k][1];
            double cost = u * (u * bb + 2 * (v * bc - tb)) + v * (v * cc - 2 * tc);
            if (cost < best) {
                best = cost;
                s = u;
                t = v;
            }
        }
    }
    loam_vec3 away = loam_vec3_add(loam_vec3_add(to, b, (float)-s), c, (float)-t);
    return (loam_nearest){item, (float)s, (float)t, away, loam_vec3_dot(away, away)};
}

static double squared_distance(const loam_bounds *box, loam_vec3 p) {
    loam_vec3 away = {p.x - LOAM_CLAMP(p.x, box->least.x, box->most.x),
                      p.y - LOAM_CLAMP(p.y, box->least.y, box->most.y),
                      p.z - LOAM_CLAMP(p.z, box->least.z, box->most.z)};
    return loam_vec3_dot(away, away);
}

loam_nearest loam_tree_nearest(const loam_triangle_tree *tree, uint32_t guess, loam_vec3 place) {
    loam_nearest best = loam_tree_nearest_of(tree, guess, place);
    branch stack[64] = {{1, 0, tree->count}};
    for (int depth = 1; depth > 0;) {
        branch at = stack[--depth];
        if (squared_distance(&tree->boxes[at.node], place) > best.squared)
            continue;
        if (!is_leaf(at)) {
            int near = squared_distance(&tree->boxes[2 * at.node + 1], place) <
                       squared_distance(&tree->boxes[2 * at.node], place);
            stack[depth++] = child(at, !near);
            stack[depth++] = child(at, near);
            continue;
        }
        for (int i = at.first; i < at.end; i++) {
            loam_nearest next = loam_tree_nearest_of(tree, tree->items[i], place);
            if (next.squared < best.squared ||
                (next.squared == best.squared && next.item < best.item))
                best = next;
        }
    }
    return best;
}
