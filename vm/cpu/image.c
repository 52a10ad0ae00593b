#include "vm/cpu/image.h"

__asm__(".pushsection .rodata\n"
        ".globl cpu_runtime_image, cpu_runtime_image_bytes\n"
        ".hidden cpu_runtime_image, cpu_runtime_image_bytes\n"
        ".balign 8\n"
        "cpu_runtime_image_bytes: .quad 1f - cpu_runtime_image\n"
        "cpu_runtime_image: .incbin \"" IMAGE_PATH "\"\n"
        "1: .popsection");
