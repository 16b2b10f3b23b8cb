/* Rules on voxel faces: the library bakes each quad's opacities into an atlas. */
#include "render/surfaces/quads.h"

enum {
    ATLAS_WIDTH = 4096,
    USUAL_DENSITY = 4, /* texels along a voxel */
    MOST_DENSITY = 16, /* for a world with few faces */
    MOST_PATCH = MOST_DENSITY * QUAD_CHUNK,
    TASKS = 64
};

typedef struct painter {
    const render_scene *scene;
    const render_quads *quads;
    const loam_split *rules;
    int first; /* of the four channels in this slice of the atlas */
    int density;
    float season;
    uint16_t *texels;
    loam_error errors[TASKS];
} painter;

/* Shelves of patches of one height, each with a border of one texel. Returns the rows used. */
static int pack(render_quads *quads, int density) {
    int shelves[QUAD_CHUNK + 1][2] = {{0}}, rows = 0;
    for (int i = 0; i < quads->count; i++) {
        render_quad *quad = &quads->items[i];
        int *shelf = shelves[quad->height], width = quad->width * density + 2;
        if (shelf[0] == 0 || shelf[0] + width > ATLAS_WIDTH) {
            shelf[0] = 0;
            shelf[1] = rows;
            rows += quad->height * density + 2;
        }
        quad->atlas[0] = shelf[0] + 1;
        quad->atlas[1] = shelf[1] + 1;
        shelf[0] += width;
    }
    return rows;
}

static loam_status paint_quad(const painter *p, const render_quad *quad, uint16_t *values,
                              loam_error *error) {
    int width = quad->width * p->density, height = quad->height * p->density;
    double size = p->scene->info.spacing;
    int count = LOAM_MIN(p->rules->channel_count - p->first, 4), area = width * height;
    loam_image weights[LOAM_MAX_LAYERS] = {{0}};
    for (int k = 0; k < count; k++)
        weights[p->first + k] = (loam_image){values + k * area, width, height, 1, LOAM_U16, 0};
    loam_bake_desc desc = {
        .struct_size = sizeof desc,
        .view = {width, height, .width = quad->width * size, .height = quad->height * size},
        .season = p->season,
        .weights = weights};
    LOAM_TRY(loam_world_bake_face(p->rules->channels, quad->voxel,
                                  (loam_face)(LOAM_FACE_PX + quad->face), &desc, error));
    for (int y = -1; y <= height; y++)
        for (int x = -1; x <= width; x++) {
            size_t texel = (size_t)(quad->atlas[1] + y) * ATLAS_WIDTH + quad->atlas[0] + x;
            int at =
                LOAM_MIN(LOAM_MAX(y, 0), height - 1) * width + LOAM_MIN(LOAM_MAX(x, 0), width - 1);
            for (int k = 0; k < count; k++)
                p->texels[texel * 4 + k] = values[k * area + at];
        }
    return LOAM_OK;
}

static void paint_part(void *data, int task) {
    painter *p = data;
    loam_error *error = &p->errors[task];
    const loam_context *context = p->scene->tool->context;
    uint16_t *values = loam_context_allocate(context, sizeof *values * 4 * MOST_PATCH * MOST_PATCH);
    if (!values)
        loam_error_set(error, LOAM_ERROR_MEMORY, "out of memory");
    for (int i = task; values && i < p->quads->count && error->status == LOAM_OK; i += TASKS)
        error->status = paint_quad(p, &p->quads->items[i], values, error);
    loam_context_release(context, values);
}

static loam_status paint_slices(painter *p, const gpu_image *atlas) {
    const render_scene *scene = p->scene;
    for (p->first = 0; p->first < p->rules->channel_count; p->first += 4) {
        loam_context_run(scene->tool->context, TASKS, paint_part, p);
        for (int i = 0; i < TASKS; i++)
            if (p->errors[i].status != LOAM_OK) {
                *scene->tool->error = p->errors[i];
                return p->errors[i].status;
            }
        loam_rect all = {0, 0, ATLAS_WIDTH, atlas->desc.height};
        LOAM_TRY(gpu_image_write(scene->gpu, atlas, p->first / 4, 0, all, p->texels, 8));
    }
    return LOAM_OK;
}

loam_status render_quads_paint(const render_scene *scene, const loam_split *rules, float season,
                               render_quads *quads, int *density, gpu_image *atlas) {
    gpu_image_desc desc = {VK_FORMAT_R16G16B16A16_UNORM, 1, 1, .layers = 1};
    if (rules->channel_count == 0 || quads->count == 0)
        return gpu_image_create(scene->gpu, desc, atlas);
    double faces = 0;
    for (int i = 0; i < quads->count; i++)
        faces += quads->items[i].width * quads->items[i].height;
    *density = (int)render_clamp(sqrt(0x1p19 / faces), USUAL_DENSITY, MOST_DENSITY);
    desc.height = pack(quads, *density);
    while (desc.height > ATLAS_WIDTH && *density > 1)
        desc.height = pack(quads, --*density);
    desc.width = ATLAS_WIDTH;
    desc.layers = (rules->channel_count + 3) / 4;
    LOAM_TRY(gpu_image_create(scene->gpu, desc, atlas));
    painter p = {
        .scene = scene, .quads = quads, .rules = rules, .density = *density, .season = season};
    p.texels = render_allocate(scene, (size_t)desc.width * desc.height, 8);
    loam_status status = p.texels ? paint_slices(&p, atlas) : LOAM_ERROR_MEMORY;
    loam_context_release(scene->tool->context, p.texels);
    return status;
}
