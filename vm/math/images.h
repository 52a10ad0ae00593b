/* The forms in which the build puts this folder into the host's library. Each ends where its `_end` starts.
 */
#ifndef SITU_VM_MATH_IMAGES_H
#define SITU_VM_MATH_IMAGES_H

/* LLVM bitcode, for the compilers. */
extern const char math_dpu_bc[], math_dpu_bc_end[], math_cpu_bc[], math_cpu_bc_end[];

/* Units that a loader takes, for the interpreter: assembly text for a DPU, and an object file for a cpu. */
extern const char math_dpu_s[], math_dpu_s_end[], math_cpu_o[], math_cpu_o_end[];

#endif
