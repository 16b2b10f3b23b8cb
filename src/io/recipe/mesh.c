/* A recipe's `mesh`. */
#include "mesh/mesh_file.h"
#include "recipe/plan.h"

#include <math.h>

static loam_status parse(const recipe_parser *parser, const recipe_node *node, void *plan) {
    static const char *const keys[] = {"file", "node", "scale", "up", "unwrap", NULL};
    static const char *const axes[] = {"y", "z", NULL};
    io_mesh_desc *mesh = plan;
    const recipe_node *file = node;
    int up = -1;
    mesh->scale = 1;
    if (node->kind != RECIPE_SCALAR) {
        LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
        LOAM_TRY(loam_node_require(parser, node, "file", &file));
    }
    LOAM_TRY(loam_node_path(parser, file, &mesh->path));
    LOAM_TRY(loam_node_text(parser, loam_node_find(node, "node"), &mesh->node));
    LOAM_TRY(loam_node_number(parser, loam_node_find(node, "scale"), 1e-6, 1e6, &mesh->scale));
    LOAM_TRY(loam_node_choice(parser, loam_node_find(node, "up"), axes, &up));
    mesh->up = (char)(up < 0 ? 0 : axes[up][0]);
    return loam_node_bool(parser, loam_node_find(node, "unwrap"), &mesh->unwrap);
}

static loam_status open_mesh(const recipe_opening *opening, const void *plan, recipe_ground *ground,
                             loam_error *error) {
    io_mesh_desc desc = *(const io_mesh_desc *)plan;
    desc.notes = opening->notes;
    desc.sources = opening->sources;
    loam_material *own = NULL;
    loam_status status = loam_io_mesh_read(opening->context, &desc, &ground->surface, &own, error);
    ground->data = own;
    return status;
}

static void close_mesh(const loam_context *context, void *own) {
    (void)context;
    loam_material_destroy(own);
}

static bool reads_vertices(const loam_condition *conditions, int count) {
    for (int k = 0; k < count; k++)
        if (conditions[k].field == LOAM_FIELD_VERTEX)
            return true;
    return false;
}

static loam_status dress(recipe_plan *plan, const recipe_ground *ground, const loam_notes *notes) {
    loam_mesh_info mesh = {.struct_size = sizeof mesh};
    LOAM_TRY(loam_mesh_describe(ground->surface, &mesh, plan->parser.error));
    float size = 1e-3f, usual = loam_layer_default().repeat;
    for (int k = 0; k < 3; k++)
        size = fmaxf(size, mesh.most[k] - mesh.least[k]);
    bool painted = false, shrunk = false;
    for (int i = 0; i < plan->layer_count; i++) {
        loam_layer_desc *layer = &plan->layers[i];
        const recipe_node *node = plan->sources[i].node;
        painted |= reads_vertices(layer->conditions, layer->condition_count);
        if (plan->sources[i].own) {
            layer->material = mesh.own;
            layer->projection = LOAM_PROJECTION_OWN;
        }
        LOAM_TRY(plan_ignored_if(layer->projection == LOAM_PROJECTION_OWN, plan, node,
                                 "as the mesh's own maps lie once over its UVs", "repeat",
                                 "rotation", "offset", "tiling", "rotate", "far_amount"));
        if (layer->projection != LOAM_PROJECTION_OWN && size < usual && layer->repeat == usual &&
            !loam_node_find(node, "repeat")) {
            layer->repeat = size;
            shrunk = true;
        }
    }
    for (int i = 0; i < plan->group_count; i++)
        painted |= reads_vertices(plan->groups[i].conditions, plan->groups[i].condition_count);
    if (shrunk)
        loam_io_note(notes, LOAM_NOTE_GUESS, "mesh-repeat",
                     "%s: the mesh is %.3g m long, so layers without a `repeat` take that",
                     plan->parser.path, size);
    if (painted && !mesh.colors)
        loam_io_note(notes, LOAM_NOTE_WARNING, "mesh-no-colors",
                     "%s: has no vertex colours, so `vertex` reads 0 everywhere; paint them and "
                     "export them with the mesh, or use a `mask` file or a rule",
                     ((const io_mesh_desc *)plan->surface_plan)->path);
    return LOAM_OK;
}

const recipe_surface_type loam_recipe_mesh = {.key = "mesh",
                                              .plan_size = sizeof(io_mesh_desc),
                                              .parse = parse,
                                              .open = open_mesh,
                                              .close = close_mesh,
                                              .dress = dress};
