/* Reads a command line against the command's options, and hands out the values. */
#include "frame.h"

#include <loam/io/files.h>
#include <loam/io/values.h>

#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <string.h>

#define OPERAND 1      /* what getopt_long returns for one, in the order given */
#define FIRST_SLOT 256 /* and for the first long option: past every letter */

static tool_slot *find_slot(const tool_run *tool, const char *name) {
    for (int i = 0; i < tool->state->slot_count; i++)
        if (strcmp(tool->state->slots[i].option.name, name) == 0)
            return &tool->state->slots[i];
    return NULL;
}

void tool_add_option(tool_run *tool, const char *section, tool_option option) {
    assert(tool->state->slot_count < TOOL_MAX_OPTIONS);
    if (!find_slot(tool, option.name))
        tool->state->slots[tool->state->slot_count++] =
            (tool_slot){.option = option, .section = section};
}

static loam_status check_number(tool_run *tool, const tool_option *option, double value) {
    bool whole = option->type == OPTION_INT || option->type == OPTION_SIZE;
    bool bounded = option->least != 0 || option->most != 0;
    if (whole && (value != floor(value) || fabs(value) > INT32_MAX))
        return tool_usage(tool, "%.10g is not a whole number of a usable size", value);
    if (bounded && (value < option->least || value > option->most))
        return tool_usage(tool, "%.10g is out of range: give a value from %.10g to %.10g", value,
                          option->least, option->most);
    return LOAM_OK;
}

static loam_status parse_numbers(tool_run *tool, tool_slot *slot, const char *text) {
    const tool_option *option = &slot->option;
    bool single = option->type == OPTION_INT || option->type == OPTION_NUMBER;
    const char *separators = option->type == OPTION_SIZE ? "xX" : ",";
    for (const char *rest = text;; rest++) {
        double *value = &slot->numbers[slot->number_count++];
        LOAM_TRY(loam_number_parse(rest, value, single ? NULL : &rest, tool->error));
        if (option->percentages && !single && *rest == '%') {
            *value /= 100;
            rest++;
        }
        LOAM_TRY(check_number(tool, option, *value));
        if (single || !*rest)
            break;
        if (option->type == OPTION_SIZE && strchr("kK", *rest))
            return tool_usage(tool, "'%s': give the number of pixels, such as %.0f", text,
                              *value * 1024);
        if (!strchr(separators, *rest) || !rest[1])
            return tool_usage(tool, "'%s' is not of the form %s, with no spaces", text,
                              option->value);
    }
    if (option->type == OPTION_SIZE ? slot->number_count > 2
                                    : option->count && slot->number_count != option->count)
        return tool_usage(tool, "'%s' has %d numbers, but the form is %s", text, slot->number_count,
                          option->value);
    return LOAM_OK;
}

/* A word that is no slip of the keys may be explained by the option's help. */
static loam_status parse_choice(tool_run *tool, const tool_option *option, const char *text,
                                const char *const *choices, int *index) {
    loam_error cause;
    if (loam_choice_parse(text, choices, index, &cause) == LOAM_OK)
        return LOAM_OK;
    bool slip;
    loam_name_nearest(text, choices, &slip);
    if (slip || !option->help)
        return tool_usage(tool, "%s", cause.message);
    return tool_usage(tool, "%s\n--%s: %s", cause.message, option->name, option->help);
}

static loam_status take_value(tool_run *tool, tool_slot *slot, const char *text, int word_count) {
    tool_option_type type = slot->option.type;
    if (!slot->texts)
        slot->texts = tool_allocate(tool, (size_t)word_count, sizeof *slot->texts);
    if (type != OPTION_LIST)
        slot->text_count = 0;
    slot->texts[slot->text_count++] = text;
    if (type == OPTION_SWITCH)
        return LOAM_OK;
    if (!text || !*text)
        return tool_usage(tool, "the value is empty");
    if (type == OPTION_TEXT || type == OPTION_LIST)
        return LOAM_OK;
    slot->numbers = tool_allocate(tool, strlen(text) + 1, sizeof *slot->numbers);
    slot->number_count = 0;
    if (type != OPTION_CHOICE)
        return parse_numbers(tool, slot, text);
    int index = 0;
    LOAM_TRY(parse_choice(tool, &slot->option, text, slot->option.choices, &index));
    slot->numbers[slot->number_count++] = index;
    return LOAM_OK;
}

static loam_status unknown_option(tool_run *tool, const char *word) {
    const char *names[TOOL_MAX_OPTIONS + 1] = {0};
    for (int i = 0; i < tool->state->slot_count; i++)
        names[i] = tool->state->slots[i].option.name;
    const char *typed = tool_format(tool, "%.*s", (int)strcspn(word, "="), word);
    bool close;
    int nearest = loam_name_nearest(typed + strspn(typed, "-"), names, &close);
    if (word[1] == '-' && find_slot(tool, typed + 2))
        return tool_usage(tool, "%s takes no value", typed);
    if (close)
        return tool_usage(tool, "unknown option %s: did you mean --%s?", typed, names[nearest]);
    return tool_usage(tool, "unknown option %s", typed);
}

/* getopt_long accepts abbreviations. One that works today would break when an option is added, so
 * only whole names count. */
static tool_slot *slot_for(tool_run *tool, int code, const char *word) {
    if (code >= FIRST_SLOT) {
        tool_slot *slot = &tool->state->slots[code - FIRST_SLOT];
        return strcspn(word + 2, "=") == strlen(slot->option.name) ? slot : NULL;
    }
    for (int i = 0; i < tool->state->slot_count; i++)
        if (tool->state->slots[i].option.letter == code)
            return &tool->state->slots[i];
    return NULL;
}

static void describe_to_getopt(const tool_run *tool, struct option *options, char *letters) {
    *letters++ = '-';
    *letters++ = ':';
    for (int i = 0; i < tool->state->slot_count; i++) {
        const tool_option *option = &tool->state->slots[i].option;
        bool has_value = option->type != OPTION_SWITCH;
        options[i] = (struct option){option->name, has_value ? required_argument : no_argument,
                                     NULL, FIRST_SLOT + i};
        if (option->letter)
            *letters++ = option->letter;
        if (option->letter && has_value)
            *letters++ = ':';
    }
}

static loam_status check_complete(tool_run *tool) {
    const tool_command *command = tool->state->command;
    if (tool->operand_count < command->least_operands)
        return tool_usage(tool, "%s needs %s", command->name,
                          command->operand ? command->operand : "more arguments");
    if (tool->operand_count > command->most_operands)
        return tool_usage(
            tool, "'%s' is one argument too many: %s takes %s",
            tool->operands[command->most_operands], command->name,
            command->most_operands == 0 ? "only options"
            : command->most_operands == 1 && command->operand
                ? tool_format(tool, "%s; put quotes around a path with spaces", command->operand)
                : tool_format(tool, "at most %d", command->most_operands));
    for (int i = 0; i < tool->state->slot_count; i++) {
        const tool_option *option = &tool->state->slots[i].option;
        if (!option->required || tool->state->slots[i].texts)
            continue;
        const char *flag = option->letter ? tool_format(tool, "-%c", option->letter)
                                          : tool_format(tool, "--%s", option->name);
        const char *value = option->choices ? option->choices[0] : option->value;
        for (int k = 1; option->choices && option->choices[k]; k++)
            value = tool_format(tool, "%s|%s", value, option->choices[k]);
        return tool_usage(tool, "%s needs %s %s", command->name, flag, value ? value : "NAME");
    }
    return LOAM_OK;
}

/* Catches words that would pass for a file, and give a message far from the cause. `last` is the
 * option just before, or NULL. */
static loam_status check_operand(tool_run *tool, const char *word, const tool_slot *last) {
    if (loam_file_stat(word).kind != LOAM_FILE_MISSING)
        return LOAM_OK;
    if (strncmp(word, "\xe2\x80\x93", 3) == 0 || strncmp(word, "\xe2\x80\x94", 3) == 0)
        return tool_usage(tool, "'%s' starts with a typographic dash: type two plain ones, --",
                          word);
    if (!last || !word[0] || word[strspn(word, "0123456789.,%")] ||
        last->option.type == OPTION_LIST || strcmp(last->option.name, "output") == 0)
        return LOAM_OK;
    if (last->option.type == OPTION_SWITCH)
        return tool_usage(tool, "--%s takes no value, but '%s' follows it", last->option.name,
                          word);
    return tool_usage(tool, "--%s takes one word, but '%s' follows '%s': join numbers with %s",
                      last->option.name, word, last->texts[0],
                      last->option.type == OPTION_SIZE ? "an x" : "commas");
}

loam_status tool_parse(tool_run *tool, int count, const char *const *words) {
    struct option options[TOOL_MAX_OPTIONS + 1] = {{0}};
    char letters[2 * TOOL_MAX_OPTIONS + 3] = {0};
    describe_to_getopt(tool, options, letters);
    tool->operands = tool_allocate(tool, (size_t)count, sizeof *tool->operands);
    tool_slot *last = NULL; /* the option that was read last, if no operand came since */
    opterr = 0;
    optind = 0; /* starts afresh, for a command that another calls */
    for (;;) {
        int at = LOAM_MAX(optind, 1);
        int code = getopt_long(count, (char *const *)words, letters, options, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            LOAM_TRY(check_operand(tool, optarg, last));
        if (code == OPERAND && !(last && last->option.type == OPTION_LIST)) {
            tool->operands[tool->operand_count++] = optarg;
            last = NULL;
            continue;
        }
        /* The BSDs and MinGW also give this for a switch that has a value. */
        if (code == ':' && !strchr(words[at], '='))
            return tool_usage(tool, "%s needs a value", words[at]);
        tool_slot *slot = code == OPERAND ? last : slot_for(tool, code, words[at]);
        if (!slot)
            return unknown_option(tool, words[at]);
        if (take_value(tool, slot, optarg, count) != LOAM_OK) {
            tool_mark_usage(tool);
            loam_error_prefix(tool->error, "--%s", slot->option.name);
            return LOAM_ERROR_INVALID;
        }
        last = slot;
    }
    while (optind < count)
        tool->operands[tool->operand_count++] = words[optind++];
    return tool_given(tool, "help") ? LOAM_OK : check_complete(tool);
}

static const tool_slot *given(const tool_run *tool, const char *name) {
    const tool_slot *slot = find_slot(tool, name);
    if (slot && slot->texts)
        return slot;
    bool inherited = strcmp(name, "backend") == 0 && tool->state->caller;
    return inherited ? given(tool->state->caller, name) : NULL;
}

bool tool_given(const tool_run *tool, const char *name) {
    return given(tool, name) != NULL;
}

const char *tool_text(const tool_run *tool, const char *name, const char *fallback) {
    const tool_slot *slot = given(tool, name);
    return slot ? slot->texts[0] : fallback;
}

loam_status tool_choose(tool_run *tool, const char *name, const char *const *choices, int *index) {
    const tool_slot *slot = given(tool, name);
    if (!slot || parse_choice(tool, &slot->option, slot->texts[0], choices, index) == LOAM_OK)
        return LOAM_OK;
    loam_error_prefix(tool->error, "--%s", name);
    return LOAM_ERROR_INVALID;
}

double tool_number(const tool_run *tool, const char *name, double fallback) {
    const tool_slot *slot = given(tool, name);
    return slot && slot->number_count ? slot->numbers[0] : fallback;
}

int tool_int(const tool_run *tool, const char *name, int fallback) {
    return (int)tool_number(tool, name, fallback);
}

int tool_numbers(const tool_run *tool, const char *name, const double **numbers) {
    const tool_slot *slot = given(tool, name);
    *numbers = slot ? slot->numbers : NULL;
    return slot ? slot->number_count : 0;
}

int tool_list(const tool_run *tool, const char *name, const char *const **texts) {
    const tool_slot *slot = given(tool, name);
    *texts = slot ? slot->texts : NULL;
    return slot ? slot->text_count : 0;
}
