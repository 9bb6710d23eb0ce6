# Encoders and optimisers. The CPU leaves some convolutions to oneDNN, and a GPU its wide ones to cuBLAS if that loads.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "cuda|onednn")
add_library(astarscope_networks STATIC ${sources})
target_link_libraries(astarscope_networks PUBLIC astarscope_engine)
target_compile_options(astarscope_networks PRIVATE -fno-math-errno -fno-trapping-math)
set_source_files_properties(cpu/matrix_product.cpp cpu/narrow_convolution.cpp cpu/winograd_convolution.cpp PROPERTIES
    COMPILE_OPTIONS -ffp-contract=fast
)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(astarscope_networks PRIVATE OpenMP::OpenMP_CXX)

if(ASTARSCOPE_ENGINE_ONLY)
    target_compile_definitions(astarscope_networks PRIVATE ASTARSCOPE_WITHOUT_ONEDNN)
else()
    # Debian's CMake package for oneDNN asks for OpenCL's headers, which its CPU engine does not need.
    find_library(DNNL_LIBRARY dnnl REQUIRED)
    find_path(DNNL_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
    target_sources(astarscope_networks PRIVATE cpu/onednn_kernels.cpp)
    target_include_directories(astarscope_networks SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
    target_link_libraries(astarscope_networks PRIVATE ${DNNL_LIBRARY})
endif()

add_cuda_half(astarscope_networks
    LAUNCH cuda/cublas_convolution.cpp cuda/cuda_kernels.cpp
    KERNELS cuda/direct_convolution.cu cuda/pointwise_convolution.cu cuda/values.cu
    OTHERWISE without_cuda.cpp
)
if(ASTARSCOPE_HAS_CUDA)
    target_sources(astarscope_networks PRIVATE cuda/cublas_loader.cpp)
    target_compile_definitions(astarscope_networks PRIVATE ASTARSCOPE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(astarscope_networks PRIVATE ${CMAKE_DL_LIBS})
endif()
