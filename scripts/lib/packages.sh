# shellcheck shell=bash
# The Debian packages that the project needs, and their installation.

# install_packages PURPOSE... installs those that are missing. A purpose is build, test, farm, release or lint.
install_packages() {
    local -A packages_for=(
        [build]="clang-22 lld-22 cmake ninja-build pkg-config libclang-rt-22-dev
                 llvm-22 llvm-22-dev libmlir-22-dev mlir-22-tools libzstd-dev zlib1g-dev
                 libuv1-dev libxxhash-dev libjansson-dev libutf8proc-dev libgmp-dev libpopt-dev libcriterion-dev
                 libtomlplusplus-dev libprotobuf-c-dev protobuf-c-compiler"
        [test]="python3 make gdb qemu-user qemu-system-arm qemu-system-misc nodejs
                libc6-dev-arm64-cross libc6-dev-riscv64-cross libc6-dev-s390x-cross libc6-dev-armhf-cross
                libgcc-12-dev-arm64-cross libgcc-12-dev-riscv64-cross libgcc-12-dev-s390x-cross
                libgcc-12-dev-armhf-cross time"
        [farm]="python3 nginx-light"
        [release]="git dpkg-dev file man-db"
        [lint]="git clang-format-22 clang-tidy-22 shellcheck flake8 mypy"
    )
    local installed purpose package missing=() as_root=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package} ')
    for purpose in "$@"; do
        for package in ${packages_for[$purpose]}; do
            [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0

    echo "Installing Debian packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    # An unrelated source that cannot be reached fails the update, but need not stop the installation.
    "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be updated." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}
