// From Loam, under the MIT licence. docs/paste.md is the manual.
// Wronski, "GPU-Friendly Laplacian Texture Blending", JCGT 14(1), 2025: fine detail changes over
// sharply and broad tones slowly. White in `mask` shows `over`. All three textures need mips.
// It takes 15 reads at an edge of the mask, and 7 away from one.
vec3 loam_laplacian(sampler2D under, sampler2D over, vec2 uv, sampler2D mask, vec2 mask_uv) {
    int bands = 4; // each doubles the width over which tones mix
    vec4 right = dFdx(vec4(uv, mask_uv));
    vec4 down = dFdy(vec4(uv, mask_uv));
    vec2 size = vec2(textureSize(under, 0));
    vec2 texels = vec2(length(right.xy * size), length(down.xy * size)) + 1e-9;
    float finer = textureGrad(mask, mask_uv, right.zw, down.zw).x;
    vec3 sum = textureGrad(under, uv, right.xy, down.xy).xyz * (1.0 - finer);
    sum += textureGrad(over, uv, right.xy, down.xy).xyz * finer;
    for (int band = 1; band <= bands; band++) {
        vec4 x = right * max(exp2(float(band)) / texels.x, 1.0);
        vec4 y = down * max(exp2(float(band)) / texels.y, 1.0);
        float coarser = textureGrad(mask, mask_uv, x.zw, y.zw).x;
        if (coarser != finer) {
            sum += textureGrad(over, uv, x.xy, y.xy).xyz * (coarser - finer);
            sum -= textureGrad(under, uv, x.xy, y.xy).xyz * (coarser - finer);
        }
        finer = coarser;
    }
    return max(sum, vec3(0.0, 0.0, 0.0));
}
