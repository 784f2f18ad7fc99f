# The program and the Python package as one conda package, for rattler-build.
package:
  name: bittrue
  version: 0.1.0

source:
  path: ..

build:
  python:
    version_independent: true
  script:
    - CONDA_PREFIX="$PREFIX" cmake --preset conda -DBUILD_TESTING=OFF -DCMAKE_UNITY_BUILD=ON
    - cmake --build build --target bittrue --parallel "$CPU_COUNT"
    - cmake --install build --prefix "$PREFIX" --strip
    - $PYTHON -m pip install --no-deps --no-build-isolation ./python

requirements:
  # ./bt installs what is listed from here to the Python package's part. It
  # reads one plain spec a line.
  build:
    - cmake>=3.25
    - ninja
  host:
    - benchmark
    - clangdev=22.1
    # The build whose configuration files point it at the environment.
    - clangxx 22.1.* default_cfg_*
    - cli11
    - flatbuffers
    - libboost-headers
    - libonnx
    - libprotobuf
    - libz3
    - libzip
    - lld=22.1
    - llvmdev=22.1
    - mlir=22.1
    - rapidcheck
    # The glibc of RHEL 8.
    - sysroot_linux-64=2.28
    # The Python package's part.
    - pip
    - python
    - setuptools>=61
  # libprotobuf, libzip and the floor of glibc add themselves.
  run:
    - ${{ pin_compatible("benchmark", upper_bound="x.x") }}
    - libgcc
    - ${{ pin_compatible("libllvm22", upper_bound="x.x") }}
    - ${{ pin_compatible("libmlir22", upper_bound="x.x") }}
    - ${{ pin_compatible("libonnx", upper_bound="x.x") }}
    - ${{ pin_compatible("libstdcxx", upper_bound=None) }}
    - ${{ pin_compatible("rapidcheck", upper_bound="x.x.x") }}
    - ${{ pin_compatible("libz3", upper_bound="x.x") }}
    # C-sim: the clang that its plugin was built for, ld, and C++ headers no
    # newer than the library.
    - ${{ pin_compatible("clangxx", exact=True) }}
    - binutils
    - ${{ pin_compatible("libstdcxx-devel_linux-64") }}
    - numpy>=1.20
    - python>=3.9

tests:
  - script:
      - cd "$PREFIX/share/doc/bittrue/examples"
      - bittrue --version | grep -F "bittrue $PKG_VERSION"
      - bittrue check filter.mlir
      - bittrue check filter.mlir --hls-source filter.cpp
      - bittrue check model/net.tflite --trials 10
      - python -c "import bittrue; bittrue.assert_agree('filter.mlir')"

about:
  summary: Bit-accurate simulator and checker for HeteroCL and Allo MLIR
