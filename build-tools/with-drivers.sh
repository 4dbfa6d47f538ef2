#!/usr/bin/env bash
# Runs a command with the drivers that `make setup` fetched in view, beside the system's.
set -euo pipefail
shopt -s nullglob
fetched=("${DEPS:-.deps}"/{pocl,intel}/etc/OpenCL/vendors/*.icd)
if [ ${#fetched[@]} -eq 0 ]; then
    echo "No SPIR-V driver was fetched (\`make setup\` does that where it finds micromamba or conda)," \
        "so Debian's PoCL will run the SPIR image." >&2
    exec "$@"
fi
[ -z "${OCL_ICD_VENDORS:-}" ] || exec "$@"

# The fetched drivers need a newer libstdc++ than Debian's CPU drivers would load first, so those are left out.
OCL_ICD_VENDORS=$(mktemp -d)
trap 'rm -rf "$OCL_ICD_VENDORS"' EXIT
export OCL_ICD_VENDORS
for file in /etc/OpenCL/vendors/*.icd; do
    case ${file##*/} in
    pocl.icd | mesa.icd | rusticl.icd) ;;
    *) cp "$file" "$OCL_ICD_VENDORS/system-${file##*/}" ;;
    esac
done
cp "${fetched[@]}" "$OCL_ICD_VENDORS"
"$@"
