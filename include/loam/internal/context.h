/* What Loam's own libraries ask of a context. */
#ifndef LOAM_INTERNAL_CONTEXT_H
#define LOAM_INTERNAL_CONTEXT_H

#include "../base.h"

/* Between these, large blocks that are released are kept for allocations of the same size, since
 * fresh memory is slow to touch. They nest, and each end frees all that has been kept. */
LOAM_INTERNAL_API void loam_context_begin_reuse(const loam_context *context);
LOAM_INTERNAL_API void loam_context_end_reuse(const loam_context *context);

#endif
