// The part of the operators that reads no texture. A back end includes this, defines the reads and
// slots that docs/operators.md lists, and then includes evaluator.glsl.
#include "types.glsl"
#include "maths.glsl"
#include "charts.glsl"
#include "points.glsl"
#include "samples.glsl"
#include "rules.glsl"
#include "conditions.glsl"
#include "stack.glsl"
#include "lines.glsl"
