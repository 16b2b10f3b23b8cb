/* Names the cause of an error when it is one that cannot be seen, or that YAML words obscurely. */
#include "recipe/tree.h"

#include <string.h>

static bool has_tab_indent(const char *line) {
    return memchr(line, '\t', strspn(line, " \t-")) != NULL;
}

static bool has_bare_color(const char *line) {
    const char *hash = strchr(line, '#');
    if (!hash || strspn(hash + 1, "0123456789abcdefABCDEF") < 6)
        return false;
    while (hash > line && (hash[-1] == ' ' || hash[-1] == '\t'))
        hash--;
    return hash > line && strchr(":,[-", hash[-1]);
}

static bool has_quoted_backslash(const char *line) {
    const char *quote = strchr(line, '"');
    return quote && quote[1 + strcspn(quote + 1, "\"\\")] == '\\';
}

static bool before_comment(const char *line, const char *sought) {
    const char *found = strstr(line, sought), *comment = strstr(line, " #");
    return found && line[0] != '#' && (!comment || found < comment);
}

static bool has_hard_space(const char *line) {
    return before_comment(line, "\xc2\xa0");
}

static bool has_curly_quote(const char *line) {
    return before_comment(line, " \xe2\x80\x9c") || before_comment(line, " \xe2\x80\x98") ||
           before_comment(line, " \xe2\x80\x9e");
}

static bool has_dash_bullet(const char *line) {
    line += strspn(line, " ");
    return strncmp(line, "\xe2\x80\x93", 3) == 0 || strncmp(line, "\xe2\x80\xa2", 3) == 0;
}

static bool has_bare_tile_set(const char *line) {
    const char *tile = strstr(line, "{x}"), *brace = strchr(line, '{');
    return tile && !strpbrk(line, "\"'") && brace && strchr(brace, ':');
}

static bool has_fence(const char *line) {
    return strncmp(line, "```", 3) == 0;
}

static const struct {
    bool (*shows)(const char *line);
    const char *cause;
} faults[] = {
    {has_tab_indent, "a tab indents this line, which YAML forbids: indent with spaces"},
    {has_bare_color, "an unquoted # starts a comment: put the colour in quotes, as \"#rrggbb\""},
    {has_quoted_backslash, RECIPE_BACKSLASH},
    {has_hard_space,
     "this line has a no-break space, as pasted text often does: type plain spaces"},
    {has_curly_quote, "this line has curly quotes: type straight ones, as \""},
    {has_dash_bullet, "this line starts with a typographic dash or bullet: type a plain -"},
    {has_fence, "this ``` was copied from a page with the recipe: delete it, at both ends"},
    {has_bare_tile_set, "a path with {x} and {y} needs quotes inside { }"},
};

const char *loam_tree_diagnose(const recipe_parser *parser, int first, int last, int *line) {
    const char *at = parser->source, *end = at + parser->source_size;
    for (int number = 1; number <= last && at < end; number++) {
        const char *start = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        char text[512] = "";
        memcpy(text, start, LOAM_MIN((size_t)(at - start), sizeof text - 1));
        at += end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : at < end;
        for (int i = 0; number >= first && i < LOAM_COUNT(faults); i++) {
            if (faults[i].shows(text)) {
                *line = number;
                return faults[i].cause;
            }
        }
    }
    return NULL;
}
