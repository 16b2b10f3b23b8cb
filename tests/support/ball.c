#include "support/ball.h"

static void place(int face, double s, double t, double dent, float position[3]) {
    int axis = face / 2;
    double p[3], length = sqrt(1 + s * s + t * t);
    p[axis] = (face % 2 ? -1 : 1) / length;
    p[(axis + 1) % 3] = (face % 2 ? -s : s) / length;
    p[(axis + 2) % 3] = t / length;
    for (int k = 0; k < 3; k++)
        position[k] = (float)(p[k] * (1 - dent * exp((p[2] - 1) * 30)));
}

loam_mesh_desc ball_mesh(int cells, double dent) {
    int side = cells + 1, count = 6 * side * side;
    float(*positions)[3] = check_allocate((size_t)count, sizeof *positions);
    float(*uvs)[2] = check_allocate((size_t)count, sizeof *uvs);
    float(*colors)[4] = check_allocate((size_t)count, sizeof *colors);
    uint32_t *indices = check_allocate(36 * (size_t)(cells * cells), sizeof *indices),
             *next = indices;
    for (int at = 0; at < count; at++) {
        int face = at / (side * side), i = at % side, j = at / side % side;
        int column = face % 3, row = face / 3;
        double s = (2.0 * i - cells) / cells, t = (2.0 * j - cells) / cells;
        double half = 0.15 - 0.01 * face;
        place(face, s, t, dent, positions[at]);
        uvs[at][0] = (float)((column + 0.5) / 3 + half * (face % 2 ? -s : s));
        uvs[at][1] = (float)((row + 0.5) / 2 - half * t);
        colors[at][0] = 0.5f + 0.5f * positions[at][0];
        const int corners[6] = {0, 1, side + 1, 0, side + 1, side};
        for (int k = 0; k < 6 && i < cells && j < cells; k++)
            *next++ = (uint32_t)(at + corners[k]);
    }
    return (loam_mesh_desc){.struct_size = sizeof(loam_mesh_desc),
                            .vertex_count = count,
                            .triangle_count = 12 * cells * cells,
                            .positions = *positions,
                            .uvs = *uvs,
                            .colors = *colors,
                            .indices = indices};
}

scene *scene_on_mesh(const loam_context *context, const loam_mesh_desc *desc, int side) {
    loam_surface *surface;
    context = context ? context : scene_context(NULL);
    check_ok(loam_mesh_create(context, desc, &surface, &check_error));
    return scene_on(context, surface, side, side);
}
