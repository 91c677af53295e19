# meanfree_add_kernels(TARGET SOURCE...)
#
# Adds sources that hold kernels. The host's compiler builds them for every back end but CUDA, and nvcc for that.
function(meanfree_add_kernels target)
  get_target_property(has_cuda meanfree::meanfree MEANFREE_HAS_CUDA)
  foreach(source ${ARGN})
    get_filename_component(path ${source} ABSOLUTE)
    target_sources(${target} PRIVATE ${path})
    if(has_cuda)
      file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${path})
      string(MAKE_C_IDENTIFIER ${relative} name)
      file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"@path@\"\n" @ONLY)
      target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
    endif()
  endforeach()
endfunction()

# meanfree_add_executable(NAME SOURCE...)
#
# A program from such sources, linked with the library. It is optimised even if the project sets no build type.
function(meanfree_add_executable name)
  add_executable(${name})
  meanfree_add_kernels(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE meanfree::meanfree $<TARGET_OBJECTS:meanfree::cpu_check>)
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3>)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20 CUDA_STANDARD 20 CXX_EXTENSIONS OFF)
endfunction()
