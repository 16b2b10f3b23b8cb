// The constants of a layer and of a blend. libloam works them out from the descriptors.

// Where the origin of the points' positions falls in a layer's texture, for one projection. It is
// split into whole textures and the rest, which keeps full detail at any distance from the world's
// own origin.
LOAM_STRUCT(LoamOrigin) {
    LoamUniform u;
    LoamUniform v;
    int whole_u;
    int whole_v;
};

LOAM_STRUCT(LoamLayer) {
    LoamOrigin top;  // seen along Y
    LoamOrigin side; // seen along X
    LoamOrigin front; // seen along Z

    // Placement.
    int projection;
    LoamUniform scale;  // texture widths per metre
    LoamUniform aspect; // the texture's width over its height
    LoamUniform texels; // its width
    LoamUniform cosine; // of the layer's rotation
    LoamUniform sine;

    // Tiling.
    int tiling;
    int rotate;
    int seed;
    LoamUniform snap_u; // tiles move by multiples of these, which are whole texels in several mips
    LoamUniform snap_v;
    LoamUniform lattice_u; // cells per texture: 3 and 4, unless the lattice wraps
    LoamUniform lattice_v;
    LoamUniform wrap_u; // cells after which the lattice repeats; 0 for never
    LoamUniform wrap_v;

    // Which textures to read besides colour.
    int reads_surface;
    int reads_relief; // 0 never, 1 only for the spread of minified ranks, 2 always

    // The material, before adjustments.
    LoamUniform mean_red;
    LoamUniform mean_green;
    LoamUniform mean_blue;
    LoamUniform mean_roughness;
    LoamUniform mean_occlusion;
    LoamUniform mean_metalness;
    LoamUniform mean_height;
    LoamUniform tilt_x; // its mean slope
    LoamUniform tilt_y;
    LoamUniform luma_scale; // 1 over the deviation of its brightness
    LoamUniform has_height; // 1 if its height varies, else 0

    // Adjustments.
    LoamUniform tint_red;
    LoamUniform tint_green;
    LoamUniform tint_blue;
    LoamUniform roughness_scale;
    LoamUniform roughness_bias;
    LoamUniform normal_strength;
    LoamUniform height_scale;
    LoamUniform height_bias;
    LoamUniform rank_scale; // 1; -1 if the height is inverted; 0 if there are no ranks

    // Macro variation. Each scale is 2 to the power of minus its shift.
    LoamUniform macro_tint;
    LoamUniform macro_roughness;
    LoamUniform macro_scale;
    int macro_shift;
    LoamUniform far_amount;
    LoamUniform far_scale;
    int far_shift;

    // Blending. A lean is the covariance of an adjusted channel with the rank.
    int mode;
    LoamUniform softness;
    LoamUniform lean_red;
    LoamUniform lean_green;
    LoamUniform lean_blue;
    LoamUniform lean_roughness;
    LoamUniform lean_occlusion;
    LoamUniform lean_metalness;
    LoamUniform lean_height;

    // Each of these does nothing at 0.
    LoamUniform chroma_cosine; // saturation times the hue's cosine, less 1
    LoamUniform chroma_sine;
    LoamUniform patches;
    LoamUniform patch_scale;
    int patch_shift;
    int patch_octaves;
    int patch_seed;
    LoamUniform relief;    // metres from height 0 to 1
    LoamUniform thickness; // metres
    LoamUniform lip;       // the greatest thickness of this slot and the later ones
    LoamUniform mapped;    // 1 if a colour map tints it
    int nearest;           // 1 to keep magnified texels square
    int twin;              // equal in neighbouring slots whose ranks are the same

    LoamHandle material; // passed to the texture reads
};

// Internal: a condition's thresholds, in its field's unit. With neither, the field's range.
LOAM_STRUCT(LoamTest) {
    int has_above;
    int has_below;
    LoamUniform above;
    LoamUniform below;
    LoamUniform fade;
};

// The least or the greatest value of each channel in any layer.
LOAM_STRUCT(LoamBound) {
    LoamUniform red;
    LoamUniform green;
    LoamUniform blue;
    LoamUniform slope_x;
    LoamUniform slope_y;
    LoamUniform roughness;
    LoamUniform occlusion;
    LoamUniform metalness;
    LoamUniform height;
};

LOAM_STRUCT(LoamBlend) {
    int method;
    LoamUniform depth;
    LoamUniform contrast;
    int bands;              // coarser Laplacian bands, after band 0
    LoamUniform texel;      // metres across the finest layer's texel
    LoamUniform band_ratio; // from one band's footprint to the next: 2, or 4 with level skipping
    LoamUniform coarsest;   // metres across the last band's footprint
    LoamBound least;
    LoamBound most;
    LoamUniform zone;       // for loam_voxel_votes and loam_voxel_neighbours
    LoamUniform corner;
    LoamUniform sharpness;
    LoamUniform map_amount; // of the colour map
    LoamUniform map_texel;  // metres
    LoamUniform puddle_scale; // as a layer's patches have them, for the first slot
    int puddle_shift;
    int puddle_octaves;
};
