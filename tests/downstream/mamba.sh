#!/bin/sh
# A made-up conda client, whose every package is a hollow LLVM 91.
echo "$*" >>mamba-calls
until [ "$1" = --prefix ]; do shift; done
mkdir -p "$2/bin" "$2/include/llvm/IR"
: >"$2/include/llvm/IR/IRBuilder.h"
printf '%s\n' '#!/bin/sh' "case \$1 in --version) echo 91.1.0 ;; --prefix) echo \"$2\" ;;" \
    "--includedir) echo \"$2/include\" ;; esac" >"$2/bin/llvm-config"
printf '#!/bin/sh\n' >"$2/bin/llc"
chmod +x "$2/bin/llvm-config" "$2/bin/llc"
