// The sampling stage: from a point and a layer to a sample.
#include "fetch.glsl"
#include "planes.glsl"
#include "tilings.glsl"
#include "macro.glsl"
#include "layer.glsl"
#include "patches.glsl"
#include "beside.glsl"
