spvmix_add_library(frontend)
find_package(TBB REQUIRED)
target_link_libraries(spvmix_frontend PUBLIC spvmix::ir PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
