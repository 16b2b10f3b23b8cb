/* A YAML document as a tree, and typed reads from it whose errors give the line. */
#ifndef LOAM_IO_RECIPE_TREE_H
#define LOAM_IO_RECIPE_TREE_H

#include "base/io.h"

#include <loam/parameters.h>

/* Memory that is released all at once. */
typedef struct recipe_store {
    const loam_context *context;
    struct recipe_chunk *chunks;
} recipe_store;

/* Zeroed. These return NULL when memory runs out. */
void *loam_store_take(recipe_store *store, size_t count, size_t size);
char *loam_store_format(recipe_store *store, const char *format, ...) LOAM_PRINTF(2, 3);
void loam_store_release(recipe_store *store);

typedef enum recipe_node_kind {
    RECIPE_SCALAR,
    RECIPE_LIST,
    RECIPE_MAP
} recipe_node_kind;

typedef struct recipe_node {
    recipe_node_kind kind;
    const char *key;  /* its key in a mapping; for an item of a list, the list's */
    int line;         /* from 1 */
    const char *text; /* of a scalar; else "" */
    const struct recipe_node *items;
    int count;
    int weight;    /* values in it, with aliases expanded */
    uint64_t hash; /* of its content */
} recipe_node;

typedef struct recipe_parser {
    recipe_store *store; /* lives as long as the recipe */
    const char *path;    /* for messages */
    const char *folder;  /* that paths are relative to */
    const char *source;
    size_t source_size;
    loam_error *error;
} recipe_parser;

loam_status loam_tree_parse(recipe_parser *parser, recipe_node *root);
/* What people get wrong in YAML without seeing it. Returns the cause and the remedy if one of these
 * lines shows it, and sets `*line`; else NULL. */
const char *loam_tree_diagnose(const recipe_parser *parser, int first, int last, int *line);

/* What to write in place of a key that is not among `known`; NULL if there is no telling. */
const char *loam_hint_for_key(const char *key, const char *const *known);
/* An example of the mapping that `key` takes, or NULL. */
const char *loam_hint_for_shape(const char *key);

/* Text to add to the message about a file that is missing: the likely cause, or "". */
const char *loam_hint_for_path(const recipe_parser *parser, const char *path);

/* How many of `unit` ("m", "deg" or "") a number's suffix stands for: 1000 for km in m, and 1 for
 * no suffix. 0 if it is no such unit. */
double loam_unit_size(const char *unit, const char *suffix);

#define RECIPE_BACKSLASH                                                                           \
    "a backslash inside double quotes starts an escape: write the path with /, or in single "      \
    "quotes"

/* Sets the error to "<path>:<line>: <key>: <message>". */
void loam_node_error(const recipe_parser *parser, const recipe_node *node, const char *format, ...)
    LOAM_PRINTF(3, 4);
#define node_fail(parser, node, ...)                                                               \
    (loam_node_error(parser, node, __VA_ARGS__), LOAM_ERROR_INVALID)
/* Passes `status` on; if it is a failure, puts the node's place before the message. */
loam_status loam_node_blame(const recipe_parser *parser, const recipe_node *node,
                            loam_status status);

/* NULL if `map` is NULL or lacks the key. */
const recipe_node *loam_node_find(const recipe_node *map, const char *key);
/* A list's items, or any other node as a list of one; none for NULL. Returns the count. */
int loam_node_items(const recipe_node *node, const recipe_node **items);

/* Checks that `map` is a mapping whose keys are all in `keys` or `more`, each of which ends with
 * NULL. `more` may be NULL. */
loam_status loam_node_keys(const recipe_parser *parser, const recipe_node *map,
                           const char *const *keys, const char *const *more);
/* The same, where the keys may also be the parameters of `kind`; reads those into `desc`. */
loam_status loam_node_parameters(const recipe_parser *parser, const recipe_node *map,
                                 const char *const *keys, const char *const *more,
                                 loam_desc_kind kind, void *desc);
loam_status loam_node_require(const recipe_parser *parser, const recipe_node *map, const char *key,
                              const recipe_node **node);

/* Each of these leaves its output alone if `node` is NULL, so that an optional key is read as
 * loam_node_bool(parser, loam_node_find(map, "flip"), &flip). */
loam_status loam_node_text(const recipe_parser *parser, const recipe_node *node, const char **text);
/* Joined to the recipe's folder. */
loam_status loam_node_path(const recipe_parser *parser, const recipe_node *node, const char **path);
loam_status loam_node_bool(const recipe_parser *parser, const recipe_node *node, bool *value);
loam_status loam_node_choice(const recipe_parser *parser, const recipe_node *node,
                             const char *const *choices, int *index);
loam_status loam_node_int(const recipe_parser *parser, const recipe_node *node, int least, int most,
                          int *value);
loam_status loam_node_number(const recipe_parser *parser, const recipe_node *node, double least,
                             double most, double *value);
/* A length, which may end in a unit. */
loam_status loam_node_metres(const recipe_parser *parser, const recipe_node *node, double least,
                             double most, double *value);
/* Checks that the node is a list of just `count` items. */
loam_status loam_node_tuple(const recipe_parser *parser, const recipe_node *node, int count);
loam_status loam_node_pair(const recipe_parser *parser, const recipe_node *node, double least,
                           double most, double *pair);
/* r, g, b or a, also spelt out. */
loam_status loam_node_channel(const recipe_parser *parser, const recipe_node *node, char *channel);

#endif
