# Gives TARGET a string, `const char SYMBOL[]`, with the text of the headers in the order listed.
# Their #include lines are blanked, since a GPU's compiler sees nothing but this text.
function(skein_embed_kernels target symbol)
  set(text "")
  foreach(header IN LISTS ARGN)
    file(READ ${header} part)
    string(REGEX REPLACE "#include [^\n]*" "" part "${part}")
    get_filename_component(name ${header} NAME)
    string(APPEND text "#line 1 \"${name}\"\n${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(WRITE ${source}.new "${text}")
  file(COPY_FILE ${source}.new ${source}.txt ONLY_IF_DIFFERENT)
  file(CONFIGURE OUTPUT ${source}
    CONTENT "const char ${symbol}[] = {\n#embed \"${symbol}.c.txt\"\n, 0};\n")
  target_sources(${target} PRIVATE ${source})
endfunction()
