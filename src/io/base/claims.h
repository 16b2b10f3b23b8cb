/* Tells the temporary files of a live run from those that a dead one left. A run that writes in a
 * folder holds a lock there on .loam-MACHINE-PROCESS-N.part, and names its files
 * .loam-MACHINE-PROCESS-N-K.part. The system drops the lock however the run ends. */
#ifndef LOAM_IO_BASE_CLAIMS_H
#define LOAM_IO_BASE_CLAIMS_H

#include "base/os.h"

typedef struct io_claim {
    os_file file; /* OS_NO_FILE while the folder is not claimed */
    char stem[48];
    unsigned serial;
} io_claim;

/* Creates a temporary file, claiming the folder first if need be. Returns the system's code. */
int loam_io_claim_create(io_claim *claim, const char *folder, loam_path *path, os_file *file);
/* Once the claim's files are renamed or removed. */
void loam_io_claim_release(io_claim *claim, const char *folder);
/* Removes what dead runs left: with `anywhere`, those of other machines too, whose locks a file
 * system may not pass on. */
loam_status loam_io_claims_sweep(const char *folder, bool anywhere, loam_error *error);

#endif
