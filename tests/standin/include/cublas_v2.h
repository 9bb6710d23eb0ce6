// Keeps a real cublas_v2.h, which needs the real runtime's header, out of the stand-in's build.
#pragma once

#include "core/networks/cuda/cublas_declarations.h"
