#include "support/reference.h"

enum {
    RED,
    GREEN,
    BLUE,
    NORMAL_X, /* in a sample, a slope */
    NORMAL_Y,
    OCCLUSION,
    ROUGHNESS,
    METALNESS,
    HEIGHT,
    MAPS, /* what comes before is blended */
    RANK = MAPS,
    SPREAD,
    CHANNELS,
    MOST_MIPS = 16,
    MOST_LAYERS = 16
};

typedef struct sample {
    double at[CHANNELS];
} sample;

typedef struct grid {
    int width, height;
    sample *cells;
} grid;

typedef struct source {
    const loam_layer_desc *layer;
    loam_material_info info;
    grid mips[MOST_MIPS];
    double mean_height;
    double lean[MAPS]; /* each map's covariance with the rank */
} source;

typedef struct job {
    const scene *s;
    source sources[MOST_LAYERS];
    grid weights[MOST_LAYERS][MOST_MIPS]; /* mips, in channel 0 */
    sample least, most;
    double pixel; /* units across one pixel of level 0 */
} job;

typedef struct point {
    double x, y, footprint;
} point;

static double clamp(double x, double least, double most) {
    return fmin(fmax(x, least), most);
}

static double saturate(double x) {
    return clamp(x, 0, 1);
}

static void add(sample *sum, sample term, double weight) {
    for (int c = 0; c < CHANNELS; c++)
        sum->at[c] += term.at[c] * weight;
}

/* Sampling. */

static grid grid_make(int width, int height) {
    width = width > 1 ? width : 1;
    height = height > 1 ? height : 1;
    return (grid){width, height, check_allocate((size_t)width * height, sizeof(sample))};
}

static int fold(int i, int size, bool wrap) {
    return wrap ? (i % size + size) % size : (int)clamp(i, 0, size - 1);
}

static sample bilinear(const grid *g, double u, double v, bool wrap) {
    double x = u * g->width - 0.5, y = v * g->height - 0.5;
    int left = (int)floor(x), top = (int)floor(y);
    sample sum = {{0}};
    for (int j = top; j < top + 2; j++)
        for (int i = left; i < left + 2; i++)
            add(&sum, g->cells[fold(j, g->height, wrap) * g->width + fold(i, g->width, wrap)],
                (1 - fabs(x - i)) * (1 - fabs(y - j)));
    return sum;
}

static grid read_mip(const loam_material *material, const loam_material_info *info, int level) {
    grid g = grid_make(info->width >> level, info->height >> level);
    loam_image color = swatch_image(g.width, g.height, 4, LOAM_U8);
    loam_image surface = swatch_image(g.width, g.height, 4, LOAM_U8);
    loam_image relief = swatch_image(g.width, g.height, 4, LOAM_U16);
    check_ok(loam_material_read(material, LOAM_TEXTURE_COLOR, level, &color, &check_error));
    check_ok(loam_material_read(material, LOAM_TEXTURE_SURFACE, level, &surface, &check_error));
    check_ok(loam_material_read(material, LOAM_TEXTURE_RELIEF, level, &relief, &check_error));
    for (int y = 0; y < g.height; y++)
        for (int x = 0; x < g.width; x++) {
            double *at = g.cells[y * g.width + x].at;
            for (int c = 0; c < 3; c++)
                at[RED + c] = swatch_to_linear(swatch_get(&color, x, y, c));
            at[RANK] = (swatch_get(&color, x, y, 3) * 255 - 128) / 42.5;
            at[NORMAL_X] = swatch_get(&surface, x, y, 0) * 2 - 1;
            at[NORMAL_Y] = swatch_get(&surface, x, y, 1) * 2 - 1;
            at[ROUGHNESS] = swatch_get(&surface, x, y, 2);
            at[OCCLUSION] = swatch_get(&surface, x, y, 3);
            at[HEIGHT] = swatch_get(&relief, x, y, 0);
            at[METALNESS] = swatch_get(&relief, x, y, 1);
            at[SPREAD] = swatch_get(&relief, x, y, 2) * 1.5;
        }
    return g;
}

/* From a filtered texel to what the layer shows. */
static sample adjust(const loam_layer_desc *layer, sample s) {
    double *at = s.at, turn = layer->rotation * CHECK_PI / 180;
    double scale = layer->normal_strength / sqrt(1 - pow(at[NORMAL_X], 2) - pow(at[NORMAL_Y], 2));
    double x = at[NORMAL_X] * scale, y = at[NORMAL_Y] * scale;
    at[NORMAL_X] = x * cos(turn) - y * sin(turn);
    at[NORMAL_Y] = x * sin(turn) + y * cos(turn);
    for (int c = 0; c < 3; c++)
        at[RED + c] *= layer->tint[c];
    at[ROUGHNESS] =
        layer->roughness[0] + at[ROUGHNESS] * (layer->roughness[1] - layer->roughness[0]);
    double sign = layer->invert_height ? -1 : 1;
    at[HEIGHT] = saturate(0.5 + (at[HEIGHT] - 0.5) * layer->height_amplitude * sign);
    at[RANK] *= sign;
    return s;
}

static sample fetch(const source *from, point p) {
    const loam_layer_desc *layer = from->layer;
    double turn = layer->rotation * CHECK_PI / 180;
    double u = (p.x * cos(turn) - p.y * sin(turn)) / layer->repeat - layer->offset[0];
    double v = (p.x * sin(turn) + p.y * cos(turn)) / layer->repeat;
    v = v * from->info.width / from->info.height - layer->offset[1];
    double lod = log2(p.footprint * from->info.width / layer->repeat);
    lod = clamp(lod, 0, from->info.levels - 1);
    sample s = {{0}};
    add(&s, bilinear(&from->mips[(int)floor(lod)], u, v, true), 1 - (lod - floor(lod)));
    add(&s, bilinear(&from->mips[(int)ceil(lod)], u, v, true), lod - floor(lod));

    /* Between texel centres, the odds of the unresolved part of the ranks' variance grow. */
    double amid = 0, inside = pow(s.at[SPREAD], 2);
    for (int k = (int)floor(lod); k <= (int)ceil(lod); k++) {
        double x = u * from->mips[k].width - 0.5, y = v * from->mips[k].height - 0.5;
        double right = x - floor(x), down = y - floor(y);
        amid += 2 * (right * (1 - right) + down * (1 - down)) * (1 - fabs(lod - k));
    }
    double odds = 1 + 2 * amid * saturate(lod - 1);
    s.at[SPREAD] = sqrt(fmax(inside, odds * inside / (1 + (odds - 1) * inside)));
    return adjust(layer, s);
}

static void read_source(job *j, int index) {
    source *from = &j->sources[index];
    from->layer = &j->s->layers[index];
    assert_int_equal(from->layer->tiling, LOAM_TILING_REPEAT);
    from->info.struct_size = sizeof from->info;
    loam_material_describe(from->layer->material, &from->info);
    for (int level = 0; level < from->info.levels; level++)
        from->mips[level] = read_mip(from->layer->material, &from->info, level);

    int count = from->info.width * from->info.height;
    sample mean = {{0}};
    for (int i = 0; i < count; i++)
        add(&mean, adjust(from->layer, from->mips[0].cells[i]), 1.0 / count);
    from->mean_height = mean.at[HEIGHT];
    for (int i = 0; i < count; i++) {
        sample s = adjust(from->layer, from->mips[0].cells[i]);
        for (int c = 0; c < MAPS; c++) {
            if (c != NORMAL_X && c != NORMAL_Y)
                from->lean[c] += (s.at[c] - mean.at[c]) * s.at[RANK] / count;
            j->least.at[c] = fmin(j->least.at[c], s.at[c]);
            j->most.at[c] = fmax(j->most.at[c], s.at[c]);
        }
    }
}

/* Weights. */

static double opacity(const loam_layer_desc *layer, int x, int y) {
    double value = layer->amount;
    for (int k = 0; k < layer->condition_count; k++) {
        const loam_image *mask = &layer->conditions[k].mask.image;
        value *= swatch_get(mask, x % mask->width, y % mask->height, 0);
    }
    return value;
}

static void stack(const scene *s, int x, int y, double *weights) {
    double left = 1, total = 0;
    for (int i = s->count - 1; i >= 0; i--) {
        weights[i] = opacity(&s->layers[i], x, y);
        if (s->stacking == LOAM_STACKING_OVER)
            weights[i] = i ? weights[i] * left : left;
        left -= weights[i];
        total += weights[i];
    }
    for (int i = 0; i < s->count; i++)
        weights[i] = total > 0 ? weights[i] / total : i == 0;
}

static void weigh(job *j) {
    int width = j->s->view.columns, height = j->s->view.rows;
    for (int i = 0; i < j->s->count; i++)
        j->weights[i][0] = grid_make(width, height);
    for (int at = 0; at < width * height; at++) {
        double weights[MOST_LAYERS];
        stack(j->s, at % width, at / width, weights);
        for (int i = 0; i < j->s->count; i++)
            j->weights[i][0].cells[at].at[0] = weights[i];
    }
    for (int i = 0; i < j->s->count; i++)
        for (int level = 1; level < MOST_MIPS; level++) {
            grid g = j->weights[i][level] = grid_make(width >> level, height >> level);
            for (int y = 0; y < g.height; y++)
                for (int x = 0; x < g.width; x++)
                    g.cells[y * g.width + x] =
                        bilinear(&j->weights[i][level - 1], (x + 0.5) / g.width,
                                 (y + 0.5) / g.height, false);
        }
}

static void weights_at(const job *j, point p, int level, double *weights) {
    double u = p.x / j->pixel / j->s->view.columns, v = p.y / j->pixel / j->s->view.rows;
    for (int i = 0; i < j->s->count; i++)
        weights[i] = bilinear(&j->weights[i][level], u, v, false).at[0];
}

/* Methods. Each turns weights into shares, in place. */

static void normalise(double *shares, int count, double to) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += shares[i];
    for (int i = 0; i < count && total > 0; i++)
        shares[i] *= to / total;
}

/* As published, so only for level 0 and weights that are 0 or at least 0.1. */
static void share_height(const scene *s, const sample *samples, double *shares) {
    double best = 0;
    for (int i = 0; i < s->count; i++)
        if (shares[i] > 0)
            best = fmax(best, samples[i].at[HEIGHT] + shares[i]);
    for (int i = 0; i < s->count; i++)
        if (shares[i] > 0)
            shares[i] = fmax(samples[i].at[HEIGHT] + shares[i] - (best - s->blend.depth), 0);
    normalise(shares, s->count, 1);
}

static void share_heightlerp(const scene *s, const sample *samples, double *shares) {
    double painted = 0, below = 0, c = s->blend.contrast;
    for (int i = 0; i < s->count; i++) {
        double before = painted;
        painted += shares[i];
        double phase = painted > 0 ? shares[i] / painted : 0;
        double a = before > 0 ? saturate((1 - below) - 1 + 2 * phase) : phase;
        a = saturate(a * (1 + 2 * c) - c);
        for (int k = 0; k < i; k++)
            shares[k] *= 1 - a;
        shares[i] = a;
        below += (samples[i].at[HEIGHT] - below) * a;
    }
}

/* An alpha layer's opacity is the one that leaves it its weight. */
static void share_landscape(const scene *s, const sample *samples, double *shares) {
    double base[MOST_LAYERS] = {0}, terms[MOST_LAYERS] = {0}, rest = 0, total = 0;
    for (int i = 0; i < s->count; i++)
        if (s->layers[i].mode != LOAM_MODE_ALPHA)
            rest += base[i] = shares[i];
    normalise(base, s->count, 1);
    for (int i = 0; i < s->count; i++) {
        bool by_height = s->layers[i].mode == LOAM_MODE_HEIGHT && base[i] > 0;
        total += terms[i] = by_height ? saturate(2 * base[i] - 1 + samples[i].at[HEIGHT]) : base[i];
    }
    for (int i = 0; i < s->count; i++)
        if (s->layers[i].mode != LOAM_MODE_ALPHA)
            shares[i] = rest * (total > 0 ? terms[i] / total : base[i]);
}

static double normal_cdf(double z) {
    return 0.5 * erfc(-z / sqrt(2));
}

static double normal_quantile(double p) {
    double low = -9, high = 9;
    for (int step = 0; step < 32; step++)
        *(normal_cdf((low + high) / 2) < p ? &low : &high) = (low + high) / 2;
    return low;
}

/* A point shows if its rank, plus normal noise for the softness, passes the quantile that leaves
 * the part p showing. Ranks inside a pixel are normal about its mean. */
static void share_settle(const job *j, sample *samples, double *shares) {
    const scene *s = j->s;
    bool done[MOST_LAYERS] = {false};
    double left = 1, height = 0, reach = 1;
    for (int turn = 0; turn < s->count; turn++) {
        int i = -1;
        double later = 0;
        for (int k = 0; k < s->count; k++)
            if (!done[k] && (i < 0 || s->layers[k].firmness > s->layers[i].firmness))
                i = k;
        if (i < 0)
            break;
        done[i] = true;
        for (int k = 0; k < s->count; k++)
            later += done[k] ? 0 : shares[k];
        double p = shares[i] > 0 ? shares[i] / (shares[i] + later) : 0, keep = p;
        double open = 1, filled = 0, sunk = 0, rim = 0;
        if (p > 0 && p < 1) {
            double softness = s->layers[i].softness < 0 ? s->blend.softness : s->layers[i].softness;
            double edge = pow(1.447 * softness, 2), inside = pow(samples[i].at[SPREAD], 2);
            double width = sqrt(inside + edge + 1e-12);
            keep = normal_cdf((samples[i].at[RANK] + normal_quantile(p) * sqrt(1 + edge)) / width);
            keep = clamp(keep, 1 - 256 * (1 - p), 256 * p);
            /* The later layers rise from what they bury to the level of the edge. */
            double k = j->sources[i].lean[HEIGHT], level = -normal_quantile(p);
            double drop = 1.6 * keep * inside / width, buried = samples[i].at[HEIGHT] - k * drop;
            filled = clamp(j->sources[i].mean_height + k * level, buried,
                           buried + k * fmax(level - samples[i].at[RANK] + drop, 0));
            sunk = k * (1 - p) * (level + 1.6 * p);
            open = pow(1 - p, 4);
            rim = open * saturate(1 - 1.5 * (samples[i].at[RANK] - level) - 1.6 * inside / width);
            for (int c = 0; c < MAPS; c++)
                samples[i].at[c] += j->sources[i].lean[c] * 1.6 * (1 - keep) * inside / width;
        }
        double top = (samples[i].at[HEIGHT] - sunk) * (1 - rim) + j->sources[i].mean_height * rim;
        height += reach * (keep * top + (1 - keep) * (1 - open) * (filled - sunk));
        reach *= (1 - keep) * open;
        shares[i] = left * keep;
        left *= 1 - keep;
    }
    for (int i = 0; i < s->count; i++)
        samples[i].at[HEIGHT] = height;
}

/* Each layer's opacity over those before it, made steeper. */
static void steepen(double *weights, int count, double factor) {
    double painted = 0;
    for (int i = 0; i < count; i++) {
        painted += weights[i];
        double a = painted > 0 ? saturate(0.5 + (weights[i] / painted - 0.5) * factor) : 0;
        for (int k = 0; k < i; k++)
            weights[k] *= 1 - a;
        weights[i] = a;
    }
}

/* The sum of bands, as the paper has it. It starts from the footprint's level. */
static sample blend_laplacian(const job *j, point p, double *shares) {
    const scene *s = j->s;
    int levels = s->blend.levels < 0 ? 4 : s->blend.levels, step = s->blend.skip_levels ? 2 : 1;
    int last = levels > s->level ? levels : s->level;
    sample sum = {{0}};
    for (int k = s->level, next = 0; k <= last; k = next) {
        next = k == last ? k + 1 : (int)fmin((k - k % step) + step, last);
        double mask[MOST_LAYERS];
        bool ramp = s->blend.mask_levels == LOAM_MASK_LEVELS_RAMP;
        weights_at(j, p, ramp ? s->level : k, mask);
        if (ramp)
            steepen(mask, s->count, exp2(last - k));
        for (int i = 0; i < s->count; i++) {
            if (k == s->level)
                shares[i] = mask[i];
            add(&sum, fetch(&j->sources[i], (point){p.x, p.y, ldexp(j->pixel, k)}), mask[i]);
            if (k < last)
                add(&sum, fetch(&j->sources[i], (point){p.x, p.y, ldexp(j->pixel, next)}),
                    -mask[i]);
        }
    }
    for (int c = 0; c < MAPS; c++)
        sum.at[c] = clamp(sum.at[c], j->least.at[c], j->most.at[c]);
    return sum;
}

static sample blend(const job *j, point p, double *shares) {
    const scene *s = j->s;
    if (s->blend.method == LOAM_METHOD_LAPLACIAN)
        return blend_laplacian(j, p, shares);
    sample samples[MOST_LAYERS], sum = {{0}};
    for (int i = 0; i < s->count; i++)
        samples[i] = fetch(&j->sources[i], p);
    if (s->blend.method == LOAM_METHOD_HEIGHT)
        share_height(s, samples, shares);
    if (s->blend.method == LOAM_METHOD_HEIGHTLERP)
        share_heightlerp(s, samples, shares);
    if (s->blend.method == LOAM_METHOD_LANDSCAPE)
        share_landscape(s, samples, shares);
    if (s->blend.method == LOAM_METHOD_SETTLE)
        share_settle(j, samples, shares);
    for (int i = 0; i < s->count; i++)
        add(&sum, samples[i], shares[i]);
    return sum;
}

static void store(const scene_maps *maps, int x, int y, sample s) {
    double normal[3] = {s.at[NORMAL_X], s.at[NORMAL_Y], 1};
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + 1);
    for (int c = 0; c < 3; c++) {
        swatch_set(&maps->color, x, y, c, swatch_to_srgb(saturate(s.at[RED + c])));
        swatch_set(&maps->normal, x, y, c, 0.5 + 0.5 * normal[c] / length);
        swatch_set(&maps->orm, x, y, c, s.at[OCCLUSION + c]);
    }
    swatch_set(&maps->relief, x, y, 0, s.at[HEIGHT]);
}

scene_maps reference_bake(const scene *s) {
    assert_true(s->count <= MOST_LAYERS);
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_surface_describe(s->surface, &surface);
    job *j = check_allocate(1, sizeof *j);
    j->s = s;
    j->pixel = surface.width / s->view.columns;
    for (int c = 0; c < MAPS; c++) {
        j->least.at[c] = INFINITY;
        j->most.at[c] = -INFINITY;
    }
    for (int i = 0; i < s->count; i++)
        read_source(j, i);
    weigh(j);

    scene_maps maps =
        scene_maps_make(s->view.columns >> s->level, s->view.rows >> s->level, s->count);
    double size = ldexp(j->pixel, s->level);
    for (int y = 0; y < maps.height; y++)
        for (int x = 0; x < maps.width; x++) {
            point p = {(x + 0.5) * size, (y + 0.5) * size, size};
            double shares[MOST_LAYERS] = {0};
            weights_at(j, p, s->level, shares);
            for (int i = 0; i < s->count; i++)
                swatch_set(&maps.weights[i], x, y, 0, shares[i]);
            store(&maps, x, y, blend(j, p, shares));
            for (int i = 0; i < s->count; i++)
                swatch_set(&maps.shares[i], x, y, 0, shares[i]);
        }
    return maps;
}

static double rms(const loam_image *a, const loam_image *b) {
    double sum = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            for (int c = 0; c < a->channels; c++)
                sum += pow(swatch_get(a, x, y, c) - swatch_get(b, x, y, c), 2);
    return sqrt(sum / a->width / a->height / a->channels);
}

static void check_maps(const scene_maps *baked, const scene_maps *reference, double tolerance,
                       double (*error)(const loam_image *a, const loam_image *b)) {
    double most = tolerance + 1e-6;
    for (int i = 0; i < baked->count; i++)
        check_between(error(&baked->weights[i], &reference->weights[i]) * 255, 0, most);
    for (int i = 0; i < baked->count; i++)
        check_between(error(&baked->shares[i], &reference->shares[i]) * 255, 0, most);
    check_between(error(&baked->color, &reference->color) * 255, 0, most);
    check_between(error(&baked->normal, &reference->normal) * 255, 0, most);
    check_between(error(&baked->orm, &reference->orm) * 255, 0, most);
    check_between(error(&baked->relief, &reference->relief) * 255, 0, most);
}

void reference_check(const scene_maps *baked, const scene_maps *reference, double tolerance) {
    check_maps(baked, reference, tolerance, swatch_difference);
}

void reference_check_rms(const scene_maps *baked, const scene_maps *reference, double tolerance) {
    check_maps(baked, reference, tolerance, rms);
}
