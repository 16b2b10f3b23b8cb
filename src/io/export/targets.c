#include "export/job.h"

#include <string.h>

extern const export_target loam_export_terrain3d, loam_export_unity, loam_export_unreal,
    loam_export_splat, loam_export_gltf, loam_export_godot;

static const export_target *const targets[] = {&loam_export_terrain3d, &loam_export_unity,
                                               &loam_export_unreal,    &loam_export_splat,
                                               &loam_export_gltf,      &loam_export_godot};

const char *loam_export_target_name(int index) {
    return index >= 0 && index < LOAM_COUNT(targets) ? targets[index]->name : NULL;
}

const export_target *loam_export_target_find(const char *name) {
    for (int i = 0; name && i < LOAM_COUNT(targets); i++)
        if (strcmp(name, targets[i]->name) == 0)
            return targets[i];
    return NULL;
}
