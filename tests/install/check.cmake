# Installs the build in `build` under `folder`, and uses the program and the library from there.
function(run expected)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY ECHO_OUTPUT_VARIABLE)
    if(NOT output MATCHES "${expected}")
        message(FATAL_ERROR "${ARGN} did not print '${expected}'")
    endif()
endfunction()

file(REMOVE_RECURSE ${folder})
file(MAKE_DIRECTORY ${folder})
run("astarscope.desktop" ${CMAKE_COMMAND} --install ${build} --prefix ${folder}/prefix)

set(map prefix/share/astarscope/maps/rooms.png)
run("31,004 steps" prefix/bin/astarscope search ${map} --backward --run run.jsonl)
run("Wrote" prefix/bin/astarscope export run.jsonl --plot all -o all.svg)

run("written" ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B outside -G ${generator} -DCMAKE_PREFIX_PATH=${folder}/prefix)
run("Linking" ${CMAKE_COMMAND} --build outside)
run("31004 steps, 80000 derivatives" outside/outside ${map})
file(REMOVE_RECURSE ${folder})
