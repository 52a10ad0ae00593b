#!/bin/sh
# Usage: package_test.sh BUILD_FOLDER
# Unpacks the Debian package into a read-only folder with a space in its name, and uses it there: the tree
# example and every device as a user who is not root, the manual page, completion, both C libraries through
# pkg-config, CMake's package file and the Maven example. The package for servers must do without the rest.
set -eu
# shellcheck source=tests/cli/checks.sh
. "$(dirname "$0")/checks.sh"
root=$(dirname "$(realpath "$0")")/../..
chmod 755 "$scratch"
cd "$scratch"
export SITU_CODE_CACHE=off

expect 0 generated cpack --config "$1/CPackConfig.cmake" -B "$scratch"
expect 0 libllvm19 dpkg-deb --field situ_*.deb Depends
expect 0 openjdk-17 dpkg-deb --field situ_*.deb Depends
dpkg-deb --extract situ_*.deb unpacked
prefix="$scratch/my prefix"
mv unpacked/usr "$prefix"
chmod -R a-w "$prefix"

as_user() {
    if [ "$(id -u)" -eq 0 ]; then
        setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    else
        "$@"
    fi
}
cd "$prefix/share/situ/examples"
expect 0 "every answer agrees" as_user env -u SITU_CODE_CACHE HOME="$prefix" "$prefix/bin/situ" run --count 4 Bst.java 9000 900
expect 0 "node   usable" as_user "$prefix/bin/situ" doctor --device node
cd "$scratch"

expect 0 libblosc1 dpkg-deb --field situ-node_*.deb Depends
expect 1 '' sh -c 'dpkg-deb --field situ-node_*.deb Depends | grep -e jdk -e java -e mpi'
mkdir -p alone/bin server
cp "$prefix/bin/situ" alone/bin
dpkg-deb --extract situ-node_*.deb server
expect 1 "$scratch/server/usr/bin/situ-node)
codecs usable
hdf5   usable" env JAVA_HOME=/nowhere PATH="$scratch/server/usr/bin:$PATH" \
    SITU_SSH="sh -c 'for word; do :; done; exec sh -c \"\$word\"' sh" alone/bin/situ doctor --via server

expect 0 'count N' gzip -dc "$prefix/share/man/man1/situ.1.gz"
# shellcheck disable=SC2016 # bash expands these
expect 0 interpreter bash -c '. "$0/share/bash-completion/completions/situ"; COMP_WORDS=(situ explain --engine i)
    COMP_CWORD=3; _situ "$0/bin/situ" i --engine; echo "${COMPREPLY[@]}"' "$prefix"
expect 0 situ/Situ.html jar --list --file "$prefix"/share/maven-repo/situ/situ/*/situ-*-javadoc.jar

# pkg-config escapes the space in the prefix, as for a Makefile.
export CC=clang-19
cp "$prefix/share/situ/examples/pgas/transpose.c" .
eval "$CC transpose.c -o transpose $(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs situ-pgas)"
expect 0 "are in place" "$root/scripts/mpiexec-local" shm 2 ./transpose

printf '%s\n' '#include <dpu.h>' 'int main(void) { struct dpu_set_t set; return dpu_alloc(1, NULL, &set); }' >host.c
eval "$CC host.c -o host $("$prefix/lib/situ/libdpu/bin/dpu-pkg-config" --cflags --libs dpu)"
expect 0 "" ./host
expect 1 "" env PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" pkg-config --exists dpu

printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(user C)' 'find_package(Situ 0.1 REQUIRED)' \
    'add_executable(transpose transpose.c)' 'target_link_libraries(transpose PRIVATE Situ::pgas)' >CMakeLists.txt
expect 0 "Generating done" cmake -B user -G Ninja "-DCMAKE_PREFIX_PATH=$prefix"
expect 0 "Linking" cmake --build user

# Debian's own repository stands in for Maven Central.
cp -R "$prefix/share/situ/examples/maven" project
chmod -R u+w project
echo '<settings><mirrors><mirror><id>debian</id><mirrorOf>central</mirrorOf>
    <url>file:///usr/share/maven-repo</url></mirror></mirrors></settings>' >settings.xml
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
expect 0 "Tests run: 1, Failures: 0, Errors: 0" mvn --batch-mode --settings settings.xml --file project \
    "-Dmaven.repo.local=$scratch/repository" "-DsituHome=$prefix" -Dsurefire.version=2.22.3 test
