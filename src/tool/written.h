/* For commands whose files libloam-io writes. */
#ifndef LOAM_TOOL_WRITTEN_H
#define LOAM_TOOL_WRITTEN_H

#include "tool.h"

/* The command's name and the flags that shape its files, ending with NULL. */
const char *const *tool_arguments(tool_run *tool);

/* Free `text` with loam_context_release. */
loam_status tool_read_written(tool_run *tool, const char *folder, const char *name, char **text);
/* Makes a manifest the command's JSON, and says how large its `files` are. */
loam_status tool_report_files(tool_run *tool, const char *folder, const char *manifest);

#endif
