// From Loam, under the MIT licence. docs/paste.md is the manual.
// Wronski, "GPU-Friendly Laplacian Texture Blending", JCGT 14(1), 2025: fine detail changes over
// sharply and broad tones slowly. White in `mask` shows `over`. All three textures need mips.
// It takes 15 reads at an edge of the mask, and 7 away from one.
float3 loam_laplacian(Texture2D under, SamplerState under_sampler, Texture2D over,
        SamplerState over_sampler, float2 uv, Texture2D mask, SamplerState mask_sampler,
        float2 mask_uv) {
    int bands = 4; // each doubles the width over which tones mix
    float4 right = ddx(float4(uv, mask_uv));
    float4 down = ddy(float4(uv, mask_uv));
    float2 size; under.GetDimensions(size.x, size.y);
    float2 texels = float2(length(right.xy * size), length(down.xy * size)) + 1e-9;
    float finer = mask.SampleGrad(mask_sampler, mask_uv, right.zw, down.zw).x;
    float3 sum = under.SampleGrad(under_sampler, uv, right.xy, down.xy).xyz * (1.0 - finer);
    sum += over.SampleGrad(over_sampler, uv, right.xy, down.xy).xyz * finer;
    for (int band = 1; band <= bands; band++) {
        float4 x = right * max(exp2(float(band)) / texels.x, 1.0);
        float4 y = down * max(exp2(float(band)) / texels.y, 1.0);
        float coarser = mask.SampleGrad(mask_sampler, mask_uv, x.zw, y.zw).x;
        if (coarser != finer) {
            sum += over.SampleGrad(over_sampler, uv, x.xy, y.xy).xyz * (coarser - finer);
            sum -= under.SampleGrad(under_sampler, uv, x.xy, y.xy).xyz * (coarser - finer);
        }
        finer = coarser;
    }
    return max(sum, float3(0.0, 0.0, 0.0));
}
