// Goes after loam.glsl. MIT licence.
// Generated from src/operators by tools/shaders/respell.py.

// ---- What you supply ----------------------------------------------------------------------------

float loam_read_voxel(int voxels, float x, float y, float z, float up);

// ---- Voxels -------------------------------------------------------------------------------------

// Voxel faces: which voxels have a say at a point. It looks at the voxel data and never at the mesh,
// so it holds on merged quads, across chunks and at negative coordinates.
//
// Define this first:
//     float loam_read_voxel(int voxels, float x, float y, float z, float up)
// x, y and z are whole numbers. It gives the kind of that voxel's top (`up` 1), sides (0) or bottom
// (-1): 0 for air, else any whole number that stands for what the face shows, negative if the face
// is to stay crisp.

// A point on a voxel's face. u and v are the steps to the voxels past the nearer edge on each of the
// face's axes.
struct LoamVoxelFace {
    float x; // the voxel
    float y;
    float z;
    float normal_x;
    float normal_y;
    float normal_z;
    float u_x;
    float u_z;
    float v_y;
    float v_z;
    float edge_u; // 0 at the face's centre, 1 at its border
    float edge_v;
    float kind; // 0 if the face is not open
};

// The kinds of the point's own face, of those past each nearer edge and of the one past both, with
// their weights. A kind whose weight is 0 means nothing.
struct LoamVotes {
    float own;
    float u;
    float v;
    float corner;
    float own_weight;
    float u_weight;
    float v_weight;
    float corner_weight;
};

// The voxel that lies `u` and `v` steps along the face and `lift` steps out of it.
float loam_voxel_near(const int voxels, const LoamVoxelFace face, const float u, const float v,
        const float lift, const float up) {
    return loam_read_voxel(voxels, face.x + u * face.u_x + lift * face.normal_x,
            face.y + v * face.v_y + lift * face.normal_y,
            face.z + u * face.u_z + v * face.v_z + lift * face.normal_z, up);
}

// The kind of a face in the same plane; 0 if it is air or is covered. 2 reads.
float loam_voxel_open(const int voxels, const LoamVoxelFace face, const float u, const float v) {
    float kind = loam_voxel_near(voxels, face, u, v, 0.0, face.normal_y);
    float cover = loam_voxel_near(voxels, face, u, v, 1.0, face.normal_y);
    return cover != 0.0 ? 0.0 : kind;
}

// Rounding and multisampling put pixels a little outside their quads, over air or over a buried
// voxel. This mirrors such a point into the next face, if that one is open.
LoamVoxelFace loam_voxel_rescue(const int voxels, const LoamVoxelFace face, const float u,
        const float v) {
    float kind = face.kind != 0.0 ? 0.0 : loam_voxel_open(voxels, face, u, v);
    float step_u = kind != 0.0 ? u : 0.0;
    float step_v = kind != 0.0 ? v : 0.0;
    LoamVoxelFace f = face;
    f.x += step_u * face.u_x;
    f.y += step_v * face.v_y;
    f.z += step_u * face.u_z + step_v * face.v_z;
    f.u_x *= 1.0 - 2.0 * step_u;
    f.u_z *= 1.0 - 2.0 * step_u;
    f.v_y *= 1.0 - 2.0 * step_v;
    f.v_z *= 1.0 - 2.0 * step_v;
    f.kind += kind;
    return f;
}

// The face under a position in voxels, whose normal lies along an axis. 2 reads.
LoamVoxelFace loam_voxel_face(const int voxels, const float x, const float y, const float z,
        const float normal_x, const float normal_y, const float normal_z) {
    LoamVoxelFace face;
    face.normal_x = floor(normal_x + 0.5);
    face.normal_y = floor(normal_y + 0.5);
    face.normal_z = floor(normal_z + 0.5);
    face.x = floor(x - 0.5 * face.normal_x);
    face.y = floor(y - 0.5 * face.normal_y);
    face.z = floor(z - 0.5 * face.normal_z);
    float u = (face.normal_x != 0.0 ? z - face.z : x - face.x) * 2.0 - 1.0;
    float v = (face.normal_y != 0.0 ? z - face.z : y - face.y) * 2.0 - 1.0;
    float toward_u = u < 0.0 ? -1.0 : 1.0;
    float toward_v = v < 0.0 ? -1.0 : 1.0;
    face.u_z = toward_u * abs(face.normal_x);
    face.u_x = toward_u - face.u_z;
    face.v_z = toward_v * abs(face.normal_y);
    face.v_y = toward_v - face.v_z;
    face.edge_u = abs(u);
    face.edge_v = abs(v);
    face.kind = loam_voxel_open(voxels, face, 0.0, 0.0);
    if (face.kind == 0.0) {
        float nearer = face.edge_u > face.edge_v ? 1.0 : 0.0;
        face = loam_voxel_rescue(voxels, face, nearer, 1.0 - nearer);
        face = loam_voxel_rescue(voxels, face, 1.0 - nearer, nearer);
        face = loam_voxel_rescue(voxels, face, 1.0, 1.0);
    }
    return face;
}

// A neighbour's weight: 0 until `zone` voxels from the border, and 0.5 on it.
float loam_voxel_ramp(const float edge, const float zone) {
    return 0.5 * loam_saturate(1.0 + (edge - 1.0) / max(2.0 * zone, 1e-6));
}

LoamVotes loam_voxel_alone(const LoamVoxelFace face) {
    LoamVotes votes;
    votes.own = face.kind;
    votes.u = 0.0;
    votes.v = 0.0;
    votes.corner = 0.0;
    votes.own_weight = 1.0;
    votes.u_weight = 0.0;
    votes.v_weight = 0.0;
    votes.corner_weight = 0.0;
    return votes;
}

// Weights for `settle` and the other methods of any surface. They sum to 1. The four open faces
// around the nearest corner vote by distance, and air, buried and crisp voxels have no vote. Each of
// the four sees the same votes, so borders and junctions of any number of materials are continuous.
// No reads in the middle of a face, 2 along an edge and 6 at a corner.
LoamVotes loam_voxel_votes(const int voxels, const LoamVoxelFace face, const float zone) {
    float zero = 0.0;
    float one = 1.0;
    float u = face.kind > 0.0 ? loam_voxel_ramp(face.edge_u, zone) : 0.0;
    float v = face.kind > 0.0 ? loam_voxel_ramp(face.edge_v, zone) : 0.0;
    LoamVotes votes = loam_voxel_alone(face);
    if (u > 0.0) {
        votes.u = loam_voxel_open(voxels, face, one, zero);
        votes.u_weight = votes.u > 0.0 ? u * (1.0 - v) : 0.0;
    }
    if (v > 0.0) {
        votes.v = loam_voxel_open(voxels, face, zero, one);
        votes.v_weight = votes.v > 0.0 ? v * (1.0 - u) : 0.0;
    }
    // Faces that touch only at a point do not mix.
    float corner = votes.u_weight + votes.v_weight > 0.0 ? u * v : 0.0;
    if (corner > 0.0) {
        votes.corner = loam_voxel_open(voxels, face, one, one);
        votes.corner_weight = votes.corner > 0.0 ? corner : 0.0;
    }
    float own = (1.0 - u) * (1.0 - v);
    float total = (own + votes.corner_weight) + (votes.u_weight + votes.v_weight);
    votes.own_weight = own / total;
    votes.u_weight /= total;
    votes.v_weight /= total;
    votes.corner_weight /= total;
    return votes;
}

// What meets the face at an edge: the riser of a stair if there is one, else the face beside it.
// Looking at the stair first keeps the voxel that is buried under it from showing.
float loam_voxel_meets(const int voxels, const LoamVoxelFace face, const float u, const float v) {
    float stair = loam_voxel_near(voxels, face, u, v, 1.0, -v * face.v_y);
    float beside = loam_voxel_near(voxels, face, u, v, 0.0, face.normal_y);
    float kind = stair != 0.0 ? stair : beside;
    return kind != face.kind ? kind : 0.0;
}

// Weights for the `voxel` method, after the per-pixel neighbour lookup of the bvle-voxels engine.
// Its own is 1, and each axis's neighbour has 0 to 0.5, less past `corner` along the other axis.
// No reads in the middle of a face, 2 along an edge and 4 at a corner.
LoamVotes loam_voxel_neighbours(const int voxels, const LoamVoxelFace face, const float zone,
        const float corner) {
    float u = loam_voxel_ramp(face.edge_u - loam_saturate(face.edge_v - corner), zone);
    float v = loam_voxel_ramp(face.edge_v - loam_saturate(face.edge_u - corner), zone);
    LoamVotes votes = loam_voxel_alone(face);
    if (u * face.kind > 0.0) {
        votes.u = loam_voxel_meets(voxels, face, 1.0, 0.0);
        votes.u_weight = min(votes.u, face.kind) > 0.0 ? u : 0.0;
    }
    if (v * face.kind > 0.0) {
        votes.v = loam_voxel_meets(voxels, face, 0.0, 1.0);
        votes.v_weight = min(votes.v, face.kind) > 0.0 ? v : 0.0;
    }
    return votes;
}

// The debug view: green where nothing blends, red along the face's first axis, blue along its
// second, and both where both do.
LoamTexel loam_voxel_debug(const LoamVotes votes) {
    float corner = votes.corner != votes.own ? votes.corner_weight : 0.0;
    float u = (votes.u != votes.own ? votes.u_weight : 0.0) + corner;
    float v = (votes.v != votes.own ? votes.v_weight : 0.0) + corner;
    LoamTexel color;
    color.r = u > 0.0 ? 0.25 + 1.5 * min(u, 0.5) : 0.0;
    color.g = u + v > 0.0 ? 0.0 : 0.5;
    color.b = v > 0.0 ? 0.25 + 1.5 * min(v, 0.5) : 0.0;
    color.a = 1.0;
    return color;
}
