#!/usr/bin/env bash
# The whole of `./dev gpu-check`. It goes on after a failure, and leaves a report and run files in one folder.
# Usage: run.sh FOLDER [STAND-IN], where the second is a gpu_check for the stand-in, to rehearse with.
set -uo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
mkdir -p "$1" || exit
folder=$(readlink -f "$1")
build=$root/build-gpu
pack=$root/build-gpu-pack
check=${2:-$build/tests/gpu_check}
mode=${2:+--rehearse}
python=${PYTHON:-python3}
PATH=$PATH:/usr/local/cuda/bin
export PYTHONUNBUFFERED=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja

# The parts share this time, so that one that hangs cannot take the others' results with it.
deadline=$((SECONDS + 585))
[[ -z $mode ]] || deadline=$((SECONDS + 1800))
failed=()
left_out=()

# Runs a command for at most SECONDS, and within the deadline.
part() {
    local name=$1 limit=$2 began=$SECONDS
    shift 2
    [[ -z $mode ]] || limit=$((4 * limit))
    limit=$((limit < deadline - SECONDS ? limit : deadline - SECONDS))
    printf '\n== %s\n' "$name"
    if ((limit > 0)) && timeout --kill-after 5 "$limit" "$@"; then
        echo "== passed in $((SECONDS - began)) s"
    else
        echo "== FAILED, or ran out of time, after $((SECONDS - began)) s"
        failed+=("$name")
        return 1
    fi
}

leave_out() {
    printf '\n== %s was NOT run: %s\n' "$1" "$2"
    left_out+=("$1")
}

# One build makes the check and, where it can, the Python package.
configure() {
    local options=(-DCMAKE_BUILD_TYPE=Release -DASTARSCOPE_ENGINE_ONLY=ON -DASTARSCOPE_CUDA=ON -DCMAKE_INCLUDE_PATH="$pack/python")
    if [[ -z $why_no_python ]] && cmake -S "$root" -B "$build" "${options[@]}" -DASTARSCOPE_PYTHON=ON \
        -DPython_EXECUTABLE="$("$python" -c 'import sys; print(sys.executable)')" \
        -Dnanobind_DIR="$("$python" -m nanobind --cmake_dir)" >"$folder/configure.log" 2>&1; then
        return
    fi
    why_no_python=${why_no_python:-"it could not be configured, as for want of Python's headers; see configure.log"}
    cmake -S "$root" -B "$build" "${options[@]}" -DASTARSCOPE_PYTHON=OFF >>"$folder/configure.log" 2>&1 || tail "$folder/configure.log"
}

build() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    part "building $1" 240 bash -c 'cmake --build "$1" --target "$2" --parallel "$(nproc)" >>"$3" 2>&1 || { tail -n 30 "$3"; false; }' \
        - "$build" "$1" "$folder/build.log"
}

# compute-sanitizer exits with 0 when its program dies of a signal, so the program's last line must be seen too.
sanitized() {
    local output status
    output=$("$@" 2>&1)
    status=$?
    grep -v '^ok ' <<<"$output"
    ((status == 0)) && grep -q 'All of these checks passed' <<<"$output"
}
export -f sanitized

sanitize() {
    local tool
    if [[ -n $mode ]]; then
        part "the sanitizers' case, without them" 45 bash -c 'sanitized "$@"' - "$check" small "$folder"
        leave_out compute-sanitizer "it cannot attach to the stand-in"
    elif ! command -v compute-sanitizer >/dev/null; then
        leave_out compute-sanitizer "it is not installed"
    elif [[ $(timeout 10 compute-sanitizer "$check" small "$folder" 2>&1) == *'Device not supported'* ]]; then
        leave_out compute-sanitizer "it does not support this device"
    else
        for tool in memcheck racecheck synccheck initcheck; do
            part "$tool" 45 bash -c 'sanitized "$@"' - \
                compute-sanitizer --tool "$tool" --error-exitcode 1 --print-limit 10 "$check" small "$folder"
        done
    fi
}

check_python() {
    if [[ -n $why_no_python ]]; then
        leave_out "the Python package" "$why_no_python"
        return
    fi
    build python_modules || return
    rm -rf "$build/site" && mkdir "$build/site" && cp -r "$root/app/python/astarscope" "$build/site"
    cmake --install "$build" --component python --prefix "$build/site" >/dev/null
    export PYTHONPATH=$build/site:$root/tests/python:$PYTHONPATH
    [[ -n $mode ]] || part "PyTorch's GPU" 30 "$python" -c 'import torch; print(torch.cuda.get_device_name())'
    part "the Python package's tests" 90 "$python" -m pytest -q \
        "$root"/tests/python/test_{gpu,astar,numpy,splitter,distributed}.py
    part "the profiler, the splitter and the tape under CUDA" 150 "$python" -m pytest -q \
        "$root"/tests/python/test_{cuda_*,fit,tape}.py
    part "dense PyTorch and cuDNN" 60 "$python" "$root/tests/gpu_check/pytorch_times.py"
}

main() {
    echo "AstarScope's GPU check, $(date -u '+%F %R') UTC${mode:+. This is a REHEARSAL on the stand-in: no figure below is from a GPU}"
    nvcc --version | tail -n 2
    nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv 2>/dev/null

    export PYTHONPATH=$pack/python${PYTHONPATH:+:$PYTHONPATH}
    why_no_python=
    if ! timeout 60 "$python" -c 'import torch' 2>/dev/null; then
        why_no_python="$python has no PyTorch"
    elif ! "$python" -c 'import nanobind, pytest, safetensors' 2>/dev/null; then
        why_no_python="it needs nanobind, pytest and safetensors, which ./dev gpu-pack gathers"
    fi
    # Where the toolkit has no cuBLAS, PyTorch's own copy will do.
    if ! compgen -G "$(dirname "$(command -v nvcc)")/../lib64/libcublas.so.*" >/dev/null; then
        for library in "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"/nvidia/*/lib/libcublas.so.*; do
            [[ ! -e $library ]] || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${library%/*}
        done
    fi 2>/dev/null
    configure
    if build gpu_check; then
        for name in small runs oom searches encoders training; do
            part "$name" 100 "$check" "$name" "$folder" ${mode:+"$mode"}
        done
        check_python
        sanitize # It is the slowest, so it goes last.
    else
        check_python
    fi

    printf '\nIt took %s s. The report and the run files are in %s.\n' "$SECONDS" "$folder"
    grep -o '[A-Za-z].* was NOT checked.*' "$folder/report.txt" | sort -u
    ((${#left_out[@]} == 0)) || printf 'NOT run: %s\n' "${left_out[@]}"
    ((${#failed[@]} == 0)) || printf 'FAILED: %s\n' "${failed[@]}"
    ((${#failed[@]} == 0)) && echo "All that was run passed."
}

rm -f "$folder"/{report.txt,build.log,configure.log,{dense,sparse,training}.jsonl}
main 2>&1 | tee "$folder/report.txt"
