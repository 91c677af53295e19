# All that builds and tests meanfree, without root. See docs/install.md.
name: meanfree
channels:
  - conda-forge
variables:
  MEANFREE_CONDA: "1"
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - make
  - pkg-config
  - libhwy
  - openmpi
  - hdf5=*=mpi_openmpi*
  - tomlplusplus
  - cli11
  - fmt
  - nlohmann_json
  - muparser
  - cairo
  - libpng
  - clhpp
  - ocl-icd
  - gtest
  - patchelf
  - rapidcheck
  - python
  # Cairo's pkg-config file asks for these.
  - expat
  - freetype
  - glib
  - zlib
  - xorg-xorgproto
