#include "baking/preview.h"

#include <loam/internal/srgb.h>

#include <loam/io/image.h>
#include <loam/planet.h>

#include <math.h>

#define TONE_STEPS 4096
#define TONE_WHITE 4.0f /* the brightest light in the table */
#define TONE_KNEE 0.5f  /* brighter light is compressed, so that snow keeps its shape */
#define ROWS_PER_TASK 8
#define SHADOW_VOXELS 1.5 /* how far a step's shadow may reach east and south */
#define SHADOW_PIXELS 64
#define SHADOW_SLOPE 1.2f /* metres of step for each metre that it reaches */

/* The sun stands 35 degrees up in the north-west, as on maps: lit from below, hills read as pits.
 */
#define SUN_UP 0.5736f
#define SUN_ACROSS 0.5792f
static const float sun_color[3] = {1.75f, 1.60f, 1.35f};
static const float sky_color[3] = {0.24f, 0.30f, 0.41f};

typedef struct vector {
    float x, y, z;
} vector;

/* At one pixel: the local vertical, the picture's own right and top, and the way to the sun. */
typedef struct frame {
    vector up, right, top, sun;
} frame;

typedef struct lighting {
    const loam_bake_desc *baked;
    const loam_image *preview;
    const loam_surface *planet; /* or NULL */
    loam_surface_info surface;
    loam_image altitude; /* of voxels: the picture and `reach` more pixels north and west */
    int reach;
    float pixel; /* metres */
    float linear[256];
    uint8_t tone[TONE_STEPS]; /* by the square root of the light, for fine steps in the dark */
} lighting;

static float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector mix(vector a, float s, vector b, float t) {
    return (vector){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t};
}

static vector unit(vector a) {
    float scale = 1 / sqrtf(dot(a, a) + 1e-20f);
    return (vector){a.x * scale, a.y * scale, a.z * scale};
}

static float at_least(float value, float least) {
    return value > least ? value : least;
}

static vector direction_at(const lighting *light, double u, double v) {
    double d[3];
    loam_planet_direction(light->planet, light->baked->view.face, u, v, d);
    return (vector){(float)d[0], (float)d[1], (float)d[2]};
}

/* The sun is in the north-west wherever one stands, and overhead at the poles, which have none. */
static frame planet_frame(const lighting *light, int column, int row) {
    const loam_bake_desc *baked = light->baked;
    const loam_view *view = &baked->view;
    double u = (baked->rect.x + column + 0.5) / fmax(1, view->columns >> baked->level);
    double v = (baked->rect.y + row + 0.5) / fmax(1, view->rows >> baked->level);
    if (view->width > 0) {
        u = (view->x + u * view->width) / light->surface.width;
        v = (view->y + v * view->height) / light->surface.depth;
    }
    frame local = {.up = direction_at(light, u, v)};
    local.right = unit(mix(direction_at(light, u + 1e-3, v), 1, local.up, -1));
    local.top = unit(mix(direction_at(light, u, v - 1e-3), 1, local.up, -1));
    vector east = cross((vector){0, 1, 0}, local.up), north = cross(local.up, east);
    float across = SUN_ACROSS / at_least(sqrtf(dot(east, east)), 0.25f);
    local.sun = mix(local.up, SUN_UP, mix(north, 1, east, -1), across);
    return local;
}

static vector bumped(vector ground, const frame *local, const uint8_t *normal) {
    vector right = unit(mix(local->right, 1, ground, -dot(local->right, ground)));
    vector top = unit(mix(local->top, 1, ground, -dot(local->top, ground)));
    vector along = mix(right, normal[0] - 127.5f, top, normal[1] - 127.5f);
    return unit(mix(along, 1, ground, normal[2] - 127.5f));
}

/* How much sun gets past the steps to the north-west; their shadows fade with distance. */
static float unshadowed(const lighting *light, int x, int y) {
    if (!light->altitude.pixels)
        return 1;
    ptrdiff_t pitch = light->altitude.width;
    const float *here =
        (const float *)light->altitude.pixels + (y + light->reach) * pitch + x + light->reach;
    float shadow = 0;
    for (int step = 1; step <= light->reach; step++) {
        float rise = here[-step * (pitch + 1)] - *here;
        if (rise > 0)
            shadow = at_least(shadow, (1 - (step - 0.5f) * light->pixel * SHADOW_SLOPE / rise) *
                                          (1 - (step - 1.0f) / light->reach));
    }
    return 1 - shadow;
}

static void light_pixel(const lighting *light, const frame *local, size_t at, float sunlit) {
    const loam_bake_desc *baked = light->baked;
    const float *xyz = (const float *)baked->ground_normal.pixels + at;
    const uint8_t *color = baked->color.pixels, *orm = baked->orm.pixels;
    vector ground = {xyz[0], xyz[1], xyz[2]}, normal = ground;
    /* A mesh's charts lie every way, so its maps are lit as one flat sheet. */
    if (light->surface.kind == LOAM_SURFACE_MESH)
        ground = normal = local->up;
    if (baked->normal.pixels)
        normal = bumped(ground, local, (const uint8_t *)baked->normal.pixels + at);
    float open = orm ? orm[at] * (1 / 255.0f) : 1;
    /* No bump catches the sun on a slope that faces away from it. */
    float facing = 1 - at_least(1 - at_least(dot(ground, local->sun) * 8 + 0.5f, 0), 0);
    float sun = at_least(dot(normal, local->sun), 0) * facing * sunlit * (0.6f + 0.4f * open);
    float sky = (0.55f + 0.45f * dot(normal, local->up)) * open;
    for (int k = 0; k < 3; k++) {
        float lit = light->linear[color[at + k]] * (sun * sun_color[k] + sky * sky_color[k]);
        int step = (int)(sqrtf(at_least(lit, 0) * (1 / TONE_WHITE)) * (TONE_STEPS - 1) + 0.5f);
        ((uint8_t *)light->preview->pixels)[at + k] =
            light->tone[step < TONE_STEPS ? step : TONE_STEPS - 1];
    }
}

static void light_rows(void *data, int task) {
    const lighting *light = data;
    int width = light->preview->width, first = task * ROWS_PER_TASK;
    frame local = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-SUN_ACROSS, SUN_UP, -SUN_ACROSS}};
    for (int y = first; y < first + ROWS_PER_TASK && y < light->preview->height; y++) {
        for (int x = 0; x < width; x++) {
            if (light->planet)
                local = planet_frame(light, x, y);
            light_pixel(light, &local, ((size_t)y * width + x) * 3, unshadowed(light, x, y));
        }
    }
}

static void fill_tables(lighting *light) {
    for (int i = 0; i < 256; i++)
        light->linear[i] = loam_srgb_to_linear((float)i / 255);
    for (int i = 0; i < TONE_STEPS; i++) {
        double root = (double)i / (TONE_STEPS - 1), lit = root * root * TONE_WHITE;
        double over = (lit - TONE_KNEE) / (1 - TONE_KNEE);
        if (over > 0)
            lit = TONE_KNEE + (1 - TONE_KNEE) * over / (1 + over);
        light->tone[i] = (uint8_t)lrintf(loam_linear_to_srgb((float)lit) * 255);
    }
}

/* From above, every voxel's top is lit alike, and only shadows show the steps. */
static loam_status bake_steps(tool_run *tool, tool_baker *baker, lighting *light) {
    const loam_bake_desc *baked = light->baked;
    double width = baked->view.width > 0 ? baked->view.width : light->surface.width;
    light->pixel = (float)(width / fmax(1, baked->view.columns >> baked->level));
    int reach =
        (int)fmin(ceil(SHADOW_VOXELS * light->surface.spacing / light->pixel), SHADOW_PIXELS);
    loam_rect rect = baked->rect;
    loam_bake_desc desc = {
        .struct_size = sizeof desc,
        .view = baked->view,
        .level = baked->level,
        .rect = {rect.x - reach, rect.y - reach, rect.width + reach, rect.height + reach}};
    LOAM_TRY(loam_image_allocate(tool->context, desc.rect.width, desc.rect.height, 1, LOAM_F32,
                                 &light->altitude, tool->error));
    light->reach = reach;
    desc.altitude = light->altitude;
    return tool_baker_bake(baker, &desc);
}

loam_status preview_light(tool_run *tool, tool_baker *baker, const loam_bake_desc *baked,
                          const loam_surface *surface, const loam_image *preview) {
    lighting light = {
        .baked = baked, .preview = preview, .surface.struct_size = sizeof light.surface};
    loam_surface_describe(surface, &light.surface);
    light.planet = light.surface.kind == LOAM_SURFACE_PLANET ? surface : NULL;
    fill_tables(&light);
    loam_status status = LOAM_OK;
    if (light.surface.kind == LOAM_SURFACE_VOXELS)
        status = bake_steps(tool, baker, &light);
    if (status == LOAM_OK)
        loam_context_run(tool->context, (preview->height + ROWS_PER_TASK - 1) / ROWS_PER_TASK,
                         light_rows, &light);
    loam_image_release(tool->context, &light.altitude);
    return status;
}
