/* The rules' operators, looped over planes. */

static void measure_slope(const float *rise_x, const float *rise_z, int count, float *degrees) {
    for (int i = 0; i < count; i += LOAM_WIDTH)
        vstore(degrees + i, loam_rule_slope(vload(rise_x + i), vload(rise_z + i)));
}

static void measure_aspect(const float *rise_x, const float *rise_z, float east, float south,
                           int count, float *degrees) {
    for (int i = 0; i < count; i += LOAM_WIDTH)
        vstore(degrees + i,
               loam_rule_aspect(vload(rise_x + i), vload(rise_z + i), vsplat(east), vsplat(south)));
}

/* Each octave's latest corners. A cell of the noise is mostly many pixels wide, so the next vector
 * has the same ones, and hashing them is half of the work. */
typedef struct known_corner {
    vuint key;
    LoamGradient gradient;
} known_corner;

typedef struct known_corners {
    known_corner at[LOAM_OCTAVES][4];
} known_corners;

LOAM_INLINE void forget_corners(known_corners *known) {
    known_corner zero = {vsplat_uint(0), loam_noise_gradient(vsplat_uint(0))};
    for (int k = 0; k < LOAM_OCTAVES * 4; k++)
        known->at[k / 4][k % 4] = zero;
}

/* loam_simplex_lobe. */
LOAM_INLINE vfloat lobe_at(known_corner known[4], const vfloat skewed[3], vuint key, int steps) {
    LoamSimplexCorner it = loam_simplex_corner(skewed[0], skewed[1], skewed[2], key, (float)steps);
    if (vany((vint)(it.key != known[steps].key)))
        known[steps] = (known_corner){it.key, loam_noise_gradient(it.key)};
    return loam_noise_lobe(known[steps].gradient, it.x, it.y, it.z);
}

LOAM_OUTLINE vfloat octaves_at(const loam_noise *noise, known_corners *known,
                               const vfloat position[3]) {
    vfloat skewed[3], skew = vsplat(0.0f), sum = vsplat(0.0f);
    for (int axis = 0; axis < 3; axis++)
        skew += position[axis] * (1.0f / 3);
    for (int k = 0; k < noise->count; k++) {
        for (int axis = 0; axis < 3; axis++)
            skewed[axis] = vclamp((position[axis] + skew) * noise->octaves[k].frequency +
                                      noise->octaves[k].origin[axis],
                                  -1e9f, 1e9f);
        vuint key = vsplat_uint(noise->octaves[k].key);
        vfloat lobes = lobe_at(known->at[k], skewed, key, 0);
        lobes += lobe_at(known->at[k], skewed, key, 1);
        lobes += lobe_at(known->at[k], skewed, key, 2);
        lobes += lobe_at(known->at[k], skewed, key, 3);
        sum += noise->octaves[k].amplitude * (32.0f * lobes);
    }
    return vclamp(sum, -1.0f, 1.0f);
}

/* From -1 to 1. Shaders have this as loam_rule_noise and loam_rule_noise_seamless. */
LOAM_OUTLINE vfloat noise_at(const loam_noise *noise, known_corners *known, int i) {
    vfloat position[3], parts[2], sum = vsplat(0.0f);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = vload(noise->position[axis] + i);
    if (noise->period[0] == 0)
        return octaves_at(noise, known, position);
    for (int k = 0; k < 2; k++) {
        vfloat turns = (position[2 * k] + noise->anchor[k]) / noise->period[k];
        parts[k] = turns - vfloor(turns);
        position[2 * k] -= vfloor(turns) * noise->period[k];
    }
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++) {
            vfloat copy[3] = {position[0] - (float)column * noise->period[0], position[1],
                              position[2] - (float)row * noise->period[1]};
            sum += octaves_at(noise, known, copy) * loam_noise_copy_weight(parts[0], column) *
                   loam_noise_copy_weight(parts[1], row);
        }
    return vclamp(sum, -1.0f, 1.0f);
}

static void measure_noise(const loam_noise *noise, int count, float *values) {
    known_corners known;
    forget_corners(&known);
    for (int i = 0; i < count; i += LOAM_WIDTH)
        vstore(values + i, 0.5f + 0.5f * noise_at(noise, &known, i));
}

static bool test_condition(const loam_test *test, int count, float *opacity) {
    vfloat most = vsplat(0.0f), blur = vsplat(test->blur);
    const LoamTest thresholds = test->thresholds;
    known_corners known;
    if (test->breakup > 0)
        forget_corners(&known);
    for (int i = 0; i < count; i += LOAM_WIDTH) {
        vfloat before = vload(opacity + i), field = vload(test->values + i), value = field;
        if (test->breakup > 0 && vany(before > 0.0f) &&
            loam_test_needs_breakup(thresholds, value, blur, test->breakup))
            value += test->breakup * noise_at(&test->noise, &known, i);
        vfloat result = test->of_line ? loam_line_passes(thresholds, value, field, blur)
                                      : loam_test_passes(thresholds, value, blur);
        if (test->curve_count > 0) {
            const float *point = test->curve;
            vfloat shaped = vsplat(point[1]);
            for (int k = 1; k < test->curve_count; k++, point += 2)
                shaped += loam_rule_curve(result, vsplat(point[0]), vsplat(point[2]),
                                          vsplat(point[3] - point[1]));
            result = loam_saturate(shaped);
        }
        vstore(opacity + i, before * result);
        most = vmax(most, before * result);
    }
    return vany(most > 0.0f);
}

static unsigned take_weight(float *opacity, float *left, int count) {
    vfloat most_taken = vsplat(0.0f), most_left = vsplat(0.0f);
    for (int i = 0; i < count; i += LOAM_WIDTH) {
        LoamStack stack = loam_stack_lay(loam_stack_begin(vload(left + i)), vload(opacity + i));
        vstore(opacity + i, stack.taken);
        vstore(left + i, stack.left);
        most_taken = vmax(most_taken, stack.taken);
        most_left = vmax(most_left, stack.left);
    }
    return (vany(most_taken > 0.0f) ? LOAM_SOME_TAKEN : 0) |
           (vany(most_left > 0.0f) ? LOAM_SOME_LEFT : 0);
}

/* 0..1 to 0..most, rounded. */
LOAM_INLINE vuint quantise(vfloat x, float most) {
    return vto_uint(loam_saturate(x) * most + 0.5f);
}

static bool quantise_weights(const float *weights, int count, uint16_t *values) {
    vuint any = vsplat_uint(0);
    for (int i = 0; i < count; i += LOAM_WIDTH) {
        vuint value = quantise(vload(weights + i), 65535);
        vstore_short(values + i, value);
        any |= value;
    }
    return vany((vint)(any != 0));
}
