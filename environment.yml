# All that the window needs, for any Linux with glibc 2.28 or later, and with no need for root:
#     conda env create -f environment.yml && conda activate astarscope && ./dev run
name: astarscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake>=3.25
  - gxx_linux-64=13
  - ninja
  - pkg-config
  - sysroot_linux-64=2.28

  # CUDA 13 has dropped Pascal and Volta.
  - cuda-cudart-static=12
  - cuda-nvcc=12

  - cli11=2
  - fonts-conda-forge
  - giflib=5
  - libboost-devel
  - libgl-devel
  - libjpeg-turbo
  - libopencv=4.*=headless*
  - libtiff
  - libzip
  - nlohmann_json
  - onednn=3.*=omp*
  - qt6-main=6.8
  - yaml-cpp
  - zlib
