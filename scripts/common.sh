# Sourced by the other scripts. Changes to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_folder=build
build_packages=(g++ cmake make pkg-config libhwy-dev libopenmpi-dev openmpi-bin libhdf5-openmpi-dev libtomlplusplus-dev
  libcli11-dev libfmt-dev nlohmann-json3-dev libmuparser-dev libcairo2-dev libpng-dev fonts-dejavu-core opencl-clhpp-headers ocl-icd-opencl-dev)
test_packages=(libgtest-dev librapidcheck-dev pocl-opencl-icd oclgrind python3-dev chromium procps)

# Installs those of the Debian packages that are missing. An environment from environment.yml has them all.
install_packages() {
  [[ -z ${MEANFREE_CONDA:-} ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so nothing is installed. If the build fails, use environment.yml." >&2
    return 0
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "That needs root. Without it, use environment.yml: see docs/install.md." >&2
      return 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Arguments go to CMake.
build() {
  install_packages "${build_packages[@]}"
  cmake -B "$build_folder" --log-level=WARNING "$@"
  cmake --build "$build_folder" --parallel "$(nproc)"
}

# Arguments go to pip, which installs into .venv.
install_python() {
  install_packages python3-venv
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check "$@"
}
