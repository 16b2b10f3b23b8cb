#include "base/claims.h"

#include "base/io.h"

#include <loam/io/upkeep.h>

#include <stdio.h>
#include <string.h>

#define PREFIX ".loam-"
#define STEM_DASHES 3
#define NAME_SIZE 80

static void machine_prefix(char prefix[NAME_SIZE]) {
    char name[256] = "";
    loam_io_os_machine(name, sizeof name);
    snprintf(prefix, NAME_SIZE, PREFIX "%08x-", (unsigned)loam_digest(0, name, strlen(name)));
}

/* A path that is too long comes out empty, which the system then refuses. */
static const char *part_path(const char *folder, const char *stem, loam_path *path) {
    char name[NAME_SIZE + 8];
    snprintf(name, sizeof name, "%s.part", stem);
    if (loam_path_join(folder, name, path, NULL) != LOAM_OK)
        path->text[0] = 0;
    return path->text;
}

static int take(io_claim *claim, const char *folder) {
    char prefix[NAME_SIZE];
    machine_prefix(prefix);
    for (;;) {
        loam_path path;
        snprintf(claim->stem, sizeof claim->stem, "%.16s%u-%u", prefix, loam_io_os_process(),
                 claim->serial++);
        int code = loam_io_os_create(part_path(folder, claim->stem, &path), &claim->file);
        if (loam_io_os_already_exists(code))
            continue;
        if (code)
            return code;
        /* A sweep may come between the making and the locking. */
        if (loam_io_os_try_lock(claim->file, true) != OS_LOCK_BUSY &&
            loam_file_stat(path.text).kind == LOAM_FILE_REGULAR)
            return 0;
        loam_io_claim_release(claim, folder);
    }
}

int loam_io_claim_create(io_claim *claim, const char *folder, loam_path *path, os_file *file) {
    int code = claim->file == OS_NO_FILE ? take(claim, folder) : 0;
    for (bool taken = !code; taken; taken = loam_io_os_already_exists(code)) {
        char stem[NAME_SIZE];
        snprintf(stem, sizeof stem, "%s-%u", claim->stem, claim->serial++);
        code = loam_io_os_create(part_path(folder, stem, path), file);
    }
    return code;
}

void loam_io_claim_release(io_claim *claim, const char *folder) {
    if (claim->file == OS_NO_FILE)
        return;
    loam_path path;
    loam_io_os_close(claim->file);
    loam_io_os_remove(part_path(folder, claim->stem, &path));
    claim->file = OS_NO_FILE;
}

typedef struct sweep {
    const char *folder;
    char own[NAME_SIZE];
    bool anywhere;
} sweep;

static bool sweep_file(void *user, const char *name) {
    const sweep *in = user;
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || !loam_path_has_extension(name, "part"))
        return true;
    char stem[NAME_SIZE] = "";
    int dashes = 0;
    for (size_t i = 0; i + 1 < sizeof stem && name + i + 1 < loam_path_extension(name); i++) {
        dashes += name[i] == '-';
        if (dashes > STEM_DASHES)
            break;
        stem[i] = name[i];
    }
    /* A name with fewer parts says nothing of its machine. */
    if (!in->anywhere && dashes >= STEM_DASHES && strncmp(name, in->own, strlen(in->own)) != 0)
        return true;
    loam_path path;
    os_file lock = OS_NO_FILE;
    loam_file_kind kind = loam_file_stat(part_path(in->folder, stem, &path)).kind;
    bool dead = kind == LOAM_FILE_MISSING ||
                (kind == LOAM_FILE_REGULAR && !loam_io_os_open(path.text, &lock) &&
                 loam_io_os_try_lock(lock, false) == OS_LOCK_TAKEN);
    if (dead && loam_path_join(in->folder, name, &path, NULL) == LOAM_OK)
        loam_io_os_remove(path.text);
    if (lock != OS_NO_FILE)
        loam_io_os_close(lock);
    return true;
}

loam_status loam_io_claims_sweep(const char *folder, bool anywhere, loam_error *error) {
    sweep in = {.folder = folder, .anywhere = anywhere};
    machine_prefix(in.own);
    int code = loam_io_os_list(folder[0] ? folder : ".", sweep_file, &in);
    return code ? loam_io_os_fail(error, code, folder, "list the folder") : LOAM_OK;
}
