# find_package(clbake) gives the libraries clbake::clbake (static) and clbake::shared, the command clbake::command, and
#
#   clbake_add_kernels(TARGET K.cl... [OPTIONS OPTION...] [LINK OTHER.cl...])
#
# which builds each K.cl into TARGET, with K_cl.h on its include path. OPTIONS go to `clbake build`, and LINK names
# more files to link with each K.cl. The target check-kernels checks them all. With
# CMAKE_EXPORT_COMPILE_COMMANDS, a build adds them to the compilation database.
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "clbake needs CMake 3.20, to track the kernels' headers")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
enable_language(C)

if(NOT TARGET clbake::clbake)
  get_filename_component(clbake_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  find_package(Threads REQUIRED)
  add_executable(clbake::command IMPORTED)
  add_library(clbake::clbake STATIC IMPORTED)
  add_library(clbake::shared SHARED IMPORTED)
  set_target_properties(clbake::command PROPERTIES IMPORTED_LOCATION "${clbake_prefix}/bin/clbake")
  set_target_properties(clbake::clbake PROPERTIES IMPORTED_LOCATION "${clbake_prefix}/lib/libclbake.a"
                        INTERFACE_LINK_LIBRARIES "Threads::Threads;${CMAKE_DL_LIBS}")
  set_target_properties(clbake::shared PROPERTIES IMPORTED_LOCATION "${clbake_prefix}/lib/libclbake.so.1")
  set_target_properties(clbake::clbake clbake::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${clbake_prefix}/include")
endif()

function(clbake_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;LINK")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels")
  # Paths are made absolute, so that the dependency file means the same to every generator.
  set(options "")
  set(follows_include_flag FALSE)
  foreach(option IN LISTS arg_OPTIONS)
    if(follows_include_flag OR option MATCHES "^-I.")
      string(REGEX REPLACE "^-I" "" option "${option}")
      get_filename_component(option "${option}" ABSOLUTE)
      list(APPEND options "-I${option}")
      set(follows_include_flag FALSE)
    elseif(option STREQUAL "-I")
      set(follows_include_flag TRUE)
    else()
      list(APPEND options "${option}")
    endif()
  endforeach()
  set(linked "")
  foreach(file IN LISTS arg_LINK)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND linked "${file}")
  endforeach()
  file(GLOB helpers "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../clbake/helpers/*")
  if(NOT TARGET check-kernels)
    add_custom_target(check-kernels)
  endif()

  foreach(kernel IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(kernel "${kernel}" ABSOLUTE)
    get_filename_component(name "${kernel}" NAME_WLE)
    set(stem "${folder}/${name}")
    add_custom_command(
      OUTPUT "${stem}.clb"
      COMMAND clbake::command build "${kernel}" ${linked} ${options} -MF "${stem}.d" -o "${stem}.clb"
      DEPENDS "${kernel}" ${linked} clbake::command ${helpers}
      DEPFILE "${stem}.d"
      COMMENT "Building OpenCL kernels ${name}"
      VERBATIM)
    add_custom_command(
      OUTPUT "${stem}_cl.c" "${stem}_cl.h"
      COMMAND clbake::command embed "${stem}.clb" -o "${stem}_cl"
      DEPENDS "${stem}.clb"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}_cl.c" "${stem}_cl.h")
    string(MD5 id "${target} ${kernel}")
    add_custom_target(check-kernels-${id} COMMAND clbake::command check "${kernel}" ${linked} ${options} VERBATIM)
    add_dependencies(check-kernels check-kernels-${id})
    # CMake lists only what it compiles itself, and writes the database afresh each time that it configures.
    if(CMAKE_EXPORT_COMPILE_COMMANDS)
      add_custom_target(compile-commands-${id}
        COMMAND clbake::command compile-commands "${kernel}" ${linked} ${options}
                -o "${CMAKE_BINARY_DIR}/compile_commands.json"
        VERBATIM)
      add_dependencies(${target} compile-commands-${id})
    endif()
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # As properties, since the caller may use either form of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES clbake::clbake)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES clbake::clbake)
endfunction()
cmake_policy(POP)
