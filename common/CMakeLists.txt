add_library(skein_common STATIC command.c error.c progress.c safe_file.c)
set_target_properties(skein_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(skein_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(skein_common PUBLIC skein PkgConfig::GLIB)
