#!/bin/sh
# Usage: names_test.sh SITU JDK
# Names of files and methods that are not ASCII, in locales that can and cannot spell them.
set -eu
situ=$1
export JAVA_HOME="$2"
here=$(dirname "$(realpath "$0")")
prefix=$(dirname "$situ")/..
# shellcheck source=tests/cli/checks.sh
. "$here/checks.sh"
cd "$scratch"
export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 LOCPATH="$scratch/locales:/usr/lib/locale"

mkdir locales
localedef -i en_US -f ISO-8859-1 locales/latin1
sed s/unusual/𠮷/g "$here/Names.java" >Names.java
"$JAVA_HOME/bin/javac" -encoding UTF-8 -cp "$prefix/lib/situ/situ.jar" -d classes "$here/Echo.java" Names.java
latin=$(printf 'caf\351')
name="é 😀?$latin"
export SITU_CODE_CACHE="$scratch/$name.cache"

for locale in C C.UTF-8 latin1; do
    echo '{}' >"$name.timing"
    expect 0 "named: true" env LC_ALL=$locale "$situ" run --count 1 --stats "$name.json" --report "$name.html" \
        --trace "$name.trace" --dump "$name" --timing "$name.timing" -cp classes Names
    expect 0 "" grep -liF '\uD842\uDFB7' "$name.html"
    expect 0 "" grep -r 'Names.𠮷' "$name"
    rm -r "$name.json" "$name.html" "$name.trace" "$name"
done
expect 0 "" ls "$name.cache"
expect 1 "$latin.json" env LC_ALL=latin1 "$situ" run --timing "$latin.json" -cp classes Echo
expect 1 "😀.json" env LC_ALL=C.UTF-8 "$situ" run --timing 😀.json -cp classes Echo
expect 1 "give it on the command line" env LC_ALL=C.UTF-8 JAVA_TOOL_OPTIONS="-Dsitu.stats=$latin" \
    "$situ" run -cp classes Echo

# The explanation stands at its loop only if the class file's name for the source is matched.
cp Names.java 😀.java
for locale in C latin1; do
    expect 0 "        // Names.𠮷(" env LC_ALL=$locale "$situ" explain --device cpu -Dfile.encoding=UTF-8 😀.java
done

mkdir -p "é %41/lib"
cp -r "$prefix/bin" "é %41"
cp -r "$prefix/lib/situ" "é %41/lib"
expect 3 "1 devices" env LC_ALL=C "é %41/bin/situ" run --device node -cp classes Echo
mv "é %41" "$latin"
expect 3 "1 devices" env LC_ALL=latin1 "$latin/bin/situ" run --device cpu -cp classes Echo
expect 1 "not text in this locale" env LC_ALL=C.UTF-8 "$latin/bin/situ" run -cp classes Echo
mv "$latin" 😀
expect 1 "past U+FFFF" env LC_ALL=C.UTF-8 😀/bin/situ run -cp classes Echo
mv classes é
expect 3 "1 devices" env LC_ALL=C "$situ" run --device cpu -cp é Echo
