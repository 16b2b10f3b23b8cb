#include <loam/io/upkeep.h>

#include "base/claims.h"
#include "base/input.h"
#include "base/io.h"

#include <isa-l/crc64.h>
#include <string.h>

#define PIECE (1 << 18)

uint64_t loam_digest(uint64_t digest, const void *bytes, size_t size) {
    return crc64_ecma_refl(digest, bytes, size);
}

loam_status loam_file_digest(const loam_context *context, const char *path, uint64_t *digest,
                             loam_error *error) {
    return loam_io_file_digest(context, path, (loam_progress){0}, digest, error);
}

loam_status loam_io_file_digest(const loam_context *context, const char *path,
                                loam_progress progress, uint64_t *digest, loam_error *error) {
    if (loam_file_stat(path).kind != LOAM_FILE_REGULAR)
        return loam_fail(error, LOAM_ERROR_IO, "%s: no such file", path);
    void *piece = loam_context_allocate(context, PIECE);
    if (!piece)
        return loam_no_memory(error);
    io_input input;
    loam_status status = loam_io_input_open(context, path, &input, error);
    input.progress = progress;
    *digest = 0;
    size_t got = PIECE;
    for (uint64_t at = 0; status == LOAM_OK && got == PIECE; at += PIECE)
        if ((status = loam_io_input_take(&input, at, piece, PIECE, &got, error)) == LOAM_OK)
            *digest = loam_digest(*digest, piece, got);
        else
            loam_error_prefix(error, "%s", path);
    loam_io_input_close(&input);
    loam_context_release(context, piece);
    return status;
}

loam_status loam_folder_sweep(const loam_context *context, const char *path, loam_error *error) {
    (void)context;
    if (loam_file_stat(path).kind != LOAM_FILE_FOLDER)
        return LOAM_OK;
    return loam_io_claims_sweep(path, true, error);
}

uint64_t loam_folder_space(const char *path) {
    loam_path folder;
    if (loam_path_join(NULL, path, &folder, NULL) != LOAM_OK)
        return UINT64_MAX;
    size_t length = strlen(folder.text);
    while (length > 0 && loam_file_stat(folder.text).kind != LOAM_FILE_FOLDER)
        do
            folder.text[--length] = '\0';
        while (length > 0 && !loam_io_os_is_separator(folder.text[length - 1]));
    uint64_t bytes = 0;
    return loam_io_os_free_space(length ? folder.text : ".", &bytes) ? UINT64_MAX : bytes;
}
