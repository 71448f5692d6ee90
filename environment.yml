# All that builds throng, its viewer, its wheel and its tests, from conda-forge, on any Linux:
#
#   micromamba create --file environment.yml
#   micromamba run --name throng scripts/run
#
# For throng-mpi, add: micromamba install --name throng openmpi
name: throng
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  # throng::throng
  - eigen >=3.4
  - fmt >=9.1
  - tbb-devel >=2021
  - xsimd >=8.1
  - xxhash >=0.8
  # throng::geometry and throng::io
  - icu
  - libtinyobjloader
  - nettle
  - nlohmann_json >=3.11
  - pugixml
  - qhull
  # The command
  - benchmark >=1.7
  - cli11 >=2.1
  # The viewer
  - glfw >=3.3
  - imgui
  - libgl-devel
  - libpng
  - zlib # libpng's pkg-config file asks for it.
  # The wheel
  - nanobind >=2.5
  - numpy >=1.24
  - pip
  - python >=3.10
  - scikit-build-core >=0.11
  # The tests
  - gmock
  - gtest
