# The Python package's extension. It links the engine alone, and so suits any version of PyTorch.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_engine NB_SUPPRESS_WARNINGS binding/coarse_layers.cpp binding/module.cpp binding/passes.cpp
    binding/python_allocator.cpp)
target_link_libraries(_engine PRIVATE astarscope_engine)
target_compile_definitions(_engine PRIVATE ASTARSCOPE_VERSION="${PROJECT_VERSION}")
# PyTorch brings a CUDA runtime of its own, which must not meet the symbols of ours.
target_link_options(_engine PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _engine LIBRARY DESTINATION astarscope COMPONENT python)
