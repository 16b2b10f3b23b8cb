/* Wrappers that fit a material to Unity's Shader Graph and Unreal's Custom node. */
#include "shader/job.h"

#include <string.h>

/* Each "#" in `pattern` is the name. */
static void print_named(loam_output *output, const char *pattern, const char *name) {
    for (size_t length; *pattern; pattern += length + (pattern[length] != 0)) {
        length = strcspn(pattern, "#");
        loam_io_print(output, "%.*s%s", (int)length, pattern, pattern[length] ? name : "");
    }
}

static void print_textures(const shader_job *job, loam_output *output, const char *pattern) {
    const loam_shader_texture *it;
    for (int i = 0; (it = loam_shader_texture_at(job->shader, i)); i++)
        print_named(output, pattern, shader_short_name(it));
}

/* Some texture whose sampler wraps in this way; any, if none does. */
static const char *texture_that(const shader_job *job, bool repeats) {
    const loam_shader_texture *found = loam_shader_texture_at(job->shader, 0), *it;
    for (int i = 0; (it = loam_shader_texture_at(job->shader, i)); i++) {
        found = it->repeats == repeats ? it : found;
        if (it->repeats == repeats && it->levels > 1)
            break;
    }
    return shader_short_name(found);
}

/* Returns how many layers take their weights from the engine, and lists them in a comment. */
static int list_painted(const shader_job *job, loam_output *output) {
    int count = 0;
    for (int i = 0; job->settings.weights == LOAM_WEIGHTS_GIVEN && i < job->world.layer_count;
         i++) {
        loam_layer_desc layer = loam_layer_default();
        loam_world_layer(job->settings.world, i, &layer, NULL);
        if (layer.over)
            continue;
        if (output) {
            loam_io_print(output, "// Layer%d is \"", count);
            for (const char *at = layer.name; at && *at; at++)
                loam_io_print(output, "%c", *at >= ' ' && *at <= '~' && *at != '\\' ? *at : '_');
            loam_io_print(output, "\"\n");
        }
        count++;
    }
    return count;
}

static bool on_mesh(const shader_job *job) {
    return job->surface.kind == LOAM_SURFACE_MESH;
}

static void fill_unity(const shader_job *job, loam_output *output, char field) {
    if (field == 'x' && on_mesh(job))
        loam_io_print(
            output,
            "                // On a mesh, Position, Normal and WorldNormal are in object space.\n"
            "                float2 MeshUV, float3 SceneNormal, float SceneAltitude,\n");
    if (field == 'u' && on_mesh(job))
        loam_io_print(output, "    float2 uv = float2(MeshUV.x, 1.0 - MeshUV.y);\n"
                              "    at = loam_point_uv(at, uv, LOAM_DDX(uv), LOAM_DDY(uv), "
                              "float4(0.0, 0.0, 0.0, 0.0));\n");
    int maps = (list_painted(job, field == 'l' ? output : NULL) + 3) / 4;
    if (field == 'p')
        loam_io_print(output, maps ? "float2 UV" : "float4 Paint");
    if (field == 't')
        print_textures(job, output, "                UnityTexture2DArray #,\n");
    if (field == 'b')
        print_textures(job, output, "    loam_# = #.tex;\n");
    if (field == 'g' && maps)
        loam_io_print(output, "    LoamGiven given = loam_given_none();\n");
    for (int i = 0; i < maps; i++) {
        if (field == 't')
            loam_io_print(output, "                UnityTexture2D Control%d,\n", i);
        if (field == 'g')
            loam_io_print(output,
                          "    given = loam_given_four(given, %d, LOAM_CONTROL(Control%d, UV));\n",
                          4 * i, i);
    }
    if (field == 'c')
        loam_io_print(
            output,
            maps ? "loam_material_given(at, given"
            : on_mesh(job)
                ? "loam_material_moved(at, loam_moved(Paint, SceneNormal * flip, SceneAltitude)"
                : "loam_material(at, Paint");
}

static void fill_unreal(const shader_job *job, loam_output *output, char field) {
    int layers = list_painted(job, field == 'l' ? output : NULL);
    bool moves = on_mesh(job) && !layers;
    if (field == 'w')
        loam_io_print(output, layers ? "LoamGiven" : moves ? "LoamMoved" : "float4");
    if (field == 'e' && (layers || moves))
        loam_io_print(output, layers ? "_given" : "_moved");
    if (field == 'v')
        loam_io_print(output,
                      moves ? "loam_moved(Paint, SceneNormal.xzy, SceneAltitude * 0.01)" : "Paint");
    if (field == 'x' && on_mesh(job))
        loam_io_print(output, " float2 uv,");
    if (field == 'u' && on_mesh(job))
        loam_io_print(
            output,
            "    at = loam_point_uv(at, uv, ddx(uv), ddy(uv), float4(0.0, 0.0, 0.0, 0.0));\n");
    if (field == 'y' && on_mesh(job))
        loam_io_print(output, ", MeshUV");
    if (field == 'z' && moves)
        loam_io_print(output, ", SceneNormal, SceneAltitude");
    if (field == 'p' && !layers)
        loam_io_print(output, ", Paint");
    if (field == 'g' && layers)
        loam_io_print(output, "LoamGiven Paint = loam_given_none();\n");
    for (int i = 0; i < layers; i++) {
        if (field == 'p')
            loam_io_print(output, ", Layer%d", i);
        if (field == 'g')
            loam_io_print(output, "Paint = loam_given_add(Paint, %d, Layer%d);\n", i, i);
    }
    if (field == 't')
        print_textures(job, output, ", #");
    if (field == 'b')
        print_textures(job, output, "loam_# = #;\n");
    if (field == 'r' || field == 'k')
        loam_io_print(output, "%s", texture_that(job, field == 'r'));
}

static loam_status wrap(shader_job *job, const char *shipped, shader_fill fill) {
    return loam_io_shader_code(job, loam_path_name(shipped), (const char *[]){shipped, NULL}, fill);
}

loam_status loam_io_shader_for_hlsl(shader_job *job) {
    LOAM_TRY(wrap(job, "unity/loam_unity.hlsl", fill_unity));
    LOAM_TRY(wrap(job, "unreal/loam_unreal.ush", fill_unreal));
    LOAM_TRY(wrap(job, "unreal/loam_unreal_node.txt", fill_unreal));
    LOAM_TRY(wrap(job, "unity/LoamImporter.cs", fill_unity));
    if (job->settings.weights != LOAM_WEIGHTS_GIVEN)
        return LOAM_OK;
    return wrap(job, "unity/LoamTerrain.cs", fill_unity);
}
