#ifndef DEMO_BOULDER_H
#define DEMO_BOULDER_H

#include <loam/loam.h>

/* The text of an OBJ file, from the context's allocator; NULL if there is no memory. */
char *demo_make_boulder(const loam_context *context, size_t *size);

#endif
