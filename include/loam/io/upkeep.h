/* For long jobs: telling whether a file has changed, clearing up after a kill, and finding room. */
#ifndef LOAM_IO_UPKEEP_H
#define LOAM_IO_UPKEEP_H

#include "files.h"

#ifdef __cplusplus
extern "C" {
#endif

/* CRC-64/XZ, continued from `digest`, which starts at 0. It shows damage, not forgery. */
LOAM_API uint64_t loam_digest(uint64_t digest, const void *bytes, size_t size);
/* The same of a file of any size. */
LOAM_API loam_status loam_file_digest(const loam_context *context, const char *path,
                                      uint64_t *digest, loam_error *error);

/* Removes the temporary files that killed processes left in a folder, from any machine. Those of
 * live ones are told by a file lock, and kept. */
LOAM_API loam_status loam_folder_sweep(const loam_context *context, const char *path,
                                       loam_error *error);

/* The bytes that this user may still write in a folder, which need not exist yet. UINT64_MAX if the
 * system does not say. */
LOAM_API uint64_t loam_folder_space(const char *path);

#ifdef __cplusplus
}
#endif
#endif
