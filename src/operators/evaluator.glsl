// The evaluator: from a point and its layers' weights to one sample.
#include "sampling.glsl"
#include "methods.glsl"
#include "overlay.glsl"
