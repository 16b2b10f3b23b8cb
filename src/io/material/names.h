/* What a map's file name says. Pure functions of text. */
#ifndef LOAM_IO_MATERIAL_NAMES_H
#define LOAM_IO_MATERIAL_NAMES_H

#include <loam/io/material_files.h>

/* One kind of file. */
typedef struct map_kind {
    const char *words; /* any of these, separated by spaces */
    /* For each loam_role in turn: '-' if the file does not hold it, '*' for the whole image, or the
     * channel's letter, in upper case if it is inverted. */
    char channels[LOAM_ROLE_COUNT + 1];
    loam_convention convention;
    const char *packing; /* set if the name leaves doubt about the channels: what is assumed */
    bool spare;          /* a rarer word, which counts only where no usual one gives the role */
    bool depth;          /* white may be low or high */
} map_kind;

typedef enum name_match {
    NAME_NONE,   /* no known word */
    NAME_LOOSE,  /* a known word, then unknown ones: "rock_normal_final" */
    NAME_LETTER, /* "rock_N" */
    NAME_WORD,
    NAME_UNUSED /* a preview, or a map that Loam has no use for */
} name_match;

#define NAME_STEM_SIZE 256

typedef struct map_name {
    name_match match;
    const map_kind *kind; /* NULL for NAME_NONE and NAME_UNUSED */
    bool spare;           /* the kind is, or its word was joined to another: "rocknormalmap" */
    int order;            /* of the kind: where two give one role, the lower is the better */
    /* The material's name: what comes before the kind, in lower case, without separators,
     * resolutions or formats. */
    char stem[NAME_STEM_SIZE];
} map_name;

/* `name` has no folder. `stem`, which may be NULL, is the colour map's: words that belong to it are
 * not taken for a kind, so "Metal032.png" beside "Metal032_Color.png" is no metalness map. */
void loam_io_map_name_parse(const char *name, const char *stem, map_name *parsed);
/* Whether a folder's name only says which edition it holds: "2K", "PNG", "Regular". */
bool loam_io_names_an_edition(const char *name);

#endif
