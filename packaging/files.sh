# shellcheck shell=bash
# What scripts/install and scripts/package take from build/jdk. Both source this file in the project's root.

umask 022
built=build/jdk

# put FILE DESTINATION
# The destination is replaced in one step, since a running VM may have it mapped. It is written in small pieces: the
# kernel caches a file in pieces as large as the writes that made it, and a VM's resident size counts whole pieces.
put() {
  mkdir -p "${2%/*}"
  dd if="$1" of="$2.part" bs=64K status=none
  if [[ -x $1 ]]; then chmod 755 "$2.part"; fi
  mv "$2.part" "$2"
}

# put_tools FOLDER: Siphon's own programs, which are those with a manual page, without their symbols.
put_tools() {
  local manual tool
  mkdir -p "$1/bin"
  for manual in "$built"/man/man1/*.1; do
    tool=$(basename "$manual" .1)
    strip -o "$1/bin/$tool.part" "$built/bin/$tool"
    chmod 755 "$1/bin/$tool.part"
    mv "$1/bin/$tool.part" "$1/bin/$tool"
    put "$manual" "$1/man/man1/$tool.1"
    put "$built/share/bash-completion/completions/$tool" "$1/share/bash-completion/completions/$tool"
  done
}

# put_vm HOME: the VM, which keeps its line numbers for crash reports, and what siphon-refresh makes the rest from.
# The image is left out: it holds the JDK's classes, and code for this machine's processor.
put_vm() {
  local file
  put "$built/bin/siphon-refresh" "$1/bin/siphon-refresh"
  while read -r file; do
    put "$built/$file" "$1/$file"
  done < <(cd "$built" && find lib/server -type f ! -name '*.image')
}

# The Debian packages of the libraries that are linked in, from the last column of the table in NOTICE.md.
linked_packages() {
  awk -F '`' '/^\|.*` \|$/ { print $(NF - 1) }' NOTICE.md
}

# put_documents FOLDER
put_documents() {
  local file
  for file in README.md CHANGELOG.md LICENSE NOTICE.md docs/*.md; do put "$file" "$1/$file"; done
}
