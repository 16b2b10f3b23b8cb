/* Builds the tree from libyaml's events. Its own document loader is not used, since that has no
 * limits, and keeps duplicate keys. */
#include "recipe/tree.h"

#include <loam/io/recipe.h>

#include <string.h>
#include <yaml.h>

#define MAX_KEYS 256 /* of one mapping */
#define MAX_ANCHORS 4096
#define ANCHOR_LISTS 509

typedef struct anchor {
    const char *name;
    recipe_node node;
    const struct anchor *earlier;
} anchor;

typedef struct tree_builder {
    recipe_parser *parser;
    yaml_parser_t yaml;
    yaml_event_t event;
    const anchor *anchors[ANCHOR_LISTS]; /* by their names' hashes, the latest first */
    int anchor_count;
    int values;
    recipe_node *stack; /* the items of every list and mapping that is still open */
    int stack_count, stack_capacity;
} tree_builder;

#define fail_at(parser, status, line, format, ...)                                                 \
    loam_fail((parser)->error, status, "%s:%d: " format, (parser)->path, line, __VA_ARGS__)

static int line_of_offset(const recipe_parser *parser, size_t offset) {
    int line = 1;
    for (size_t i = 0; i < offset && i < parser->source_size; i++)
        line += parser->source[i] == '\n';
    return line;
}

static loam_status syntax_error(const tree_builder *builder) {
    const yaml_parser_t *yaml = &builder->yaml;
    const recipe_parser *parser = builder->parser;
    if (yaml->error == YAML_MEMORY_ERROR)
        return loam_no_memory(parser->error);
    if (yaml->error == YAML_READER_ERROR)
        return fail_at(parser, LOAM_ERROR_INVALID, line_of_offset(parser, yaml->problem_offset),
                       "this is not UTF-8 text (%s): save the recipe as UTF-8", yaml->problem);
    int line = (int)yaml->problem_mark.line + 1;
    int first = yaml->context ? (int)yaml->context_mark.line + 1 : line;
    const char *cause = loam_tree_diagnose(parser, line, line, &line);
    if (!cause)
        cause = loam_tree_diagnose(parser, LOAM_MIN(first, line - 1), line, &line);
    if (cause)
        return fail_at(parser, LOAM_ERROR_INVALID, line, "%s", cause);
    if (yaml->context && strstr(yaml->context, "while parsing a block"))
        return fail_at(parser, LOAM_ERROR_INVALID, line,
                       "this does not line up with the block that starts on line %d: check the "
                       "indentation. The keys of a list's item stand under the one after its '- '",
                       first);
    if (yaml->context)
        return fail_at(parser, LOAM_ERROR_INVALID, line,
                       "%s, %s from line %d: check the indentation, brackets and quotes",
                       yaml->problem, yaml->context, first);
    return fail_at(parser, LOAM_ERROR_INVALID, line,
                   "%s: check the indentation, and that each colon has a space after it",
                   yaml->problem);
}

static loam_status next_event(tree_builder *builder) {
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->yaml, &builder->event) ? LOAM_OK : syntax_error(builder);
}

static loam_status push(tree_builder *builder, const recipe_node *node) {
    recipe_node *stack =
        loam_io_grow(builder->parser->store->context, builder->stack, builder->stack_count,
                     &builder->stack_capacity, sizeof *stack);
    if (!stack)
        return loam_no_memory(builder->parser->error);
    builder->stack = stack;
    stack[builder->stack_count++] = *node;
    return LOAM_OK;
}

/* In double quotes, "maps\rock" holds a carriage return and "D:\Land" a line separator. */
static bool has_escape(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ')
            return true;
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") || strstr(text, "\xe2\x80\xa9");
}

static loam_status read_scalar(tree_builder *builder, recipe_node *node) {
    const char *text = (const char *)builder->event.data.scalar.value;
    yaml_scalar_style_t style = builder->event.data.scalar.style;
    if (style == YAML_DOUBLE_QUOTED_SCALAR_STYLE &&
        has_escape(text, builder->event.data.scalar.length))
        return fail_at(builder->parser, LOAM_ERROR_INVALID, node->line, "%s", RECIPE_BACKSLASH);
    if (style == YAML_PLAIN_SCALAR_STYLE && (strcmp(text, "~") == 0 || strcmp(text, "null") == 0))
        text = "";
    node->text = loam_store_format(builder->parser->store, "%s", text);
    node->hash = loam_hash_bytes(0, text, strlen(text));
    return node->text ? LOAM_OK : loam_no_memory(builder->parser->error);
}

static const recipe_node *find_open(const tree_builder *builder, int first, const char *key) {
    for (int i = first; i < builder->stack_count; i++)
        if (strcmp(builder->stack[i].key, key) == 0)
            return &builder->stack[i];
    return NULL;
}

static loam_status push_entry(tree_builder *builder, int first, const recipe_node *entry) {
    if (builder->stack_count - first < MAX_KEYS)
        return push(builder, entry);
    return fail_at(builder->parser, LOAM_ERROR_LIMIT, entry->line,
                   "a mapping has more than %d keys", MAX_KEYS);
}

/* `<<: *other` brings in the keys that the mapping lacks. */
static loam_status merge(tree_builder *builder, int first) {
    const recipe_node *found = find_open(builder, first, "<<");
    if (!found)
        return LOAM_OK;
    recipe_node entry = *found;
    int at = (int)(found - builder->stack);
    memmove(&builder->stack[at], found + 1, (size_t)(--builder->stack_count - at) * sizeof entry);
    const recipe_node *maps;
    for (int i = 0, count = loam_node_items(&entry, &maps); i < count; i++) {
        if (maps[i].kind != RECIPE_MAP)
            return node_fail(builder->parser, &entry, "only a mapping can be merged");
        for (int k = 0; k < maps[i].count; k++)
            if (!find_open(builder, first, maps[i].items[k].key))
                LOAM_TRY(push_entry(builder, first, &maps[i].items[k]));
    }
    return LOAM_OK;
}

static loam_status read_node(tree_builder *builder, const char *key, int depth, recipe_node *node);

static loam_status read_entry(tree_builder *builder, int first, int depth) {
    recipe_node key, value;
    LOAM_TRY(read_node(builder, "", depth, &key));
    if (key.kind != RECIPE_SCALAR)
        return node_fail(builder->parser, &key, "a key must be a word, not a list or a mapping");
    const recipe_node *twin = find_open(builder, first, key.text);
    if (twin && !(key.text[0] >= '0' && key.text[0] <= '9'))
        return node_fail(builder->parser, &key,
                         "'%.60s' is given twice, here and on line %d: keep one. A new layer "
                         "starts with '- ', and two conditions on a field go in a list",
                         key.text, twin->line);
    LOAM_TRY(next_event(builder));
    LOAM_TRY(read_node(builder, key.text, depth, &value));
    value.line = key.line;
    return push_entry(builder, first, &value);
}

static loam_status read_items(tree_builder *builder, int depth, recipe_node *node) {
    if (depth >= LOAM_MAX_RECIPE_DEPTH)
        return fail_at(builder->parser, LOAM_ERROR_LIMIT, node->line,
                       "lists and mappings are nested more than %d deep", LOAM_MAX_RECIPE_DEPTH);
    int first = builder->stack_count;
    for (;;) {
        LOAM_TRY(next_event(builder));
        if (builder->event.type == YAML_SEQUENCE_END_EVENT ||
            builder->event.type == YAML_MAPPING_END_EVENT)
            break;
        if (node->kind == RECIPE_MAP) {
            LOAM_TRY(read_entry(builder, first, depth + 1));
            continue;
        }
        recipe_node item;
        LOAM_TRY(read_node(builder, node->key, depth + 1, &item));
        LOAM_TRY(push(builder, &item));
    }
    if (node->kind == RECIPE_MAP)
        LOAM_TRY(merge(builder, first));
    node->count = builder->stack_count - first;
    recipe_node *items =
        loam_store_take(builder->parser->store, (size_t)node->count, sizeof *items);
    if (!items)
        return loam_no_memory(builder->parser->error);
    node->items = items;
    node->hash = node->kind;
    for (int i = 0; i < node->count; i++) {
        items[i] = builder->stack[first + i];
        node->hash = loam_hash_bytes(node->hash, items[i].key, strlen(items[i].key));
        node->hash = loam_hash_bytes(node->hash, &items[i].hash, sizeof items[i].hash);
    }
    builder->stack_count = first;
    return LOAM_OK;
}

static loam_status count_values(tree_builder *builder, int line, int count) {
    builder->values += count;
    if (builder->values <= LOAM_MAX_RECIPE_VALUES)
        return LOAM_OK;
    return fail_at(builder->parser, LOAM_ERROR_LIMIT, line,
                   "the recipe has more than %d values, with its aliases expanded",
                   LOAM_MAX_RECIPE_VALUES);
}

static const anchor **anchor_list(tree_builder *builder, const char *name) {
    return &builder->anchors[loam_hash_bytes(0, name, strlen(name)) % ANCHOR_LISTS];
}

static loam_status read_alias(tree_builder *builder, recipe_node *node) {
    const char *name = (const char *)builder->event.data.alias.anchor;
    for (const anchor *known = *anchor_list(builder, name); known; known = known->earlier) {
        if (strcmp(known->name, name) != 0)
            continue;
        recipe_node place = *node;
        *node = known->node;
        node->key = place.key;
        node->line = place.line;
        return count_values(builder, node->line, node->weight);
    }
    return node_fail(builder->parser, node, "*%.60s has no &%.60s before it", name, name);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                   : event->data.sequence_start.anchor;
}

/* An anchor is known only once its node has ended, so no node can hold itself. */
static loam_status add_anchor(tree_builder *builder, const char *name, const recipe_node *node) {
    if (++builder->anchor_count > MAX_ANCHORS)
        return fail_at(builder->parser, LOAM_ERROR_LIMIT, node->line,
                       "the recipe has more than %d anchors", MAX_ANCHORS);
    anchor *added = loam_store_take(builder->parser->store, 1, sizeof *added);
    if (!added)
        return loam_no_memory(builder->parser->error);
    const anchor **list = anchor_list(builder, name);
    *added = (anchor){name, *node, *list};
    *list = added;
    return LOAM_OK;
}

/* Reads the node that the current event starts. */
static loam_status read_node(tree_builder *builder, const char *key, int depth, recipe_node *node) {
    const yaml_event_t *event = &builder->event;
    *node = (recipe_node){.key = key, .line = (int)event->start_mark.line + 1, .text = ""};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(builder, node);
    const char *name = (const char *)anchor_of(event);
    if (name && !(name = loam_store_format(builder->parser->store, "%s", name)))
        return loam_no_memory(builder->parser->error);
    int before = builder->values;
    LOAM_TRY(count_values(builder, node->line, 1));
    if (event->type == YAML_SCALAR_EVENT) {
        LOAM_TRY(read_scalar(builder, node));
    } else {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? RECIPE_MAP : RECIPE_LIST;
        LOAM_TRY(read_items(builder, depth, node));
    }
    node->weight = builder->values - before;
    return name ? add_anchor(builder, name, node) : LOAM_OK;
}

static loam_status read_stream(tree_builder *builder, recipe_node *root) {
    const recipe_parser *parser = builder->parser;
    LOAM_TRY(next_event(builder));
    LOAM_TRY(next_event(builder));
    if (builder->event.type == YAML_STREAM_END_EVENT)
        return loam_invalid(parser->error, "%s: the recipe is empty; `loam init` writes one",
                            parser->path);
    LOAM_TRY(next_event(builder));
    LOAM_TRY(read_node(builder, "", 0, root));
    LOAM_TRY(next_event(builder));
    for (;;) {
        LOAM_TRY(next_event(builder));
        const yaml_event_t *event = &builder->event;
        if (event->type == YAML_STREAM_END_EVENT)
            return LOAM_OK;
        bool blank = event->type == YAML_DOCUMENT_START_EVENT ||
                     event->type == YAML_DOCUMENT_END_EVENT ||
                     (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0);
        if (!blank)
            return fail_at(parser, LOAM_ERROR_INVALID, (int)event->start_mark.line + 1, "%s",
                           "a second document starts here, after ---: a file holds one recipe");
    }
}

loam_status loam_tree_parse(recipe_parser *parser, recipe_node *root) {
    if (parser->source_size > LOAM_MAX_RECIPE_BYTES)
        return loam_fail(parser->error, LOAM_ERROR_LIMIT, "%s: a recipe has at most %d bytes",
                         parser->path, LOAM_MAX_RECIPE_BYTES);
    tree_builder builder = {.parser = parser};
    if (!yaml_parser_initialize(&builder.yaml))
        return loam_no_memory(parser->error);
    yaml_parser_set_input_string(&builder.yaml, (const unsigned char *)parser->source,
                                 parser->source_size);
    loam_status status = read_stream(&builder, root);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.yaml);
    loam_context_release(parser->store->context, builder.stack);
    return status;
}
