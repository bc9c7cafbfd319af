# shellcheck shell=bash
# Running named steps to the end, whatever fails, and summing them up. Needs common.sh.

step_rows=()
failed_steps=0

# step NAME COMMAND...
step() {
    local name=$1 started=$SECONDS result=passed
    shift
    say "$name"
    if ! "$@"; then
        result=FAILED
        failed_steps=$((failed_steps + 1))
    fi
    step_rows+=("$(printf '%-7s %5d s  %s' "$result" $((SECONDS - started)) "$name")")
}

finish_steps() {
    printf '\n'
    printf '%s\n' "${step_rows[@]}"
    ((failed_steps == 0)) || die "$failed_steps of ${#step_rows[@]} steps failed"
}

# Builds that differ in profile or features then compile the adaptor once for each LLVM.
share_adaptors() {
    export LLVM_COMPAT_ADAPTOR_CACHE=${LLVM_COMPAT_ADAPTOR_CACHE:-$PWD/target/adaptors}
}

# The scripts choose their own hosts.
forget_host_settings() {
    unset LLVM_COMPAT_{PREFIX,VERSION,LINK,LOAD_BY,POINTERS}
}
