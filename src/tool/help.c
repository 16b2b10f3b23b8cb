/* `loam --help` and `loam COMMAND --help`. */
#include "frame.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define HELP_INDENT 28
#define HELP_COLUMNS 100

void tool_print_overview(FILE *stream) {
    fputs("Loam blends PBR materials on terrain, planets, voxel worlds and meshes.\n\n"
          "usage: loam COMMAND [OPTION...]\n       loam FOLDER\n\nCommands:\n",
          stream);
    for (int order = 0, next; order < INT_MAX; order = next) {
        next = INT_MAX;
        for (const tool_command *const *command = tool_commands; *command; command++) {
            if ((*command)->order == order)
                fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
            else if ((*command)->order > order)
                next = LOAM_MIN(next, (*command)->order);
        }
    }
    fputs("\nExamples:\n"
          "  loam demo\n"
          "  loam blend Rock029 Snow008A --mask ramp.png -o blended\n"
          "  loam bake valley.yaml --size 4096 -o baked\n\n"
          "'loam COMMAND --help' lists a command's options, and 'loam --version' gives the "
          "version.\n"
          "'loam FOLDER' views the folder's recipe, after 'loam init' if it has none.\n",
          stream);
}

/* Prints words from `column` on, folding at the margin. Returns the column reached. */
static int print_folded(int column, const char *text) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_COLUMNS)
            column = printf("\n%*s", HELP_INDENT - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length;
        text += strspn(text, " ");
    }
    return column;
}

static void print_option(const tool_option *option) {
    int column = printf("  ");
    if (option->letter)
        column += printf("-%c, ", option->letter);
    column += printf("--%s", option->name);
    if (option->type != OPTION_SWITCH)
        column += printf(" %s", option->value ? option->value : "NAME");
    if (column < HELP_INDENT - 1)
        printf("%*s", HELP_INDENT - 1 - column, "");
    else
        printf("\n%*s", HELP_INDENT - 1, "");
    column = print_folded(HELP_INDENT - 1, option->help);
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        char word[64];
        snprintf(word, sizeof word, "%s%s%s", choice == option->choices ? "[" : "", *choice,
                 choice[1] ? "," : "]");
        column = print_folded(column, word);
    }
    putchar('\n');
}

void tool_print_help(const tool_run *tool) {
    const tool_command *command = tool->state->command;
    printf("loam %s: %s\n\nusage: loam %s %s\n", command->name, command->summary, command->name,
           command->usage);
    if (command->about)
        printf("\n%s", command->about);
    const char *section = "";
    for (int i = 0; i < tool->state->slot_count; i++) {
        const tool_slot *slot = &tool->state->slots[i];
        if (strcmp(slot->section, section) != 0)
            printf("\n%s:\n", slot->section);
        section = slot->section;
        print_option(&slot->option);
    }
    if (command->examples)
        puts("\nExamples:");
    for (const char *line = command->examples; line && *line;) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}
