/* A first recipe for a prop: its own material, with the folder's others where they would gather. */
#include "init/init.h"
#include "meshes.h"

#include <string.h>

/* By init_kind; NULL for one that can only be painted on, or be the mesh's own stuff. */
static const char *const rules[INIT_KIND_COUNT] = {
    [INIT_SOIL] = "{altitude: {below: 15%, fade: 20%}}   # at its foot",
    [INIT_SAND] = "{altitude: {below: 6%, fade: 10%}}   # along the ground",
    [INIT_GRASS] = "{cavity: {above: p70, fade: p40}}   # in its hollows",
    [INIT_SNOW] = "{slope: {below: 30, fade: 20}}   # on top"};

typedef struct dressing {
    init_project *project;
    const char *text;
    bool unused_channels[4];
    bool ruled[INIT_KIND_COUNT];
} dressing;

static void add(dressing *out, const char *margin, const char *key, const char *value) {
    out->text = tool_format(out->project->tool, "%s%s%s: %s\n", out->text, margin, key, value);
}

static const char *source_of(tool_run *tool, const init_material *material) {
    const char *source =
        tool_quote(tool, strcmp(material->source, "own") == 0 ? "./own" : material->source);
    return material->color ? tool_format(tool, "{source: %s, color: %s}", source,
                                         tool_quote(tool, material->color))
                           : source;
}

/* Snow goes by the slope even on a painted mesh, so that it stays on top. */
static void add_layer(dressing *out, const init_material *material) {
    tool_run *tool = out->project->tool;
    const char *key = "where", *rule = out->ruled[material->kind] ? NULL : rules[material->kind];
    for (int k = 3; k >= 0 && material->kind != INIT_SNOW; k--) {
        if (out->unused_channels[k]) {
            key = "mask";
            rule = tool_format(tool, "{vertex: %c}", "rgba"[k]);
        }
    }
    if (rule && strcmp(key, "mask") == 0)
        *(bool *)memchr(out->unused_channels, true, sizeof out->unused_channels) = false;
    else
        out->ruled[material->kind] = true;
    add(out, rule ? "  - " : "  # - ", "material", source_of(tool, material));
    if (material->flat)
        add(out, rule ? "    " : "  #   ", "name", init_kind_name(material->kind));
    add(out, rule ? "    " : "  #   ", key, rule ? rule : "{noise: {above: p70, fade: p30}}");
}

static const char *write_text(init_project *project, const loam_mesh_info *mesh) {
    tool_run *tool = project->tool;
    dressing out = {project,
                    .text = "# Written by `loam init`. docs/meshes.md has the keys.\nloam: 1\n"};
    double means[4];
    tool_measure_paint(mesh, means, out.unused_channels);
    add(&out, "mesh:\n  ", "file", tool_quote(tool, project->mesh));
    if (mesh->unwrapped)
        add(&out, "  ", "unwrap", "true   # it has no UVs of its own");
    loam_material_info own = {.struct_size = sizeof own};
    loam_material_describe(mesh->own, &own);
    /* A mesh without maps is made of the first material that is not snow, rock above all. */
    const init_material *base = NULL, *end = project->materials + project->material_count;
    for (const init_material *it = project->materials; it < end && own.levels == 1; it++)
        if (it->kind != INIT_SNOW && (!base || (!rules[it->kind] && rules[base->kind])))
            base = it;
    add(&out, "layers:\n  - ", "material", base ? source_of(tool, base) : "own");
    for (init_kind kind = 0; kind < INIT_KIND_COUNT; kind++)
        for (const init_material *it = project->materials; it < end; it++)
            if (it->kind == kind && it != base && (rules[kind] || !it->flat))
                add_layer(&out, it);
    return out.text;
}

/* The mesh's own maps look like a material, and so does any other map in their folder. */
static void set_aside(init_project *project, const loam_recipe *recipe) {
    int kept = 0;
    for (int i = 0; i < project->material_count; i++) {
        const char *source = init_path(project, project->materials[i].source), *file;
        bool own = false;
        for (int k = 0; (file = loam_recipe_file(recipe, k)); k++) {
            loam_path folder;
            own |= loam_file_same(file, source) ||
                   (loam_path_is_image(file) && loam_path_folder(file, &folder, NULL) == LOAM_OK &&
                    loam_file_same(folder.text[0] ? folder.text : ".", source));
        }
        if (!own)
            project->materials[kept++] = project->materials[i];
    }
    project->material_count = kept;
    for (init_file *it = project->files; it < project->files + project->file_count; it++)
        for (int k = 0; loam_recipe_file(recipe, k); k++)
            it->used |= loam_file_same(loam_recipe_file(recipe, k), init_path(project, it->one));
}

loam_status init_dress_mesh(init_project *project, const char **text) {
    tool_run *tool = project->tool;
    loam_recipe *recipe = NULL;
    loam_mesh_info mesh;
    loam_status status =
        tool_load_mesh(tool, init_path(project, project->mesh), tool_notes(tool), &recipe, &mesh);
    if (status == LOAM_OK)
        status = init_find_materials(project);
    if (status == LOAM_OK) {
        set_aside(project, recipe);
        status = init_guess(project);
    }
    if (status == LOAM_OK)
        *text = write_text(project, &mesh);
    loam_recipe_destroy(recipe);
    return status;
}
