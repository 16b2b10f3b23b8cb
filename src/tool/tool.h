/* The frame that every command stands on: its description, its options, messages and progress.
 *
 * A command is the file commands/<name>.c, which defines `const tool_command command_<name>`. */
#ifndef LOAM_TOOL_H
#define LOAM_TOOL_H

#include <jansson.h>
#include <loam/internal/common.h>
#include <loam/loam.h>

#define TOOL_SWAP(type, a, b)                                                                      \
    do {                                                                                           \
        type swapped = a;                                                                          \
        (a) = b;                                                                                   \
        (b) = swapped;                                                                             \
    } while (0)

typedef enum tool_option_type {
    OPTION_SWITCH,  /* takes no value */
    OPTION_TEXT,    /* any text; given twice, the last counts, as for all but lists */
    OPTION_LIST,    /* one or more texts, up to the next option; may be given again */
    OPTION_CHOICE,  /* one of `choices` */
    OPTION_INT,     /* from `least` to `most` */
    OPTION_NUMBER,  /* from `least` to `most` */
    OPTION_NUMBERS, /* `count` of them (any number if 0) with commas between, each in that range */
    OPTION_SIZE     /* W or WxH, each from `least` to `most` */
} tool_option_type;

typedef struct tool_option {
    const char *name; /* without the dashes */
    tool_option_type type;
    const char *value; /* what help calls the value: "N", "FILE" */
    const char *help;
    double least, most; /* both 0: any */
    int count;
    const char *const *choices; /* ends with NULL */
    char letter;                /* its short form, if any */
    bool required;
    bool percentages; /* among its NUMBERS, 60% is 0.6 */
} tool_option;

/* Options that several commands share. Every command has --threads, --isa, --json, --quiet and
 * --help. */
enum {
    TOOL_OUTPUT = 1,       /* a required -o DIR, read as tool_text(tool, "output", NULL) */
    TOOL_BACKEND = 2,      /* --backend */
    TOOL_FORMAT = 4,       /* --format, --compress */
    TOOL_LOD = 8,          /* --lod */
    TOOL_SEASON = 16,      /* --season */
    TOOL_BLEND_FLAGS = 32, /* a flag for each parameter of the blend: see tool_read_blend */
    TOOL_LAYER_FLAGS = 64, /* and for a layer's: see tool_read_layer */
    TOOL_SLOPES = 128,     /* with those that matter only on slopes */
    TOOL_VOXELS = 256      /* and only on voxels */
};

typedef struct tool_run tool_run;

typedef struct tool_command {
    const char *name;
    int order;           /* its place in `loam --help`: demo 10, init 20, inspect 30, blend 40... */
    const char *summary; /* one line */
    const char *usage;   /* what follows "loam <name> " */
    const char *about;   /* lines of at most 80 columns, each ending in \n; may be NULL */
    const char *examples; /* whole commands, each ending in \n */
    const char *operand;  /* what the operands are, for messages: "a recipe" */
    int least_operands, most_operands;
    unsigned shared;            /* TOOL_OUTPUT and the like */
    const tool_option *options; /* its own, ending with {0}; they win over shared ones; or NULL */
    /* On failure tool->error is printed, and the exit status is 1, or 2 after tool_usage. */
    loam_status (*run)(tool_run *tool);
} tool_command;

/* One run of one command. */
struct tool_run {
    const loam_context *context; /* as --threads and --isa ask */
    const char **operands;
    int operand_count;
    json_t *json;      /* the object that --json prints; fill it whether or not that was asked */
    loam_error *error; /* pass it to the libraries */
    struct tool_state *state;
};

/* Options, by name. Their values were checked before the command ran. One that was not given, or
 * that this command does not have, reads as `fallback`. */
bool tool_given(const tool_run *tool, const char *name);
const char *tool_text(const tool_run *tool, const char *name, const char *fallback);
int tool_int(const tool_run *tool, const char *name, int fallback); /* of a choice, its index */
double tool_number(const tool_run *tool, const char *name, double fallback);
/* These return how many there are, 0 if not given. A size is one number or two. */
int tool_numbers(const tool_run *tool, const char *name, const double **numbers);
int tool_list(const tool_run *tool, const char *name, const char *const **texts);

/* Reads an OPTION_TEXT as one of `choices`, for a list that is known only at run time. Leaves
 * `index` alone if it was not given. */
loam_status tool_choose(tool_run *tool, const char *name, const char *const *choices, int *index);

/* Lay the flags that were given over a descriptor. A layer's flag holds one value for all `count`
 * layers, or one for each. */
loam_status tool_read_blend(tool_run *tool, loam_blend_desc *blend);
loam_status tool_read_layer(tool_run *tool, int index, int count, loam_layer_desc *layer);
/* Bytes of the parameter's field. */
size_t tool_parameter_size(const loam_parameter *parameter);

/* Runs another command: `words` is its name and arguments, ending with NULL. It shares this run's
 * context, error, --backend and --quiet. `json`, if not NULL, gets its object, which lives as long
 * as this run. */
loam_status tool_call(tool_run *tool, const char *const *words, json_t **json);

/* Memory that lasts until the command ends. Main thread only. Zeroed; for small things, since the
 * tool exits if there is none. */
void *tool_allocate(tool_run *tool, size_t count, size_t size);
char *tool_format(tool_run *tool, const char *format, ...) LOAM_PRINTF(2, 3);

/* Lines for standard error, without the \n. Main thread only. Notes (guesses that were made) and
 * warnings also go into the JSON's "notes" and "warnings"; --quiet leaves only warnings. */
void tool_say(tool_run *tool, const char *format, ...) LOAM_PRINTF(2, 3);
void tool_note(tool_run *tool, const char *format, ...) LOAM_PRINTF(2, 3);
void tool_warn(tool_run *tool, const char *format, ...) LOAM_PRINTF(2, 3);

/* A JSON string from any bytes: a file's name need not be UTF-8. */
json_t *tool_json_text(const char *text);
/* Text as a recipe holds it, in quotes; NULL if it is not UTF-8. */
const char *tool_quote(tool_run *tool, const char *text);

void tool_mark_usage(tool_run *tool);

/* `return tool_fail(tool, "...")` for bad input, and `return tool_usage(...)` for a bad command
 * line. */
#define tool_fail(tool, ...) loam_invalid((tool)->error, __VA_ARGS__)
#define tool_usage(tool, ...) (tool_mark_usage(tool), tool_fail(tool, __VA_ARGS__))
#define tool_no_memory(tool) loam_no_memory((tool)->error)

/* Moves the progress bar, which shows only on a terminal and only for long work. `done` is 0 to 1.
 * Returns LOAM_ERROR_CANCELLED once Ctrl-C has been pressed. */
loam_status tool_step(tool_run *tool, const char *label, double done);
/* A hook that does the same for a library call, which takes the bar from `from` to `to`. It holds
 * until the next call of this function. */
loam_progress tool_progress(tool_run *tool, const char *label, double from, double to);
/* From any thread. */
bool tool_cancelled(void);

/* Seconds on a steady clock. */
double tool_seconds(void);
/* Seconds of processor time that the calling thread has had. */
double tool_thread_seconds(void);

#endif
