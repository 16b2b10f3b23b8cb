/* A terrain that is edited while it is drawn, in OpenGL 3.3.
 *
 *     example_opengl loam-demo/materials
 *
 * The left button digs, the right one paints a path, and the wheel moves the snow line. The
 * material is generated once. A dig or a dab makes a new world from the old, and bakes again only
 * the weights that it changed. The snow is laid over them in the shader, by a uniform. */
#include <epoxy/gl.h>
#include <loam/io/files.h>
#include <loam/io/material_files.h>
#include <loam/loam.h>

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CELLS = 256, /* across the terrain, the paint and the map of weights */
    METRES = 32,
    BRUSH = 12, /* its radius, in cells */
    WINDOW = 768
};

/* The four before the snow have a channel each in the map of weights. */
enum {
    GRASS,
    ROCK,
    SOIL,
    PATH,
    SNOW,
    LAYERS
};

static loam_error error;
static loam_context *context;
static loam_material *materials[LAYERS];
static loam_condition rules[LAYERS];
static loam_layer_desc layers[LAYERS];
static loam_surface *terrain;
static loam_world *world;
static float altitudes[CELLS + 1][CELLS + 1], paint[CELLS][CELLS];
static GLuint program;
static int weights_unit; /* the altitudes have texture unit 0, and the material those after it */

static void require(bool holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void must(loam_status status) {
    require(status == LOAM_OK, error.message);
}

static void add_layer(int index, const char *folder, const char *name, float repeat) {
    loam_path path;
    loam_material_files *files;
    loam_material_desc maps = {.struct_size = sizeof maps};
    must(loam_path_join(folder, name, &path, &error));
    loam_material_files_desc source = {sizeof source, .source = path.text};
    must(loam_material_files_read(context, &source, &files, &error));
    loam_material_files_describe(files, &maps);
    must(loam_material_create(context, &maps, &materials[index], &error));
    loam_material_files_destroy(files);
    layers[index] = loam_layer_default();
    layers[index].name = name;
    layers[index].material = materials[index];
    layers[index].repeat = repeat;
}

static void add_rule(int index, loam_field field, double above, double fade) {
    rules[index] = loam_condition_default();
    rules[index].field = field;
    rules[index].above = (loam_quantity){above, LOAM_UNIT_FIELD};
    rules[index].fade = (loam_quantity){fade, LOAM_UNIT_FIELD};
    layers[index].conditions = &rules[index];
    layers[index].condition_count = 1;
}

static void describe(const char *folder) {
    for (int z = 0; z <= CELLS; z++)
        for (int x = 0; x <= CELLS; x++)
            altitudes[z][x] = (float)(7 * exp(-(pow(x - 170, 2) + pow(z - 80, 2)) / 2600) +
                                      0.4 * sin(x / 19.0) * cos(z / 23.0));
    loam_terrain_desc ground = {sizeof ground, CELLS + 1, CELLS + 1, METRES,
                                .altitudes = *altitudes};
    must(loam_terrain_create(context, &ground, &terrain, &error));
    add_layer(GRASS, folder, "Grass", 4);
    add_layer(ROCK, folder, "Rock", 8);
    add_layer(SOIL, folder, "Soil", 4);
    add_layer(PATH, folder, "Cobbles", 4);
    add_layer(SNOW, folder, "Snow", 6);
    add_rule(ROCK, LOAM_FIELD_SLOPE, 36, 16);
    add_rule(SOIL, LOAM_FIELD_CAVITY, 0.03, 0.03);
    add_rule(SNOW, LOAM_FIELD_ALTITUDE, 5, 2);
    layers[ROCK].firmness = layers[PATH].firmness = 1;
    layers[PATH].amount = 0;
    layers[PATH].paint.image = (loam_image){paint, CELLS, CELLS, 1, LOAM_F32, 0};
    layers[SNOW].over = true;
}

static void make_world(int layer_count, const loam_change *change) {
    loam_world *previous = world;
    loam_world_desc desc = {sizeof desc,
                            terrain,
                            layers,
                            layer_count,
                            .previous = previous,
                            .changes = change,
                            .change_count = change != NULL};
    must(loam_world_create(context, &desc, &world, &error));
    loam_world_destroy(previous);
}

/* The eye looks north and down from afar. `under_pointer` undoes this. */
static const char vertex_code[] =
    "#version 330 core\n"
    "uniform sampler2D altitudes;\n"
    "uniform float metres;\n"
    "out vec3 position, normal;\n"
    "int cells = textureSize(altitudes, 0).x - 1;\n"
    "float up(ivec2 at) { return texelFetch(altitudes, clamp(at, 0, cells), 0).r; }\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2), step = ivec2(1, 0);\n"
    "    float cell = metres / float(cells);\n"
    "    position = vec3(at.x * cell, up(at), at.y * cell);\n"
    "    normal = vec3(up(at - step) - up(at + step), 2.0 * cell,\n"
    "                  up(at - step.yx) - up(at + step.yx));\n"
    "    vec3 p = position * 2.0 / metres - vec3(1, 0, 1);\n"
    "    gl_Position = vec4(p.x, 0.6 * p.y - 0.8 * p.z, -0.4 * p.y - 0.3 * p.z, 1);\n"
    "}\n";

static const char fragment_code[] =
    "in vec3 position, normal;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    LoamPoint at = loam_point(position, dFdx(position), dFdy(position), normalize(normal));\n"
    "    LoamSample s = loam_material(at, vec4(0), 0.0);\n"
    "    float sun = max(dot(loam_sample_world_normal(s, at), vec3(-0.6, 0.64, 0.48)), 0.0);\n"
    "    vec3 lit = loam_sample_color(s) * (sun + 0.3 * loam_sample_orm(s).x);\n"
    "    color = vec4(pow(lit, vec3(1.0 / 2.2)), 1);\n"
    "}\n";

/* The nearest cell that reaches up to the pointer. */
static bool under_pointer(int x, int y, int cell[2]) {
    cell[0] = x * CELLS / WINDOW;
    for (cell[1] = CELLS - 1; x >= 0 && x < WINDOW && cell[1] >= 0; cell[1]--)
        if (1.2 * altitudes[cell[1]][cell[0]] / METRES - 0.8 * (2.0 * cell[1] / CELLS - 1) >=
            1 - 2.0 * y / WINDOW)
            return true;
    return false;
}

static void attach(GLenum stage, int count, const char *const *code) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, code, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof error.message, NULL, error.message);
    require(compiled, error.message);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void bind_new_texture(int unit, GLenum target, bool mips, GLint wrap) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, mips ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
}

/* With Loam's own mips, which hold what the blend needs from afar. */
static void upload(const loam_shader *shader, int index) {
    const loam_shader_texture *it = loam_shader_texture_at(shader, index);
    bind_new_texture(index + 1, GL_TEXTURE_2D_ARRAY, it->levels > 1,
                     it->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glUniform1i(glGetUniformLocation(program, it->name), index + 1);
    weights_unit = SDL_strcmp(it->name, "loam_weights") == 0 ? index + 1 : weights_unit;
    uint8_t *texels = malloc((size_t)it->width * it->height * it->slices * 4);
    require(texels, "out of memory");
    for (int level = 0; level < it->levels; level++) {
        int width = SDL_max(it->width >> level, 1), height = SDL_max(it->height >> level, 1);
        for (int slice = 0; slice < it->slices; slice++)
            must(loam_shader_read(shader, index, slice, level,
                                  texels + (size_t)slice * width * height * 4, &error));
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, it->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width,
                     height, it->slices, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    free(texels);
}

/* Returns the uniform of the snow line. */
static GLint make_material(void) {
    loam_shader_desc desc = {
        sizeof desc,        world,       .weights = LOAM_WEIGHTS_SPLAT, .map_size = CELLS,
        .parameters = true, .lean = true};
    loam_shader *shader;
    loam_shader_info info = {.struct_size = sizeof info};
    must(loam_shader_create(&desc, &shader, &error));
    loam_shader_describe(shader, &info);
    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, 1, (const char *[]){vertex_code});
    attach(GL_FRAGMENT_SHADER, 3,
           (const char *[]){"#version 330 core\n", info.text, fragment_code});
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "metres"), METRES);
    for (int i = 0; loam_shader_texture_at(shader, i); i++)
        upload(shader, i);
    GLint snow_line = -1;
    const loam_shader_parameter *it;
    for (int i = 0; (it = loam_shader_parameter_at(shader, i)); i++)
        if (it->layer == SNOW && SDL_strcmp(it->key, "altitude.above") == 0)
            snow_line = glGetUniformLocation(program, it->name);
    loam_shader_destroy(shader);
    return snow_line;
}

/* Bakes the weights that the last edit changed, into their place in the material's map. */
static void update_weights(void) {
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &info);
    const double *area = info.weights_changed, per_metre = (double)CELLS / METRES;
    loam_rect rect = {.x = (int)(area[0] * per_metre), .y = (int)(area[1] * per_metre)};
    rect.width = SDL_min((int)ceil((area[0] + area[2]) * per_metre), CELLS) - rect.x;
    rect.height = SDL_min((int)ceil((area[1] + area[3]) * per_metre), CELLS) - rect.y;
    static uint16_t planes[SNOW][CELLS * CELLS], texels[CELLS * CELLS][SNOW];
    loam_image images[SNOW];
    for (int k = 0; k < SNOW; k++)
        images[k] = (loam_image){planes[k], rect.width, rect.height, 1, LOAM_U16, 0};
    loam_bake_desc bake = {
        sizeof bake, {.columns = CELLS, .rows = CELLS}, .rect = rect, .weights = images};
    must(loam_world_bake(world, &bake, &error));
    for (int i = 0; i < rect.width * rect.height * SNOW; i++)
        texels[i / SNOW][i % SNOW] = planes[i % SNOW][i / SNOW];
    glActiveTexture(GL_TEXTURE0 + weights_unit);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, rect.x, rect.y, 0, rect.width, rect.height, 1, GL_RGBA,
                    GL_UNSIGNED_SHORT, texels);
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
}

static void upload_altitudes(void) {
    glActiveTexture(GL_TEXTURE0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, CELLS + 1, CELLS + 1, 0, GL_RED, GL_FLOAT, altitudes);
}

static void brush(int x, int y, bool digs) {
    int at[2];
    if (!under_pointer(x, y, at))
        return;
    for (int z = SDL_max(at[1] - BRUSH, 0); z < SDL_min(at[1] + BRUSH, CELLS); z++)
        for (int i = SDL_max(at[0] - BRUSH, 0); i < SDL_min(at[0] + BRUSH, CELLS); i++) {
            float inside = (float)fmax(1 - pow(hypot(i - at[0], z - at[1]) / BRUSH, 2), 0);
            if (digs)
                altitudes[z][i] -= 0.25f * inside * inside;
            else
                paint[z][i] = fmaxf(paint[z][i], fminf(1.5f * inside, 1));
        }
    loam_rect rect = {at[0] - BRUSH, at[1] - BRUSH, 2 * BRUSH, 2 * BRUSH};
    make_world(SNOW, &(loam_change){digs ? NULL : paint, rect});
    update_weights();
    if (digs)
        upload_altitudes();
}

static void run(SDL_Window *window, GLint snow_line) {
    float snow = (float)rules[SNOW].above.value;
    SDL_Event event;
    do {
        glUniform1f(snow_line, snow);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (CELLS + 1), CELLS);
        require(glGetError() == GL_NO_ERROR, "OpenGL reports an error");
        SDL_GL_SwapWindow(window);
        require(SDL_WaitEvent(&event), SDL_GetError());
        do {
            if (event.type == SDL_MOUSEWHEEL)
                snow += 0.25f * (float)event.wheel.y;
            else if (event.type == SDL_MOUSEBUTTONDOWN)
                brush(event.button.x, event.button.y, event.button.button == SDL_BUTTON_LEFT);
            else if (event.type == SDL_MOUSEMOTION && event.motion.state)
                brush(event.motion.x, event.motion.y, event.motion.state & SDL_BUTTON_LMASK);
        } while (event.type != SDL_QUIT && SDL_PollEvent(&event));
    } while (event.type != SDL_QUIT);
}

int main(int count, char **words) {
    require(count == 2, "usage: example_opengl FOLDER, which holds the demo's materials");
    must(loam_context_create(NULL, &context, &error));
    describe(words[1]);

    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window =
        SDL_CreateWindow("Loam: dig, paint, and turn the wheel", SDL_WINDOWPOS_CENTERED,
                         SDL_WINDOWPOS_CENTERED, WINDOW, WINDOW, SDL_WINDOW_OPENGL);
    require(window && SDL_GL_CreateContext(window), SDL_GetError());
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glEnable(GL_DEPTH_TEST);
    bind_new_texture(0, GL_TEXTURE_2D, false, GL_CLAMP_TO_EDGE);
    upload_altitudes();

    make_world(LAYERS, NULL);
    GLint snow_line = make_material();
    /* From here on, the world is only the weights under the snow. */
    make_world(SNOW, NULL);
    update_weights();
    run(window, snow_line);

    SDL_Quit();
    loam_world_destroy(world);
    loam_surface_destroy(terrain);
    for (int i = 0; i < LAYERS; i++)
        loam_material_destroy(materials[i]);
    loam_context_destroy(context);
    return 0;
}
