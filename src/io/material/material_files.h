/* loam_material_files_read in steps, so that decoding can be skipped. `desc` is of this release,
 * and the same in each. */
#ifndef LOAM_IO_MATERIAL_MATERIAL_FILES_H
#define LOAM_IO_MATERIAL_MATERIAL_FILES_H

#include <loam/io/material_files.h>

/* Chooses the files. Destroy them even if this fails. */
loam_status loam_io_material_files_plan(const loam_context *context,
                                        const loam_material_files_desc *desc,
                                        loam_material_files **files, loam_error *error);
/* The file that was chosen for a role, or NULL. */
const char *loam_io_material_files_path(const loam_material_files *files, loam_role role);
/* Continues `digest` with all that decides the decoded maps: the files' bytes, and how each is
 * read.
 */
loam_status loam_io_material_files_digest(const loam_material_files *files,
                                          const loam_material_files_desc *desc,
                                          loam_progress progress, uint64_t *digest,
                                          loam_error *error);
/* From the files' headers: maps whose pixels must not be read, and the bytes that decoding takes.
 */
loam_status loam_io_material_files_outline(loam_material_files *files,
                                           const loam_material_files_desc *desc,
                                           loam_material_desc *maps, double *bytes,
                                           loam_error *error);
/* `progress` is called from several threads at once. */
loam_status loam_io_material_files_decode(loam_material_files *files,
                                          const loam_material_files_desc *desc,
                                          loam_progress progress, loam_error *error);

#endif
