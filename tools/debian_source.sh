#!/usr/bin/env bash
# Unpacks a Debian source package, with Debian's patches, as FOLDER/PACKAGE unless it is there.
# It comes from the archive that apt already uses. The lists are private: the system's are left alone.
# usage: debian_source.sh PACKAGE FOLDER
set -euo pipefail
package=$1
mkdir -p "$2/apt/lists/partial"
cd "$2/apt"
[[ ! -d ../$package ]] || exit 0

# shellcheck disable=SC2016 # these are apt's variables
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
    'Created-By: Packages' | sort -u >sources.list
apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
    -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
rm -rf download
mkdir download
cd download
if ! "${apt[@]}" source --only-source --download-only "$package"; then
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    echo "warning: the newest $package cannot be fetched, so this takes the one in $release," \
        "which may lack security fixes" >&2
    rm -f ./*
    "${apt[@]}" source --only-source --download-only "$package/$release"
fi
dpkg-source -q --no-check -x ./*.dsc unpacked >/dev/null
mv unpacked "../../$package"
