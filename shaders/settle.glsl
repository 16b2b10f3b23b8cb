// From Loam, under the MIT licence. docs/paste.md is the manual.
// How much the settling layer shows, from 0 to 1. Its mean over an area is `weight`.
// `rank` is red and green of the firm layer's rank.png, read with mips and without sRGB.
float loam_settle(vec2 rank, float weight) {
    float softness = 0.05; // the width of an edge up close, from 0 to 1
    float mean = rank.x * 6.0 - 3.0;
    float variance = max(rank.y * 9.0 - mean * mean - 0.018, 0.0); // less 8-bit rounding
    float p = 1.0 - clamp(weight, 0.0, 1.0);
    float edge = max(softness * softness * 2.094, 1e-8);
    float q = 2.0 * p - 1.0;
    float r = sqrt(sqrt(clamp(1.0 - q * q, 0.0, 1.0)));
    float threshold = (q * (2.75 + r * (0.79885022 + r * (-5.2797101 + r * 3.0112854)))) *
            sqrt(1.0 + edge);
    float z = (mean + threshold) / sqrt(variance + edge);
    float x = clamp(z * 0.36363636, -1.0, 1.0);
    float k = 1.0 - x * x;
    float keep = 0.5 + x * (0.5 + k * (0.25 +
            k * (0.02541574 + k * (0.28928531 + k * 0.02595307))));
    return 1.0 - clamp(keep, clamp(p * 256.0 - 255.0, 0.0, 1.0), clamp(p * 256.0, 0.0, 1.0));
}
