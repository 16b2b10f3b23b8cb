/* A recipe's text as it is being written. */
#ifndef LOAM_TOOL_INIT_WRITING_H
#define LOAM_TOOL_INIT_WRITING_H

#include "init/init.h"

typedef struct writing {
    const init_project *project;
    tool_run *tool;
    const char *text;
    const char *margin; /* "# " while a layer is commented out */
    int laid;
    double patch; /* metres across a middling patch */
    bool gullies;
} writing;

/* `comment` may be NULL. */
void init_put(writing *out, int indent, const char *comment, const char *line);
#define PUT(out, indent, comment, ...)                                                             \
    init_put(out, indent, comment, tool_format((out)->tool, __VA_ARGS__))
/* A layer's first lines: its name and its material. */
void init_put_head(writing *out, const char *name, const char *comment,
                   const init_material *material);

/* looks.c. The keys that give a material this mean colour, in sRGB. */
void init_put_color(writing *out, const init_material *material, const double aim[3],
                    const char *comment);
/* The same where its own colour would glare over a whole landscape. */
void init_put_calmer(writing *out, const init_material *material);
/* How a kind of material is laid and, if `ruled`, where. */
void init_put_look(writing *out, init_kind kind, bool ruled);
/* Whole layers that give a material more to do: before its own layer if `under`, else after. */
void init_put_variants(writing *out, const init_material *material, bool under);
void init_put_puddles(writing *out);

#endif
