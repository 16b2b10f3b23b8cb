// What passes between the stages.

#ifdef LOAM_MESHES
// A point's place in a mesh's UVs. These count metres: the mesh's own, times its map's width.
LOAM_STRUCT(LoamChart) {
    float u;
    float v;
    float right_u;
    float right_v;
    float down_u;
    float down_v;
    float handedness; // -1 where the UVs are mirrored, else 1: it multiplies normal x tangent
    float bump_x;     // the slopes of the mesh's own normal map
    float bump_y;
};

#endif
// A point on a surface. +X is east, +Y up and +Z south, in metres.
LOAM_STRUCT(LoamPoint) {
    float x; // from the origin that the layers' LoamOrigin were made for
    float y;
    float z;
    float right_x; // how the position changes one pixel to the right
    float right_y;
    float right_z;
    float down_x; // and one pixel down
    float down_y;
    float down_z;
    float normal_x; // unit vectors; slopes come back along the tangent and normal x tangent
    float normal_y;
    float normal_z;
    float tangent_x;
    float tangent_y;
    float tangent_z;
#ifdef LOAM_MESHES
    LoamChart chart;
#endif
};

// One texture read. Sample with the gradients where there is anisotropic filtering, else at `lod`.
LOAM_STRUCT(LoamTap) {
    float u;
    float v;
    float right_u;
    float right_v;
    float down_u;
    float down_v;
    float lod; // the mip of the longer gradient; negative when magnified
};

// What a texture read gives, from 0 to 1. Colour is linear.
LOAM_STRUCT(LoamTexel) {
    float r;
    float g;
    float b;
    float a;
};

// All maps of a layer, or of a blend of layers, at one pixel.
LOAM_STRUCT(LoamSample) {
    float red; // linear
    float green;
    float blue;
    float slope_x; // the tangent-space normal is normalize(slope_x, slope_y, 1), OpenGL
    float slope_y;
    float roughness;
    float occlusion;
    float metalness;
    float height;
    float rank;     // mean over the footprint; standard normal over the texture when magnified
    float variance; // of the rank inside the footprint: 0 up close, 1 from afar
};
