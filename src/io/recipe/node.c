/* Typed reads from the tree. */
#include "recipe/tree.h"

#include <loam/io/files.h>
#include <loam/io/values.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_KNOWN_KEYS 128

void loam_node_error(const recipe_parser *parser, const recipe_node *node, const char *format,
                     ...) {
    char message[2 * sizeof(loam_error)]; /* so that only loam_error_set cuts it, between letters */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    loam_error_set(parser->error, LOAM_ERROR_INVALID, "%s:%d: %.60s%s%s", parser->path, node->line,
                   node->key, node->key[0] ? ": " : "", message);
}

loam_status loam_node_blame(const recipe_parser *parser, const recipe_node *node,
                            loam_status status) {
    if (status == LOAM_OK || !parser->error)
        return status;
    loam_error cause = *parser->error;
    recipe_node place = *node;
    size_t length = strlen(node->key);
    if (strncmp(cause.message, node->key, length) == 0 && cause.message[length] == ' ')
        place.key = "";
    loam_node_error(parser, &place, "%s", cause.message);
    parser->error->status = status;
    return status;
}

/* Fails with the hidden cause on the node's line, if there is one. */
static loam_status check_line(const recipe_parser *parser, const recipe_node *node) {
    recipe_node place = {.key = ""};
    const char *cause = loam_tree_diagnose(parser, node->line, node->line, &place.line);
    return cause ? node_fail(parser, &place, "%s", cause) : LOAM_OK;
}

const recipe_node *loam_node_find(const recipe_node *map, const char *key) {
    for (int i = 0; map && map->kind == RECIPE_MAP && i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

int loam_node_items(const recipe_node *node, const recipe_node **items) {
    bool list = node && node->kind == RECIPE_LIST;
    *items = list ? node->items : node;
    return list ? node->count : node != NULL;
}

static loam_status unknown_key(const recipe_parser *parser, const recipe_node *entry,
                               const char *const *known) {
    LOAM_TRY(check_line(parser, entry));
    const char *key = entry->key;
    recipe_node place = {.key = "", .line = entry->line};
    if (key[0] >= '0' && key[0] <= '9')
        return node_fail(parser, &place,
                         "the comma before '%.60s' ends the value: write decimals with a point "
                         "(0.5) and thousands with no mark (1500)",
                         key);
    if (strpbrk(key, ":="))
        return node_fail(parser, &place, "'%.60s' needs a colon and a space after its key", key);
    const char *hint = loam_hint_for_key(key, known);
    if (hint)
        return node_fail(parser, &place, "unknown key '%.60s': %s", key, hint);
    bool close;
    const char *nearest = known[loam_name_nearest(key, known, &close)];
    if (close)
        return node_fail(parser, &place, "unknown key '%.60s': did you mean '%s'?", key, nearest);
    char list[640] = "";
    for (int i = 0; known[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", known[i]);
    }
    return node_fail(parser, &place,
                     "unknown key '%.60s'. Check its indentation; the keys here are %s", key, list);
}

static int append_keys(const char **known, int count, const char *const *keys) {
    for (; keys && *keys && count < MAX_KNOWN_KEYS; keys++)
        known[count++] = *keys;
    return count;
}

loam_status loam_node_keys(const recipe_parser *parser, const recipe_node *map,
                           const char *const *keys, const char *const *more) {
    const char *known[MAX_KNOWN_KEYS + 1] = {0};
    int count = append_keys(known, append_keys(known, 0, keys), more);
    if (map->kind != RECIPE_MAP) {
        LOAM_TRY(check_line(parser, map));
        const char *example = loam_hint_for_shape(map->key);
        if (strchr(map->text, ':') || !example)
            return node_fail(parser, map,
                             "expected keys with values, such as {%s: ...}, with a space after "
                             "each colon",
                             known[0]);
        return node_fail(parser, map, "expected keys with values, such as %s", example);
    }
    for (int i = 0; i < map->count; i++) {
        int k = 0;
        while (k < count && strcmp(known[k], map->items[i].key) != 0)
            k++;
        if (k == count)
            return unknown_key(parser, &map->items[i], known);
    }
    return LOAM_OK;
}

static loam_status read_parameter(const recipe_parser *parser, const recipe_node *node,
                                  const loam_parameter *parameter, void *desc) {
    char joined[256] = "";
    const char *text = joined;
    bool hex = parameter->type == LOAM_PARAMETER_COLOR && node->kind == RECIPE_SCALAR &&
               (!node->text[0] || node->text[0] == '#');
    if (parameter->count == 1 || hex) {
        LOAM_TRY(loam_node_text(parser, node, &text));
    } else if (node->kind == RECIPE_SCALAR && strcmp(parameter->name, "roughness") == 0 &&
               loam_number_parse(node->text, &(double){0}, NULL, NULL) == LOAM_OK) {
        snprintf(joined, sizeof joined, "%.80s, %.80s", node->text, node->text);
    } else if (parameter->type == LOAM_PARAMETER_COLOR && node->kind != RECIPE_LIST) {
        LOAM_TRY(check_line(parser, node));
        return node_fail(parser, node, "give a colour as \"#rrggbb\", or as linear [r, g, b]");
    } else {
        LOAM_TRY(loam_node_tuple(parser, node, parameter->count));
        for (int i = 0; i < node->count; i++) {
            const char *item = "";
            LOAM_TRY(loam_node_text(parser, &node->items[i], &item));
            size_t used = strlen(joined);
            snprintf(joined + used, sizeof joined - used, "%s%.80s", i ? ", " : "", item);
        }
    }
    return loam_node_blame(parser, node,
                           loam_parameter_parse(parameter, text, desc, parser->error));
}

loam_status loam_node_parameters(const recipe_parser *parser, const recipe_node *map,
                                 const char *const *keys, const char *const *more,
                                 loam_desc_kind kind, void *desc) {
    const char *known[MAX_KNOWN_KEYS + 1] = {0};
    int count = append_keys(known, 0, keys);
    const loam_parameter *parameter;
    for (int i = 0; count < MAX_KNOWN_KEYS && (parameter = loam_parameters(kind, i)); i++)
        known[count++] = parameter->name;
    LOAM_TRY(loam_node_keys(parser, map, known, more));
    for (int i = 0; i < map->count; i++)
        if ((parameter = loam_parameter_find(kind, map->items[i].key)))
            LOAM_TRY(read_parameter(parser, &map->items[i], parameter, desc));
    return LOAM_OK;
}

loam_status loam_node_require(const recipe_parser *parser, const recipe_node *map, const char *key,
                              const recipe_node **node) {
    *node = loam_node_find(map, key);
    return *node ? LOAM_OK : node_fail(parser, map, "'%s' is missing", key);
}

loam_status loam_node_text(const recipe_parser *parser, const recipe_node *node,
                           const char **text) {
    if (!node)
        return LOAM_OK;
    if (node->kind != RECIPE_SCALAR)
        return node_fail(parser, node, "expected one value, not a %s",
                         node->kind == RECIPE_LIST ? "list" : "mapping");
    bool curly = strncmp(node->text, "\xe2\x80", 2) == 0;
    if (!node->text[0] || curly)
        LOAM_TRY(check_line(parser, node));
    if (!node->text[0])
        return node_fail(parser, node, "the value is missing");
    *text = node->text;
    return LOAM_OK;
}

loam_status loam_node_path(const recipe_parser *parser, const recipe_node *node,
                           const char **path) {
    const char *text = NULL;
    LOAM_TRY(loam_node_text(parser, node, &text));
    if (!text)
        return LOAM_OK;
    /* A recipe made on Windows has to work on the render farm. */
    char *portable = loam_store_format(parser->store, "%.*s", LOAM_MAX_PATH, text);
    if (!portable)
        return loam_no_memory(parser->error);
    for (char *at = portable; (at = strchr(at, '\\'));)
        *at = '/';
    bool drive = portable[1] == ':' && portable[2] == '/';
    loam_path joined;
    LOAM_TRY(loam_node_blame(
        parser, node,
        loam_path_join(drive ? NULL : parser->folder, portable, &joined, parser->error)));
    *path = loam_store_format(parser->store, "%s", joined.text);
    return *path ? LOAM_OK : loam_no_memory(parser->error);
}

loam_status loam_node_bool(const recipe_parser *parser, const recipe_node *node, bool *value) {
    const char *text = NULL;
    LOAM_TRY(loam_node_text(parser, node, &text));
    return text ? loam_node_blame(parser, node, loam_bool_parse(text, value, parser->error))
                : LOAM_OK;
}

loam_status loam_node_choice(const recipe_parser *parser, const recipe_node *node,
                             const char *const *choices, int *index) {
    const char *text = NULL;
    LOAM_TRY(loam_node_text(parser, node, &text));
    if (!text)
        return LOAM_OK;
    return loam_node_blame(parser, node, loam_choice_parse(text, choices, index, parser->error));
}

static loam_status read_number(const recipe_parser *parser, const recipe_node *node, bool length,
                               double least, double most, double *value) {
    const char *text = NULL, *unit;
    LOAM_TRY(loam_node_text(parser, node, &text));
    if (!text)
        return LOAM_OK;
    double number;
    LOAM_TRY(loam_node_blame(parser, node, loam_number_parse(text, &number, &unit, parser->error)));
    double size = loam_unit_size(length ? "m" : "", unit);
    number *= size;
    if (size == 0)
        LOAM_TRY(
            loam_node_blame(parser, node, loam_number_parse(text, &number, NULL, parser->error)));
    if (!(number >= least && number <= most))
        return node_fail(parser, node, "%.60s is out of range: give a value from %.10g to %.10g",
                         text, least, most);
    *value = number;
    return LOAM_OK;
}

loam_status loam_node_number(const recipe_parser *parser, const recipe_node *node, double least,
                             double most, double *value) {
    return read_number(parser, node, false, least, most, value);
}

loam_status loam_node_metres(const recipe_parser *parser, const recipe_node *node, double least,
                             double most, double *value) {
    return read_number(parser, node, true, least, most, value);
}

loam_status loam_node_int(const recipe_parser *parser, const recipe_node *node, int least, int most,
                          int *value) {
    if (!node)
        return LOAM_OK;
    double number = 0;
    LOAM_TRY(loam_node_number(parser, node, least, most, &number));
    if (number != floor(number))
        return node_fail(parser, node, "%.60s is not a whole number", node->text);
    *value = (int)number;
    return LOAM_OK;
}

loam_status loam_node_tuple(const recipe_parser *parser, const recipe_node *node, int count) {
    if (node->kind != RECIPE_LIST)
        return node_fail(parser, node, "expected a list of %d values in brackets, such as [%s]",
                         count, count == 2 ? "0, 1" : "1, 1, 1");
    if (node->count > count)
        return node_fail(parser, node,
                         "expected %d values, not %d; a comma ends a value, so write decimals "
                         "with a point (0.5) and thousands with no mark (1500)",
                         count, node->count);
    if (node->count < count)
        return node_fail(parser, node, "expected %d values with commas between, not %d", count,
                         node->count);
    return LOAM_OK;
}

loam_status loam_node_pair(const recipe_parser *parser, const recipe_node *node, double least,
                           double most, double *pair) {
    if (!node)
        return LOAM_OK;
    LOAM_TRY(loam_node_tuple(parser, node, 2));
    LOAM_TRY(loam_node_number(parser, &node->items[0], least, most, &pair[0]));
    return loam_node_number(parser, &node->items[1], least, most, &pair[1]);
}

loam_status loam_node_channel(const recipe_parser *parser, const recipe_node *node, char *channel) {
    static const char *const names[] = {"r", "g", "b", "a", "red", "green", "blue", "alpha", NULL};
    int index = -1;
    LOAM_TRY(loam_node_choice(parser, node, names, &index));
    if (index >= 0)
        *channel = names[index][0];
    return LOAM_OK;
}
