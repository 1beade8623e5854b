/* MSVC reads this ahead of every module. Before Visual Studio 2022 it fuses multiply-adds even under /fp:precise, and
   they would round differently from one processor path to the next. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma fp_contract(off)
#endif
