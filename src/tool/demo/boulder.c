/* A boulder about 2 m long: a ball cut by planes, with rounded edges and some lumps. It has no UVs,
 * and its origin is where the ground should meet it. */
#include "boulder.h"

#include <math.h>
#include <stdio.h>

enum {
    CELLS = 28, /* along each side of the cube that it starts as */
    SIDE = CELLS + 1,
    CUTS = 22,
    LINE_BYTES = 40
};

/* Of a Fibonacci spiral over the sphere. */
static double toward_cut(int index, const double direction[3]) {
    double y = 1 - (2.0 * index + 1) / CUTS, turn = index * 2.39996, ring = sqrt(1 - y * y);
    return (direction[0] * cos(turn) + direction[2] * sin(turn)) * ring + direction[1] * y;
}

static double radius(const double direction[3]) {
    double sum = 1, lumps = 0;
    for (int i = 0; i < CUTS; i++) {
        double along = toward_cut(i, direction);
        sum += pow(fmax(along, 0) / (0.66 + 0.3 * fmod(i * 0.7548777, 1)), 18);
        lumps += fabs(sin(along * (3 + i % 5) + i)) - 0.64;
    }
    return pow(sum, -1.0 / 18) * (1 + 0.022 * lumps);
}

static int write_vertex(char *text, int face, int column, int row) {
    static const double size[3] = {1.35, 1.05, 1.1};
    int sign = 1 - 2 * (face % 2), whole[3];
    whole[face / 2] = sign * CELLS;
    whole[(face / 2 + 1) % 3] = sign * (2 * column - CELLS);
    whole[(face / 2 + 2) % 3] = 2 * row - CELLS;
    double length = sqrt(whole[0] * whole[0] + whole[1] * whole[1] + whole[2] * whole[2]), p[3];
    for (int k = 0; k < 3; k++)
        p[k] = whole[k] / length;
    double scale = radius(p);
    return snprintf(text, LINE_BYTES, "v %.4f %.4f %.4f\n", p[0] * scale * size[0],
                    p[1] * scale * size[1] + 0.1, p[2] * scale * size[2]);
}

char *demo_make_boulder(const loam_context *context, size_t *size) {
    char *text = loam_context_allocate(context, (size_t)2 * 6 * SIDE * SIDE * LINE_BYTES),
         *at = text;
    if (!text)
        return NULL;
    for (int i = 0; i < 6 * SIDE * SIDE; i++)
        at += write_vertex(at, i / (SIDE * SIDE), i % SIDE, i / SIDE % SIDE);
    for (int i = 0; i < 6 * SIDE * SIDE; i++)
        if (i % SIDE < CELLS && i / SIDE % SIDE < CELLS)
            at += snprintf(at, LINE_BYTES, "f %d %d %d %d\n", i + 1, i + 2, i + SIDE + 2,
                           i + SIDE + 1);
    *size = (size_t)(at - text);
    return text;
}
