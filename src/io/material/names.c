/* A name is split into words, which are matched from the right. */
#include "material/names.h"

#include "base/io.h"

#include <string.h>

#define MOST_JOINED 4 /* words in one kind's name */

/* The channels are those of colour, normal, roughness, occlusion, metalness and height. */
static const map_kind kinds[] = {
    {.words = "color colour col basecolor basecolour basecol albedo alb basemap "
              "albedotransparency bc b c",
     .channels = "*-----"},
    {.words = "diffuse diff dif d", .channels = "*-----"},
    {.words = "normalgl normalogl normalopengl norgl nrmgl normgl normalmapgl",
     .channels = "-*----",
     .convention = LOAM_CONVENTION_OPENGL},
    {.words = "normaldx normaldirectx nordx nrmdx normdx normalmapdx",
     .channels = "-*----",
     .convention = LOAM_CONVENTION_DIRECTX},
    {.words = "normal normals nor norm nrm nrml nml n", .channels = "-*----"},
    {.words = "roughness rough rgh r", .channels = "--r---"},
    {.words = "gloss glossiness smoothness", .channels = "--R---"},
    {.words = "ambientocclusion occlusion ao occ mixedao", .channels = "---r--"},
    {.words = "metalness metallic metalic metal", .channels = "----r-"},
    {.words = "displacement displace disp height h", .channels = "-----r"},
    {.words = "orm arm occlusionroughnessmetallic occlusionroughnessmetalness aoroughmetal "
              "aoroughnessmetallic aoroughnessmetalness occlusionroughmetal",
     .channels = "--grb-"},
    {.words = "ordp ord", .channels = "--gr-b"},
    {.words = "metallicroughness roughnessmetallic", .channels = "--g-b-"},
    {.words = "metallicsmoothness metallicgloss", .channels = "--A-r-"},
    {.words = "rma rmao roughmetalao roughnessmetallicao roughnessmetalnessao "
              "roughnessmetallicocclusion",
     .channels = "--rbg-"},
    {.words = "mra mrao metalroughao metallicroughnessao metalnessroughnessao "
              "metallicroughnessocclusion",
     .channels = "--gbr-"},
    {.words = "albht albedoheight colorheight", .channels = "*----a"},
    {.words = "nrmrgh normalroughness", .channels = "-*a---", .convention = LOAM_CONVENTION_OPENGL},
    {.words = "mask",
     .channels = "--Agrb",
     .packing = "Unity's terrain mask: metalness, occlusion, height and smoothness"},
    {.words = "bump", .channels = "-----r"},
    {.words = "coll clr dff difuse", .channels = "*-----", .spare = true},
    {.words = "nmap nm ddn ddna", .channels = "-*----", .spare = true},
    {.words = "roughnes rgns", .channels = "--r---", .spare = true},
    {.words = "ambocc occl ambientoccl", .channels = "---r--", .spare = true},
    {.words = "mtl metallness", .channels = "----r-", .spare = true},
    {.words = "dsp displ displacment hgt hght heigth parallax",
     .channels = "-----r",
     .spare = true},
    {.words = "depth", .channels = "-----r", .spare = true, .depth = true},
    {.words = "aorm", .channels = "--grb-", .spare = true},
    {.words = "normalheight", .channels = "-*---a", .spare = true},
    {.words = "albedobump", .channels = "*----a", .spare = true},
    {.words = "albedoroughness", .channels = "*-a---", .spare = true},
};

static const char unused_words[] =
    "preview prev thumb thumbnail sphere cube render opacity alpha cavity specular spec refl "
    "reflection translucency translucent transmission emission emissive curvature fuzz thickness "
    "bentnormal roughao specularcolor emissivecolor subsurfacecolor sss idmap";
static const char format_words[] = "png jpg jpeg exr tif tiff tga bmp webp dds";
/* These may follow a kind without casting doubt on it. */
static const char filler_words[] = "map tex texture bit bits lod var v k x px srgb linear raw";
/* Poliigon ends every name with its workflow. */
static const char workflow_words[] = "metalness specular";
static const char edition_words[] =
    "textures texture maps tex regular metalness specular hires source sourceimages";

typedef struct word {
    int start, length; /* in `letters` */
    bool separated;    /* from the word before, by more than a change of case or to digits */
    bool number;
} word;

typedef struct sentence {
    char letters[NAME_STEM_SIZE]; /* all the words, joined and in lower case */
    word words[NAME_STEM_SIZE];
    int count;
} sentence;

typedef enum letter_class {
    SEPARATOR,
    DIGIT,
    UPPER,
    LOWER /* with every letter outside ASCII */
} letter_class;

static letter_class class_of(char c) {
    if (c >= '0' && c <= '9')
        return DIGIT;
    if (c >= 'A' && c <= 'Z')
        return UPPER;
    return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80 ? LOWER : SEPARATOR;
}

static void split(const char *name, sentence *text) {
    const char *end = strrchr(name, '.');
    if (!end)
        end = name + strlen(name);
    if (end - name >= NAME_STEM_SIZE)
        name = end - (NAME_STEM_SIZE - 1);
    int length = 0;
    letter_class before = SEPARATOR;
    text->count = 0;
    for (const char *at = name; at < end; before = class_of(*at++)) {
        letter_class now = class_of(*at);
        if (now == SEPARATOR)
            continue;
        bool capital = now == UPPER && (before == LOWER || class_of(at[1]) == LOWER);
        if (text->count == 0 || before == SEPARATOR || capital ||
            (now == DIGIT) != (before == DIGIT))
            text->words[text->count++] = (word){length, 0, before == SEPARATOR, now == DIGIT};
        text->words[text->count - 1].length++;
        text->letters[length++] = loam_io_lower(*at);
    }
}

/* Whether words `first` to `last`, joined, are in `list`. */
static bool listed(const char *list, const sentence *text, int first, int last) {
    int start = text->words[first].start;
    size_t length = (size_t)(text->words[last].start + text->words[last].length - start);
    while (*list) {
        size_t size = strcspn(list, " ");
        if (size == length && memcmp(list, text->letters + start, length) == 0)
            return true;
        list += size + (list[size] == ' ');
    }
    return false;
}

/* Whether the word is part of "2K" or "2048", or names a format. */
static bool is_variant(const sentence *text, int i) {
    if (text->words[i].number)
        return listed("512 1024 2048 4096 8192 16384", text, i, i) ||
               (i + 1 < text->count && listed("k", text, i + 1, i + 1));
    return listed(format_words, text, i, i) ||
           (i > 0 && text->words[i - 1].number && listed("k", text, i, i));
}

static void join_stem(const sentence *text, int count, char stem[NAME_STEM_SIZE]) {
    for (int i = 0; i < count; i++)
        if (!is_variant(text, i)) {
            memcpy(stem, text->letters + text->words[i].start, (size_t)text->words[i].length);
            stem += text->words[i].length;
        }
    *stem = 0;
}

/* How many words at the start spell `stem`; 0 if none do. */
static int words_of_stem(const sentence *text, const char *stem) {
    for (int i = 0; i < text->count && *stem; i++) {
        size_t length = (size_t)text->words[i].length;
        if (is_variant(text, i))
            continue;
        if (strncmp(stem, text->letters + text->words[i].start, length) != 0)
            return 0;
        stem += length;
        if (!*stem)
            return i + 1;
    }
    return 0;
}

static bool cut_ending(const char *letters, int *length, const char *ending, size_t size) {
    bool ends = (size_t)*length >= size && memcmp(letters + *length - size, ending, size) == 0;
    *length -= ends ? (int)size : 0;
    return ends;
}

/* A kind's word with "map" run on after it or, if it is long, a name before it. */
static bool match_joined(const sentence *text, int last, map_name *parsed) {
    const char *letters = text->letters + text->words[last].start;
    int length = text->words[last].length;
    cut_ending(letters, &length, "map", 3);
    size_t longest = 0;
    for (int kind = 0; kind < LOAM_COUNT(kinds); kind++)
        for (const char *list = kinds[kind].words; *list && !kinds[kind].packing;) {
            size_t size = strcspn(list, " ");
            int rest = length;
            if (size > LOAM_MAX(longest, 1) && cut_ending(letters, &rest, list, size) &&
                (rest == 0 || size >= 6 || (size == 5 && memcmp(list, "color", 5) == 0))) {
                longest = size;
                *parsed = (map_name){NAME_WORD, &kinds[kind], .spare = true, .order = kind};
            }
            list += size + (list[size] == ' ');
        }
    if (longest == 0)
        return false;
    join_stem(text, last, parsed->stem);
    strncat(parsed->stem, letters, (size_t)length - longest);
    return true;
}

/* Tries the runs of words that end with `last`, longest first. */
static bool match_at(const sentence *text, int least, int last, bool loose, map_name *parsed) {
    for (int first = LOAM_MAX(least, last - MOST_JOINED + 1); first <= last; first++) {
        const word *start = &text->words[first];
        bool letter = first == last && start->length == 1;
        if (letter && (loose || !start->separated))
            continue;
        int kind = 0;
        while (kind < LOAM_COUNT(kinds) && !listed(kinds[kind].words, text, first, last))
            kind++;
        if (kind < LOAM_COUNT(kinds)) {
            parsed->match = letter ? NAME_LETTER : NAME_WORD;
            if (loose)
                parsed->match = NAME_LOOSE;
            parsed->kind = &kinds[kind];
            parsed->order = kind;
            parsed->spare = kinds[kind].spare;
        } else if (listed(unused_words, text, first, last)) {
            parsed->match = NAME_UNUSED;
        } else {
            continue;
        }
        join_stem(text, first, parsed->stem);
        return true;
    }
    return false;
}

static void match_from(const sentence *text, int least, int last, map_name *parsed) {
    *parsed = (map_name){.match = NAME_NONE};
    bool loose = false;
    for (int i = last; i >= least; i--) {
        if (match_at(text, least, i, loose, parsed))
            return;
        if (!loose && match_joined(text, i, parsed))
            return;
        if (!text->words[i].number && !is_variant(text, i) && !listed(filler_words, text, i, i))
            loose = true;
    }
    join_stem(text, text->count, parsed->stem);
}

void loam_io_map_name_parse(const char *name, const char *stem, map_name *parsed) {
    sentence text = {0};
    split(name, &text);
    int least = stem ? words_of_stem(&text, stem) : 0, last = text.count - 1;
    if (last > 2 && listed(workflow_words, &text, last, last) && is_variant(&text, last - 1)) {
        /* Only a kind that stands right before the resolution, and after a name, counts. */
        match_from(&text, LOAM_MAX(least, 1), last - 1, parsed);
        if (parsed->match >= NAME_WORD && parsed->stem[0])
            return;
    }
    match_from(&text, least, last, parsed);
}

bool loam_io_names_an_edition(const char *name) {
    sentence text = {0};
    split(name, &text);
    for (int i = 0; i < text.count; i++)
        if (!is_variant(&text, i) && !listed(edition_words, &text, i, i))
            return false;
    return text.count > 0;
}

bool loam_path_has_role(const char *path, loam_role role) {
    map_name parsed;
    loam_io_map_name_parse(loam_path_name(path), NULL, &parsed);
    return (unsigned)role < LOAM_ROLE_COUNT && parsed.kind && parsed.match > NAME_LOOSE &&
           parsed.kind->channels[role] != '-';
}
