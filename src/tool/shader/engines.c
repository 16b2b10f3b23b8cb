/* Wrappers that fit a material to Unity's Shader Graph, Unreal's Custom node and Godot. Each takes
 * the engine's axes and units to Loam's and back. */
#include "shader.h"

#include <string.h>

static void add(const shader_job *job, const char **text, const char *more) {
    *text = tool_format(job->tool, "%s%s", *text, more);
}

/* Both engines hand their textures to a function, which stores them for the reads. */
static const char *begin_hlsl(const shader_job *job, const char *guard) {
    return tool_format(job->tool,
                       "#ifndef %s\n#define %s\n"
                       "#define LOAM_RESOURCE(type, name, place) static type name\n"
                       "#define LOAM_PARAMETER(type, name, value) static type name = value\n\n%s",
                       guard, guard, job->info.text);
}

/* Each $ of the pattern becomes the texture's name, without "loam_". */
static void add_for(const shader_job *job, const char **text, const char *pattern,
                    const loam_shader_texture *texture) {
    const char *filled = "";
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 1)
        filled = tool_format(job->tool, "%s%.*s%s", filled, (int)(mark - pattern), pattern,
                             texture->name + strlen("loam_"));
    *text = tool_format(job->tool, "%s%s%s", *text, filled, pattern);
}

static void add_for_each_texture(const shader_job *job, const char **text, const char *pattern) {
    for (int i = 0; loam_shader_texture_at(job->shader, i); i++)
        add_for(job, text, pattern, loam_shader_texture_at(job->shader, i));
}

/* Some texture whose sampler wraps in this way; any, if none does. */
static const loam_shader_texture *texture_that(const shader_job *job, bool repeats) {
    const loam_shader_texture *found = loam_shader_texture_at(job->shader, 0), *texture;
    for (int i = 0; (texture = loam_shader_texture_at(job->shader, i)); i++) {
        if (texture->repeats == repeats && texture->levels > 1)
            return texture;
        if (texture->repeats == repeats)
            found = texture;
    }
    return found;
}

static loam_status write_unity(shader_job *job) {
    const char *code = begin_hlsl(job, "LOAM_UNITY");
    add(job, &code,
        "\n// For a Custom Function node named Loam, with these ports in this order. Position is\n"
        "// in metres from LOAM_ANCHOR, with +Z north. Normals are in world space.\n"
        "void Loam_float(float3 Position, float3 Normal, float4 Paint, float Season,\n");
    add_for_each_texture(job, &code, "                UnityTexture2DArray $,\n");
    add(job, &code,
        "                out float3 BaseColor, out float3 WorldNormal, out float Smoothness,\n"
        "                out float Occlusion, out float Metallic) {\n");
    add_for_each_texture(job, &code, "    loam_$ = $.tex;\n");
    add_for(job, &code, "    loam_repeat = $.samplerstate;\n", texture_that(job, true));
    add_for(job, &code, "    loam_clamp = $.samplerstate;\n", texture_that(job, false));
    add(job, &code,
        "    float3 flip = float3(1.0, 1.0, -1.0);\n"
        "    float3 p = Position * flip;\n"
        "    LoamPoint at = loam_point(p, ddx(p), ddy(p), Normal * flip);\n"
        "    LoamSample s = loam_material(at, Paint, Season);\n"
        "    float3 orm = loam_sample_orm(s);\n"
        "    BaseColor = loam_sample_color(s);\n"
        "    WorldNormal = loam_sample_world_normal(s, at) * flip;\n"
        "    Smoothness = 1.0 - orm.y;\n"
        "    Occlusion = orm.x;\n"
        "    Metallic = orm.z;\n"
        "}\n\n#endif\n");
    return shader_write_text(job, "loam_unity.hlsl", code);
}

static loam_status write_unreal(shader_job *job) {
    const char *code = begin_hlsl(job, "LOAM_UNREAL");
    add(job, &code,
        "\n// For the Custom node in loam_unreal_node.txt. The position is in centimetres from\n"
        "// LOAM_ANCHOR, with +Y south and +Z up. Normals are in world space.\n"
        "float3 loam_unreal(float3 position, float3 normal, float4 paint, float season,\n"
        "                   out float3 world_normal, out float3 orm) {\n"
        "    float3 p = position.xzy * 0.01;\n"
        "    LoamPoint at = loam_point(p, ddx(p), ddy(p), normal.xzy);\n"
        "    LoamSample s = loam_material(at, paint, season);\n"
        "    world_normal = loam_sample_world_normal(s, at).xzy;\n"
        "    orm = loam_sample_orm(s);\n"
        "    return loam_sample_color(s);\n"
        "}\n\n#endif\n");
    TOOL_TRY(shader_write_text(job, "loam_unreal.ush", code));

    const char *node = "";
    add(job, &node,
        "// The Code of a Custom node with Output Type CMOT Float 3: the base colour.\n"
        "// Include File Paths: /Project/loam_unreal.ush\n"
        "// Additional Outputs: WorldNormal and ORM, both CMOT Float 3\n"
        "// Inputs: Position, Normal, Paint, Season");
    add_for_each_texture(job, &node, ", $");
    add_for_each_texture(job, &node, "\nloam_$ = $;");
    add_for(job, &node, "\nloam_repeat = $Sampler;\n", texture_that(job, true));
    add_for(job, &node, "loam_clamp = $Sampler;\n", texture_that(job, false));
    add(job, &node, "return loam_unreal(Position, Normal, Paint, Season, WorldNormal, ORM);\n");
    return shader_write_text(job, "loam_unreal_node.txt", node);
}

/* With parameters, the material has a season of its own. */
static const char *godot_shader(const shader_job *job) {
    bool own = job->desc.parameters;
    return tool_format(
        job->tool,
        "shader_type spatial;\n"
        "\n"
        "#include \"loam_material.gdshaderinc\"\n"
        "\n"
        "// Where LOAM_ANCHOR lies in the scene.\n"
        "uniform vec3 loam_corner = vec3(0.0);\n"
        "%s"
        "\n"
        "varying vec3 loam_position;\n"
        "\n"
        "void vertex() {\n"
        "    loam_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz - loam_corner;\n"
        "}\n"
        "\n"
        "void fragment() {\n"
        "    vec3 facing = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).xyz;\n"
        "    LoamPoint at = loam_point(loam_position, dFdx(loam_position), dFdy(loam_position), "
        "facing);\n"
        "    LoamSample s = loam_material(at, COLOR, %s);\n"
        "    vec3 orm = loam_sample_orm(s);\n"
        "    ALBEDO = loam_sample_color(s);\n"
        "    NORMAL = (VIEW_MATRIX * vec4(loam_sample_world_normal(s, at), 0.0)).xyz;\n"
        "    AO = orm.x;\n"
        "    ROUGHNESS = orm.y;\n"
        "    METALLIC = orm.z;\n"
        "}\n",
        own ? "" : "uniform float loam_season : hint_range(0.0, 1.0) = 0.0;\n",
        own ? "0.0" : "loam_season");
}

loam_status shader_write_wrappers(shader_job *job) {
    if (job->desc.language == LOAM_LANGUAGE_GODOT)
        return shader_write_text(job, "loam_material.gdshader", godot_shader(job));
    if (job->desc.language != LOAM_LANGUAGE_HLSL)
        return LOAM_OK;
    TOOL_TRY(write_unity(job));
    return write_unreal(job);
}
