#!/usr/bin/env bash
# install.sh PART...   Fetches what the tests that need Java run, and prints each part's folder.
#   hadoop, rm, rm-2.7, sls   the jars of that profile in pom.xml (needs Maven)
#   spark                     the pyspark package; its SPARK_HOME is the folder's `pyspark` (needs pip)
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/usurp
spark_version=4.0.1

fetch_jars() {
  mvn --batch-mode --quiet --file "$here/pom.xml" --activate-profiles "$1" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$2"
}

fetch_spark() {
  python3 -m pip install --quiet --no-deps --no-compile --target "$2" "pyspark==$spark_version"
}

for part in "$@"; do
  case $part in
    hadoop) folder=$cache/hadoop-3.4.2 fetch=fetch_jars ;;
    rm) folder=$cache/rm-3.4.1 fetch=fetch_jars ;;
    rm-2.7) folder=$cache/rm-2.7.7 fetch=fetch_jars ;;
    sls) folder=$cache/sls-3.4.2 fetch=fetch_jars ;;
    spark) folder=$cache/spark-$spark_version fetch=fetch_spark ;;
    *) echo "Unknown part \"$part\". Choose from hadoop, rm, rm-2.7, sls and spark." >&2 && exit 2 ;;
  esac
  # The folder appears whole or not at all, so an interrupted download is started again.
  if [ ! -d "$folder" ]; then
    rm -rf "$folder.partial"
    mkdir -p "$folder.partial"
    $fetch "$part" "$folder.partial" >&2
    mv "$folder.partial" "$folder"
  fi
  echo "$folder"
done
