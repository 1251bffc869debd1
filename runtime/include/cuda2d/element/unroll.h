/* Asks for the loop after it to be unrolled in full. */
#ifndef C2D_ELEMENT_UNROLL_H
#define C2D_ELEMENT_UNROLL_H

#if defined(__cplusplus) && !defined(__CUDA_ARCH__)
#define C2D_UNROLL /* a .cu file's host pass */
#elif defined(__CUDA_ARCH__) || defined(__clang__)
#define C2D_UNROLL _Pragma("unroll")
#else
#define C2D_UNROLL _Pragma("GCC unroll 128")
#endif

#endif
