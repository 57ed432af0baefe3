#!/usr/bin/env bash
# Takes sdfgxx into applications outside the checkout, as users would, and runs them.
#   check.sh fetched|installed|components|mixed|hip|conan|vcpkg|single_header|warnings...
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# With a space, which a path may have.
mkdir "$scratch/a user" && cd "$scratch/a user"
export CMAKE_GENERATOR=Ninja HIP_PLATFORM=amd
source=$PWD/sdfgxx prefix=$PWD/prefix

# The files as they are now, committed or not.
mkdir "$source"
tar -C "$checkout" --exclude=./build --exclude=./.git -c . | tar -C "$source" -x

strict="-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast -Wnon-virtual-dtor
  -Woverloaded-virtual -Wcast-align -Wformat=2 -Wimplicit-fallthrough -Wundef -Werror"
strict=$(echo $strict)
nothing_optional=(-DCMAKE_DISABLE_FIND_PACKAGE_{MPI,BLAS,doctest,hip}=ON --no-warn-unused-cli)

quietly() { "$@" &>log || { cat log && echo "FAILED $*" && exit 1; }; }

build_and_run() {
  rm -rf app && cp -r "$source/$1" app
  [[ -f app/main.cpp ]] || cp "$source/examples/application/main.cpp" app
  quietly cmake -S app -B app/build -DCMAKE_BUILD_TYPE=Release "${@:2}"
  quietly cmake --build app/build
  if grep -i warning log; then echo "FAILED $1 has warnings" && exit 1; fi
  quietly app/build/app
}

# A package must work where it is moved to.
install() {
  [[ ! -d $prefix ]] || return 0
  quietly cmake -S "$source" -B staging "${nothing_optional[@]}"
  quietly cmake --install staging --prefix elsewhere
  mv elsewhere "$prefix"
}

expect_refusal() {
  rm -rf refused
  if cmake -S "$source/tests/packages/components" -B refused "-DCMAKE_PREFIX_PATH=$prefix" "${@:2}" &>log ||
    ! tr -s ' \n' ' ' <log | grep -q "$1"; then
    cat log && echo "FAILED: the error must say '$1'" && exit 1
  fi
}

fetched() {
  git -C "$source" init -q && git -C "$source" add .
  git -C "$source" -c user.name=test -c user.email=test@example.invalid commit -qm snapshot
  build_and_run tests/packages/fetched "-DSDFGXX_URL=file://$source" "-DSDFGXX_COMMIT=$(git -C "$source" rev-parse HEAD)" \
    "${nothing_optional[@]}" "-DCMAKE_CXX_FLAGS=$strict"
}

installed() {
  install
  build_and_run examples/application "-DCMAKE_PREFIX_PATH=$prefix" "${nothing_optional[@]}"
  expect_refusal "'mpi' needs an MPI" -DWANTED=mpi -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  expect_refusal "'cdua' needs another name" -DWANTED=cdua
}

components() {
  install
  build_and_run tests/packages/components "-DCMAKE_PREFIX_PATH=$prefix" '-DWANTED=mpi;blas' -DCMAKE_CXX_COMPILER=clang++-19
  build_and_run tests/packages/components "-DCHECKOUT=$source" '-DWANTED=mpi;blas;simt'
}

# It also runs where there is no AVX2, which shows that the linker has kept the files' kernels apart.
mixed() {
  install
  build_and_run tests/packages/mixed "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_CUDA_ARCHITECTURES=80
  quietly qemu-x86_64 -cpu Nehalem app/build/app
}

hip() {
  install
  build_and_run tests/packages/components "-DCMAKE_PREFIX_PATH=$prefix" -DWANTED=hip -DCMAKE_CXX_COMPILER=hipcc \
    -DAMDGPU_TARGETS=gfx90a -DGPU_TARGETS=gfx90a
}

conan() {
  export CONAN_HOME=$scratch/conan
  mkdir "$CONAN_HOME" && echo '{"remotes": []}' >"$CONAN_HOME/remotes.json"
  quietly command conan profile detect
  quietly command conan create "$source/cmake/conan" --no-remote -s compiler.cppstd=20
  grep -qx '2 3 6' log
}

vcpkg() {
  local version
  version=$(sed -nE 's/project\(sdfgxx VERSION ([0-9.]+).*/\1/p' "$source/CMakeLists.txt")
  grep -q "\"version\": \"$version\"" "$source/cmake/vcpkg/sdfgxx/vcpkg.json"
  VCPKG_FORCE_SYSTEM_BINARIES=1 quietly command vcpkg install sdfgxx "--overlay-ports=$source/cmake/vcpkg" \
    --no-downloads --disable-metrics --binarysource=clear --enforce-port-checks \
    "--x-install-root=$scratch/vcpkg" "--x-buildtrees-root=$scratch/trees" "--x-packages-root=$scratch/packages" \
    "--downloads-root=$scratch/downloads"
  build_and_run examples/application "-DCMAKE_TOOLCHAIN_FILE=$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
    "-DVCPKG_INSTALLED_DIR=$scratch/vcpkg"
}

# The one file, with no other beside it.
single_header() {
  local compiler
  mkdir -p alone/sdfgxx && cp "$source/single_include/sdfgxx/sdfgxx.hpp" alone/sdfgxx
  cp "$source/examples/application/main.cpp" alone
  printf '#ifdef SDFGXX_GPU_COMPILER\nvoid f(std::vector<double>& x) { sx::run<smooth, TARGET>(x, x); }\n#endif\n' >>alone/main.cpp
  for compiler in g++ clang++-19 'nvcc -x cu --expt-relaxed-constexpr -DTARGET=sx::cuda' \
    'hipcc -x hip --offload-arch=gfx90a -DTARGET=sx::hip'; do
    quietly $compiler -std=c++20 -DSDFGXX_WITH_INSPECT -Ialone alone/main.cpp -o alone/app
    quietly alone/app
  done
}

warnings() {
  local compiler
  for compiler in g++ clang++-19; do
    quietly $compiler -std=c++20 -O2 -fopenmp $strict "-I$source/include" -c "$source/examples/manual/looking_inside.cpp"
  done
}

for way; do
  start=$SECONDS
  case $way in
    fetched | installed | components | mixed | hip | conan | vcpkg | single_header | warnings) "$way" ;;
    *) echo "unknown way '$way'" >&2 && exit 2 ;;
  esac
  echo "passed $way in $((SECONDS - start)) s"
done
