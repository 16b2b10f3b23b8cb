/* The tool's calls to the operating system. Files are libloam-io's business. */
#ifndef LOAM_TOOL_OS_H
#define LOAM_TOOL_OS_H

#include <stdbool.h>

/* Readies the console and catches Ctrl-C. Returns the arguments in UTF-8, or NULL. */
char **tool_os_start(int *count, char **arguments);
#ifdef _WIN32
/* The command line as a Unix shell would hand it over: in UTF-8, with wildcards expanded. */
char **tool_os_arguments(int *count);
#endif
bool tool_os_stderr_is_terminal(void);
/* Whether the console will close with the tool, as one that Explorer opened does. */
bool tool_os_console_is_own(void);

/* A shared library, which stays open; NULL if there is none of that name. */
void *tool_os_library(const char *name);
/* Sets the function pointer at `pointer`. Returns false if the library lacks it. */
bool tool_os_function(void *library, const char *name, void *pointer);

#endif
