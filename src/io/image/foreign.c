/* Formats that Loam does not read, so that a sound file is named and not called damaged. */
#include "image/codec.h"

#include <string.h>

#define GDAL "`gdal_translate` converts it to GeoTIFF"
#define GRID "`gdal_grid` or `pdal` makes a GeoTIFF of it"
#define SAVE "save it as PNG, TIFF or EXR"
#define EXPORT "export its maps from that program as PNG, TIFF or EXR"
#define UNPACK "unpack it, or pack it as ZIP, which is read in place"

static const struct foreign {
    const char *extensions; /* with spaces between */
    const char *signature;  /* how it starts; NULL to go by the extension */
    bool picture;
    const char *title, *remedy;
} formats[] = {
    {"", "version https://git-lfs", false, "a Git LFS pointer, not the image",
     "run `git lfs pull`"},
    {"", "<!DOCTYPE html", false, "a web page", "the download failed, so try it again"},
    {"", "<!doctype html", false, "a web page", "the download failed, so try it again"},
    {"", "EHFA_HEADER_TAG", true, "an ERDAS IMAGINE file, not bare samples", GDAL},
    {"", "#?RADIANCE", true, "a Radiance HDR image", "save it as EXR"},
    {"", "#?RGBE", true, "a Radiance HDR image", "save it as EXR"},
    {"", "north:", true, "a GRASS ASCII grid", GDAL},
    {"vrt", "<VRTDataset", true, "a GDAL virtual raster (VRT), which only lists other files", GDAL},
    {"xyz", NULL, true, "an XYZ list of points", GDAL},
    {"hdr", NULL, true, "the header (.hdr) of an ENVI or ESRI raster",
     "`gdal_translate` converts the file of samples beside it to GeoTIFF"},
    {"bil bip bsq flt", NULL, true, "an ENVI or ESRI raster", GDAL ", or `raw` can describe it"},
    {"adf", NULL, true, "an ESRI binary grid", GDAL},
    {"dem", NULL, true, "a USGS DEM or GTOPO30 file", GDAL},
    {"dt0 dt1 dt2", NULL, true, "a DTED file", GDAL},
    {"bt", "binterr1", true, "a Binary Terrain file", GDAL},
    {"hf2 hfz", NULL, true, "an HF2 heightfield", GDAL},
    {"nc grd", NULL, true, "a NetCDF, GMT or Surfer grid", GDAL},
    {"h5 hdf he5 bag", "\x89HDF", true, "an HDF file", GDAL},
    {"gpkg mbtiles", NULL, true, "a GeoPackage or MBTiles database", GDAL},
    {"cub lbl", "PDS_VERSION_ID", true, "a PDS or ISIS planetary image", GDAL},
    {"jp2 j2k", NULL, true, "a JPEG 2000 image", GDAL},
    {"las laz", NULL, false, "a LAS point cloud", GRID},
    {"psd psb", "8BPS", true, "a Photoshop document", SAVE},
    {"xcf", "gimp xcf", true, "a GIMP document", SAVE},
    {"kra ora afphoto pdn", NULL, true, "a paint program's document", SAVE},
    {"gif", "GIF8", true, "a GIF image", SAVE},
    {"avif heic heif", NULL, true, "an AVIF or HEIF image", SAVE},
    {"jxl", NULL, true, "a JPEG XL image", SAVE},
    {"pgm ppm pnm pam pfm", NULL, true, "a Netpbm image", SAVE},
    {"ktx basis astc", NULL, true, "a KTX, Basis or ASTC texture", SAVE},
    {"sbsar sbs spp", NULL, false, "a Substance file", EXPORT},
    {"tor terrain", NULL, false, "a Gaea project", EXPORT},
    {"tmd", NULL, false, "a World Machine project", EXPORT},
    {"res tres ctex", NULL, false, "a Godot resource", EXPORT},
    {"asset uasset", NULL, false, "a Unity or Unreal asset", EXPORT},
    {"7z", "7z\xbc\xaf", false, "a 7-Zip archive", UNPACK},
    {"rar", "Rar!", false, "a RAR archive", UNPACK},
    {"gz tgz tar bz2 xz", NULL, false, "a tar or gzip archive", UNPACK},
    {"zip", "PK\3\4", false, "a ZIP archive", "name a file in it, as in maps.zip/color.png"},
};

static const struct foreign *by_extension(const char *path) {
    for (int i = 0; i < LOAM_COUNT(formats); i++)
        if (loam_io_is_among(loam_path_extension(path), formats[i].extensions))
            return &formats[i];
    return NULL;
}

bool loam_path_is_image(const char *path) {
    const struct foreign *found = by_extension(path);
    return found ? found->picture : loam_format_find(loam_path_extension(path)) != LOAM_FORMAT_AUTO;
}

loam_status loam_io_foreign_check(const io_input *input, bool bare, loam_error *error) {
    const struct foreign *found = bare ? NULL : by_extension(input->path);
    for (int i = LOAM_COUNT(formats) - 1; i >= 0; i--) {
        size_t size = formats[i].signature ? strlen(formats[i].signature) : 0;
        /* Bare samples may start with any few bytes. */
        if (size > (bare ? 7U : 0U) && loam_io_input_starts(input, formats[i].signature, size))
            found = &formats[i];
    }
    return found ? loam_invalid(error, "is %s; %s", found->title, found->remedy) : LOAM_OK;
}
