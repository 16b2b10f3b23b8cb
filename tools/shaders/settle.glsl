// How much the settling layer shows, from 0 to 1. Its mean over an area is `weight`.
// `rank` is red and green of the firm layer's rank.png, read with mips and without sRGB.
float loam_settle(vec2 rank, float weight) {
    float softness = 0.05f; // the width of an edge up close, from 0 to 1
    float mean = rank.x * 6.0f - 3.0f;
    float variance = max(rank.y * 9.0f - mean * mean - 0.018f, 0.0f); // less 8-bit rounding
    float p = 1.0f - loam_saturate(weight);
    return 1.0f - loam_settle_keep(mean, variance, p, softness);
}
