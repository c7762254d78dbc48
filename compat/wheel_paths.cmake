# The ROS wheels export include paths of the machine that built them, and CMake refuses
# paths that do not exist. The Python generator's targets need none, so clear them.
function(forget_build_machine_includes)
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(target IN LISTS imported)
    if(target MATCHES "__rosidl_generator_py$")
      set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL forget_build_machine_includes)
