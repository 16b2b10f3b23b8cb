target_compile_definitions(${support} INTERFACE
  SAVED_MATERIALS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/material")
