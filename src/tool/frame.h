/* What the frame's own files share. Commands need only tool.h. */
#ifndef LOAM_TOOL_FRAME_H
#define LOAM_TOOL_FRAME_H

#include "tool.h"

#define TOOL_MAX_OPTIONS 128
#define TOOL_GENERAL_SECTION "Every command"

/* An option that the command accepts, and what was given for it. */
typedef struct tool_slot {
    tool_option option;
    const char *section; /* its heading in help */
    const char **texts;  /* one, or a list's; NULL if it was not given */
    int text_count;
    double *numbers;
    int number_count;
} tool_slot;

typedef struct tool_bar {
    const char *label;
    double from, to;
    double began, drawn; /* seconds */
    bool visible;
} tool_bar;

struct tool_state {
    const tool_command *command;
    tool_run *caller; /* NULL unless another command called this one */
    tool_slot slots[TOOL_MAX_OPTIONS];
    int slot_count;
    bool bad_usage;
    bool quiet;
    tool_bar bar;
    union tool_block *blocks; /* of tool_allocate */
    json_t *results;          /* of the commands that this one called */
};

/* Ends with NULL. */
extern const tool_command *const tool_commands[];

/* Runs a whole command line, without the program's name. Returns the exit status. */
int tool_main(int count, const char *const *words);

/* Whether a first word that is no command is a folder or a recipe, as a drop on the tool gives. */
bool tool_is_dropped(const char *word);
/* Gives its recipe as the JSON's "recipe", after `loam init` if it has none. Not in the table. */
extern const tool_command tool_command_dropped;

/* Does nothing if there is an option of that name already. */
void tool_add_option(tool_run *tool, const char *section, tool_option option);
void tool_add_shared_options(tool_run *tool, unsigned shared);
/* `words` starts with the command's name. */
loam_status tool_parse(tool_run *tool, int count, const char *const *words);

void tool_print_overview(FILE *stream);
void tool_print_help(const tool_run *tool);
void tool_print_error(tool_run *tool);
void tool_hide_bar(tool_run *tool);
void tool_release_memory(tool_run *tool);

#endif
