// Arithmetic on samples.

LOAM_FN LoamSample loam_sample_zero() {
    float zero = loam_splat(0.0f);
    LoamSample s;
    s.red = zero;
    s.green = zero;
    s.blue = zero;
    s.slope_x = zero;
    s.slope_y = zero;
    s.roughness = zero;
    s.occlusion = zero;
    s.metalness = zero;
    s.height = zero;
    s.rank = zero;
    s.variance = zero;
    return s;
}

// sum + weight * term, for every map. Rank and variance stay those of the sum.
LOAM_FN LoamSample loam_sample_add(LoamSample sum, LoamSample term, float weight) {
    LoamSample s = sum;
    s.red += term.red * weight;
    s.green += term.green * weight;
    s.blue += term.blue * weight;
    s.slope_x += term.slope_x * weight;
    s.slope_y += term.slope_y * weight;
    s.roughness += term.roughness * weight;
    s.occlusion += term.occlusion * weight;
    s.metalness += term.metalness * weight;
    s.height += term.height * weight;
    return s;
}

// Every map times a factor.
LOAM_FN LoamSample loam_sample_scale(LoamSample term, float factor) {
    LoamSample s = term;
    s.red *= factor;
    s.green *= factor;
    s.blue *= factor;
    s.slope_x *= factor;
    s.slope_y *= factor;
    s.roughness *= factor;
    s.occlusion *= factor;
    s.metalness *= factor;
    s.height *= factor;
    return s;
}

// Turns the slopes anticlockwise, to follow a texture that is turned.
LOAM_FN LoamSample loam_sample_turn(LoamSample term, float cosine, float sine) {
    LoamSample s = term;
    s.slope_x = cosine * term.slope_x - sine * term.slope_y;
    s.slope_y = sine * term.slope_x + cosine * term.slope_y;
    return s;
}

// Internal: turns the colour about the grey axis and scales its distance from it, at the same
// brightness. `cosine` is less 1, so that zeros change nothing.
LOAM_FN LoamSample loam_sample_recolor(LoamSample term, LoamUniform cosine, LoamUniform sine) {
    float luma = loam_luma(term.red, term.green, term.blue);
    float red = (term.blue - term.green) * 0.57735027f;
    float green = (term.red - term.blue) * 0.57735027f;
    float blue = (term.green - term.red) * 0.57735027f;
    float gained = loam_luma(red, green, blue);
    LoamSample s = term;
    s.red = max(term.red + cosine * (term.red - luma) + sine * (red - gained), 0.0f);
    s.green = max(term.green + cosine * (term.green - luma) + sine * (green - gained), 0.0f);
    s.blue = max(term.blue + cosine * (term.blue - luma) + sine * (blue - gained), 0.0f);
    return s;
}

// Internal: a layer's lean of colour under its hue and saturation. A lean is a difference of colours,
// which a bright grey keeps from being cut off at black.
LOAM_FN LoamSample loam_layer_lean(LoamLayer layer) {
    LoamSample s = loam_sample_zero();
    s.red = loam_splat(layer.lean_red + 4.0f);
    s.green = loam_splat(layer.lean_green + 4.0f);
    s.blue = loam_splat(layer.lean_blue + 4.0f);
    s = loam_sample_recolor(s, layer.chroma_cosine, layer.chroma_sine);
    s.red -= 4.0f;
    s.green -= 4.0f;
    s.blue -= 4.0f;
    return s;
}

// The sample's normal as a normal map stores it: 0.5 + n / 2.
LOAM_FN LoamTexel loam_sample_normal(LoamSample s) {
    float half_z = 0.5f / sqrt(1.0f + s.slope_x * s.slope_x + s.slope_y * s.slope_y);
    LoamTexel n;
    n.r = 0.5f + s.slope_x * half_z;
    n.g = 0.5f + s.slope_y * half_z;
    n.b = 0.5f + half_z;
    n.a = loam_splat(1.0f);
    return n;
}

// A weighted sum of unrelated samples of one material: tiles, projections or scales.
LOAM_STRUCT(LoamMix) {
    LoamSample sum;
    float total;   // of the weights
    float squares; // of the weights
};

LOAM_FN LoamMix loam_mix_begin() {
    LoamMix m;
    m.sum = loam_sample_zero();
    m.total = loam_splat(0.0f);
    m.squares = loam_splat(0.0f);
    return m;
}

LOAM_FN LoamMix loam_mix_add(LoamMix so_far, LoamSample term, float weight) {
    LoamMix m = so_far;
    m.sum = loam_sample_add(m.sum, term, weight);
    m.sum.rank += term.rank * weight;
    m.sum.variance += term.variance * (weight * weight);
    m.total += weight;
    m.squares += weight * weight;
    return m;
}

// The weighted mean. Averaging would narrow the ranks and so change what `settle` covers: they are
// divided by the length of the weights instead, which keeps them standard normal.
LOAM_FN LoamSample loam_mix_mean(LoamMix m) {
    LoamSample s = loam_sample_scale(m.sum, 1.0f / m.total);
    s.rank = m.sum.rank / sqrt(m.squares);
    s.variance = m.sum.variance / m.squares;
    return s;
}

// How much to stretch the mean away from the material's own mean to give back the contrast that
// averaging took (Heitz and Neyret 2018). It is 0 for a single sample.
LOAM_FN float loam_mix_stretch(LoamMix m) {
    return m.total / sqrt(m.squares) - 1.0f;
}

// Stretches every map but roughness, whose mean depends on the mip.
LOAM_FN LoamSample loam_sample_stretch(LoamLayer layer, LoamSample mean, float stretch) {
    LoamSample s = mean;
    s.red += (mean.red - layer.mean_red) * stretch;
    s.green += (mean.green - layer.mean_green) * stretch;
    s.blue += (mean.blue - layer.mean_blue) * stretch;
    s.slope_x += mean.slope_x * stretch;
    s.slope_y += mean.slope_y * stretch;
    s.occlusion += (mean.occlusion - layer.mean_occlusion) * stretch;
    s.metalness += (mean.metalness - layer.mean_metalness) * stretch;
    s.height += (mean.height - layer.mean_height) * stretch;
    return s;
}

// Linear light is skewed, so stretching two dark texels can overshoot black. This stops at a third
// of their mean, which avoids dark speckles.
LOAM_FN LoamSample loam_sample_limit(LoamSample stretched, LoamSample mean) {
    LoamSample s = stretched;
    s.red = max(s.red, min(mean.red, mean.red * 0.33f));
    s.green = max(s.green, min(mean.green, mean.green * 0.33f));
    s.blue = max(s.blue, min(mean.blue, mean.blue * 0.33f));
    return s;
}

// The weighted mean with its contrast given back.
LOAM_FN LoamSample loam_mix_crisp(LoamLayer layer, LoamMix m) {
    LoamSample mean = loam_mix_mean(m);
    return loam_sample_limit(loam_sample_stretch(layer, mean, loam_mix_stretch(m)), mean);
}
