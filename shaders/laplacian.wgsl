// From Loam, under the MIT licence. docs/paste.md is the manual.
// Wronski, "GPU-Friendly Laplacian Texture Blending", JCGT 14(1), 2025: fine detail changes over
// sharply and broad tones slowly. White in `mask` shows `over`. All three textures need mips.
// It takes 15 reads at an edge of the mask, and 7 away from one.
fn loam_laplacian(under: texture_2d<f32>, under_sampler: sampler, over: texture_2d<f32>,
        over_sampler: sampler, uv: vec2f, mask: texture_2d<f32>, mask_sampler: sampler,
        mask_uv: vec2f) -> vec3f {
    let bands = 4; // each doubles the width over which tones mix
    let right = dpdx(vec4f(uv, mask_uv));
    let down = dpdy(vec4f(uv, mask_uv));
    let size = vec2f(textureDimensions(under, 0));
    let texels = vec2f(length(right.xy * size), length(down.xy * size)) + 1e-9;
    var finer = textureSampleGrad(mask, mask_sampler, mask_uv, right.zw, down.zw).x;
    var sum = textureSampleGrad(under, under_sampler, uv, right.xy, down.xy).xyz * (1.0 - finer);
    sum += textureSampleGrad(over, over_sampler, uv, right.xy, down.xy).xyz * finer;
    for (var band = 1; band <= bands; band++) {
        let x = right * max(exp2(f32(band)) / texels.x, 1.0);
        let y = down * max(exp2(f32(band)) / texels.y, 1.0);
        let coarser = textureSampleGrad(mask, mask_sampler, mask_uv, x.zw, y.zw).x;
        if (coarser != finer) {
            sum += textureSampleGrad(over, over_sampler, uv, x.xy, y.xy).xyz * (coarser - finer);
            sum -= textureSampleGrad(under, under_sampler, uv, x.xy, y.xy).xyz * (coarser - finer);
        }
        finer = coarser;
    }
    return max(sum, vec3f(0.0, 0.0, 0.0));
}
