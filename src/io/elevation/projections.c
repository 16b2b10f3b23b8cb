#include "elevation/file.h"

#include <string.h>

const char *loam_io_world_projection(const char *text) {
    static const char *const names[] = {"Aitoff",
                                        "Behrmann",
                                        "Cylindrical_Equal_Area",
                                        "Eckert",
                                        "Equal_Earth",
                                        "Equidistant_Cylindrical",
                                        "Equirectangular",
                                        "Gall",
                                        "Goode",
                                        "Hammer",
                                        "Mercator",
                                        "Miller",
                                        "Mollweide",
                                        "Natural_Earth",
                                        "Plate_Carree",
                                        "Robinson",
                                        "Van_der_Grinten",
                                        "Winkel"};
    static const char key[] = "PROJECTION[\"";
    const char *found = strstr(text, key);
    for (int i = 0; found && i < LOAM_COUNT(names); i++)
        if (strncmp(found + strlen(key), names[i], strlen(names[i])) == 0)
            return names[i];
    return NULL;
}
