/* A material as a Godot shader, and as a resource that binds its textures. */
#include "shader/job.h"

#include <string.h>

static bool has_parameter(const shader_job *job, const char *name) {
    const loam_shader_parameter *it;
    for (int i = 0; (it = loam_shader_parameter_at(job->shader, i)); i++)
        if (strcmp(it->name, name) == 0)
            return true;
    return false;
}

static void print_textures(const shader_job *job, loam_output *output, bool as_parameters) {
    const loam_shader_texture *it;
    for (int i = 0; (it = loam_shader_texture_at(job->shader, i)); i++) {
        if (as_parameters)
            loam_io_print(output, "shader_parameter/%s = ExtResource(\"%s\")\n", it->name,
                          it->name);
        else
            loam_io_print(output,
                          "[ext_resource type=\"CompressedTexture2DArray\" "
                          "path=\"textures/%s.ctexarray\" id=\"%s\"]\n",
                          shader_short_name(it), it->name);
    }
    if (job->package.ground[0] > 0)
        loam_io_print(output,
                      as_parameters
                          ? "shader_parameter/loam_terrain_normals = ExtResource(\"ground\")\n"
                          : "[ext_resource type=\"CompressedTexture2DArray\" "
                            "path=\"ground/normals.ctexarray\" id=\"ground\"]\n");
}

static void fill(const shader_job *job, loam_output *output, char field) {
    const shader_package *package = &job->package;
    bool given = package->include != NULL, mesh = job->surface.kind == LOAM_SURFACE_MESH;
    /* An export of selected scenes would lose an included file. */
    if (field == 'i' && job->desc.format == LOAM_SHADER_GODOT)
        loam_output_write(output, job->info.text, strlen(job->info.text), NULL);
    else if (field == 'i')
        loam_io_print(output, "#include \"loam_material.gdshaderinc\"\n");
    else if (field == 's' && !has_parameter(job, "loam_season"))
        loam_io_print(output, "uniform float loam_season : hint_range(0.0, 1.0) = %s;\n",
                      loam_io_decimal(job->settings.season).text);
    else if (field == 'v' && job->settings.debug)
        loam_io_print(output, "#define LOAM_VIEWS\n");
    else if (field == 'g' && package->ground[0] > 0)
        loam_io_print(output, "#define LOAM_GROUND_SIZE vec2(%s, %s)\n",
                      loam_io_decimal(package->ground[0]).text,
                      loam_io_decimal(package->ground[1]).text);
    else if (field == 'w')
        loam_io_print(output, given ? "LoamGiven" : mesh ? "LoamMoved" : "vec4");
    else if (field == 'e' && (given || mesh))
        loam_io_print(output, given ? "_given" : "_moved");
    else if (field == 'n')
        loam_io_print(output, "loam_material");
    else if (field == 'f')
        loam_io_print(output, package->follows_node || (job->desc.format == LOAM_SHADER_GODOT &&
                                                        job->surface.kind == LOAM_SURFACE_PLANET)
                                  ? "true"
                                  : "false");
    else if (field == 'r' || field == 'p')
        print_textures(job, output, field == 'p');
}

/* Its resource is the terrain's, with another shader and without the terrain's normals. */
static void fill_seated(const shader_job *job, loam_output *output, char field) {
    shader_job seated = *job;
    seated.package.ground[0] = 0;
    if (field == 'n')
        loam_io_print(output, "loam_seated");
    else
        fill(&seated, output, field);
}

loam_status loam_io_shader_for_godot(shader_job *job) {
    static const char *const outputs = "godot/outputs.gdshaderinc";
    if (job->package.include)
        return loam_io_shader_code(job, loam_path_name(job->package.include),
                                   (const char *[]){outputs, job->package.include, NULL}, fill);
    const char *parts[] = {"godot/head.gdshader", outputs,
                           job->surface.kind == LOAM_SURFACE_MESH ? "godot/prop.gdshader"
                                                                  : "godot/material.gdshader",
                           NULL};
    LOAM_TRY(loam_io_shader_code(job, "loam_material.gdshader", parts, fill));
    parts[2] = "godot/seated.gdshader";
    if (job->settings.seat)
        LOAM_TRY(loam_io_shader_code(job, "loam_seated.gdshader", parts, fill));
    if (job->desc.format != LOAM_SHADER_GODOT)
        return LOAM_OK;
    LOAM_TRY(loam_io_shader_code(job, "loam_material.tres",
                                 (const char *[]){"godot/loam_material.tres", NULL}, fill));
    if (job->settings.seat)
        LOAM_TRY(loam_io_shader_code(job, "loam_seated.tres",
                                     (const char *[]){"godot/loam_material.tres", NULL},
                                     fill_seated));
    for (const shipped_file *file = loam_io_shipped_files; file->name; file++) {
        loam_path path;
        if (!strstr(file->name, "godot/addons/"))
            continue;
        LOAM_TRY(loam_io_shader_path(job, strstr(file->name, "addons/"), &path));
        LOAM_TRY(
            loam_outputs_add(job->outputs, path.text, file->text, strlen(file->text), job->error));
    }
    return LOAM_OK;
}
