#!/bin/sh
# Usage: agents_test.sh SITU_JAR JDK
# Situ's agent before and after JaCoCo's, and beside one that loads, changes and retransforms classes.
set -eu
situ=-javaagent:$1
jdk=$2
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/cli/checks.sh
. "$here/checks.sh"
cd "$scratch"
export SITU_CODE_CACHE="$scratch/cache"

path=$1:classes
for library in asm asm-tree asm-commons asm-analysis org.jacoco.core; do
    path=$path:/usr/share/java/$library.jar
done
"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -cp "$path" -d classes "$here"/agents/*.java
"$jdk/bin/jar" --extract --file /usr/share/java/org.jacoco.agent.jar jacocoagent.jar
printf 'Premain-Class: Meddler\nCan-Retransform-Classes: true\n' >manifest
"$jdk/bin/jar" --create --file meddler.jar --manifest manifest
jacoco='-javaagent:jacocoagent.jar=append=false,includes=Work*'
meddler=-javaagent:meddler.jar

java() {
    "$jdk/bin/java" -XX:TieredStopAtLevel=1 -Dsitu.device=cpu -Dsitu.count=2 -Dsitu.offload=always -cp "$path" "$@"
}

objects="4010 written2005 1000 19896997 batched; "
loops="12852000 in 2 nests; "
changed_objects="8010 written4005 2000 39793997 batched; "
changed_loops="28560000 in 2 nests; "

# in_either_order AGENT COMMAND: the command gets the two agents as its arguments.
in_either_order() {
    "$2" "$1" "$situ"
    "$2" "$situ" "$1"
}

covered() {
    expect 0 "$objects$loops" java "$@" Work objects loops files
    expect 0 "the file has 1" echo "$output"
    expect 0 "[<clinit>, files, loops, main, objects]" java Coverage jacoco.exec classes/Work.class
}

unchanged() {
    expect 0 "$objects$loops$objects$loops" java "$@" Work objects loops same objects loops
}

woven() {
    expect 0 "$changed_objects$changed_loops" java "$@" Work objects loops
}

retransformed() {
    expect 0 "$changed_objects$changed_loops" java "$@" Work change objects loops
    expect 0 "28560000 in 0 nests" java "$@" Work loops change loops
}

in_either_order "$jacoco" covered
in_either_order "$meddler=early" unchanged
in_either_order "$meddler=weave" woven
in_either_order "$meddler=rewrite" woven
in_either_order "$meddler" retransformed
expect 0 "$objects" java "$situ" "$situ" Work objects
expect 1 "put Situ's agent first" java "$meddler=early" "$situ" Work final
