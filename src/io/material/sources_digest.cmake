# Writes OUTPUT, which holds a digest of the code that decodes and prepares materials. With it in the
# cache's keys, builds that share a version number never take each other's entries.
file(GLOB sources ${ROOT}/io/material/* ${ROOT}/io/image/* ${ROOT}/lib/material/* ${ROOT}/lib/raster/*)
set(digests "")
foreach(source IN LISTS sources)
  file(SHA1 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")
file(WRITE ${OUTPUT} "extern const char loam_io_sources_digest[];
const char loam_io_sources_digest[] = \"${digest}\";\n")
