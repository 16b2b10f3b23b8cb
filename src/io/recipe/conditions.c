/* The `where` of a layer or a group. */
#include "recipe/plan.h"

#include <loam/io/values.h>

#include <math.h>
#include <string.h>

#define MAX_FIELDS 32

const char *const loam_plan_mask_keys[] = {"file",    "channel", "invert",         "white",
                                           "stretch", "region",  RECIPE_GRID_KEYS, NULL};

/* Of which those from `first_size` on are sizes. */
static loam_status parse_metres(const recipe_parser *parser, const recipe_node *node, int count,
                                int first_size, double *values) {
    LOAM_TRY(loam_node_tuple(parser, node, count));
    for (int k = 0; k < count; k++)
        LOAM_TRY(loam_node_metres(parser, &node->items[k], k < first_size ? -1e11 : 1e-9, 1e11,
                                  &values[k]));
    return LOAM_OK;
}

loam_status loam_plan_mask(recipe_plan *plan, const recipe_node *node, loam_channel *target,
                           double region[4]) {
    const recipe_parser *parser = &plan->parser;
    plan_mask *mask = loam_store_take(parser->store, 1, sizeof *mask);
    if (!mask)
        return loam_no_memory(parser->error);
    *mask = (plan_mask){.node = node, .target = target, .next = plan->masks};
    const recipe_node *file = node;
    if (node->kind == RECIPE_MAP)
        LOAM_TRY(loam_node_require(parser, node, "file", &file));
    LOAM_TRY(loam_node_path(parser, file, &mask->file.path));
    LOAM_TRY(loam_recipe_parse_grid(parser, node, &mask->file));
    double white = 0;
    LOAM_TRY(loam_node_number(parser, loam_node_find(node, "white"), 1e-9, 1e12, &white));
    mask->file.scale = white > 0 ? 1 / white : 0;
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "invert"), &target->invert));
    if ((mask->placed = loam_node_find(node, "region") != NULL))
        LOAM_TRY(parse_metres(parser, loam_node_find(node, "region"), 4, 2, region));
    plan->masks = mask;
    plan->mask_count++;
    return LOAM_OK;
}

static loam_status parse_quantity(const recipe_parser *parser, const recipe_node *node,
                                  loam_field field, loam_quantity *quantity) {
    const char *text = NULL, *suffix;
    LOAM_TRY(loam_node_text(parser, node, &text));
    if (!text)
        return LOAM_OK;
    bool percentile = loam_io_lower(text[0]) == 'p';
    double value;
    LOAM_TRY(loam_node_blame(parser, node,
                             loam_number_parse(text + percentile, &value, &suffix, parser->error)));
    if (*suffix == ',')
        return loam_node_blame(parser, node,
                               loam_number_parse(text + percentile, &value, NULL, parser->error));
    double size = loam_unit_size(loam_field_unit(field), suffix);
    if (percentile && !*suffix && fabs(value) <= 100)
        *quantity = (loam_quantity){value, LOAM_UNIT_PERCENTILE};
    else if (!percentile && strcmp(suffix, "%") == 0)
        *quantity = (loam_quantity){value, LOAM_UNIT_PERCENT};
    else if (!percentile && size > 0)
        *quantity = (loam_quantity){value * size, LOAM_UNIT_FIELD};
    else
        return node_fail(parser, node,
                         "'%.60s' is not an amount of %s: give a plain number, a share of the "
                         "range such as 70%%, or a percentile from p0 to p100",
                         text, loam_field_name(field));
    return LOAM_OK;
}

static loam_status parse_thresholds(const recipe_parser *parser, const recipe_node *node,
                                    loam_condition *condition) {
    const recipe_node *above = loam_node_find(node, "above"),
                      *below = loam_node_find(node, "below");
    const recipe_node *between = loam_node_find(node, "between");
    if (between && (above || below))
        return node_fail(parser, between, "give this or 'above' and 'below', not both");
    if (between) {
        LOAM_TRY(loam_node_tuple(parser, between, 2));
        above = &between->items[0];
        below = &between->items[1];
    }
    loam_field field = condition->field;
    const recipe_node *fade = loam_node_find(node, "fade");
    LOAM_TRY(parse_quantity(parser, above, field, &condition->above));
    LOAM_TRY(parse_quantity(parser, below, field, &condition->below));
    LOAM_TRY(parse_quantity(parser, fade, field, &condition->fade));
    LOAM_TRY(parse_quantity(parser, loam_node_find(node, "season"), field, &condition->season));
    LOAM_TRY(parse_quantity(parser, loam_node_find(node, "breakup"), field, &condition->breakup));
    if (fade && condition->fade.value < 0)
        return node_fail(parser, fade, "a fade is a width, so it cannot be negative");
    if (above && below && condition->above.unit == condition->below.unit &&
        condition->above.value > condition->below.value)
        return node_fail(parser, node,
                         "nothing is both above %s and below %s: swap them, or use two layers",
                         above->text, below->text);
    return LOAM_OK;
}

static loam_status parse_curve(const recipe_parser *parser, const recipe_node *node,
                               loam_condition *condition) {
    if (node->kind != RECIPE_LIST || node->count < 2 || node->count > LOAM_MAX_CURVE_POINTS)
        return node_fail(parser, node, "give 2 to %d points, such as [[0, 0], [0.5, 0.1], [1, 1]]",
                         LOAM_MAX_CURVE_POINTS);
    float *curve = loam_store_take(parser->store, (size_t)node->count, 2 * sizeof *curve);
    if (!curve)
        return loam_no_memory(parser->error);
    for (int i = 0; i < node->count; i++) {
        double point[2] = {0};
        LOAM_TRY(loam_node_pair(parser, &node->items[i], 0, 1, point));
        curve[2 * i] = (float)point[0];
        curve[2 * i + 1] = (float)point[1];
        if (i > 0 && curve[2 * i] <= curve[2 * i - 2])
            return node_fail(parser, &node->items[i], "the points' first numbers must rise");
    }
    condition->curve = curve;
    condition->curve_count = node->count;
    return LOAM_OK;
}

/* A copy of the mapping in which `toward: south` reads `toward: 180`. */
static loam_status with_degrees(const recipe_parser *parser, recipe_node *map) {
    static const char *const points[] = {
        "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest", NULL};
    static const char *const letters[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw", NULL};
    static const char *const degrees[] = {"0", "45", "90", "135", "180", "225", "270", "315"};
    const recipe_node *toward = loam_node_find(map, "toward");
    int point = 0;
    if (!toward || loam_io_lower(toward->text[0]) < 'a' || loam_io_lower(toward->text[0]) > 'z')
        return LOAM_OK;
    if (loam_choice_parse(toward->text, letters, &point, NULL) != LOAM_OK)
        LOAM_TRY(loam_node_choice(parser, toward, points, &point));
    recipe_node *items = loam_store_take(parser->store, (size_t)map->count, sizeof *items);
    if (!items)
        return loam_no_memory(parser->error);
    memcpy(items, map->items, (size_t)map->count * sizeof *items);
    items[toward - map->items].text = degrees[point];
    map->items = items;
    return LOAM_OK;
}

static loam_status note_ignored_keys(recipe_plan *plan, const recipe_node *node,
                                     const loam_condition *condition) {
    bool noisy = condition->field == LOAM_FIELD_NOISE || condition->breakup.value > 0;
    LOAM_TRY(plan_ignored_if(!noisy, plan, node, "as it shapes the noise of a 'breakup'; add one",
                             "size", "seed"));
    LOAM_TRY(plan_ignored_if(condition->field != LOAM_FIELD_NEAR, plan, node,
                             "as it is for 'near'; remove it", "uphill"));
    return plan_ignored_if(condition->field != LOAM_FIELD_ASPECT, plan, node,
                           "as it is for 'aspect'; remove it", "toward");
}

static loam_status parse_points(const recipe_parser *parser, const recipe_node *node,
                                loam_condition *condition) {
    if (node->kind != RECIPE_LIST || node->count < 1 || node->count > LOAM_MAX_LINE_POINTS ||
        node->items->kind != RECIPE_LIST)
        return node_fail(
            parser, node,
            "give 1 to %d places in metres east and south, such as [[0, 20], [80, 45]]",
            LOAM_MAX_LINE_POINTS);
    double *points = loam_store_take(parser->store, (size_t)node->count, 2 * sizeof *points);
    if (!points)
        return loam_no_memory(parser->error);
    condition->points = points;
    condition->point_count = node->count;
    for (int i = 0; i < node->count; i++, points += 2)
        LOAM_TRY(parse_metres(parser, &node->items[i], 2, 2, points));
    return LOAM_OK;
}

static loam_status parse_distance(recipe_plan *plan, const recipe_node *node, const char *key,
                                  loam_condition *condition) {
    const recipe_parser *parser = &plan->parser;
    const recipe_node *from;
    LOAM_TRY(loam_node_require(parser, node, key, &from));
    if (condition->above.unit == LOAM_UNIT_UNSET && condition->below.unit == LOAM_UNIT_UNSET)
        return node_fail(parser, node, "say how far it reaches in metres, as in 'below: 3'");
    if (condition->field == LOAM_FIELD_LINE)
        return parse_points(parser, from, condition);
    plan_near *link = loam_store_take(parser->store, 1, sizeof *link);
    if (!link)
        return loam_no_memory(parser->error);
    *link = (plan_near){from, condition, plan->earlier, plan->nears};
    plan->nears = link;
    return LOAM_OK;
}

loam_status loam_plan_link(recipe_plan *plan) {
    for (plan_near *link = plan->nears; link; link = link->next) {
        int layer = link->condition->layer = loam_plan_find_layer(plan, link->node->text);
        if (layer < 0 || layer >= link->earlier)
            return node_fail(&plan->parser, link->node,
                             layer < 0 ? "no layer that is enabled has the name '%s'"
                                       : "'%s' must be listed before what is near it",
                             link->node->text);
        link->earlier = LOAM_MAX_LAYERS; /* a surface may yet put layers of its own first */
    }
    return LOAM_OK;
}

/* `mask: {vertex: r}` is `vertex: r`, or `vertex: {channel: r}`. */
static loam_status parse_vertex(const recipe_parser *parser, const recipe_node *node,
                                loam_condition *condition) {
    const recipe_node *named = loam_node_find(node, "vertex");
    char channel = 'r';
    named = node->kind == RECIPE_SCALAR ? node : named ? named : loam_node_find(node, "channel");
    LOAM_TRY(loam_node_channel(parser, named, &channel));
    condition->field = LOAM_FIELD_VERTEX;
    condition->mask.index = (int)strcspn("rgba", (const char[]){channel, 0});
    return loam_node_bool(parser, loam_node_find(node, "invert"), &condition->mask.invert);
}

static loam_status parse_condition(recipe_plan *plan, const recipe_node *node,
                                   loam_condition *condition) {
    static const char *const keys[] = {"above",  "below",   "between", "fade",
                                       "season", "breakup", "curve",   NULL};
    static const char *const field_keys[MAX_FIELDS][2] = {[LOAM_FIELD_FLOW] = {"joined"},
                                                          [LOAM_FIELD_LINE] = {"points"},
                                                          [LOAM_FIELD_NEAR] = {"layer"}};
    const recipe_parser *parser = &plan->parser;
    bool in_mask = condition->field == LOAM_FIELD_MASK;
    const char *const vertex_keys[] = {in_mask ? "vertex" : "channel", "invert", NULL};
    bool vertex =
        condition->field == LOAM_FIELD_VERTEX || (in_mask && loam_node_find(node, "vertex"));
    bool mask = in_mask && !vertex;
    if (vertex)
        LOAM_TRY(parse_vertex(parser, node, condition));
    if (vertex && node->kind == RECIPE_SCALAR)
        return LOAM_OK;
    if (mask && node->kind == RECIPE_SCALAR)
        return loam_plan_mask(plan, node, &condition->mask, condition->region);
    recipe_node map = *node;
    LOAM_TRY(with_degrees(parser, &map));
    const char *const *own_keys = vertex ? vertex_keys : field_keys[condition->field];
    LOAM_TRY(loam_node_parameters(parser, &map, keys, mask ? loam_plan_mask_keys : own_keys,
                                  LOAM_DESC_CONDITION, condition));
    bool joined = false;
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "joined"), &joined));
    if (joined)
        condition->field = LOAM_FIELD_JOINED_FLOW;
    LOAM_TRY(parse_thresholds(parser, node, condition));
    if (condition->field == LOAM_FIELD_LINE || condition->field == LOAM_FIELD_NEAR)
        LOAM_TRY(parse_distance(plan, node, own_keys[0], condition));
    LOAM_TRY(note_ignored_keys(plan, node, condition));
    const recipe_node *curve = loam_node_find(node, "curve");
    if (curve)
        LOAM_TRY(parse_curve(parser, curve, condition));
    return mask ? loam_plan_mask(plan, node, &condition->mask, condition->region) : LOAM_OK;
}

/* One condition on a field, or a list of them. With NULL `conditions` they are only counted. */
static loam_status parse_field(recipe_plan *plan, const recipe_node *node, loam_field field,
                               loam_condition *conditions, int *count) {
    const recipe_node *items;
    for (int i = 0, n = loam_node_items(node, &items); i < n; i++, ++*count) {
        if (*count == LOAM_MAX_CONDITIONS)
            return node_fail(&plan->parser, node, "a layer or group has at most %d conditions",
                             LOAM_MAX_CONDITIONS);
        if (!conditions)
            continue;
        conditions[*count] = loam_condition_default();
        conditions[*count].field = field;
        LOAM_TRY(parse_condition(plan, &items[i], &conditions[*count]));
    }
    return LOAM_OK;
}

static loam_status parse_where(recipe_plan *plan, const recipe_node *where, bool within_any,
                               loam_condition *conditions, int *count);

/* Each item is an alternative, whose own conditions must all hold. */
static loam_status parse_any(recipe_plan *plan, const recipe_node *node, loam_condition *conditions,
                             int *count) {
    if (node->kind != RECIPE_LIST || node->count == 0)
        return node_fail(
            &plan->parser, node,
            "give a list of conditions, such as [{slope: {above: 40}}, {mask: a.png}]");
    for (int i = 0; i < node->count; i++) {
        int first = *count;
        LOAM_TRY(parse_where(plan, &node->items[i], true, conditions, count));
        if (*count == first)
            return node_fail(&plan->parser, &node->items[i], "this alternative has no condition");
        for (int k = first; conditions && k < *count; k++)
            conditions[k].join = k > first ? LOAM_JOIN_AND : i > 0 ? LOAM_JOIN_OR : LOAM_JOIN_ALL;
    }
    return LOAM_OK;
}

static loam_status parse_where(recipe_plan *plan, const recipe_node *where, bool within_any,
                               loam_condition *conditions, int *count) {
    const char *fields[MAX_FIELDS + 1] = {0};
    for (int i = 0; i < MAX_FIELDS; i++)
        fields[i] = loam_field_name((loam_field)i);
    const recipe_node *maps;
    for (int i = 0, n = loam_node_items(where, &maps); i < n; i++) {
        LOAM_TRY(loam_node_keys(&plan->parser, &maps[i], fields, (const char *[]){"any", NULL}));
        const recipe_node *any = loam_node_find(&maps[i], "any");
        if (any && within_any)
            return node_fail(&plan->parser, any, "it cannot be inside another: list all in one");
        for (int k = 0; k < maps[i].count; k++) {
            const recipe_node *item = &maps[i].items[k];
            LOAM_TRY(item == any
                         ? parse_any(plan, item, conditions, count)
                         : parse_field(plan, item,
                                       (loam_field)loam_name_nearest(item->key, fields, NULL),
                                       conditions, count));
        }
    }
    return LOAM_OK;
}

static loam_status parse_all(recipe_plan *plan, const recipe_node *where, const recipe_node *mask,
                             loam_condition *conditions, int *count) {
    *count = 0;
    LOAM_TRY(parse_where(plan, where, false, conditions, count));
    return parse_field(plan, mask, LOAM_FIELD_MASK, conditions, count);
}

loam_status loam_plan_conditions(recipe_plan *plan, const recipe_node *where,
                                 const recipe_node *mask, loam_condition **conditions, int *count) {
    LOAM_TRY(parse_all(plan, where, mask, NULL, count));
    *conditions = loam_store_take(plan->parser.store, (size_t)*count + 1, sizeof **conditions);
    if (!*conditions)
        return loam_no_memory(plan->parser.error);
    return parse_all(plan, where, mask, *conditions, count);
}
