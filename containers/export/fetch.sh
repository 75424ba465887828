#!/bin/sh
# fetch.sh TREE: downloads each package in debs.txt, checks its sha256, and adds its files to TREE.
set -eu
cd "$(dirname "$0")"
own=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | sort -u)

fetch() {
    for archive in ${MIRROR:-} $own $(cat archives.txt); do
        rm -f package.deb
        /usr/lib/apt/apt-helper download-file "${archive%/}/$2" package.deb "SHA256:$1" >/dev/null 2>&1 && return
    done
    echo "No archive has $2 with sha256 $1. Name one with --build-arg MIRROR=URL." >&2
    return 1
}

while read -r sha256 path; do
    echo "$path"
    fetch "$sha256" "$path" </dev/null
    dpkg-deb --extract package.deb files
done <debs.txt

# TREE already has every link, with those that merge /usr and those that the packages' own scripts would make.
find files -type l -delete
tar -C files -cf - . | tar -C "$1" -xf - --keep-directory-symlink --skip-old-files
