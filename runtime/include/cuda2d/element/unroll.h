/* Asks for the loop after it to be unrolled. */
#ifndef C2D_ELEMENT_UNROLL_H
#define C2D_ELEMENT_UNROLL_H

#if defined(__cplusplus) && !defined(__CUDA_ARCH__)
#define C2D_UNROLL /* a .cu file's host pass */
#elif defined(__CUDA_ARCH__) || defined(__clang__)
#define C2D_UNROLL _Pragma("unroll")
#else
#define C2D_UNROLL _Pragma("GCC unroll 128")
#endif

/* On a GPU, by so many trips. */
#ifdef __CUDA_ARCH__
#define C2D_PRAGMA(text) _Pragma(#text)
#define C2D_UNROLL_BY(trips) C2D_PRAGMA(unroll trips)
#else
#define C2D_UNROLL_BY(trips)
#endif
#define C2D_DO_NOT_UNROLL C2D_UNROLL_BY(1)

#endif
