/* What files' names say. */
#include "init/init.h"

#include <string.h>

const char *init_kind_name(init_kind kind) {
    static const char *const names[INIT_KIND_COUNT] = {"soil", "grass",  "rock", "sand",
                                                       "snow", "paving", "wall"};
    return names[kind];
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static char lower(char c) {
    return (char)(is_upper(c) ? c + ('a' - 'A') : c);
}

static bool is_letter(char c) {
    return lower(c) >= 'a' && lower(c) <= 'z';
}

static bool starts_word(const char *name, size_t at) {
    return at == 0 || !is_letter(name[at - 1]) || (is_upper(name[at]) && !is_upper(name[at - 1]));
}

/* A word that ends in a dot must end there. */
const char *init_last_mention(const char *name, const char *words) {
    const char *last = NULL;
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0))
        for (size_t at = 0; name[at]; at++) {
            size_t same = 0, letters = length - (words[length - 1] == '.');
            while (same < letters && lower(name[at + same]) == words[same])
                same++;
            const char *next = name + at + same;
            if (same == letters && starts_word(name, at) &&
                (letters == length || !is_letter(*next) || starts_word(name, at + same)))
                last = last && last > name + at ? last : name + at;
        }
    return last;
}

bool init_mentions(const char *name, const char *words) {
    return init_last_mention(name, words) != NULL;
}

const char *init_after_title(const char *name, const char *title, size_t length) {
    while (length > 0 && strchr(" _-.", title[length - 1]))
        length--;
    if (strncmp(name, title, length) != 0 ||
        (is_letter(name[length]) && !starts_word(name, length)))
        return name;
    for (const char *at = name + length; at + 1 < loam_path_extension(name); at++)
        if (is_letter(*at))
            return name + length;
    return name;
}

/* The first row that fits is taken: "grassy_cobblestone" is paving, and "sandstone" rock. */
bool init_kind_by_name(const char *name, init_kind *kind) {
    static const struct {
        init_kind kind;
        const char *words;
    } rows[] = {
        {INIT_WALL, "wall brick masonry plaster roof wood plank metal fabric"},
        {INIT_PAVING, "pav cobble flagstone tiles asphalt concrete road floor_tile"},
        {INIT_SNOW, "snow ice glacier"},
        {INIT_ROCK, "cliff sandstone limestone granite basalt slate boulder"},
        {INIT_GRASS, "grass moss meadow lawn turf clover"},
        {INIT_SOIL, "soil dirt mud earth clay forest leaves mulch"},
        {INIT_SAND, "sand beach dune gravel pebble riverbed"},
        {INIT_ROCK, "rock stone scree. screes"},
    };
    for (int i = 0; i < LOAM_COUNT(rows); i++)
        if (init_mentions(name, rows[i].words)) {
            *kind = rows[i].kind;
            return true;
        }
    return false;
}

static bool has_any_role(const char *name, const char *tail) {
    for (loam_role role = 0; role < LOAM_ROLE_COUNT; role++)
        if (loam_path_has_role(name, role))
            return loam_path_has_role(tail, role);
    return false;
}

const char *init_family(tool_run *tool, const char *name) {
    const char *dot = strrchr(name, '.');
    size_t whole = dot ? (size_t)(dot - name) : strlen(name), end = whole;
    for (size_t at = whole; at-- > 0 && end == whole;)
        if (is_letter(name[at]) && starts_word(name, at) && has_any_role(name, name + at))
            end = at;
    char *family = tool_allocate(tool, end + 1, 1);
    size_t length = 0;
    for (size_t at = 0; at < end; at++) {
        size_t digits = strspn(name + at, "0123456789");
        if (digits && lower(name[at + digits]) == 'k' && !is_letter(name[at + digits + 1]))
            at += digits;
        else if (digits || is_letter(name[at]) || (unsigned char)name[at] >= 0x80)
            family[length++] = lower(name[at]);
    }
    /* These are the first halves of roles' names. */
    static const char *const halves[] = {"base", "ambient"};
    for (int i = 0; i < LOAM_COUNT(halves) && end < whole; i++)
        if (length >= strlen(halves[i]) &&
            strcmp(family + length - strlen(halves[i]), halves[i]) == 0)
            family[length -= strlen(halves[i])] = 0;
    return family;
}

const init_file *init_sibling(const init_project *project, const init_file *file, loam_role role) {
    for (const init_file *other = project->files; other < project->files + project->file_count;
         other++)
        if (other != file && other->folder == file->folder && !other->terrains &&
            strcmp(other->family, file->family) == 0 && init_is_readable(other->name) &&
            loam_path_has_role(other->name, role))
            return other;
    return NULL;
}
