# Defines nlohmann_json, if its header is found. pip's build takes it from PyPI, which has no CMake package for it.
find_path(NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include)
if(NLOHMANN_JSON_INCLUDE_DIR)
    add_library(nlohmann_json INTERFACE IMPORTED GLOBAL)
    target_include_directories(nlohmann_json INTERFACE ${NLOHMANN_JSON_INCLUDE_DIR})
endif()
